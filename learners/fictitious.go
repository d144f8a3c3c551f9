package learners

import (
	"math"

	"github.com/nashlab/nashlab/games"
)

func fictitiousPlay() Definition {
	return localDefinition("fp", "Fictitious play: best-respond to the others' average so far",
		[]games.Param{updatesParam("simultaneous")},
		func(args *games.Args) (Rule, Schedule) {
			return bestReply{}, Schedule{AgainstAverage: true, Simultaneous: simultaneous(args)}
		})
}

// bestReply plays the best action.
type bestReply struct{}

func (bestReply) Update(b *Block) {
	clear(b.Policy)
	for lane := range b.Lanes {
		best := firstBest(b.Value[lane:], b.Lanes, b.Range)
		b.Policy[lane+best], b.Worth[lane] = 1, b.Value[lane+best]
	}
}

// firstBest returns the index of the greatest of every stride-th value. Ties go to
// the first, also those that rounding error has split.
func firstBest(values []float64, stride int, scale float64) (best int) {
	tie := 1e-14 * scale
	for at := stride; at < len(values); at += stride {
		if values[at] > values[best]+tie {
			best = at
		}
	}
	return best
}

func smoothFictitiousPlay() Definition {
	return localDefinition("smooth-fp", "Fictitious play with a logit response; ends near a quantal response equilibrium",
		[]games.Param{{Name: "eta", Default: "100", Help: "how sharp the response is, over the payoff range"}, updatesParam("simultaneous")},
		func(args *games.Args) (Rule, Schedule) {
			return logitReply{eta: bounded(args, "eta", 0, 1e12)}, Schedule{AgainstAverage: true, NeedsReach: true, Simultaneous: simultaneous(args)}
		})
}

// logitReply plays in proportion to exp(η·q), where q is an action's value once the decision is reached.
type logitReply struct{ eta float64 }

func (r logitReply) Update(b *Block) {
	for lane := range b.Lanes {
		for at := lane; at < len(b.Policy); at += b.Lanes {
			b.Policy[at] = r.eta * conditional(b, lane, b.Value[at])
		}
		softmax(b.Policy[lane:], b.Policy[lane:], b.Lanes)
		b.Worth[lane] = expectation(b, lane)
	}
}

// conditional turns a counterfactual value into one given that the decision is reached, as a share of the payoff range.
func conditional(b *Block, lane int, value float64) float64 {
	if b.Reach[lane] == 0 {
		return 0
	}
	return value / b.Reach[lane] / b.Range
}

// softmax sets every stride-th entry of probs in proportion to the exponential of that of scores.
// The two may be one slice.
func softmax(probs, scores []float64, stride int) {
	top, total := math.Inf(-1), 0.0
	for at := 0; at < len(scores); at += stride {
		top = max(top, scores[at])
	}
	for at := 0; at < len(scores); at += stride {
		// Subtracting the top prevents overflow. What is left of the tiniest would only slow the arithmetic.
		below := scores[at] - top
		probs[at] = 0
		if below > -200 {
			probs[at] = math.Exp(below)
		}
		total += probs[at]
	}
	for at := 0; at < len(scores); at += stride {
		probs[at] /= total
	}
}
