package mdp

import "math"

// Wide is the unrounded sum of two floats, good for some 30 digits. The values along
// a cycle that is left once in 1e20 moves differ only in Low.
type Wide struct{ High, Low float64 }

// Plus returns w + x.
func (w Wide) Plus(x float64) Wide {
	sum, lost := twoSum(w.High, x)
	sum, lost = twoSum(sum, lost+w.Low)
	if math.Abs(lost) < 0x1p-104*math.Abs(sum) {
		lost = 0 // so that values which are equal come out equal
	}
	return Wide{sum, lost}
}

// Minus returns w - v, rounded.
func (w Wide) Minus(v Wide) float64 { return (w.High - v.High) + (w.Low - v.Low) }

// Neg returns -w.
func (w Wide) Neg() Wide { return Wide{0 - w.High, 0 - w.Low} }

func twoSum(a, b float64) (sum, lost float64) {
	sum = a + b
	fromB := sum - a
	return sum, (a - (sum - fromB)) + (b - fromB)
}

// Largest returns the greatest magnitude among values.
func Largest(values []Wide) (most float64) {
	for _, v := range values {
		most = max(most, math.Abs(v.High))
	}
	return most
}
