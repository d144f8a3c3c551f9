package cli

import (
	"cmp"
	"math"
	"math/big"
	"strings"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/internal/num/portable"
	"github.com/nashlab/nashlab/internal/text"
)

// The most characters of a fraction that is shown in place of a decimal.
const (
	shortFraction = 11 // in a table
	longFraction  = 40 // in a headline
)

// amount is a number to show, which may be known exactly.
type amount struct {
	float float64
	exact *big.Rat // nil if only the float is known
}

func exactAmount(x *big.Rat) amount {
	float, _ := x.Float64()
	return amount{float, x}
}

// fraction returns the exact number if it has at most width characters, and else "".
func (x amount) fraction(width int) string {
	// A digit holds less than 4 bits, so a huge fraction is ruled out without writing it.
	if x.exact == nil || x.exact.Num().BitLen()+x.exact.Denom().BitLen() > 4*width {
		return ""
	}
	s := x.exact.RatString()
	if len(s) > width {
		return ""
	}
	return s
}

// String suits a table: a short fraction, or six digits.
func (x amount) String() string { return cmp.Or(x.fraction(shortFraction), text.Number(x.float)) }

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

// precise keeps enough digits for payoffs that are compared not to look alike.
func (x amount) precise() string { return cmp.Or(x.fraction(18), text.Digits(x.float, 15)) }

// rounded drops the digits of an inexact number that lie below the given error.
func (x amount) rounded(err float64) amount {
	unit := portable.Pow(10, math.Floor(math.Log10(err)))
	if x.exact == nil && unit > 0 {
		x.float = math.Round(x.float/unit) * unit
	}
	return x
}

// score is [games.Stakes.Score] of a payoff. It is exact only if the payoff is.
func (x amount) score(stakes games.Stakes) amount {
	payoff := cmp.Or(x.exact, new(big.Rat).SetFloat64(x.float))
	score := exactAmount(stakes.Score(games.FromRat(payoff)).Rat())
	if x.exact == nil {
		score.exact = nil
	}
	return score
}

// amounts is a list of numbers as the library gives it: floats, and perhaps the same in rationals.
type amounts struct {
	floats []float64
	exact  []*big.Rat
}

// probsOf copies all probabilities of a strategy.
func probsOf(s games.Strategy) amounts { return amounts{s.Probs(), s.Exact()} }

func (xs amounts) at(i int) amount {
	if xs.exact == nil {
		return amount{float: xs.floats[i]}
	}
	return amount{xs.floats[i], xs.exact[i]}
}

// of returns a decision's part of a list that is laid out like a strategy.
func (xs amounts) of(d placedDecision) amounts {
	start, end := d.offset, d.offset+len(d.Actions)
	part := amounts{floats: xs.floats[start:end]}
	if xs.exact != nil {
		part.exact = xs.exact[start:end]
	}
	return part
}

// String separates the numbers by commas.
func (xs amounts) String() string {
	parts := make([]string, len(xs.floats))
	for i := range parts {
		parts[i] = xs.at(i).String()
	}
	return strings.Join(parts, ", ")
}

func joinExact(values []*big.Rat) string {
	parts := make([]string, len(values))
	for i, v := range values {
		parts[i] = exactAmount(v).String()
	}
	return strings.Join(parts, ", ")
}
