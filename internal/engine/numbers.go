package engine

import (
	"encoding/binary"
	"math/big"

	"github.com/nashlab/nashlab/internal/fault"
)

var errPayoffTooLarge = fault.Inputf("a payoff is beyond the limit of 1e303")

// Numbers interns the payoffs and chances of a game; few are distinct. The
// compiled arrays hold indexes into it. Index 0 is zero and index 1 is one.
type Numbers struct {
	Exact []*big.Rat // shared: never change one
	Float []float64
	Bytes int64 // roughly the memory held

	small map[[2]int64]int32
	large map[string]int32
	key   []byte
}

// NewNumbers returns a table that holds zero and one.
func NewNumbers() *Numbers {
	n := &Numbers{small: map[[2]int64]int32{}, large: map[string]int32{}}
	n.add(new(big.Rat))
	n.add(big.NewRat(1, 1))
	return n
}

// Small returns the index of num/den, given in lowest terms with den positive.
func (n *Numbers) Small(num, den int64) int32 {
	if den == 1 && (num == 0 || num == 1) {
		return int32(num)
	}
	key := [2]int64{num, den}
	id, ok := n.small[key]
	if !ok {
		id = n.add(big.NewRat(num, den))
		n.small[key] = id
	}
	return id
}

// Large returns the index of a number that does not fit [Numbers.Small], and keeps it.
func (n *Numbers) Large(x *big.Rat) int32 {
	n.key = appendRat(n.key[:0], x)
	id, ok := n.large[string(n.key)]
	if !ok {
		id = n.add(x)
		n.large[string(n.key)] = id
		n.Bytes += 4 * int64(len(n.key))
	}
	return id
}

// appendRat appends bytes that identify x. They are far quicker to make than its digits.
func appendRat(key []byte, x *big.Rat) []byte {
	key = append(key, byte(x.Sign()))
	for _, part := range [...]*big.Int{x.Num(), x.Denom()} {
		size := (part.BitLen() + 7) / 8
		key = append(binary.AppendUvarint(key, uint64(size)), make([]byte, size)...)
		part.FillBytes(key[len(key)-size:])
	}
	return key
}

// Less compares two numbers exactly.
func (n *Numbers) Less(a, b int32) bool {
	if a == b || n.Float[a] != n.Float[b] {
		return n.Float[a] < n.Float[b]
	}
	return n.Exact[a].Cmp(n.Exact[b]) < 0
}

func (n *Numbers) add(x *big.Rat) int32 {
	f, _ := x.Float64()
	n.Exact, n.Float = append(n.Exact, x), append(n.Float, f)
	n.Bytes += 160
	return int32(len(n.Exact) - 1)
}

// seal drops what only building needs.
func (n *Numbers) seal() { n.small, n.large = nil, nil }
