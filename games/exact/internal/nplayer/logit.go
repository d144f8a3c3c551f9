package nplayer

import (
	"context"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/nashlab/nashlab/games/exact/internal/homotopy"
	"github.com/nashlab/nashlab/internal/num/portable"

	"github.com/nashlab/nashlab/internal/num/vec"
)

// negligibleLog is the logarithm below which a probability counts as 0, which spares its part of each sum.
const negligibleLog = -60

// logit is the system of a logit equilibrium, in the log-probabilities y and the precision λ. A player's first equation
// is Σ exp(yₐ) = 1. The others say that yₐ − log priorₐ − λ·weight·valueₐ is the same for action a as for the first.
type logit struct {
	layout
	game      game
	logPrior  []float64
	weights   []float64 // by player
	x, values []float64
}

// startLogit returns a logit system, and its path at λ = 0, where play is the prior.
func startLogit(g game, prior, weights []float64, budget int) (*logit, *homotopy.Path, error) {
	s := &logit{layout: g.strategies(), game: g, weights: weights}
	s.x = make([]float64, s.size)
	s.values = make([]float64, s.size)
	for _, prob := range prior {
		s.logPrior = append(s.logPrior, portable.Log(prob))
	}
	path, err := homotopy.Start(homotopy.Dense(s, s.size), append(s.logPrior[:s.size:s.size], 0), budget)
	return s, path, err
}

// evaluate sets x and values.
func (s *logit) evaluate(point []float64) {
	for i, y := range point[:s.size] {
		s.x[i] = 0
		if !(y < negligibleLog) {
			s.x[i] = portable.Exp(y)
		}
	}
	s.game.values(s.values, s.x)
}

// strategy returns the probabilities at a point of the path.
func (s *logit) strategy(point []float64) []float64 {
	x := make([]float64, s.size)
	for i := range x {
		x[i] = portable.Exp(point[i])
	}
	s.normalize(x)
	return x
}

// Residual implements [homotopy.Equations].
func (s *logit) Residual(h, point []float64) {
	s.evaluate(point)
	for player, first := range s.first {
		precision := point[s.size] * s.weights[player]
		h[first] = vec.SumInOrder(s.of(player, s.x)) - 1
		for a := first + 1; a < first+s.shape[player]; a++ {
			logOdds := point[a] - point[first] - (s.logPrior[a] - s.logPrior[first])
			h[a] = logOdds - float64(precision*(s.values[a]-s.values[first]))
		}
	}
}

// Jacobian implements [homotopy.Equations].
func (s *logit) Jacobian(jacobian *mat.Dense, point []float64) {
	s.evaluate(point)
	s.game.derivatives(jacobian, s.x, true)
	for player, first := range s.first {
		precision := point[s.size] * s.weights[player]
		firstRow := jacobian.RawRowView(first)
		for a := first + 1; a < first+s.shape[player]; a++ {
			row := jacobian.RawRowView(a)
			for b, prob := range s.x {
				row[b] = float64(precision * prob * (firstRow[b] - row[b]))
			}
			row[a]++
			row[first]--
			row[s.size] = s.weights[player] * (s.values[first] - s.values[a])
		}
		clear(firstRow)
		copy(s.of(player, firstRow), s.of(player, s.x))
	}
}

// Quantal returns the logit equilibrium of a precision, per unit of payoff, where the branch from even play first
// reaches it. The errors are those of a [homotopy.Path].
func (t *Table) Quantal(ctx context.Context, lambda float64) ([]float64, error) {
	largest := floats.Max(t.units)
	if lambda*largest == 0 {
		return t.uniform(), nil
	}
	weights := make([]float64, len(t.units))
	for player, unit := range t.units {
		weights[player] = unit / largest
	}
	system, path, err := startLogit(t, t.uniform(), weights, stepBudget(t))
	if err != nil {
		return nil, err
	}
	if err := path.Reach(ctx, lambda*largest); err != nil {
		return nil, err
	}
	return system.strategy(path.X), nil
}
