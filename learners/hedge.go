package learners

import "github.com/nashlab/nashlab/games"

func hedge() Definition {
	const summary = "Multiplicative weights: play in proportion to exp(eta × total payoff)"
	return hedgeDefinition("hedge", summary, hedgeRule{}, "alternating")
}

func optimisticHedge() Definition {
	const summary = "Optimistic multiplicative weights: the last payoff counts twice"
	return hedgeDefinition("omwu", summary, hedgeRule{optimistic: true}, "simultaneous")
}

func hedgeDefinition(name, summary string, variant hedgeRule, updates string) Definition {
	params := []games.Param{
		{Name: "eta", Default: "1", Help: "the step size, over the payoff range"},
		gammaParam("0"),
		updatesParam(updates),
	}
	return localDefinition(name, summary, params, func(args *games.Args) (Rule, Schedule) {
		rule := variant
		rule.eta = readBounded(args, "eta", 0, 1e12)
		return rule, Schedule{Memory: 3, NeedsReach: true, Gamma: readGamma(args), Simultaneous: readSimultaneous(args)}
	})
}

// hedgeRule is Hedge (Freund and Schapire, 1997), or its optimistic form (Rakhlin and Sridharan, 2013),
// which counts the last u twice. With π₁ the start:
//
//	π ∝ π₁·exp(η·Σₜ uₜ)
//
// Here u is the counterfactual value, divided by the payoff range and by the greatest counterfactual reach that the
// decision has had. Without the second division, a decision that is seldom reached would hardly learn.
type hedgeRule struct {
	eta        float64
	optimistic bool
}

func (r hedgeRule) Update(b *Block) {
	logStart := b.State[0]
	total := b.State[1]
	maxReach := b.State[2] // by lane
	if b.Iteration == 1 {
		setLogs(logStart, b.Policy)
	}
	for lane := range b.Lanes {
		b.Worth[lane] = policyValue(b, lane)
		maxReach[lane] = max(maxReach[lane], b.Reach[lane], 1e-100)
		step := r.eta / maxReach[lane]
		for at := lane; at < len(total); at += b.Lanes {
			// Subtracting the mean changes no probability, and keeps the totals small.
			u := (b.Value[at] - b.Worth[lane]) / b.Range
			total[at] += u
			score := total[at]
			if r.optimistic {
				score += u
			}
			b.Policy[at] = logStart[at] + float64(step*score)
		}
		softmax(b.Policy[lane:], b.Policy[lane:], b.Lanes)
	}
}
