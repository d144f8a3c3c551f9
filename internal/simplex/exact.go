package simplex

import (
	"context"
	"errors"
	"math"
	"math/big"
	"slices"

	"github.com/nashlab/nashlab/internal/pivot"
)

// ErrDigits says that the exact answer needs longer numbers than were allowed.
var ErrDigits = errors.New("the exact answer needs more digits than allowed")

var errUnbounded = errors.New("the linear program is unbounded")

// liftFrom is the size of basis from which solving it alone beats pivoting to it.
const liftFrom = 5

// workPerBit turns a budget of bits into one of pivoting, without which a large tableau
// would grind for minutes before its numbers grew too long. A thousand digits buy
// a few seconds.
const workPerBit = 1 << 20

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
		// The two solutions of one basis are complementary, so feasible means optimal.
		if err == nil && p.primalFeasible(x) && p.dualFeasible(y) {
			return x, y, nil
		}
		if err != nil && !errors.Is(err, errSingular) {
			return x, y, err
		}
	}
	return p.pivotFrom(ctx, guess, maxBits)
}

func (p Program) primalFeasible(x Vector) bool { return p.within(x, p.B, len(p.C), 1, 1) }

func (p Program) dualFeasible(y Vector) bool { return p.within(y, p.C, 1, len(p.C), -1) }

// within reports whether v ≥ 0 and no limit minus its line of A times v has the sign
// opposite to side. Lines lie lineStep cells apart, and their cells cellStep.
func (p Program) within(v Vector, limits []big.Int, lineStep, cellStep, side int) bool {
	if slices.ContainsFunc(v.Num, func(n big.Int) bool { return n.Sign() < 0 }) {
		return false
	}
	var room, term big.Int
	for i := range limits {
		room.Mul(&limits[i], v.Den)
		for j := range v.Num {
			if v.Num[j].Sign() != 0 {
				room.Sub(&room, term.Mul(&p.A[i*lineStep+j*cellStep], &v.Num[j]))
			}
		}
		if room.Sign() == -side {
			return false
		}
	}
	return true
}

// exactTableau has the objective in row m and an artificial variable in column n.
type exactTableau struct {
	*pivot.Tableau
	m, n, maxBits int
	work          int // products of words so far
}

// pivotFrom is the simplex method in integers, started as near the guess as it can get.
func (p Program) pivotFrom(ctx context.Context, guess Basis, maxBits int) (x, y Vector, err error) {
	m, n := len(p.B), len(p.C)
	t := &exactTableau{Tableau: pivot.New(m+1, n+1), m: m, n: n, maxBits: maxBits}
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

func (t *exactTableau) step(ctx context.Context, row, col int) error {
	bits := t.At(row, col).BitLen()
	words := bits/64 + 4 // the 4 stands for the fixed cost of an operation
	t.work += t.m * t.n * words * words
	if t.maxBits > 0 && (bits > t.maxBits || t.work/workPerBit > t.maxBits) {
		return ErrDigits
	}
	return t.Pivot(ctx, row, col)
}

func (t *exactTableau) enter(ctx context.Context, guess Basis) error {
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
func (t *exactTableau) makeFeasible(ctx context.Context) error {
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

func (t *exactTableau) maximize(ctx context.Context) error {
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
func (t *exactTableau) extremeColumn(row, sign int) int {
	best := -1
	for j := range t.n + 1 {
		cell := t.At(row, j)
		if t.Nonbasic(j) != t.n && cell.Sign() == sign && (best < 0 || cell.CmpAbs(t.At(row, best)) > 0) {
			best = j
		}
	}
	return best
}
