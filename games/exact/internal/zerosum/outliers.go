package zerosum

import (
	"context"
	"math"
	"math/big"
	"slices"

	"github.com/nashlab/nashlab/games/exact/internal/simplex"
)

// outlying is how many typical distances from the median make a payoff an outlier.
const outlying = 1e6

// pastOutliers solves a table in which a few huge payoffs leave floats no digits for the rest.
// Beyond some size it no longer matters to the choice of actions how huge they are, so it draws
// them in, finds a basis in floats, and reports whether that is optimal for the true table.
func (s *Solver) pastOutliers(ctx context.Context, game standard, maxBits int) (Solution, bool) {
	rows, cols := len(game.B), len(game.C)
	if len(game.A) <= smallCells || game.span.Cmp(big.NewInt(10*outlying)) < 0 {
		return Solution{}, false
	}
	distances := fromMedian(game)
	var sizes []float64
	for _, d := range distances {
		if d != 0 {
			sizes = append(sizes, math.Abs(d))
		}
	}
	slices.Sort(sizes)
	if len(sizes) == 0 || sizes[len(sizes)-1] < 10*outlying*sizes[len(sizes)/2] {
		return Solution{}, false
	}
	limit := outlying * sizes[len(sizes)/2]
	for i, d := range distances {
		distances[i] = 1.5 + min(max(d/limit, -1), 1)/2
	}
	s.scaled = distances
	if s.solveScaled(ctx, rows, cols) != nil {
		return Solution{}, false
	}
	x, y, ok := game.Optimal(ctx, s.program.Basis(), maxBits)
	if !ok {
		return Solution{}, false
	}
	return game.solution(x, y), true
}

// fromMedian returns each cell less the median of a sample, as a share of the span.
func fromMedian(game standard) []float64 {
	var sample []*big.Int
	for i := 0; i < len(game.A); i += len(game.A)/1000 + 1 {
		sample = append(sample, &game.A[i])
	}
	slices.SortFunc(sample, (*big.Int).Cmp)
	distances := make([]float64, len(game.A))
	var distance big.Int
	for i := range distances {
		distances[i] = simplex.Ratio(distance.Sub(&game.A[i], sample[len(sample)/2]), game.span)
	}
	return distances
}
