package learners

import (
	"math"

	"github.com/nashlab/nashlab/games"
)

func hedge() Definition {
	return weightsDefinition("hedge", "Multiplicative weights: play in proportion to exp(eta × total payoff)", false, "alternating")
}

func optimisticHedge() Definition {
	return weightsDefinition("omwu", "Optimistic multiplicative weights: the last payoff counts twice", true, "simultaneous")
}

func weightsDefinition(name, summary string, optimistic bool, updates string) Definition {
	params := []games.Param{{Name: "eta", Default: "1", Help: "the step size, over the payoff range"}, gammaParam("0"), updatesParam(updates)}
	return localDefinition(name, summary, params, func(args *games.Args) (Rule, Schedule) {
		rule := weightsRule{eta: bounded(args, "eta", 0, 1e12), optimistic: optimistic}
		return rule, Schedule{Memory: 3, NeedsReach: true, Gamma: gamma(args), Simultaneous: simultaneous(args)}
	})
}

// weightsRule plays in proportion to start·exp(η·Σu), where u is the counterfactual
// value as a share of its range. That is the payoff range times the greatest weight
// that the decision has had: else one behind an unlikely deal would hardly move.
type weightsRule struct {
	eta        float64
	optimistic bool
}

func (r weightsRule) Update(b *Block) {
	prior, total, weight := b.State[0], b.State[1], b.State[2]
	if b.Iteration == 1 {
		logarithms(prior, b.Policy)
	}
	for lane := range b.Lanes {
		b.Worth[lane] = expectation(b, lane)
		weight[lane] = max(weight[lane], b.Reach[lane], 1e-100)
		step := r.eta / weight[lane]
		for at := lane; at < len(total); at += b.Lanes {
			// Taking off the mean changes no probability, and keeps the totals small.
			u := (b.Value[at] - b.Worth[lane]) / b.Range
			total[at] += u
			score := total[at]
			if r.optimistic {
				score += u
			}
			b.Policy[at] = prior[at] + float64(step*score)
		}
		softmax(b.Policy[lane:], b.Policy[lane:], b.Lanes)
	}
}

// logarithms has a floor, so that an action that a start leaves out can still be learned.
func logarithms(logs, probs []float64) {
	for at, p := range probs {
		logs[at] = math.Log(max(p, 1e-12))
	}
}
