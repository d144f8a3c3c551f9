// Package portable has elementary functions that give the same bits on every processor.
//
// On amd64 math.Exp picks its code at run time, by whether the processor can fuse a multiplication and an addition,
// and the two versions differ in the last bit. math.Pow, Sinh, Cosh, Tanh, Gamma, Erf and Erfc call it. math.Log
// differs between architectures. The functions here use only operations that IEEE 754 defines to the last bit, and
// round each product by a conversion, so that no compiler fuses it. Their special cases are those of package math.
package portable

import (
	"math"
	"math/big"
)

const (
	stepBits = 7
	steps    = 1 << stepBits // of the table, from 1 to 2

	// ln 2 in two parts. The head has 32 bits, so that its product with a whole number below 2²¹ is exact.
	ln2Head = 0xb17217f7p-32
	ln2Tail = math.Ln2 - ln2Head
)

// A split is a number held as a rounded head and the tail that rounding lost.
type split struct{ head, tail float64 }

// powersOfTwo[j] is 2^(j/steps).
var powersOfTwo = func() (table [steps]split) {
	root := big.NewFloat(2).SetPrec(128)
	for range stepBits {
		root.Sqrt(root)
	}
	power := big.NewFloat(1).SetPrec(128)
	for j := range table {
		head, _ := power.Float64()
		tail, _ := new(big.Float).Sub(power, big.NewFloat(head)).Float64()
		table[j] = split{head, tail}
		power.Mul(power, root)
	}
	return table
}()

// Exp returns e^x, to within an ulp.
func Exp(x float64) float64 { return exp(x, 0) }

// exp returns e^(x+tail) for a small tail, as 2^(n/steps) e^r with the power of two from a table (Tang, 1989).
func exp(x, tail float64) float64 {
	switch {
	case x < -746:
		return 0
	case !(x < 710):
		return x * math.Inf(1) // NaN stays NaN
	}
	n, rest := reduce(x)
	r := rest.head + (rest.tail + tail)
	power := &powersOfTwo[n&(steps-1)]
	y := power.head + (power.tail + float64(power.head*(r+expCurvature(r))))
	exponent := n >> stepBits
	if exponent < -1022 || exponent > 1023 {
		return math.Ldexp(y, exponent)
	}
	return y * math.Float64frombits(uint64(exponent+1023)<<52)
}

// reduce writes x as n ln 2/steps + rest, for the nearest whole n.
func reduce(x float64) (n int, rest split) {
	const rounder = 0x1.8p52 // a sum with it keeps no fraction
	whole := float64(float64(x*(steps/math.Ln2))+rounder) - rounder
	return int(whole), split{x - float64(whole*(ln2Head/steps)), float64(whole * (-ln2Tail / steps))}
}

// expCurvature returns e^r − 1 − r for |r| ≤ ln 2/(2 steps), by Taylor's series.
func expCurvature(r float64) float64 {
	square := float64(r * r)
	low := 1.0/2 + float64(r*(1.0/6))
	high := 1.0/24 + float64(r*(1.0/120))
	return float64(square * (low + float64(square*high)))
}

// Log returns the natural logarithm of x, to within an ulp.
func Log(x float64) float64 {
	switch {
	case x == 0:
		return math.Inf(-1)
	case x < 0:
		return math.NaN()
	case !(x <= math.MaxFloat64):
		return x
	}
	m, exponent := math.Frexp(x)
	if m < math.Sqrt2/2 {
		m *= 2
		exponent--
	}
	// With s = f/(2+f), ln(1+f) = 2s + 2s³/3 + 2s⁵/5 + …, and 2s = f − f²/2 + s f²/2, whose largest term is exact.
	f := m - 1
	s := f / (2 + f)
	z := float64(s * s)
	w := float64(z * z)
	odd := 2.0/3 + float64(w*(2.0/7+float64(w*(2.0/11+float64(w*(2.0/15+float64(w*(2.0/19))))))))
	even := 2.0/5 + float64(w*(2.0/9+float64(w*(2.0/13+float64(w*(2.0/17+float64(w*(2.0/21))))))))
	series := float64(z*odd) + float64(w*even)
	halfSquare := float64(f * f / 2)
	k := float64(exponent)
	small := float64(s*(halfSquare+series)) + float64(k*ln2Tail)
	return float64(k*ln2Head) + (f - (halfSquare - small))
}

// Pow returns x^y, to within an ulp, or a few where the result nears the limits of a float64.
func Pow(x, y float64) float64 {
	size := math.Abs(x)
	ordinary := size > 0 && size <= math.MaxFloat64 && math.Abs(y) <= math.MaxFloat64
	if !ordinary || y == 0.5 || y == 1 || y == 2 || y == -1 {
		return math.Pow(x, y) //nolint:forbidigo // These cases do not reach math.Exp.
	}
	sign := 1.0
	if x < 0 {
		if y != math.Trunc(y) {
			return math.NaN()
		}
		if math.Mod(y, 2) != 0 {
			sign = -1
		}
	}
	log := preciseLog(size)
	product := float64(y * log.head)
	tail := math.FMA(y, log.head, -product) + float64(y*log.tail) // FMA is exact, in hardware or not
	return sign * exp(product, tail)
}

// preciseLog returns ln x to about 60 bits, by one step of Newton's method from Log.
func preciseLog(x float64) split {
	head := Log(x)
	n, rest := reduce(head)
	r := rest.head + rest.tail
	power := &powersOfTwo[n&(steps-1)]
	scaled := math.Ldexp(x, -(n >> stepBits))
	excess := math.FMA(-power.head, rest.head, scaled-power.head) // of x over e^head, both scaled
	excess -= float64(power.head*(rest.tail+expCurvature(r))) + float64(power.tail*(1+r))
	return split{head, excess / scaled}
}
