package exact

import (
	"context"
	"math"
	"slices"

	"github.com/nashlab/nashlab/games/exact/internal/zerosum"
	"github.com/nashlab/nashlab/internal/fault"
)

// Minimax returns optimal mixes of the rows and of the columns in a zero-sum matrix game, given the row player's
// payoffs. It uses the simplex method in floating point, and unlike [Solve] compiles and proves nothing, which suits
// a method that solves a new table in each iteration.
func Minimax(ctx context.Context, payoffs [][]float64) (rows, columns []float64, err error) {
	cells := slices.Concat(payoffs...)
	if len(cells) == 0 ||
		slices.ContainsFunc(payoffs, func(row []float64) bool { return len(row) != len(payoffs[0]) }) {
		return nil, nil, fault.Inputf("a matrix game needs at least one payoff, and rows of one length")
	}
	if slices.ContainsFunc(cells, func(x float64) bool { return math.IsNaN(x) || math.IsInf(x, 0) }) {
		return nil, nil, fault.Inputf("the payoffs of a matrix game must be finite")
	}
	var solver zerosum.Solver
	found, err := solver.Float(ctx, len(payoffs), len(payoffs[0]), cells)
	return found.Row, found.Col, err
}
