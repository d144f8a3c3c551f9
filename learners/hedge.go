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
		return rule, Schedule{Memory: 1, Gamma: gamma(args), Simultaneous: simultaneous(args)}
	})
}

// weightsRule plays in proportion to start·exp(η·Σu), where u is the counterfactual value.
type weightsRule struct {
	eta        float64
	optimistic bool
}

func (r weightsRule) Update(b *Block) {
	score := b.State[0]
	if b.Iteration == 1 {
		logarithms(score, b.Policy)
	}
	for lane := range b.Lanes {
		b.Worth[lane] = expectation(b, lane)
		for at := lane; at < len(score); at += b.Lanes {
			// Taking off the mean changes no probability, and keeps the scores small.
			gain := float64(r.eta * ((b.Value[at] - b.Worth[lane]) / b.Range))
			score[at] += gain
			if b.Policy[at] = score[at]; r.optimistic {
				b.Policy[at] += gain
			}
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
