package markov

import (
	"math"
	"math/big"

	"github.com/nashlab/nashlab/games/exact/internal/certify"
)

// proveRational rounds the policies of component k to simple fractions, and keeps them if they are an equilibrium
// exactly. Otherwise the solver goes on in floats.
func (v *solver) proveRational(k int) {
	states := v.game.Markov().Parts.Sorted(k)
	for _, s := range states {
		for p := range 2 {
			if d := v.decision(p, s); !roundMix(v.Exact[d.Offset:], d.Of(v.Probs)) {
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

// roundMix reports whether the probabilities are close to simple fractions that sum to 1, and stores those.
func roundMix(exact []*big.Rat, mix []float64) bool {
	var total big.Rat
	for a, p := range mix {
		exact[a] = simpleFraction(p)
		if exact[a] == nil {
			return false
		}
		if exact[a] != zero {
			total.Add(&total, exact[a])
		}
	}
	return total.Cmp(one) == 0
}

// simpleFraction returns the first convergent of the continued fraction of p that is within rounding error of p, or
// nil if none has a small denominator.
func simpleFraction(p float64) *big.Rat {
	const tolerance, maxDenominator = 1e-12, 1e7
	switch {
	case p < tolerance:
		return zero
	case p > 1-tolerance:
		return one
	}
	num := 0.0
	den := 1.0
	lastNum := 1.0
	lastDen := 0.0
	for rest := p; den <= maxDenominator; {
		if math.Abs(num/den-p) < tolerance {
			return big.NewRat(int64(num), int64(den))
		}
		whole := math.Floor(1 / rest)
		rest = 1/rest - whole
		num, lastNum = float64(whole*num)+lastNum, num
		den, lastDen = float64(whole*den)+lastDen, den
	}
	return nil
}
