package vec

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
		mean, total := 0.0, 0.0
		for at := i; at < n; at += lanes {
			mean += float64(policy[at] * value[at])
		}
		worth[i] = mean
		for at := i; at < n; at += lanes {
			r, keep := value[at]-mean, k.KeepLoss
			if regret[at] > 0 {
				keep = k.KeepGain
			}
			regret[at] = above(float64(regret[at]*keep)+float64(k.Weight*r), k.Floor)
			policy[at] = above(float64(k.Recall*regret[at])+float64(k.Predict*r), 0)
			total += policy[at]
		}
		for at := i; at < n; at += lanes {
			if total > 0 {
				policy[at] /= total
			} else {
				policy[at] = uniform
			}
		}
	}
}

// above is max as the vector units compute it, which differs from Go's on signed zeros.
func above(x, floor float64) float64 {
	if x > floor {
		return x
	}
	return floor
}
