package tableau

import (
	"math/big"
	"math/rand/v2"
	"testing"
)

func TestPivotsKeepTheEquations(t *testing.T) {
	const rows, cols = 5, 6
	r := rand.New(rand.NewPCG(1, 1))
	first := New(rows, cols)
	now := new(Tableau)
	for i := range rows {
		for j := range cols + 1 {
			first.At(i, j).SetInt64(r.Int64N(9) - 4)
		}
	}
	now.Set(first)
	for step := range 300 {
		_, width := now.Size()
		row, col := r.IntN(rows), r.IntN(width)
		if step%100 == 99 {
			now.Drop(col)
		} else if now.At(row, col).Sign() != 0 {
			if err := now.Pivot(t.Context(), row, col); err != nil {
				t.Fatal(err)
			}
		}
		for i := range rows {
			sum := now.Value(cols + i)
			for j := range cols {
				sum.Add(sum, new(big.Rat).Mul(now.Value(j), new(big.Rat).SetInt(first.At(i, j))))
			}
			if sum.RatString() != first.RHS(i).String() || now.Det().Sign() <= 0 {
				t.Fatalf("step %d: row %d sums to %v, want %v", step, i, sum, first.RHS(i))
			}
		}
	}
}

// Chvátal's program cycles if the largest cost enters and the first tied row leaves.
func TestLexicographicRuleDoesNotCycle(t *testing.T) {
	tab := New(4, 4)
	for i, row := range [][]int64{{1, -11, -5, 18, 0}, {1, -3, -1, 2, 0}, {1, 0, 0, 0, 1}, {-10, 57, 9, 24, 0}} {
		for j, v := range row {
			tab.At(i, j).SetInt64(v)
		}
	}
	tab.Free(tab.Basic(3))
	// The first two rows are doubled to make them whole, which halves the cost of their slacks.
	cost := func(j int) int64 {
		if v := tab.Nonbasic(j); v == 4 || v == 5 {
			return 2 * tab.At(3, j).Int64()
		}
		return tab.At(3, j).Int64()
	}
	for range 20 {
		col := 0
		for j := range 4 {
			if cost(j) < cost(col) {
				col = j
			}
		}
		if cost(col) >= 0 {
			if got := tab.Value(7).RatString(); got != "1" {
				t.Errorf("optimum %s, want 1", got)
			}
			return
		}
		if err := tab.Pivot(t.Context(), tab.Leaving(col), col); err != nil {
			t.Fatal(err)
		}
	}
	t.Error("cycled")
}
