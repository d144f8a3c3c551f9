package strategyfile

import (
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/nashlab/nashlab/games/gamefile/internal/sheet"
)

func isProbability(cell string) bool {
	_, err := parseProbability(cell)
	return err == nil
}

// parseProbability reads what people type, and also the long fractions and tiny floats that are saved.
func parseProbability(cell string) (*big.Rat, error) {
	x, err := sheet.Number(cell)
	if err == nil {
		return x.Rat(), nil
	}
	if p, ok := longFraction(cell); ok {
		return p, nil
	}
	if f, floatErr := strconv.ParseFloat(cell, 64); floatErr == nil && math.Abs(f) < 1e-300 {
		return new(big.Rat).SetFloat64(f), nil
	}
	return nil, err
}

// maxFraction bounds the length of an exact probability. Solvers write far longer ones than people.
const maxFraction = 200_000

// longFraction reads a whole number or a fraction of two, in decimal digits only.
func longFraction(text string) (*big.Rat, bool) {
	if len(text) > maxFraction {
		return nil, false
	}
	top, bottom, isFraction := strings.Cut(text, "/")
	if !isFraction {
		bottom = "1"
	}
	num, numOK := new(big.Int).SetString(top, 10)
	den, denOK := new(big.Int).SetString(bottom, 10)
	if !numOK || !denOK || den.Sign() <= 0 {
		return nil, false
	}
	return new(big.Rat).SetFrac(num, den), true
}

// zeros returns n probabilities of 0. They share one value, so an entry is replaced and never changed.
func zeros(n int) []*big.Rat { return slices.Repeat([]*big.Rat{new(big.Rat)}, n) }
