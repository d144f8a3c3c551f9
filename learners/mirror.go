package learners

import "github.com/nashlab/nashlab/games"

func mirrorDescent() Definition {
	params := []games.Param{
		{Name: "eta", Default: "0.1", Help: "the step size, for payoffs scaled to a range of 6"},
		{Name: "alpha", Default: "1", Help: "the pull of the magnet"},
		{Name: "kappa", Default: "0.05", Help: "how fast the magnet follows; 0 fixes it, which leads to a quantal response equilibrium"},
		gammaParam("0"), updatesParam("simultaneous"),
	}
	return localDefinition("mmd", "Magnetic mirror descent: converges in the last iterate", params, func(args *games.Args) (Rule, Schedule) {
		rule := mirrorRule{eta: bounded(args, "eta", 0, 1e6), alpha: bounded(args, "alpha", 0, 1e6), kappa: bounded(args, "kappa", 0, 1)}
		return rule, Schedule{Memory: 2, NeedsReach: true, Gamma: gamma(args), Simultaneous: simultaneous(args)}
	})
}

// mirrorSpan is the size that the payoff range is scaled to. On a matrix the method is
// stable while η ≤ α/L², where L is half of it; this is the most that the defaults allow.
const mirrorSpan = 6

// mirrorRule is magnetic mirror descent (Sokota and others, 2023), kept in logarithms.
// With q an action's value once the decision is reached, and a magnet ρ that starts uniform:
//
//	π ← (π·exp(ηq)·ρ^(ηα))^(1/(1+ηα))
//	ρ ← ρ^(1−κ)·π^κ
type mirrorRule struct{ eta, alpha, kappa float64 }

func (r mirrorRule) Update(b *Block) {
	policy, magnet := b.State[0], b.State[1]
	if b.Iteration == 1 {
		logarithms(policy, b.Policy)
	}
	pull := float64(r.eta * r.alpha)
	for lane := range b.Lanes {
		b.Worth[lane] = expectation(b, lane)
		for at := lane; at < len(policy); at += b.Lanes {
			q := mirrorSpan * conditional(b, lane, b.Value[at]-b.Worth[lane])
			policy[at] = (policy[at] + float64(r.eta*q) + float64(pull*magnet[at])) / (1 + pull)
			magnet[at] += float64(r.kappa * (policy[at] - magnet[at]))
		}
		softmax(b.Policy[lane:], policy[lane:], b.Lanes)
	}
}
