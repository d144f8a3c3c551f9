package ratio

import "math/big"

// Clone returns numbers that the caller is free to change.
func Clone(shared []*big.Rat) []*big.Rat {
	own := make([]*big.Rat, len(shared))
	for i, x := range shared {
		own[i] = new(big.Rat).Set(x)
	}
	return own
}

// Floats returns the nearest float to each number.
func Floats(exact []*big.Rat) []float64 {
	nearest := make([]float64, len(exact))
	for i, x := range exact {
		nearest[i] = Float(x)
	}
	return nearest
}

// FromFloats returns the exact numbers that floats hold, with nil for one that is not finite.
func FromFloats(floats []float64) []*big.Rat {
	exact := make([]*big.Rat, len(floats))
	for i, x := range floats {
		exact[i] = new(big.Rat).SetFloat64(x)
	}
	return exact
}

// SupportSize counts the actions that a mix uses.
func SupportSize(mix []*big.Rat) int {
	used := 0
	for _, p := range mix {
		used += p.Sign()
	}
	return used
}

// Dot returns Σ x[i]·y[i]. It reduces the sum once, where adding term by term would take a long greatest common divisor
// for each. That is quick if the terms' denominators mostly divide one another.
func Dot(x, y []*big.Rat) *big.Rat {
	sum := new(big.Int)
	common := big.NewInt(1)
	var denominator, factor, rest big.Int
	for i := range x {
		denominator.Mul(x[i].Denom(), y[i].Denom())
		factor.QuoRem(common, &denominator, &rest)
		if rest.Sign() != 0 {
			factor.Quo(&denominator, rest.GCD(nil, nil, &rest, &denominator))
			sum.Mul(sum, &factor)
			common.Mul(common, &factor)
			factor.Quo(common, &denominator)
		}
		factor.Mul(&factor, x[i].Num())
		sum.Add(sum, factor.Mul(&factor, y[i].Num()))
	}
	return new(big.Rat).SetFrac(sum, common)
}
