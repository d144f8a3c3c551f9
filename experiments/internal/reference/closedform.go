package reference

import (
	"fmt"
	"math/big"

	"github.com/nashlab/nashlab/experiments/internal/records"
	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/games/catalog"
	"github.com/nashlab/nashlab/games/exact"
	"github.com/nashlab/nashlab/internal/text"
)

// checkClosedForm adds to the record how a solution, which has an equilibrium, stands to what the catalogue knows.
func checkClosedForm(builtIn string, solution *exact.Solution, record *records.Game) error {
	known, err := catalog.Known(builtIn)
	if err != nil {
		return err
	}
	var strategies []games.Strategy
	for _, e := range solution.Equilibria[:len(record.Equilibria)] {
		strategies = append(strategies, e.Strategy)
	}
	comparison := known.Compare(strategies)

	var checks []records.Check
	if known.Value != nil {
		checks = append(checks, checkValue(*known.Value, solution.Equilibria[0], record))
	}
	if known.Opening != nil {
		checks = append(checks, records.Check{
			Name:   "the solver's opening is the closed form",
			OK:     comparison.OpeningAgrees,
			Detail: "the largest difference is " + text.Gap(comparison.OpeningError),
		})
	}
	if len(known.Equilibria) > 0 && solution.Complete && len(solution.Equilibria) == len(strategies) {
		checks = append(checks, records.Check{
			Name: "the solver's equilibria are those of the closed form",
			OK:   comparison.ListAgrees,
			Detail: fmt.Sprintf("%s of %s known ones are among its %s, of which %s pure", text.Count(comparison.Found),
				text.Count(len(known.Equilibria)), text.Count(len(strategies)), text.Count(comparison.Pure)),
		})
	}
	record.Checks = append(record.Checks, checks...)
	switch {
	case len(checks) == 0:
	case len(records.Failed(checks)) > 0:
		record.ClosedForm = "DIFFERS"
	case known.Value != nil && known.Value.Published:
		record.ClosedForm = "agrees (published)"
	default:
		record.ClosedForm = "agrees"
	}
	return nil
}

// checkValue compares the first player's payoff with the known value, to within the certificate and rounding.
func checkValue(value catalog.Figure, found exact.Equilibrium, game *records.Game) records.Check {
	source := "closed form"
	if value.Published {
		source = "published figure"
	}
	var exactPayoff *big.Rat
	if found.ExactPayoffs != nil {
		exactPayoff = found.ExactPayoffs[0]
	}
	payoff := found.Payoffs[0]
	tolerance := found.NashConv + game.Tolerance(value.Float)
	return records.Check{
		Name:   "the solver's value is the " + source,
		OK:     value.Agrees(exactPayoff, payoff-tolerance, payoff+tolerance),
		Detail: text.Digits(payoff, 12) + " against " + text.Digits(value.Float, 12),
	}
}
