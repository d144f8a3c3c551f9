package runner

import (
	"math"
	"slices"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/games/catalog"
	"github.com/nashlab/nashlab/games/exact"
	"github.com/nashlab/nashlab/internal/records"
	"github.com/nashlab/nashlab/internal/text"
)

// checkClosedForm holds the solver's answer against what the catalogue knows of a built-in game.
func (e *Experiment) checkClosedForm(typed string, solution *exact.Solution, facts *records.Game) error {
	ref, err := e.resolver().Find(typed)
	if err != nil || !ref.BuiltIn || len(solution.Equilibria) == 0 {
		return err
	}
	known, err := catalog.Known(ref.String())
	if err != nil {
		return err
	}
	found, before := solution.Equilibria[0], len(facts.Checks)
	facts.ClosedForm = "agrees"
	if value := known.Value; value != nil {
		agrees := math.Abs(found.Payoffs[0]-value.Float) <= value.Error+found.NashConv+facts.Slack(value.Float)
		if value.Exact != nil && found.ExactPayoffs != nil {
			agrees = value.Exact.Cmp(found.ExactPayoffs[0]) == 0
		}
		source := "closed form"
		if value.Published {
			source, facts.ClosedForm = "published figure", "agrees (published)"
		}
		facts.Checks = append(facts.Checks, records.Check{Name: "the solver's value is the " + source, OK: agrees,
			Detail: text.Digits(found.Payoffs[0], 12) + " against " + text.Digits(value.Float, 12)})
	}
	if known.Opening != nil {
		off := openingError(found.Strategy, known.Opening)
		facts.Checks = append(facts.Checks, records.Check{Name: "the solver's opening is the closed form", OK: off <= 1e-6, Detail: "the largest difference is " + text.Gap(off)})
	}
	if len(known.Equilibria) > 0 && solution.Complete && len(solution.Equilibria) == len(facts.Equilibria) {
		facts.Checks = append(facts.Checks, listCheck(solution, known))
	}
	if added := facts.Checks[before:]; len(added) == 0 {
		facts.ClosedForm = ""
	} else if slices.ContainsFunc(added, func(c records.Check) bool { return !c.OK }) {
		facts.ClosedForm = "DIFFERS"
	}
	return nil
}

// openingError is the largest difference from the given chances at each player's first decision.
func openingError(strategy games.Strategy, chances []map[string]float64) (off float64) {
	player := -1
	for _, row := range strategy.Rows() {
		if row.Player == player || row.Player >= len(chances) {
			continue
		}
		player = row.Player
		for a, action := range row.Actions {
			off = max(off, math.Abs(row.Probs[a]-chances[player][action]))
		}
	}
	return off
}

// listCheck compares a complete list of equilibria with those known in closed form.
func listCheck(solution *exact.Solution, known *catalog.ClosedForm) records.Check {
	listed, pure, knownPure := 0, 0, 0
	for _, want := range known.Equilibria {
		chances := make([]map[string]float64, len(want.Mixes))
		for p, mix := range want.Mixes {
			chances[p] = map[string]float64{}
			for action, chance := range mix {
				chances[p][action] = chance.Float()
			}
		}
		if slices.ContainsFunc(solution.Equilibria, func(e exact.Equilibrium) bool { return openingError(e.Strategy, chances) <= 1e-12 }) {
			listed++
		}
		if !slices.ContainsFunc(want.Mixes, func(mix map[string]games.Number) bool { return len(mix) > 1 }) {
			knownPure++
		}
	}
	for _, e := range solution.Equilibria {
		if !slices.ContainsFunc(e.Strategy.Probs(), func(p float64) bool { return 0 < p && p < 1 }) {
			pure++
		}
	}
	agrees := listed == len(known.Equilibria) && (!known.Complete || listed == len(solution.Equilibria)) && (!known.AllPure || pure == knownPure)
	return records.Check{Name: "the solver's equilibria are those of the closed form", OK: agrees,
		Detail: text.Count(listed) + " of " + text.Count(len(known.Equilibria)) + " known ones are among its " + text.Count(len(solution.Equilibria)) + ", of which " + text.Count(pure) + " pure"}
}
