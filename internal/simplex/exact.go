package simplex

import (
	"context"
	"errors"
	"math"
	"math/big"

	"github.com/nashlab/nashlab/internal/pivot"
)

// ErrDigits says that the exact answer needs longer numbers than were allowed.
var ErrDigits = errors.New("the exact answer needs more digits than allowed")

var errUnbounded = errors.New("the linear program is unbounded")

// liftFrom is the size of basis from which solving it alone beats pivoting to it.
const liftFrom = 5

// Bits converts a budget of decimal digits; 0, for no limit, stays 0.
func Bits(digits int) int { return int(min(math.Ceil(float64(digits)*math.Log2(10)), 1<<30)) }

// A Program has len(B) constraints and len(C) variables.
type Program struct{ A, B, C []big.Int }

// A Vector is a list of fractions with one positive denominator.
type Vector struct {
	Num []big.Int
	Den *big.Int
}

// Sum adds the numerators.
func (v Vector) Sum() *big.Int {
	sum := new(big.Int)
	for i := range v.Num {
		sum.Add(sum, &v.Num[i])
	}
	return sum
}

// Over divides the numerators by den.
func (v Vector) Over(den *big.Int) []*big.Rat {
	rats := make([]*big.Rat, len(v.Num))
	for i := range rats {
		rats[i] = new(big.Rat)
		if v.Num[i].Sign() != 0 {
			rats[i].SetFrac(&v.Num[i], den)
		}
	}
	return rats
}

// Exact returns optimal primal and dual solutions. The basis is a guess, which may be
// wrong or empty. It gives up with ErrDigits at numbers of over maxBits (0 for no limit).
func Exact(ctx context.Context, p Program, guess Basis, maxBits int) (x, y Vector, err error) {
	if len(guess.Cols) >= liftFrom {
		x, y, err = p.solveBasis(ctx, guess, maxBits)
		if err == nil && p.feasible(x, y) {
			return x, y, nil
		}
		if err != nil && !errors.Is(err, errSingular) {
			return x, y, err
		}
	}
	return p.pivotFrom(ctx, guess, maxBits)
}

// feasible reports whether x and y meet all constraints. The two solutions of one
// basis are complementary, so that proves them optimal.
func (p Program) feasible(x, y Vector) bool {
	n := len(p.C)
	var sum, term big.Int
	for i := range p.B {
		sum.Mul(&p.B[i], x.Den)
		for j := range n {
			if x.Num[j].Sign() != 0 {
				sum.Sub(&sum, term.Mul(&p.A[i*n+j], &x.Num[j]))
			}
		}
		if sum.Sign() < 0 || y.Num[i].Sign() < 0 {
			return false
		}
	}
	for j := range n {
		sum.Mul(&p.C[j], y.Den)
		for i := range p.B {
			if y.Num[i].Sign() != 0 {
				sum.Sub(&sum, term.Mul(&p.A[i*n+j], &y.Num[i]))
			}
		}
		if sum.Sign() > 0 || x.Num[j].Sign() < 0 {
			return false
		}
	}
	return true
}

// exactTableau has the objective in row m and an artificial variable in column n.
type exactTableau struct {
	*pivot.Tableau
	m, n, maxBits int
}

// pivotFrom is the simplex method in integers, started as near the guess as it can get.
func (p Program) pivotFrom(ctx context.Context, guess Basis, maxBits int) (x, y Vector, err error) {
	m, n := len(p.B), len(p.C)
	t := exactTableau{pivot.New(m+1, n+1), m, n, maxBits}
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
		return x, y, err
	}
	if err := t.makeFeasible(ctx); err != nil {
		return x, y, err
	}
	if err := t.maximize(ctx); err != nil {
		return x, y, err
	}
	x, y = Vector{make([]big.Int, n), t.Det()}, Vector{make([]big.Int, m), t.Det()}
	for j := range n {
		if row := t.Row(j); row >= 0 {
			x.Num[j].Set(t.RHS(row))
		}
	}
	for i := range m {
		if col := t.Col(n + 1 + i); col >= 0 {
			y.Num[i].Set(t.At(m, col))
		}
	}
	return x, y, nil
}

func (t exactTableau) step(ctx context.Context, row, col int) error {
	if t.maxBits > 0 && t.At(row, col).BitLen() > t.maxBits {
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
