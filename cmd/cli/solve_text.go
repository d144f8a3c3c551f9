package cli

import (
	"fmt"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/internal/text"
	"github.com/nashlab/nashlab/sim"
)

// printSolution prints the result of solve, as text or as JSON.
func (a *app) printSolution(s *solvedGame) error {
	if a.json {
		return a.printJSON(s.report())
	}
	a.printf("%s\n", text.Visible(s.name))
	a.table(s.summary())
	l := newLayout(a.console, s.game, s.full)
	switch {
	case len(s.Equilibria) == 0:
	case s.symmetric:
		normalLayout{l}.printSymmetric(s.Equilibria)
	default:
		l.form().printEquilibria(s.Equilibria)
	}
	a.paragraphs(s.Notes...)
	if s.Explanation != nil {
		l.form().printExplanation(s)
		a.paragraphs(s.Explanation.Notes...)
	}
	if s.Correlated != nil {
		normalLayout{l}.printCorrelated(s.Correlated)
	}
	l.printConcepts(s.concepts)
	l.noteIfShortened()
	a.printClosedForm(s.known, s.full)
	return nil
}

// summary is the table at the head of the text: what was found, and how it is proved.
func (s *solvedGame) summary() text.Table {
	table := text.Table{Align: "ll"}
	if n := len(s.Equilibria); n != 1 || s.Complete {
		found := text.CountOf(n, "equilibrium", "equilibria")
		if s.symmetric {
			found = text.CountOf(n, "symmetric equilibrium", "symmetric equilibria")
		}
		if s.Complete {
			found += ", and the list is complete"
		}
		table.Add("Found", found)
	}
	if s.hasValue() {
		s.addValue(&table)
	} else if len(s.Equilibria) == 1 {
		s.addPayoffs(&table)
	}
	s.addComparison(&table)
	s.addCertificate(&table)
	table.Add("Method", s.Method+", in "+text.Seconds(s.seconds))
	return table
}

func (s *solvedGame) addValue(table *text.Table) {
	value := s.value().rounded(max(s.Bounds[1]-s.Bounds[0], 1e-13*s.game.PayoffRange()))
	table.Add("Value", value.long()+" to "+s.shown[0])
	if s.full && value.exact != nil && value.fraction(longFraction) == "" {
		table.Add("Exactly", value.exact.RatString())
	}
	stakes, ok := s.game.Stakes()
	if !ok {
		return
	}
	table.Add("Score", value.score(stakes).long()+", as wins plus half the draws")
	if f := sim.Expect(s.Equilibria[0].Strategy); f.WinRate != nil {
		table.Add("", describeRates(f))
	}
}

// describeRates says how the first player fares. Play that never ends scores as a draw, but is not called one.
func describeRates(f sim.Forecast) string {
	if f.Endless == 0 {
		return fmt.Sprintf("this play wins %s, draws %s and loses %s",
			percent(f.WinRate[0]), percent(f.DrawRate[0]), percent(f.LossRate[0]))
	}
	return fmt.Sprintf("this play wins %s, draws %s, loses %s and never ends in %s, which scores as a draw",
		percent(f.WinRate[0]), percent(max(0, f.DrawRate[0]-f.Endless)), percent(f.LossRate[0]), percent(f.Endless))
}

func (s *solvedGame) addPayoffs(table *text.Table) {
	heading := "Payoffs"
	for p, name := range s.shown {
		payoff := payoffsOf(s.Equilibria[0]).at(p)
		if s.game.Form() == games.Markov {
			payoff = payoff.rounded(1e-13 * s.game.PayoffRange())
		}
		table.Add(heading, payoff.long()+" to "+name)
		heading = ""
	}
}

// addComparison says how the solution stands to the closed form, if there is one.
func (s *solvedGame) addComparison(table *text.Table) {
	if known := s.known.Value; known != nil && s.hasValue() {
		verdict := "agrees"
		if !s.agreesWithValue() {
			verdict = "DIFFERS"
		}
		table.Add(figureSource(known), verdict+": "+figureWithFormula(known))
		return
	}
	var strategies []games.Strategy
	for _, e := range s.Equilibria {
		strategies = append(strategies, e.Strategy)
	}
	switch found := s.known.Compare(strategies).Found; {
	case found == 0:
	case s.known.Complete:
		table.Add("Closed form", "agrees on "+text.CountOf(found, "equilibrium", "equilibria"))
	default:
		table.Add("Closed form", "agrees on "+text.CountOf(found, "pure equilibrium", "pure equilibria"))
	}
}

func (s *solvedGame) addCertificate(table *text.Table) {
	if len(s.Equilibria) == 0 {
		return
	}
	allExact := true
	worst := 0.0
	for _, e := range s.Equilibria {
		allExact = allExact && e.ExactPayoffs != nil
		worst = max(worst, e.NashConv)
	}
	if allExact {
		table.Add("Certificate", "NashConv is exactly 0, by best responses in rationals")
		return
	}
	// Rounding to two digits can lose 5%, and a bound must not round down.
	table.Add("Certificate", "NashConv is at most "+text.Digits(1.06*worst, 2)+", by best responses")
	if s.Bounds != nil {
		// Adding 0 turns −0 into 0.
		table.Add("", fmt.Sprintf("the value is from %v to %v", s.Bounds[0]+0, s.Bounds[1]+0))
	}
}
