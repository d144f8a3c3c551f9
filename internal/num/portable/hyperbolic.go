package portable

import "math"

// Above this size e^−x is lost in the rounding of e^x.
const oneSided = 21

// Sinh returns the hyperbolic sine of x, to within a few ulps.
func Sinh(x float64) float64 {
	size := math.Abs(x)
	if size > oneSided {
		return math.Copysign(halfExp(size), x)
	}
	grown := expm1(size)
	return math.Copysign((grown+grown/(grown+1))/2, x)
}

// Cosh returns the hyperbolic cosine of x, to within a few ulps.
func Cosh(x float64) float64 {
	size := math.Abs(x)
	if size > oneSided {
		return halfExp(size)
	}
	power := Exp(size)
	return (power + 1/power) / 2
}

// Tanh returns the hyperbolic tangent of x, to within a few ulps.
func Tanh(x float64) float64 {
	size := math.Abs(x)
	if size > oneSided {
		return math.Copysign(1, x)
	}
	grown := expm1(2 * size)
	return math.Copysign(grown/(grown+2), x)
}

// halfExp returns e^x/2, also where e^x overflows.
func halfExp(x float64) float64 {
	root := Exp(x / 2)
	return root / 2 * root
}

// expm1 returns e^x − 1. Dividing by the logarithm of the rounded power cancels its error (Kahan's method).
func expm1(x float64) float64 {
	power := Exp(x)
	if power == 1 {
		return x
	}
	return float64((power - 1) * (x / Log(power)))
}
