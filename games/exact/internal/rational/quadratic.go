package rational

import (
	"context"
	"math/big"
	"slices"
)

// LeastSign returns the least sign of dᵀ·M·d, for a symmetric matrix M, over all d ≠ 0 that have no negative entry
// past the first free ones. Its time doubles with each of the other entries. It is wrong if the context has ended.
func LeastSign(ctx context.Context, matrix [][]*big.Rat, free int) int {
	rows := slices.Clone(matrix)
	sign := 1
	// Minimizing over a free entry is a step of elimination, which leaves the Schur complement.
	for i := 0; i < free && ctx.Err() == nil; i++ {
		switch rows[i][i].Sign() {
		case -1:
			return -1
		case 0:
			if slices.ContainsFunc(rows[i][i:], func(x *big.Rat) bool { return x.Sign() != 0 }) {
				return -1
			}
			sign = 0
		case 1:
			for k := i + 1; k < len(rows); k++ {
				rows[k] = Eliminate(rows[k], rows[i], i)
			}
		}
	}
	// The least value on the simplex is at the one stationary point of some face.
	for face := 1; face < 1<<(len(rows)-free) && sign >= 0 && ctx.Err() == nil; face++ {
		var entries []int
		for i := free; i < len(rows); i++ {
			if face>>(i-free)&1 == 1 {
				entries = append(entries, i)
			}
		}
		if value := stationaryValue(rows, entries); value != nil {
			sign = min(sign, value.Sign())
		}
	}
	return sign
}

// stationaryValue solves M·d = value·1 and Σd = 1 on some entries. It is nil unless one d does, and that is not
// negative.
func stationaryValue(matrix [][]*big.Rat, entries []int) *big.Rat {
	zero := new(big.Rat)
	one := big.NewRat(1, 1)
	equations := [][]*big.Rat{append(slices.Repeat([]*big.Rat{one}, len(entries)), zero, one)}
	for _, i := range entries {
		var row []*big.Rat
		for _, k := range entries {
			row = append(row, matrix[i][k])
		}
		equations = append(equations, append(row, big.NewRat(-1, 1), zero))
	}
	x, unique := Solve(equations, slices.Repeat([]*big.Rat{zero}, len(entries)+1))
	if !unique || slices.ContainsFunc(x[:len(entries)], func(d *big.Rat) bool { return d.Sign() < 0 }) {
		return nil
	}
	return x[len(entries)]
}
