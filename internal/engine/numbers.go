package engine

import (
	"encoding/binary"
	"math/big"

	"github.com/nashlab/nashlab/internal/fault"
	"github.com/nashlab/nashlab/internal/intern"
	"github.com/nashlab/nashlab/internal/num/ratio"
)

var errPayoffTooLarge = fault.Inputf("a payoff is beyond the limit of 1e303")

// Numbers interns the payoffs and chances of a game; few are distinct. The
// compiled arrays hold indexes into it. Index 0 is zero and index 1 is one.
type Numbers struct {
	Exact []*big.Rat // shared: never change one
	Float []float64
	Bytes int64 // roughly the memory held

	index intern.Table
}

// NewNumbers returns a table that holds zero and one.
func NewNumbers() *Numbers {
	n := &Numbers{}
	n.add(hashSmall(0, 1), func(int32) bool { return false }, func() *big.Rat { return new(big.Rat) })
	n.add(hashSmall(1, 1), func(int32) bool { return false }, func() *big.Rat { return big.NewRat(1, 1) })
	return n
}

func hashSmall(num, den int64) uint64 { return intern.Hash(num<<32 ^ den) }

// Small returns the index of num/den, given in lowest terms with den positive.
func (n *Numbers) Small(num, den int64) int32 {
	if den == 1 && (num == 0 || num == 1) {
		return int32(num)
	}
	return n.add(hashSmall(num, den), func(id int32) bool {
		top := n.Exact[id].Num()
		bottom := n.Exact[id].Denom()
		return top.IsInt64() && bottom.IsInt64() && top.Int64() == num && bottom.Int64() == den
	}, func() *big.Rat { return ratio.New(num < 0, uint64(max(num, -num)), uint64(den)) })
}

// Large returns the index of a number that does not fit [Numbers.Small], and keeps it.
func (n *Numbers) Large(x *big.Rat) int32 {
	hash := uint64(x.Sign())
	for _, part := range [...]*big.Int{x.Num(), x.Denom()} {
		for _, word := range part.Bits() {
			hash = intern.Hash(hash ^ uint64(word))
		}
	}
	return n.add(hash, func(id int32) bool {
		return n.Exact[id].Num().Cmp(x.Num()) == 0 && n.Exact[id].Denom().Cmp(x.Denom()) == 0
	}, func() *big.Rat { return x })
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

// add returns the index of a number, which it builds only if it is new.
func (n *Numbers) add(hash uint64, same func(id int32) bool, build func() *big.Rat) int32 {
	id, fresh := n.index.Add(hash, same)
	if fresh {
		x := build()
		n.Exact = intern.Append(n.Exact, x)
		n.Float = intern.Append(n.Float, ratio.Float(x))
		n.Bytes += 128 + 16*int64(len(x.Num().Bits())+len(x.Denom().Bits()))
	}
	return id
}

// seal drops what only building needs.
func (n *Numbers) seal() { n.index = intern.Table{} }
