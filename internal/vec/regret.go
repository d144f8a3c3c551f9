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
	uniform := float64(lanes) / float64(n)
	if level != pureGo && lanes%Width == 0 {
		regretVector(k, uniform, policy, regret, value, worth)
		return
	}
	for i := range worth {
		worth[i] = k.lane(policy[i:], regret[i:], value[i:], uint(lanes), uniform)
	}
}

// lane updates one decision. The sign of a regret cannot be predicted, so it never branches on one.
func (k *Regret) lane(policy, regret, value []float64, stride uint, uniform float64) (mean float64) {
	n := uint(len(policy))
	regret, value = regret[:n], value[:n]
	for at := uint(0); at < n; at += stride {
		mean += float64(policy[at] * value[at])
	}
	total, keep := 0.0, [2]float64{k.KeepLoss, k.KeepGain}
	for at := uint(0); at < n; at += stride {
		r := value[at] - mean
		sum := above(float64(regret[at]*keep[count(regret[at] > 0)&1])+float64(k.Weight*r), k.Floor)
		share := above(float64(k.Recall*sum)+float64(k.Predict*r), 0)
		regret[at], policy[at] = sum, share
		total += share
	}
	for at := uint(0); at < n; at += stride {
		if total > 0 {
			policy[at] /= total
		} else {
			policy[at] = uniform
		}
	}
	return mean
}

// above is max as the vector units compute it, which differs from Go's on signed zeros.
// It chooses between bits, because only then does the compiler avoid a branch.
func above(x, floor float64) float64 {
	bits, own := math.Float64bits(floor), math.Float64bits(x)
	if x > floor {
		bits = own
	}
	return math.Float64frombits(bits)
}

// Positive returns x if it is above 0, and otherwise 0, without a branch.
func Positive(x float64) float64 { return above(x, 0) }
