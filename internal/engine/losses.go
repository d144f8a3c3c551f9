package engine

import (
	"cmp"
	"context"
	"slices"
)

// Loss is what a strategy's mix at one decision loses against the best action, with best play afterwards.
type Loss struct {
	Decision, Best     int
	PerVisit, PerMatch float64
}

// Losses returns at most so many of a player's losses, the largest first. Response is the strategy with that
// player's best response.
func (g *Game) Losses(ctx context.Context, strategy, response []float64, player, most int) []Loss {
	values, weights := g.ActionValuesFromOrigin(ctx, response)
	visits := g.Form.visits(strategy, player)
	var losses []Loss
	for i, d := range g.DecisionsOf(player) {
		l := Loss{Decision: g.First[player] + i, Best: slices.Index(d.Of(response), 1)}
		own := d.Of(values)
		for a, prob := range d.Of(strategy) {
			l.PerVisit += float64(prob * (own[l.Best] - own[a]))
		}
		l.PerMatch = visits[i] * weights[l.Decision] * l.PerVisit
		if l.PerMatch > 1e-12*g.Range {
			losses = append(losses, l)
		}
	}
	largestFirst := func(a, b Loss) int { return cmp.Compare(b.PerMatch, a.PerMatch) }
	slices.SortStableFunc(losses, largestFirst)
	losses = losses[:min(most, len(losses))]
	if g.Cyclic && len(losses) > 0 {
		g.Markov().recountLosses(ctx, strategy, player, losses)
		slices.SortStableFunc(losses, largestFirst)
	}
	return losses
}
