// Package random gives each block of work its own stream of random bits, so that
// results do not depend on which goroutine or machine does the block.
package random

import (
	"crypto/sha256"
	"encoding/binary"
	"math/bits"

	"golang.org/x/exp/rand" //nolint:staticcheck // deprecated, but stored results depend on its stream
)

// Stream is the generator PCG XSL RR 128/64 (O'Neill, 2014).
// It is a math/rand/v2.Source, and copying it copies its state.
type Stream struct{ rand.PCGSource }

// New returns the stream for one block of one purpose of a job.
func New(seed uint64, purpose string, block int64) *Stream {
	s := new(Stream)
	s.Reset(seed, purpose, block)
	return s
}

// Reset is [New] in place.
func (s *Stream) Reset(seed uint64, purpose string, block int64) {
	// PCGSource.Seed would copy one word into both halves, and nearby seeds would correlate.
	var buffer [55]byte // fits one block of the hash
	message := binary.LittleEndian.AppendUint64(buffer[:0], seed)
	message = binary.LittleEndian.AppendUint64(message, uint64(block))
	hash := sha256.Sum256(append(message, purpose...))
	_ = s.UnmarshalBinary(hash[:16]) // fails only on fewer bytes
}

// State returns the generator's 128 bits.
func (s *Stream) State() [2]int64 {
	data, _ := s.MarshalBinary() // never fails
	return [2]int64{int64(binary.BigEndian.Uint64(data)), int64(binary.BigEndian.Uint64(data[8:]))}
}

// SetState is the inverse of [Stream.State].
func (s *Stream) SetState(state [2]int64) {
	data := binary.BigEndian.AppendUint64(nil, uint64(state[0]))
	data = binary.BigEndian.AppendUint64(data, uint64(state[1]))
	_ = s.UnmarshalBinary(data) // fails only on fewer bytes
}

// Derive returns a seed for a part of a job, which the labels name.
func Derive(seed uint64, labels ...string) uint64 {
	message := binary.LittleEndian.AppendUint64(nil, seed)
	for _, label := range labels {
		message = append(binary.AppendUvarint(message, uint64(len(label))), label...)
	}
	hash := sha256.Sum256(message)
	return binary.LittleEndian.Uint64(hash[:])
}

// Float64 returns a uniform number in [0, 1).
func (s *Stream) Float64() float64 { return uniform(s.Uint64()) }

// uniform turns the top 53 of 64 random bits into a number in [0, 1).
func uniform(random uint64) float64 { return float64(int64(random>>11)) * 0x1p-53 }

// IntN returns a uniform number in [0, n), with a bias below n·2⁻⁶⁴.
func (s *Stream) IntN(n int) int {
	high, _ := bits.Mul64(s.Uint64(), uint64(n))
	return int(high)
}

// Pick draws an index in proportion to probs, which sum to 1. It never draws one of probability 0.
func (s *Stream) Pick(probs []float64) int { return Pick(s.Uint64(), probs) }

// Pick is [Stream.Pick] for 64 random bits from any source.
func Pick(random uint64, probs []float64) int {
	u := uniform(random)
	sum := 0.0
	picked := 0
	for _, p := range probs[:len(probs)-1] {
		sum += p
		if u >= sum { // becomes a conditional move, where an early return would be mispredicted
			picked++
		}
	}
	for probs[picked] == 0 && picked > 0 { // the sum fell short of 1 by rounding
		picked--
	}
	return picked
}
