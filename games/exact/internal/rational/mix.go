package rational

import (
	"math"
	"math/big"
)

// Zero and One are shared by the mixes that hold them, and must never change.
var (
	Zero = new(big.Rat)
	One  = big.NewRat(1, 1)
)

// RoundMix reports whether the probabilities are close to simple fractions that sum to 1, and stores those.
func RoundMix(exact []*big.Rat, mix []float64) bool {
	var total big.Rat
	for a, p := range mix {
		exact[a] = simpleFraction(p)
		if exact[a] == nil {
			return false
		}
		if exact[a] != Zero {
			total.Add(&total, exact[a])
		}
	}
	return total.Cmp(One) == 0
}

// simpleFraction returns the first convergent of the continued fraction of p that is within rounding error of p, or
// nil if none has a small denominator.
func simpleFraction(p float64) *big.Rat {
	const tolerance, maxDenominator = 1e-12, 1e7
	switch {
	case p < tolerance:
		return Zero
	case p > 1-tolerance:
		return One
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
