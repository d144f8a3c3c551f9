package zerosum

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/nashlab/nashlab/games/exact/internal/simplex"
	"github.com/nashlab/nashlab/internal/num/ratio"
	"github.com/nashlab/nashlab/internal/num/vec"
)

// A float answer whose bounds lie further apart than a fraction of the payoff range is
// computed again exactly. That is cheap for a small matrix, so there the fraction is smaller.
const (
	smallCells = 400
	smallGap   = 1e-13
	largeGap   = 1e-10
	repairBits = 8192
)

// A Solver holds the memory that one solve leaves to the next, so that float solves
// of small matrices allocate nothing. The zero value is ready. It serves one goroutine.
type Solver struct {
	program  simplex.Float
	scaled   []float64
	ones     []float64
	row, col []float64
	sums     []float64
}

// Approximate is a solution in floats. Row and Col belong to the Solver, and its next
// call overwrites them.
type Approximate struct {
	Row, Col []float64
	Value    float64
	// Row guarantees at least Low, and Col at most High, both up to rounding.
	Low, High float64
}

// Float solves a game in floating point. It fails only if ctx ends.
func (s *Solver) Float(ctx context.Context, rows, cols int, a []float64) (Approximate, error) {
	a = a[:rows*cols]
	s.row = vec.Zeros(s.row, rows)
	s.col = vec.Zeros(s.col, cols)
	if i, j, ok := floatSaddle(rows, cols, a); ok {
		s.row[i] = 1
		s.col[j] = 1
		v := a[i*cols+j]
		return Approximate{s.row, s.col, v, v, v}, nil
	}
	// The payoffs are halved, because the difference of two finite floats can overflow.
	least := float64(slices.Min(a) / 2)
	span := float64(slices.Max(a)/2) - least
	s.scaled = vec.Zeros(s.scaled, len(a))
	for i, v := range a {
		s.scaled[i] = 1 + (float64(v/2)-least)/span
	}
	if err := s.solveScaled(ctx, rows, cols); err != nil {
		return Approximate{}, err
	}
	allowed := largeGap
	if len(a) <= smallCells {
		allowed = smallGap
	}
	if low, high := s.bounds(s.scaled); !(high-low <= allowed) {
		if err := s.repair(ctx, a); err != nil {
			return Approximate{}, err
		}
	}
	low, high := s.bounds(a)
	return Approximate{s.row, s.col, float64(low/2) + float64(high/2), low, high}, nil
}

// solveScaled solves the linear program of s.scaled, whose cells lie in [1, 2].
func (s *Solver) solveScaled(ctx context.Context, rows, cols int) error {
	for len(s.ones) < max(rows, cols) {
		s.ones = append(s.ones, 1)
	}
	if err := s.program.Solve(ctx, s.scaled, s.ones[:rows], s.ones[:cols]); err != nil {
		return err
	}
	s.row = distribution(s.row, s.program.Y)
	s.col = distribution(s.col, s.program.X)
	return nil
}

// repair replaces the strategies by the exact ones, rounded, unless those are too long.
func (s *Solver) repair(ctx context.Context, a []float64) error {
	cells := ratio.FromFloats(a)
	if slices.Contains(cells, nil) {
		return nil // a cell is not finite, which the bounds will show
	}
	game, _ := standardize(len(s.row), len(s.col), cells, 0)
	solution, err := game.solve(ctx, s.program.Basis(), repairBits)
	if errors.Is(err, ErrDigits) {
		return nil
	}
	if err != nil {
		return err
	}
	for i, p := range solution.Row {
		s.row[i], _ = p.Float64()
	}
	for j, p := range solution.Col {
		s.col[j], _ = p.Float64()
	}
	return nil
}

// bounds returns the worst-case payoffs of the current strategies: min (rowᵀ·A)[j] and max (A·col)[i].
func (s *Solver) bounds(a []float64) (low, high float64) {
	cols := len(s.col)
	s.sums = vec.Zeros(s.sums, cols)
	high = math.Inf(-1)
	for i, p := range s.row {
		sum := 0.0
		for j, v := range a[i*cols:][:cols] {
			sum += float64(v * s.col[j])
			s.sums[j] += float64(v * p)
		}
		high = max(high, sum)
	}
	return slices.Min(s.sums), high
}

// distribution scales weights to sum to 1, or is uniform if they cannot be.
func distribution(dst, weights []float64) []float64 {
	sum := 0.0
	for _, w := range weights {
		sum += w
	}
	dst = vec.Zeros(dst, len(weights))
	for i, w := range weights {
		if sum > 0 && sum <= math.MaxFloat64 {
			dst[i] = w / sum
		} else {
			dst[i] = 1 / float64(len(weights))
		}
	}
	return dst
}
