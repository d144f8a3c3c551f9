package cli

import (
	"math"
	"math/big"

	"github.com/nashlab/nashlab/internal/engine"
	"github.com/nashlab/nashlab/internal/text"
)

// longFraction is the most characters of a fraction in a headline.
const longFraction = 40

// amount is a number to show, which may be known exactly.
type amount struct {
	float float64
	exact *big.Rat
}

func amountAt(floats []float64, exact []*big.Rat, i int) amount {
	if exact == nil {
		return amount{float: floats[i]}
	}
	return amount{floats[i], exact[i]}
}

func exactAmount(x *big.Rat) amount {
	float, _ := x.Float64()
	return amount{float, x}
}

// fraction returns the exact number if it has at most so many characters, and else "".
func (x amount) fraction(width int) string {
	if x.exact != nil && x.exact.Num().BitLen()+x.exact.Denom().BitLen() <= 4*width {
		if s := x.exact.RatString(); len(s) <= width {
			return s
		}
	}
	return ""
}

// String suits a table: a short fraction, or six digits.
func (x amount) String() string {
	if s := x.fraction(11); s != "" {
		return s
	}
	return text.Number(x.float)
}

// long suits a headline: the fraction with its decimal, or twelve digits.
func (x amount) long() string {
	switch s := x.fraction(longFraction); {
	case s == "":
		return text.Digits(x.float, 12)
	case x.exact.IsInt():
		return s
	default:
		return s + " (" + text.Number(x.float) + ")"
	}
}

// rounded drops the digits of an inexact number that are noise below the given error.
func (x amount) rounded(err float64) amount {
	if unit := math.Pow(10, math.Floor(math.Log10(err))); x.exact == nil && unit > 0 {
		x.float = math.Round(x.float/unit) * unit
	}
	return x
}

// score turns the first player's payoff into wins plus half the draws.
func (x amount) score(game *engine.Game, stake *big.Rat) amount {
	if x.exact != nil {
		return exactAmount(game.Score(x.exact, stake))
	}
	return amount{float: exactAmount(game.Score(new(big.Rat).SetFloat64(x.float), stake)).float}
}
