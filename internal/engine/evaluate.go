package engine

import (
	"context"
	"slices"

	"github.com/nashlab/nashlab/internal/num/vec"
)

// Evaluation on a large cycle can take long, so it takes a context. Once that is cancelled the results mean
// nothing, and the caller must check ctx.Err before using them.

// Evaluate returns each player's expected payoff, the payoff of a best response, and the differences,
// which stay accurate however far from 0 the payoffs lie.
func (g *Game) Evaluate(ctx context.Context, strategy []float64) (payoffs, best, gains []float64) {
	payoffs = make([]float64, len(g.Players))
	best = make([]float64, len(g.Players))
	gains = make([]float64, len(g.Players))
	g.Form.evaluate(ctx, strategy, payoffs, best)
	for p, origin := range g.Origin {
		best[p] = max(best[p], payoffs[p]) // they can cross by rounding error
		gains[p] = best[p] - payoffs[p]
		payoffs[p] += origin
		best[p] += origin
	}
	return payoffs, best, gains
}

// BestResponse returns the strategy with one player's part replaced by a pure best response to the rest.
func (g *Game) BestResponse(ctx context.Context, strategy []float64, player int) []float64 {
	response := slices.Clone(strategy)
	g.respond(ctx, response, strategy, player)
	return response
}

// respond writes a player's best response to a strategy into that player's part of response.
func (g *Game) respond(ctx context.Context, response, strategy []float64, player int) {
	start, end := g.Span(player)
	clear(response[start:end])
	decisions := g.DecisionsOf(player)
	for i, action := range g.Form.bestActions(ctx, strategy, player) {
		response[decisions[i].Offset+int(action)] = 1
	}
}

// ActionValues returns, laid out like a strategy, what each action pays its player once the decision is reached,
// if everyone follows the strategy afterwards. It also returns each decision's weight: in a tree the
// counterfactual reach, which is the probability that chance and the other players lead there, and otherwise 1.
// Where the weight is 0, so are the values.
func (g *Game) ActionValues(ctx context.Context, strategy []float64) (values, weights []float64) {
	values, weights = g.ActionValuesFromOrigin(ctx, strategy)
	for i, d := range g.Decisions {
		for a := d.Offset; weights[i] > 0 && a < d.Offset+len(d.Actions); a++ {
			values[a] += g.Origin[d.Player]
		}
	}
	return values, weights
}

// ActionValuesFromOrigin is [Game.ActionValues] less each player's Origin.
func (g *Game) ActionValuesFromOrigin(ctx context.Context, strategy []float64) (values, weights []float64) {
	values = make([]float64, g.Size)
	weights = make([]float64, len(g.Decisions))
	g.Form.actionValues(ctx, strategy, vec.UpTo(len(g.Players)), values, weights)
	return values, weights
}

func fill(values []float64, x float64) {
	for i := range values {
		values[i] = x
	}
}
