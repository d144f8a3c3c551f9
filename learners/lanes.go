package learners

import (
	"math"

	"github.com/nashlab/nashlab/internal/num/portable"
)

// This file has the arithmetic on one lane of a block that several rules share.

// policyValue returns the value of the policy in one lane.
func policyValue(b *Block, lane int) (mean float64) {
	for at := lane; at < len(b.Policy); at += b.Lanes {
		mean += float64(b.Policy[at] * b.Value[at])
	}
	return mean
}

// conditionalValue turns a counterfactual value into the value given that the decision is reached,
// as a share of the payoff range.
func conditionalValue(b *Block, lane int, value float64) float64 {
	if b.Reach[lane] == 0 {
		return 0
	}
	return value / b.Reach[lane] / b.Range
}

// softmax sets every stride-th entry of probs in proportion to the exponential of that of scores.
// The two may be one slice.
func softmax(probs, scores []float64, stride int) {
	top := math.Inf(-1)
	for at := 0; at < len(scores); at += stride {
		top = max(top, scores[at])
	}
	total := 0.0
	for at := 0; at < len(scores); at += stride {
		// Subtracting the greatest score prevents overflow. Probabilities below e^−200 become 0,
		// since their products would be subnormal numbers, which are slow.
		shifted := scores[at] - top
		probs[at] = 0
		if shifted > -200 {
			probs[at] = portable.Exp(shifted)
		}
		total += probs[at]
	}
	for at := 0; at < len(scores); at += stride {
		probs[at] /= total
	}
}

// setLogs sets logs to the logarithms of probs. It has a floor, so that an action
// of probability 0 at the start can still be learned.
func setLogs(logs, probs []float64) {
	for at, p := range probs {
		logs[at] = portable.Log(max(p, 1e-12))
	}
}
