package zerosum

import (
	"context"
	"math"
	"math/big"
	"slices"

	"github.com/nashlab/nashlab/games/exact/internal/rational"
)

// clampDistance is the distance from the median past which a payoff is clamped, in median distances.
const clampDistance = 1e6

// solveClamped solves a game in which a few huge payoffs would leave floats no precision for the rest. Beyond some
// size their magnitude seldom changes the optimal basis. So it clamps them, finds a basis in floats, and reports
// whether that is optimal for the true payoffs.
func (s *Solver) solveClamped(ctx context.Context, game integerGame, maxBits int) (Solution, bool) {
	rows, cols := len(game.B), len(game.C)
	if len(game.A) <= smallCells || game.span.Cmp(big.NewInt(10*clampDistance)) < 0 {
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
	if len(sizes) == 0 || sizes[len(sizes)-1] < 10*clampDistance*sizes[len(sizes)/2] {
		return Solution{}, false
	}
	limit := clampDistance * sizes[len(sizes)/2]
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
func fromMedian(game integerGame) []float64 {
	var sample []*big.Int
	for i := 0; i < len(game.A); i += len(game.A)/1000 + 1 {
		sample = append(sample, &game.A[i])
	}
	slices.SortFunc(sample, (*big.Int).Cmp)
	distances := make([]float64, len(game.A))
	var distance big.Int
	for i := range distances {
		distances[i] = rational.Quotient(distance.Sub(&game.A[i], sample[len(sample)/2]), game.span)
	}
	return distances
}
