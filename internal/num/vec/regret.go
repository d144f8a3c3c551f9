package vec

import "math"

// Regret is one step of the regret-matching family. With r the value of an action
// minus that of the policy, and R its regret so far:
//
//	R ← max(R·(KeepGain if R > 0, else KeepLoss) + Weight·r, Floor)
//	policy ∝ max(Recall·R + Predict·r, 0), or uniform where that is all zero
type Regret struct {
	KeepGain, KeepLoss float64
	Weight, Floor      float64
	Recall, Predict    float64
}

// Update applies the step to len(worth) decisions stored action by action, and sets
// worth to the value of each under the old policy.
func (k *Regret) Update(policy, regret, value, worth []float64) {
	lanes, n := len(worth), len(policy)
	regret, value = regret[:n], value[:n]
	switch {
	case level != pureGo && lanes%Width == 0:
		regretVector(k, float64(lanes)/float64(n), policy, regret, value, worth)
	case lanes == 1:
		worth[0] = k.single(policy, regret, value)
	default:
		for i := range worth {
			worth[i] = k.lane(policy[i:], regret[i:], value[i:], lanes)
		}
	}
}

// lane updates the decision whose actions lie stride apart.
func (k *Regret) lane(policy, regret, value []float64, stride int) (mean float64) {
	n, total := len(policy), 0.0
	for at := 0; at < n; at += stride {
		mean += float64(policy[at] * value[at])
	}
	for at := 0; at < n; at += stride {
		regret[at], policy[at] = k.share(regret[at], value[at]-mean)
		total += policy[at]
	}
	for at := 0; at < n; at += stride {
		if total > 0 {
			policy[at] /= total
		} else {
			policy[at] = 1 / float64((n+stride-1)/stride)
		}
	}
	return mean
}

// single is lane for a decision on its own, with vectors along its actions. The sums keep their order.
func (k *Regret) single(policy, regret, value []float64) (mean float64) {
	regret, value = regret[:len(policy)], value[:len(policy)]
	mean = DotInOrder(policy, value)
	whole := 0
	if level != pureGo && len(policy) >= 4 {
		whole = len(policy) &^ 3
		sharesVector(k, mean, policy[:whole], regret, value)
	}
	for a := whole; a < len(policy); a++ {
		regret[a], policy[a] = k.share(regret[a], value[a]-mean)
	}
	total := SumInOrder(policy)
	if !(total > 0) {
		for a := range policy {
			policy[a] = 1 / float64(len(policy))
		}
		return mean
	}
	if whole > 0 {
		divideVector(policy[:whole], total)
	}
	for a := whole; a < len(policy); a++ {
		policy[a] /= total
	}
	return mean
}

// share returns an action's new regret and its share of the policy.
func (k *Regret) share(regret, r float64) (sum, share float64) {
	keep := k.KeepLoss
	if regret > 0 {
		keep = k.KeepGain
	}
	// These are max as the vector units compute it, which differs from Go's on signed zeros.
	if sum = float64(regret*keep) + float64(k.Weight*r); !(sum > k.Floor) {
		sum = k.Floor
	}
	if share = float64(k.Recall*sum) + float64(k.Predict*r); !(share > 0) {
		share = 0
	}
	return sum, share
}

// Positive returns x if it is above 0, and otherwise 0. It chooses between bits,
// because only then does the compiler avoid a branch.
func Positive(x float64) float64 {
	bits, own := uint64(0), math.Float64bits(x)
	if x > 0 {
		bits = own
	}
	return math.Float64frombits(bits)
}

// Proportional sets probs in proportion to the positive weights, or uniform if there are none.
func Proportional(probs, weights []float64) {
	total := 0.0
	for _, w := range weights {
		total += Positive(w)
	}
	for a, w := range weights {
		if total > 0 {
			probs[a] = Positive(w) / total
		} else {
			probs[a] = 1 / float64(len(weights))
		}
	}
}
