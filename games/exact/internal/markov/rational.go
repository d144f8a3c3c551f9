package markov

import (
	"github.com/nashlab/nashlab/games/exact/internal/certify"
	"github.com/nashlab/nashlab/games/exact/internal/rational"
)

// proveRational rounds the policies of component k to simple fractions, and keeps them if they are an equilibrium
// exactly. Otherwise the solver goes on in floats.
func (v *solver) proveRational(k int) {
	states := v.game.Markov().Parts.Sorted(k)
	for _, s := range states {
		for p := range 2 {
			if d := v.decision(p, s); !rational.RoundMix(v.Exact[d.Offset:], d.Of(v.Probs)) {
				v.switchToFloats(false)
				return
			}
		}
	}
	if v.verifier == nil {
		v.verifier = certify.NewVerifier(v.game)
	}
	values := v.verifier.ProveCycle(k, v.Exact, v.exactValues, &v.budget)
	if values == nil {
		v.switchToFloats(v.budget.Spent())
		return
	}
	for i, s := range states {
		v.exactValues[s] = values[i]
		v.values[s], _ = values[i].Float64()
		for p := range 2 {
			d := v.decision(p, s)
			v.playExact(d.Offset, v.Exact[d.Offset:][:len(d.Actions)])
		}
	}
}
