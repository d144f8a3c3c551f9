package script

import (
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"

	"go.starlark.net/starlark"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/internal/parse"
)

// number reads a payoff or a weight; what says which.
func (m *machine) number(what string, value starlark.Value) (games.Number, error) {
	switch v := value.(type) {
	case starlark.Bool:
		return m.number(what, countable(v))
	case starlark.Int:
		if n, ok := v.Int64(); ok {
			return games.Int(int(n)), nil
		}
		if n := v.BigInt(); float64(n.BitLen()) <= parse.MaxDigits*math.Log2(10) {
			return games.FromRat(new(big.Rat).SetInt(n)), nil
		}
		return games.Number{}, fmt.Errorf("%s has more digits than the limit of %d", what, parse.MaxDigits)
	case starlark.Float:
		x := float64(v)
		if math.IsNaN(x) || math.IsInf(x, 0) {
			return games.Number{}, fmt.Errorf("%s must be finite, but is %s", what, v)
		}
		n, ok := m.fractions[x]
		if !ok {
			if len(m.fractions) > 1<<16 {
				clear(m.fractions)
			}
			n = games.FromRat(fraction(x))
			m.fractions[x] = n
		}
		return n, nil
	}
	return games.Number{}, fmt.Errorf("%s must be a number, but is %s", what, brief(value))
}

// fraction returns what a finite float was meant to be: its decimal if that has at
// most 12 digits, or else the simplest fraction within a relative 1e-13 of it.
func fraction(x float64) *big.Rat {
	if x < 0 {
		positive := fraction(-x)
		return positive.Neg(positive)
	}
	decimal := strconv.FormatFloat(x, 'e', -1, 64)
	if mantissa, _, _ := strings.Cut(decimal, "e"); len(mantissa) <= len("1.23456789012") {
		exact, _ := new(big.Rat).SetString(decimal)
		return exact
	}
	exact := new(big.Rat).SetFloat64(x)
	if x >= 1e13 { // several integers may be close enough
		return exact.SetFloat64(math.Round(x))
	}
	slack := new(big.Rat).Mul(exact, big.NewRat(1, 1e13))
	return simplest(new(big.Rat).Sub(exact, slack), new(big.Rat).Add(exact, slack))
}

// simplest returns the fraction of least denominator from low to high, which are
// positive. It follows their continued fractions for as long as those agree.
func simplest(low, high *big.Rat) *big.Rat {
	a, b := new(big.Int).Set(low.Num()), new(big.Int).Set(low.Denom())
	c, d := new(big.Int).Set(high.Num()), new(big.Int).Set(high.Denom())
	num, den, lastNum, lastDen := big.NewInt(1), big.NewInt(0), big.NewInt(0), big.NewInt(1)
	var term, product, rest big.Int
	for {
		term.QuoRem(a, b, &rest)
		a.Set(&rest)
		c.Sub(c, product.Mul(&term, d))
		done := a.Sign() == 0 || c.Cmp(d) >= 0 // an integer lies between them
		if done && a.Sign() != 0 {
			term.Add(&term, big.NewInt(1))
		}
		num, lastNum = lastNum.Add(lastNum, product.Mul(&term, num)), num
		den, lastDen = lastDen.Add(lastDen, product.Mul(&term, den)), den
		if done {
			return new(big.Rat).SetFrac(num, den)
		}
		a, b, c, d = d, c, b, a
	}
}
