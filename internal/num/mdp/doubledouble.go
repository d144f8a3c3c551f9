package mdp

import "math"

// DoubleDouble is the unrounded sum of two floats, good for some 30 digits (Dekker, 1971).
// The values along a cycle that is left once in 1e20 moves differ only in Low.
type DoubleDouble struct{ High, Low float64 }

// Plus returns w + x.
func (w DoubleDouble) Plus(x float64) DoubleDouble {
	sum, lost := twoSum(w.High, x)
	sum, lost = twoSum(sum, lost+w.Low)
	if math.Abs(lost) < 0x1p-104*math.Abs(sum) {
		lost = 0 // so that values which are equal come out equal
	}
	return DoubleDouble{sum, lost}
}

// Minus returns w - v, rounded.
func (w DoubleDouble) Minus(v DoubleDouble) float64 { return (w.High - v.High) + (w.Low - v.Low) }

// Neg returns -w.
func (w DoubleDouble) Neg() DoubleDouble { return DoubleDouble{0 - w.High, 0 - w.Low} }

// twoSum returns a + b rounded, and its rounding error exactly (Knuth's TwoSum).
func twoSum(a, b float64) (sum, lost float64) {
	sum = a + b
	fromB := sum - a
	return sum, (a - (sum - fromB)) + (b - fromB)
}

// MaxAbs returns the greatest magnitude among values.
func MaxAbs(values []DoubleDouble) (most float64) {
	for _, v := range values {
		most = max(most, math.Abs(v.High))
	}
	return most
}
