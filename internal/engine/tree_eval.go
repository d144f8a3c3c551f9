package engine

import (
	"context"
	"slices"

	"github.com/nashlab/nashlab/internal/num/vec"
)

func (t *Tree) evaluate(ctx context.Context, strategy, payoffs, best []float64) {
	t.game.Sequences().evaluate(ctx, strategy, payoffs, best)
}

func (t *Tree) bestActions(_ context.Context, strategy []float64, player int) []int32 {
	return t.game.Sequences().bestActions(strategy, player)
}

// actionValues averages the values of a decision's children over its nodes, weighted by counterfactual reach.
func (t *Tree) actionValues(_ context.Context, strategy []float64, players []int, values, weights []float64) {
	g := t.game
	for _, player := range players {
		reach := t.NodeReach(strategy, int32(player))
		nodeValues := t.NodeValues(strategy, func(outcome int32) float64 {
			return g.ScaledPayoff(player, t.Payoff[player][outcome])
		})
		for at, n := range t.Nodes {
			if int(n.Player) == player {
				weights[n.Ref] += reach[at]
				vec.AddScaled(g.Decisions[n.Ref].Of(values), reach[at], nodeValues[n.First:][:n.Count])
			}
		}
		for i := g.First[player]; i < g.First[player+1]; i++ {
			own := g.Decisions[i].Of(values)
			for a := 0; weights[i] > 0 && a < len(own); a++ {
				own[a] = own[a] / weights[i] * g.Unit
			}
		}
	}
}

// visits returns the player's own reach of each decision.
func (t *Tree) visits(strategy []float64, player int) []float64 {
	g := t.game
	decisions := g.DecisionsOf(player)
	reach := slices.Repeat([]float64{1}, len(decisions))
	start, end := g.Span(player)
	plan := make([]float64, end-start)
	for i, d := range decisions {
		if parent := t.Parent[g.First[player]+i]; parent >= 0 {
			reach[i] = plan[int(parent)-start]
		}
		for a, prob := range d.Of(strategy) {
			plan[d.Offset-start+a] = reach[i] * prob
		}
	}
	return reach
}

// NodeValues returns the expected value of each node under a strategy, given the value of each outcome.
func (t *Tree) NodeValues(strategy []float64, value func(outcome int32) float64) []float64 {
	values := make([]float64, len(t.Nodes))
	for at, n := range slices.Backward(t.Nodes) {
		if n.Player == TerminalNode {
			values[at] = value(n.Ref)
		}
		for i := range n.Count {
			values[at] += float64(t.BranchProb(n, i, strategy) * values[n.First+i])
		}
	}
	return values
}

// NodeReach returns the probability of reaching each node, leaving out the moves of
// the player named by without; TerminalNode leaves out none.
func (t *Tree) NodeReach(strategy []float64, without int32) []float64 {
	reach := make([]float64, len(t.Nodes))
	reach[0] = 1
	for at, n := range t.Nodes {
		for i := range n.Count {
			reach[n.First+i] = reach[at]
			if n.Player != without {
				reach[n.First+i] *= t.BranchProb(n, i, strategy)
			}
		}
	}
	return reach
}

// DecisionReach returns the probability that play by a strategy meets each decision.
func (t *Tree) DecisionReach(strategy []float64) []float64 {
	reach := make([]float64, len(t.game.Decisions))
	for at, prob := range t.NodeReach(strategy, TerminalNode) {
		if node := t.Nodes[at]; node.Player >= 0 {
			reach[node.Ref] += prob
		}
	}
	return reach
}
