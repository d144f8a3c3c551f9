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
