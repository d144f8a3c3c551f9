package engine

import (
	"slices"

	"github.com/nashlab/nashlab/internal/num/vec"
)

// Evaluate returns each player's expected payoff, the most that each could get by playing
// otherwise, and the differences, which stay accurate however far from 0 the payoffs lie.
func (g *Game) Evaluate(strategy []float64) (payoffs, best, gains []float64) {
	payoffs, best, gains = make([]float64, len(g.Players)), make([]float64, len(g.Players)), make([]float64, len(g.Players))
	if g.Markov != nil {
		o := g.markovOutlook(strategy)
		payoffs[0], payoffs[1], best[0], best[1] = o.played, 0-o.played, o.high, 0-o.low
	} else {
		q := g.Sequences()
		w := q.borrow(strategy)
		for p, x := range q.Treeplex {
			q.gradient(p, w.plans, w.value)
			payoffs[p] = float64(g.Unit * vec.Dot(w.value[:x.Size], w.plans[p]))
			best[p] = float64(g.Unit * x.maximize(w.value, w.lanes))
		}
		q.spare.Put(w)
	}
	for p, origin := range g.Origin {
		best[p] = max(best[p], payoffs[p]) // they can cross by rounding error
		gains[p] = best[p] - payoffs[p]
		payoffs[p], best[p] = origin+payoffs[p], origin+best[p]
	}
	return payoffs, best, gains
}

// BestResponse returns the strategy with one player's part replaced by a pure best response to the rest.
func (g *Game) BestResponse(strategy []float64, player int) []float64 {
	reply := slices.Clone(strategy)
	start, end := g.Span(player)
	clear(reply[start:end])
	decisions := g.Decisions[g.First[player]:g.First[player+1]]
	if g.Markov != nil {
		_, actions := g.MarkovResponse(strategy, player)
		for s, d := range decisions {
			reply[d.Offset+int(actions[s])] = 1
		}
		return reply
	}
	q := g.Sequences()
	x, w := q.Treeplex[player], q.borrow(strategy)
	defer q.spare.Put(w)
	q.gradient(player, w.plans, w.value)
	x.maximize(w.value, w.lanes)
	for _, d := range decisions {
		slots, best := x.Slot[d.Offset-start:], 0
		for a := range d.Actions {
			if w.value[slots[a]] > w.value[slots[best]] {
				best = a
			}
		}
		reply[d.Offset+best] = 1
	}
	return reply
}

// ActionValues returns, laid out like a strategy, what each action pays its player
// once the decision is reached, if everyone follows the strategy afterwards. It also
// returns each decision's weight: in a tree the chance that chance and the other
// players lead there, and otherwise 1. Where the weight is 0, so are the values.
func (g *Game) ActionValues(strategy []float64) (values, weights []float64) {
	values, weights = g.ActionValuesFromOrigin(strategy)
	for i, d := range g.Decisions {
		for a := d.Offset; weights[i] > 0 && a < d.Offset+len(d.Actions); a++ {
			values[a] += g.Origin[d.Player]
		}
	}
	return values, weights
}

// ActionValuesFromOrigin is ActionValues less each player's Origin.
func (g *Game) ActionValuesFromOrigin(strategy []float64) (values, weights []float64) {
	values, weights = make([]float64, g.Size), slices.Repeat([]float64{1}, len(g.Decisions))
	switch {
	case g.Tree != nil:
		clear(weights)
		for p := range g.Players {
			g.treeActionValues(strategy, p, values, weights)
		}
	case g.Markov != nil:
		_, states := g.Play(strategy).Values()
		var worth, scratch []float64
		for i, d := range g.Decisions {
			worth, scratch = g.stageValues(int32(i%len(states)), d.Player, strategy, states, worth, scratch)
			vec.AddScaled(d.Of(values), float64(1-2*d.Player), worth)
		}
	default:
		q := g.Sequences()
		w := q.borrow(strategy)
		for p, d := range g.Decisions {
			q.gradient(p, w.plans, w.value)
			vec.AddScaled(d.Of(values), g.Unit, w.value[FirstSequence:][:len(d.Actions)])
		}
		q.spare.Put(w)
	}
	return values, weights
}

func (g *Game) treeActionValues(strategy []float64, player int, values, weights []float64) {
	reach := g.NodeReach(strategy, int32(player))
	worth := g.NodeValues(strategy, func(outcome int32) float64 { return g.ScaledPayoff(player, g.Tree.Payoff[player][outcome]) })
	for at, n := range g.Tree.Nodes {
		if int(n.Player) == player {
			weights[n.Ref] += reach[at]
			vec.AddScaled(g.Decisions[n.Ref].Of(values), reach[at], worth[n.First:][:n.Count])
		}
	}
	for i := g.First[player]; i < g.First[player+1]; i++ {
		if own := g.Decisions[i].Of(values); weights[i] > 0 {
			for a := range own {
				own[a] = own[a] / weights[i] * g.Unit
			}
		}
	}
}
