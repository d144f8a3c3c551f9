package simplex

import (
	"context"
	"errors"
	"math"
	"math/big"
	"slices"

	"github.com/nashlab/nashlab/internal/num/vec"
)

// ErrDigits says that the exact answer needs longer numbers than were allowed.
var ErrDigits = errors.New("the exact answer needs more digits than allowed")

var errUnbounded = errors.New("the linear program is unbounded")

// pivotCells is the size of program up to which pivoting to a basis beats solving it alone.
const pivotCells = 49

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
	limit := &budget{maxBits: maxBits}
	if len(p.A) <= pivotCells {
		x, y, _, err = p.pivotFrom(ctx, guess, limit)
		return x, y, err
	}
	// Only the rows and columns that have mattered so far are pivoted on.
	rows, cols := slices.Clone(guess.Rows), slices.Clone(guess.Cols)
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
			rowRoom, colRoom := p.rowRoom(x), p.colRoom(y)
			if nonNegative(rowRoom, colRoom, x.Num, y.Num) {
				return x, y, nil
			}
			// Each round pivots afresh, so later ones also take lines that nearly break.
			eager := round >= 2
			rows, cols = extend(rows, tightest(rowRoom, eager)), extend(cols, tightest(colRoom, eager))
		}
		x, y, guess, err = p.pivotPart(ctx, rows, cols, guess, limit)
	}
}

// Optimal returns the primal and dual solutions of a basis, and whether it has proved them optimal.
func (p Program) Optimal(ctx context.Context, basis Basis, maxBits int) (x, y Vector, ok bool) {
	x, y, err := p.solveBasis(ctx, basis, maxBits)
	return x, y, err == nil && nonNegative(p.rowRoom(x), p.colRoom(y), x.Num, y.Num)
}

// extend adds a few of the items that list lacks, so that it grows by half at most.
func extend(list, items []int) []int {
	room := len(list)/2 + 4
	for _, item := range items {
		if room > 0 && !slices.Contains(list, item) {
			list, room = append(list, item), room-1
		}
	}
	return list
}

// pivotPart solves the program with only some rows and columns, which include the guess's.
func (p Program) pivotPart(ctx context.Context, rows, cols []int, guess Basis, limit *budget) (x, y Vector, _ Basis, err error) {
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
		start.Rows, start.Cols = append(start.Rows, slices.Index(rows, i)), append(start.Cols, slices.Index(cols, guess.Cols[k]))
	}
	x, y, reached, err := part.pivotFrom(ctx, start, limit)
	if err != nil {
		return x, y, guess, err
	}
	for k, i := range reached.Rows {
		end.Rows, end.Cols = append(end.Rows, rows[i]), append(end.Cols, cols[reached.Cols[k]])
	}
	return x.spread(cols, len(p.C)), y.spread(rows, len(p.B)), end, nil
}

func nonNegative(lists ...[]big.Int) bool {
	for _, list := range lists {
		if slices.ContainsFunc(list, func(n big.Int) bool { return n.Sign() < 0 }) {
			return false
		}
	}
	return true
}

// rowRoom is b − A·x, times the denominator of x.
func (p Program) rowRoom(x Vector) []big.Int { return p.room(x, p.B, len(p.C), 1) }

// colRoom is y·A − c, times the denominator of y.
func (p Program) colRoom(y Vector) []big.Int {
	room := p.room(y, p.C, 1, len(p.C))
	for j := range room {
		room[j].Neg(&room[j])
	}
	return room
}

// room is each limit less its line of A times v. Lines lie lineStep cells apart, and
// their cells cellStep.
func (p Program) room(v Vector, limits []big.Int, lineStep, cellStep int) []big.Int {
	room := make([]big.Int, len(limits))
	var term big.Int
	for i := range limits {
		room[i].Mul(&limits[i], v.Den)
		for j := range v.Num {
			if cell := &p.A[i*lineStep+j*cellStep]; v.Num[j].Sign() != 0 && cell.Sign() != 0 {
				room[i].Sub(&room[i], term.Mul(cell, &v.Num[j]))
			}
		}
	}
	return room
}

// tightest orders all lines by their room, or only those where it is negative.
func tightest(room []big.Int, all bool) []int {
	lines := slices.DeleteFunc(vec.UpTo(len(room)), func(i int) bool { return !all && room[i].Sign() >= 0 })
	slices.SortStableFunc(lines, func(a, b int) int { return room[a].Cmp(&room[b]) })
	return lines
}
