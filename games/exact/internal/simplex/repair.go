package simplex

import (
	"context"
	"math/big"

	"github.com/nashlab/nashlab/games/exact/internal/tableau"
)

// workPerBit turns a budget of bits into one of pivoting, without which a large tableau
// would grind for minutes before its numbers grew too long. A thousand digits buy
// a few seconds.
const workPerBit = 1 << 20

type budget struct {
	maxBits int
	work    int // products of words so far
}

// exactTableau has the objective in row m and an artificial variable in column n.
type exactTableau struct {
	*tableau.Tableau
	*budget
	m, n int
}

// pivotFrom is the simplex method in integers, started as near the guess as it can get.
func (p Program) pivotFrom(ctx context.Context, guess Basis, limit *budget) (x, y Vector, reached Basis, err error) {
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
		return x, y, reached, err
	}
	if err := t.makeFeasible(ctx); err != nil {
		return x, y, reached, err
	}
	if err := t.maximize(ctx); err != nil {
		return x, y, reached, err
	}
	x, y = Vector{make([]big.Int, n), t.Det()}, Vector{make([]big.Int, m), t.Det()}
	for j := range n {
		if row := t.Row(j); row >= 0 {
			x.Num[j].Set(t.RHS(row))
			reached.Cols = append(reached.Cols, j)
		}
	}
	for i := range m {
		if col := t.Col(n + 1 + i); col >= 0 {
			y.Num[i].Set(t.At(m, col))
			reached.Rows = append(reached.Rows, i)
		}
	}
	return x, y, reached, nil
}

func (t exactTableau) step(ctx context.Context, row, col int) error {
	bits := t.At(row, col).BitLen()
	words := bits/64 + 4 // the 4 stands for the fixed cost of an operation
	t.work += t.m * t.n * words * words
	if t.maxBits > 0 && (bits > t.maxBits || t.work/workPerBit > t.maxBits) {
		return ErrDigits
	}
	return t.Pivot(ctx, row, col)
}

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

// makeFeasible lifts all negative rows with the artificial variable, then drives that out.
func (t exactTableau) makeFeasible(ctx context.Context) error {
	t.Rebase()
	for i := range t.m {
		if t.RHS(i).Sign() < 0 {
			t.At(i, t.n).Neg(t.Det())
		}
	}
	home := t.MostViolated(t.n)
	row, col := home, t.n
	for row >= 0 {
		if err := t.step(ctx, row, col); err != nil {
			return err
		}
		if t.Basic(home) != t.n {
			break
		}
		// The origin is feasible, so some column lowers the artificial variable
		// for as long as its perturbed value is positive.
		col = t.extremeColumn(home, 1)
		row = t.Leaving(col)
	}
	return nil
}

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

// extremeColumn has the row's largest cell of the given sign, or is -1. It is never
// the artificial variable's.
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
