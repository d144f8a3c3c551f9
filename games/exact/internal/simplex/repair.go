package simplex

import (
	"context"
	"math/big"

	"github.com/nashlab/nashlab/games/exact/internal/tableau"
)

// workPerBit turns a budget of bits into one of pivoting, without which a large tableau would take minutes before
// its numbers grew too long. A thousand digits allow a few seconds.
const workPerBit = 1 << 20

// A budget limits the length of the numbers in exact pivoting, and its work over all rounds.
type budget struct {
	maxBits int // 0 for no limit
	meter   tableau.Meter
}

func newBudget(maxBits int) *budget {
	b := &budget{maxBits: maxBits}
	if maxBits > 0 {
		b.meter.Limit = int64(maxBits+1)*workPerBit - 1
	}
	return b
}

// exactTableau has the objective in row m and an artificial variable in column n.
type exactTableau struct {
	*tableau.Tableau
	*budget
	m, n int
}

// pivotFrom is the two-phase simplex method in integers, started from as much of the guess as is nonsingular.
func (p Program) pivotFrom(ctx context.Context, guess Basis, limit *budget) (x, y Vector, end Basis, err error) {
	m, n := len(p.B), len(p.C)
	t := exactTableau{tableau.New(m+1, n+1), limit, m, n}
	t.Free(t.Basic(m))
	for i := range m {
		for j := range n {
			t.At(i, j).Set(&p.A[i*n+j])
		}
		t.RHS(i).Set(&p.B[i])
	}
	for j := range n {
		t.At(m, j).Neg(&p.C[j])
	}
	if err := t.enter(ctx, guess); err != nil {
		return x, y, end, err
	}
	if err := t.makeFeasible(ctx); err != nil {
		return x, y, end, err
	}
	if err := t.maximize(ctx); err != nil {
		return x, y, end, err
	}
	x, y, end = t.solution()
	return x, y, end, nil
}

// solution reads the primal and dual solutions, and their basis.
func (t exactTableau) solution() (x, y Vector, basis Basis) {
	x = BasicSolution(t.Tableau, t.n)
	for j := range t.n {
		if t.Row(j) >= 0 {
			basis.Cols = append(basis.Cols, j)
		}
	}
	y = Vector{make([]big.Int, t.m), t.Det()}
	for i := range t.m {
		if col := t.Col(t.n + 1 + i); col >= 0 {
			y.Num[i].Set(t.At(t.m, col))
			basis.Rows = append(basis.Rows, i)
		}
	}
	return x, y, basis
}

// step pivots, if the budget allows.
func (t exactTableau) step(ctx context.Context, row, col int) error {
	pivot := t.At(row, col)
	if !t.meter.Charge(t.m*t.n, pivot) || t.maxBits > 0 && pivot.BitLen() > t.maxBits {
		return ErrDigits
	}
	return t.Pivot(ctx, row, col)
}

// enter pivots the guess's variables into the basis, skipping any that would make it singular.
func (t exactTableau) enter(ctx context.Context, guess Basis) error {
	for _, col := range guess.Cols {
		for _, row := range guess.Rows {
			if t.Basic(row) > t.n && t.At(row, col).Sign() != 0 {
				if err := t.step(ctx, row, col); err != nil {
					return err
				}
				break
			}
		}
	}
	return nil
}

// makeFeasible is the first phase: the artificial variable enters to make all rows feasible, and is then minimized
// until it leaves.
func (t exactTableau) makeFeasible(ctx context.Context) error {
	t.Rebase()
	for i := range t.m {
		if t.RHS(i).Sign() < 0 {
			t.At(i, t.n).Neg(t.Det())
		}
	}
	artificialRow := t.MostViolated(t.n)
	row := artificialRow
	col := t.n
	for row >= 0 {
		if err := t.step(ctx, row, col); err != nil {
			return err
		}
		if t.Basic(artificialRow) != t.n {
			break
		}
		// The origin is feasible, so some column lowers the artificial variable
		// for as long as its perturbed value is positive.
		col = t.extremeColumn(artificialRow, 1)
		row = t.Leaving(col)
	}
	return nil
}

// maximize is the second phase, in which the column of the most negative reduced cost enters.
func (t exactTableau) maximize(ctx context.Context) error {
	t.Rebase()
	for {
		col := t.extremeColumn(t.m, -1)
		if col < 0 {
			return nil
		}
		row := t.Leaving(col)
		if row < 0 {
			return errUnbounded
		}
		if err := t.step(ctx, row, col); err != nil {
			return err
		}
	}
}

// extremeColumn is the column of the row's largest cell of the given sign, or -1. It is never the artificial
// variable's.
func (t exactTableau) extremeColumn(row, sign int) int {
	best := -1
	for j := range t.n + 1 {
		cell := t.At(row, j)
		if t.Nonbasic(j) != t.n && cell.Sign() == sign && (best < 0 || cell.CmpAbs(t.At(row, best)) > 0) {
			best = j
		}
	}
	return best
}
