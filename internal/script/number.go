package script

import (
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"

	"go.starlark.net/starlark"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/internal/num/ratio"
	"github.com/nashlab/nashlab/internal/parse"
)

// fractionCache holds the exact numbers of the floats that were read lately.
type fractionCache map[float64]games.Number

func (c fractionCache) get(x float64) games.Number {
	n, ok := c[x]
	if !ok {
		if len(c) > 1<<16 {
			clear(c)
		}
		n = games.FromRat(fraction(x))
		c[x] = n
	}
	return n
}

// number reads a payoff or a weight; what says which.
func (b *outcomeBuilder) number(what string, value starlark.Value) (games.Number, error) {
	switch v := value.(type) {
	case starlark.Bool:
		return b.number(what, countable(v))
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
		return b.fractions.get(x), nil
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
	return ratio.Simplest(new(big.Rat).Sub(exact, slack), new(big.Rat).Add(exact, slack))
}
