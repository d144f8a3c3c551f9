package catalog

import (
	"math"
	"math/big"
	"slices"

	"github.com/nashlab/nashlab/games"
)

// The most by which a probability may differ from its closed form.
const (
	openingTolerance     = 1e-6  // in an opening, which may come from an iterative solver
	equilibriumTolerance = 1e-12 // in a listed equilibrium that is not in rationals
)

// Agrees reports whether a computed quantity is the figure. The quantity lies from low to high, and exact is its
// rational value, or nil if that is not known. Two rationals must be equal. Otherwise the figure must lie in the
// interval, give or take its own Error.
func (f Figure) Agrees(exact *big.Rat, low, high float64) bool {
	if exact != nil && f.Exact != nil {
		return exact.Cmp(f.Exact) == 0
	}
	return low-f.Error <= f.Float && f.Float <= high+f.Error
}

// Comparison says how computed equilibria stand to a closed form.
type Comparison struct {
	// OpeningError is the largest difference between a probability of [ClosedForm.Opening] and that of the first
	// computed equilibrium. It is 0 if either is missing.
	OpeningError  float64
	OpeningAgrees bool // OpeningError is at most 1e-6

	Found int // how many of [ClosedForm.Equilibria] are among the computed ones
	Pure  int // how many of the computed ones are pure

	// ListAgrees reports that every known equilibrium was found, and none that the closed form rules out.
	// It can be expected only if the computed list is complete.
	ListAgrees bool
}

// Compare checks computed equilibria of the game against the known opening and the known equilibria.
// For the game's value, use [Figure.Agrees].
func (c *ClosedForm) Compare(equilibria []games.Strategy) Comparison {
	var result Comparison
	var openings [][]games.Row
	if len(c.Opening)+len(c.Equilibria) > 0 {
		for _, strategy := range equilibria {
			openings = append(openings, firstDecisions(strategy))
		}
	}
	if len(c.Opening) > 0 && len(openings) > 0 {
		result.OpeningError = largestDifference(openings[0], c.Opening)
	}
	result.OpeningAgrees = result.OpeningError <= openingTolerance

	for _, strategy := range equilibria {
		if !slices.ContainsFunc(strategy.Probs(), func(p float64) bool { return 0 < p && p < 1 }) {
			result.Pure++
		}
	}
	knownPure := 0
	for _, known := range c.Equilibria {
		if slices.ContainsFunc(openings, known.matches) {
			result.Found++
		}
		if known.isPure() {
			knownPure++
		}
	}
	missing := result.Found != len(c.Equilibria)
	extra := c.Complete && result.Found != len(equilibria)
	extraPure := c.AllPure && result.Pure != knownPure
	result.ListAgrees = !missing && !extra && !extraPure
	return result
}

// firstDecisions returns the strategy at each player's first decision.
func firstDecisions(strategy games.Strategy) []games.Row {
	return slices.CompactFunc(strategy.Rows(), func(a, b games.Row) bool { return a.Player == b.Player })
}

// largestDifference compares rows with probabilities that are given by player and action.
func largestDifference(rows []games.Row, probs []map[string]float64) float64 {
	largest := 0.0
	for _, row := range rows {
		if row.Player >= len(probs) {
			continue
		}
		for a, action := range row.Actions {
			largest = max(largest, math.Abs(row.Probs[a]-probs[row.Player][action]))
		}
	}
	return largest
}

// matches reports whether rows, one for each player, are the equilibrium: exactly so, if they are in rationals.
func (e Equilibrium) matches(rows []games.Row) bool {
	if len(rows) != len(e.Mixes) || largestDifference(rows, e.opening()) > equilibriumTolerance {
		return false
	}
	for _, row := range rows {
		for a, prob := range row.ExactProbs {
			if e.Mixes[row.Player][row.Actions[a]].String() != prob {
				return false
			}
		}
	}
	return true
}

func (e Equilibrium) isPure() bool {
	return !slices.ContainsFunc(e.Mixes, func(mix map[string]games.Number) bool { return len(mix) > 1 })
}
