package explain

import (
	"math"
	"slices"

	"github.com/nashlab/nashlab/games/exact"
	"github.com/nashlab/nashlab/internal/engine"
	"github.com/nashlab/nashlab/internal/num/portable"
	"github.com/nashlab/nashlab/internal/num/vec"
)

// ActionValues are what each action of a decision in a tree earns its player, if play follows an equilibrium after it.
type ActionValues struct {
	Player   int       `json:"player"`
	Decision string    `json:"decision"`
	Reach    float64   `json:"reach"` // the probability that play meets the decision
	Actions  []string  `json:"actions"`
	Values   []float64 `json:"values"`
}

// explainTree gives the values of the first equilibrium at every decision, on the path and off it.
func explainTree(g *engine.Game, solution *exact.Solution) *Explanation {
	explanation := &Explanation{}
	if len(solution.Equilibria) > 0 {
		first := solution.Equilibria[0]
		probs := first.Strategy.Probs()
		members := decisionNodes(g)
		weights, guessed := nodeWeights(g, probs, members)
		if first.Refinements != nil && first.Refinements.PerfectBayesian {
			adoptBeliefs(g, first.Refinements.Beliefs, members, weights)
		} else if guessed {
			explanation.Notes = append(explanation.Notes, "Off the path, a player who cannot tell the history is taken "+
				"to believe in those with the fewest deviations. An equilibrium need not play best under that belief.")
		}
		explanation.ActionValues = actionValues(g, probs, members, weights)
	}
	explanation.Notes = append(explanation.Notes,
		"A tree has no payoff table or stage matrices, so dominance and Pareto efficiency are not worked out.")
	return explanation
}

// decisionNodes returns the nodes of each decision.
func decisionNodes(g *engine.Game) [][]int {
	members := make([][]int, len(g.Decisions))
	for at, n := range g.Tree().Nodes {
		if n.Player >= 0 {
			members[n.Ref] = append(members[n.Ref], at)
		}
	}
	return members
}

// nodeWeights returns for each node a weight in the belief at its decision. That is Bayes' rule among the nodes that
// the fewest moves of probability 0 lead to. It also reports whether a decision of several nodes needed such a move.
func nodeWeights(g *engine.Game, probs []float64, members [][]int) (weights []float64, guessed bool) {
	nodes := g.Tree().Nodes
	deviations := make([]int, len(nodes))
	logReach := make([]float64, len(nodes)) // logarithms, because a deep node's probability underflows
	for at, n := range nodes {
		for i := range n.Count {
			deviations[n.First+i] = deviations[at]
			logReach[n.First+i] = logReach[at]
			if prob := g.Tree().BranchProb(n, i, probs); prob > 0 {
				logReach[n.First+i] += math.Log(prob)
			} else {
				deviations[n.First+i]++
			}
		}
	}
	weights = make([]float64, len(nodes))
	for _, own := range members {
		top := own[0]
		for _, at := range own {
			if deviations[at] < deviations[top] || deviations[at] == deviations[top] && logReach[at] > logReach[top] {
				top = at
			}
		}
		for _, at := range own {
			if deviations[at] == deviations[top] {
				weights[at] = portable.Exp(logReach[at] - logReach[top])
			}
		}
		guessed = guessed || len(own) > 1 && deviations[top] > 0
	}
	return weights, guessed
}

// adoptBeliefs overwrites weights with beliefs, which come in the order of the decisions and of their nodes.
func adoptBeliefs(g *engine.Game, beliefs []exact.Belief, members [][]int, weights []float64) {
	for i, d := range g.Decisions {
		if len(beliefs) > 0 && beliefs[0].Player == d.Player && beliefs[0].Decision == d.Name {
			for k, at := range members[i] {
				weights[at] = beliefs[0].Probs[k]
			}
			beliefs = beliefs[1:]
		}
	}
}

func actionValues(g *engine.Game, probs []float64, members [][]int, weights []float64) (all []ActionValues) {
	t := g.Tree()
	reach := t.DecisionReach(probs)
	for player := range g.Players {
		nodeValues := t.NodeValues(probs, func(outcome int32) float64 {
			return g.ScaledPayoff(player, t.Payoff[player][outcome])
		})
		for i := g.First[player]; i < g.First[player+1]; i++ {
			d := g.Decisions[i]
			values := make([]float64, len(d.Actions))
			total := 0.0
			for _, at := range members[i] {
				total += weights[at]
				vec.AddScaled(values, weights[at], nodeValues[t.Nodes[at].First:][:len(values)])
			}
			for a, sum := range values {
				values[a] = g.Payoff(player, sum/total)
			}
			all = append(all, ActionValues{player, d.Name, reach[i], slices.Clone(d.Actions), values})
		}
	}
	return all
}
