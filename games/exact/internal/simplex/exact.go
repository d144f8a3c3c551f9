package simplex

import (
	"context"
	"errors"
	"math/big"
	"slices"

	"github.com/nashlab/nashlab/internal/num/vec"
)

// ErrDigits says that the exact answer needs longer numbers than were allowed.
var ErrDigits = errors.New("the exact answer needs more digits than allowed")

var errUnbounded = errors.New("the linear program is unbounded")

// pivotCells is the size of program up to which pivoting to a basis is faster than p-adic lifting.
const pivotCells = 49

// Exact returns optimal primal and dual solutions. The basis is a guess, which may be wrong or empty.
// It gives up with ErrDigits at numbers of over maxBits (0 for no limit).
//
// A wrong guess is repaired by row and column generation: solve the program restricted to some rows and columns,
// add those whose constraints the solution violates, and repeat.
func Exact(ctx context.Context, p Program, guess Basis, maxBits int) (x, y Vector, err error) {
	limit := newBudget(maxBits)
	if len(p.A) <= pivotCells {
		x, y, _, err = p.pivotFrom(ctx, guess, limit)
		return x, y, err
	}
	rows := slices.Clone(guess.Rows)
	cols := slices.Clone(guess.Cols)
	x, y, err = p.solveBasis(ctx, guess, maxBits)
	for round := 0; ; round++ {
		switch {
		case errors.Is(err, errSingular):
		case errors.Is(err, errUnbounded) && len(rows) < len(p.B):
			rows = extend(rows, vec.UpTo(len(p.B)))
		case err != nil:
			return x, y, err
		default:
			// Solutions of one basis are complementary, so feasible means optimal.
			primal := p.primalSlacks(x)
			dual := p.dualSlacks(y)
			if nonNegative(primal, dual, x.Num, y.Num) {
				return x, y, nil
			}
			// Each round pivots from the start, so later ones also add constraints that are nearly violated.
			eager := round >= 2
			rows = extend(rows, tightest(primal, eager))
			cols = extend(cols, tightest(dual, eager))
		}
		x, y, guess, err = p.solveRestricted(ctx, rows, cols, guess, limit)
	}
}

// Optimal returns the primal and dual solutions of a basis, and whether it has proved them optimal.
func (p Program) Optimal(ctx context.Context, basis Basis, maxBits int) (x, y Vector, ok bool) {
	x, y, err := p.solveBasis(ctx, basis, maxBits)
	return x, y, err == nil && nonNegative(p.primalSlacks(x), p.dualSlacks(y), x.Num, y.Num)
}

// extend adds a few of the items that list lacks, so that it grows by half at most.
func extend(list, items []int) []int {
	room := len(list)/2 + 4
	for _, item := range items {
		if room > 0 && !slices.Contains(list, item) {
			list = append(list, item)
			room--
		}
	}
	return list
}

// solveRestricted solves the program with only some rows and columns, which include the guess's.
func (p Program) solveRestricted(
	ctx context.Context, rows, cols []int, guess Basis, limit *budget,
) (x, y Vector, _ Basis, err error) {
	var part Program
	for _, i := range rows {
		part.B = append(part.B, p.B[i])
		for _, j := range cols {
			part.A = append(part.A, p.A[i*len(p.C)+j])
		}
	}
	for _, j := range cols {
		part.C = append(part.C, p.C[j])
	}
	var start, end Basis
	for k, i := range guess.Rows {
		start.Rows = append(start.Rows, slices.Index(rows, i))
		start.Cols = append(start.Cols, slices.Index(cols, guess.Cols[k]))
	}
	x, y, reached, err := part.pivotFrom(ctx, start, limit)
	if err != nil {
		return x, y, guess, err
	}
	for k, i := range reached.Rows {
		end.Rows = append(end.Rows, rows[i])
		end.Cols = append(end.Cols, cols[reached.Cols[k]])
	}
	return x.scatter(cols, len(p.C)), y.scatter(rows, len(p.B)), end, nil
}

// tightest orders constraints by their slacks: all of them, or only the violated ones.
func tightest(slack []big.Int, all bool) []int {
	lines := slices.DeleteFunc(vec.UpTo(len(slack)), func(i int) bool { return !all && slack[i].Sign() >= 0 })
	slices.SortStableFunc(lines, func(a, b int) int { return slack[a].Cmp(&slack[b]) })
	return lines
}
