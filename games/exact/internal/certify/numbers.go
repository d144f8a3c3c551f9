package certify

import (
	"math"
	"math/big"

	"github.com/nashlab/nashlab/internal/engine"
)

// number is an arithmetic that best responses can be worked out in. Its zero value is 0.
type number[T any] interface {
	add(T) T
	mul(T) T
	max(T) T
	neg() T
	isZero() bool
}

func greatest[T number[T]](values []T) T {
	most := values[0]
	for _, v := range values[1:] {
		most = most.max(v)
	}
	return most
}

// fraction is a rational that never changes, so that results can share their operands.
type fraction struct{ value *big.Rat }

var one = fraction{big.NewRat(1, 1)}

func fractions(rats []*big.Rat) []fraction {
	x := make([]fraction, len(rats))
	for i, v := range rats {
		x[i] = fraction{v}
	}
	return x
}

// exactNumbers looks up the game's numbers by index.
func exactNumbers(g *engine.Game) func(id int32) fraction {
	return func(id int32) fraction { return fraction{g.Numbers.Exact[id]} }
}

func (x fraction) isZero() bool { return x.value == nil || x.value.Sign() == 0 }

func (x fraction) isOne() bool {
	return x.value != nil && x.value.IsInt() && x.value.Num().IsInt64() && x.value.Num().Int64() == 1
}

func (x fraction) rat() *big.Rat {
	if x.value == nil {
		return new(big.Rat)
	}
	return x.value
}

func (x fraction) add(y fraction) fraction {
	switch {
	case x.isZero():
		return y
	case y.isZero():
		return x
	}
	return fraction{new(big.Rat).Add(x.value, y.value)}
}

func (x fraction) mul(y fraction) fraction {
	switch {
	case x.isZero() || y.isOne():
		return x
	case y.isZero() || x.isOne():
		return y
	}
	return fraction{new(big.Rat).Mul(x.value, y.value)}
}

func (x fraction) quo(y fraction) fraction {
	if x.isZero() || y.isOne() {
		return x
	}
	return fraction{new(big.Rat).Quo(x.value, y.value)}
}

func (x fraction) neg() fraction {
	if x.isZero() {
		return x
	}
	return fraction{new(big.Rat).Neg(x.value)}
}

func (x fraction) cmp(y fraction) int {
	if x.value == y.value {
		return 0
	}
	a, b := x.rat(), y.rat()
	if a.IsInt() && b.IsInt() {
		return a.Num().Cmp(b.Num())
	}
	return a.Cmp(b)
}

func (x fraction) max(y fraction) fraction {
	if x.cmp(y) < 0 {
		return y
	}
	return x
}

// interval holds a real number between two floats. It widens only when an operation rounds.
// Bounds are negated as 0 - x, which never gives a negative zero.
type interval struct{ low, high float64 }

func point(x float64) interval { return interval{x, x} }

func enclose(x *big.Rat) interval {
	nearest, exact := x.Float64()
	if exact {
		return point(nearest)
	}
	return interval{below(nearest), above(nearest)}
}

// Enclose returns floats on either side of x, which are equal if x is a float.
func Enclose(x *big.Rat) (low, high float64) {
	around := enclose(x)
	return around.low, around.high
}

func (x interval) isZero() bool    { return x == interval{} }
func (x interval) neg() interval   { return interval{0 - x.high, 0 - x.low} }
func (x interval) middle() float64 { return x.low + float64((x.high-x.low)/2) }

func (x interval) max(y interval) interval { return interval{max(x.low, y.low), max(x.high, y.high)} }

func (x interval) add(y interval) interval {
	return interval{0 - sumUp(-x.low, -y.low), sumUp(x.high, y.high)}
}

func (x interval) mul(y interval) interval {
	if x.low < 0 {
		return interval{0 - greatestProduct(-x.low, -x.high, y), greatestProduct(x.low, x.high, y)}
	}
	forLow := x.low
	forHigh := x.high
	if y.low < 0 {
		forLow = x.high
	}
	if y.high < 0 {
		forHigh = x.low
	}
	return interval{0 - productUp(-forLow, y.low), productUp(forHigh, y.high)}
}

// greatestProduct is an upper bound on the products of a and of b with the numbers in y.
func greatestProduct(a, b float64, y interval) float64 {
	return max(productUp(a, y.low), productUp(a, y.high), productUp(b, y.low), productUp(b, y.high))
}

// quo divides by a positive y.
func (x interval) quo(y interval) interval {
	if x.isZero() || y == point(1) {
		return x
	}
	if !(y.low > 0) {
		return interval{math.Inf(-1), math.Inf(1)}
	}
	return interval{below(min(x.low/y.low, x.low/y.high)), above(max(x.high/y.low, x.high/y.high))}
}

func above(x float64) float64 { return math.Nextafter(x, math.Inf(1)) }
func below(x float64) float64 { return math.Nextafter(x, math.Inf(-1)) }

// sumUp rounds a+b upward, finding the rounding error by Knuth's two-sum.
func sumUp(a, b float64) float64 {
	sum := a + b
	fromB := sum - a
	if (a-(sum-fromB))+(b-fromB) <= 0 {
		return sum
	}
	return above(sum)
}

// productUp rounds a·b upward. The fused multiply-add gives the rounding error
// exactly, on every machine, unless that error underflows.
func productUp(a, b float64) float64 {
	if a == 0 || b == 0 {
		return 0
	}
	product := float64(a * b)
	if math.Abs(product) > 0x1p-960 && math.FMA(a, b, -product) <= 0 {
		return product
	}
	return above(product)
}
