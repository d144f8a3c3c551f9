package random

import (
	"crypto/sha256"
	"math"
	"math/big"
	"math/bits"
	"testing"
)

// Stored results depend on every bit of the stream, so it is
// held against PCG XSL RR 128/64 worked out from its definition.
func TestStreamIsFrozen(t *testing.T) {
	hash := sha256.Sum256([]byte("\x01\x00\x00\x00\x00\x00\x00\x00\x02\x00\x00\x00\x00\x00\x00\x00matches"))
	state := new(big.Int).SetBytes(hash[:16])
	multiplier, _ := new(big.Int).SetString("47026247687942121848144207491837523525", 10)
	increment, _ := new(big.Int).SetString("117397592171526113268558934119004209487", 10)
	stream := New(1, "matches", 2)
	for i := range 100 {
		state.Mul(state, multiplier).Add(state, increment).Mod(state, new(big.Int).Lsh(big.NewInt(1), 128))
		high := new(big.Int).Rsh(state, 64).Uint64()
		low := new(big.Int).And(state, new(big.Int).SetUint64(math.MaxUint64)).Uint64()
		if got, want := stream.Uint64(), bits.RotateLeft64(high^low, -int(high>>58)); got != want {
			t.Fatalf("draw %d is %#x, want %#x", i, got, want)
		}
	}
	var restored Stream
	restored.SetState(stream.State())
	if restored.Uint64() != stream.Uint64() {
		t.Error("a restored stream goes on differently")
	}
}

func TestLabelsDoNotRunTogether(t *testing.T) {
	if Derive(1, "ab", "c") == Derive(1, "a", "bc") || Derive(1, "a") == Derive(2, "a") {
		t.Error("different parts of a job share a seed")
	}
}

func TestPickFollowsTheDistribution(t *testing.T) {
	const draws = 50_000
	stream := New(1, "test", 0)
	for _, probs := range [][]float64{
		{1}, {1, 0}, {0, 1}, {0.2, 0.2, 0.2, 0.2, 0.2},
		{0, 0.1, 0, 0.6, 0.3, 0}, {0.1, 0, 0, 0, 0.1, 0.2, 0, 0, 0.3, 0.3},
	} {
		picked := make([]float64, len(probs))
		for range draws {
			picked[stream.Pick(probs)]++
		}
		for i, p := range probs {
			if math.Abs(picked[i]-draws*p) > 5*math.Sqrt(draws*p*(1-p)) {
				t.Errorf("%v: index %d was picked %v times", probs, i, picked[i])
			}
		}
	}
}
