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

// Exploit returns every player's best response to a strategy, together in one, and for each player in turn at most so
// many losses, the largest first.
func (g *Game) Exploit(ctx context.Context, strategy []float64, most int) (responses []float64, losses []Loss) {
	responses = slices.Clone(strategy)
	deviation := slices.Clone(strategy) // in which one player at a time responds
	values := make([]float64, g.Size)
	weights := make([]float64, len(g.Decisions))
	for player := 0; player < len(g.Players) && ctx.Err() == nil; player++ {
		start, end := g.Span(player)
		if end-start == len(g.DecisionsOf(player)) { // never has a choice
			fill(responses[start:end], 1)
			continue
		}
		g.respond(ctx, responses, strategy, player)
		copy(deviation[start:end], responses[start:end])
		g.Form.actionValues(ctx, deviation, []int{player}, values, weights)
		copy(deviation[start:end], strategy[start:end])
		losses = append(losses, g.losses(ctx, strategy, responses, values, weights, player, most)...)
	}
	return responses, losses
}

// losses returns a player's largest losses, given the values and weights of their decisions under their response.
func (g *Game) losses(ctx context.Context, strategy, response, values, weights []float64, player, most int) []Loss {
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
