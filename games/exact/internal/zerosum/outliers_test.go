package zerosum

import (
	"math/big"
	"math/rand/v2"
	"testing"
)

func TestOutliersNeedNoExactPivoting(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for _, outlier := range []int64{1e12, 1e15, -1e15, -1e18} {
		const n = 40
		cells := make([]*big.Rat, n*n)
		for i := range cells {
			cells[i] = big.NewRat(r.Int64N(201)-100, 1)
		}
		cells[r.IntN(n*n)].SetInt64(outlier)
		game, _ := standardize(n, n, cells, 0)
		got, ok := new(Solver).solveClamped(t.Context(), game, 0)
		want, err := game.solve(t.Context(), new(Solver).program.Basis(), 0)
		if !ok || err != nil || got.Value.Cmp(want.Value) != 0 {
			t.Errorf("outlier %d: value %v, and by exact pivoting %v, %v", outlier, got.Value, want.Value, err)
		}
	}
}
