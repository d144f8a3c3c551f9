package gambit

import (
	"math/big"
	"slices"
	"strconv"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/internal/text"
)

// exactText writes a number exactly, and reports whether OpenSpiel can read it. That reads any decimal,
// but the two parts of a fraction as 32-bit integers.
func exactText(x games.Number) (written string, readable bool) {
	const alwaysReadable = 11 // characters, of which one is the slash and one the other part
	written = x.String()
	if len(written) <= alwaysReadable {
		return written, true
	}
	r := x.Rat()
	if r.Num().BitLen() < 32 && r.Denom().BitLen() < 32 {
		return written, true
	}
	if digits, terminates := r.FloatPrec(); terminates {
		return r.FloatString(digits), true
	}
	return written, false
}

// nearestDecimal writes the float64 that is nearest to a number.
func nearestDecimal(x games.Number) string {
	near, _ := x.Rat().Float64()
	return strconv.FormatFloat(near, 'f', -1, 64)
}

// number writes a number. It rounds only in a portable file, and only a fraction that OpenSpiel cannot read.
func (w *writer) number(x games.Number) string {
	written, readable := exactText(x)
	switch {
	case readable:
	case w.Portable:
		w.warnOnce("fractions too long for OpenSpiel, such as %s, are rounded to decimals", text.Truncate(written, 40))
		return nearestDecimal(x)
	default:
		w.warnOnce("OpenSpiel refuses or misreads fractions as long as %s; %s rounds them",
			text.Truncate(written, 40), portableOption)
	}
	return written
}

func (w *writer) numbers(xs []games.Number) []string {
	written := make([]string, len(xs))
	for i, x := range xs {
		written[i] = w.number(x)
	}
	return written
}

// probabilities writes a distribution. Gambit needs it to sum to exactly 1, so if any of it is rounded then all become
// decimals, and the largest takes what the others leave.
func (w *writer) probabilities(xs []games.Number) []string {
	written := w.numbers(xs)
	unreadable := func(x games.Number) bool {
		_, readable := exactText(x)
		return !readable
	}
	if !w.Portable || !slices.ContainsFunc(xs, unreadable) {
		return written
	}
	largest := 0
	for i, x := range xs {
		if x.Cmp(xs[largest]) > 0 {
			largest = i
		}
	}
	left := big.NewRat(1, 1)
	for i, x := range xs {
		if i != largest {
			written[i] = nearestDecimal(x)
			rounded, _ := new(big.Rat).SetString(written[i])
			left.Sub(left, rounded)
		}
	}
	written[largest], _ = exactText(games.FromRat(left))
	return written
}
