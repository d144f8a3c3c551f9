package cli

import (
	"fmt"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/internal/engine"
	"github.com/nashlab/nashlab/internal/text"
	"github.com/nashlab/nashlab/sim"
)

func (a *app) printSolution(s *solvedGame) {
	a.printf("%s\n", text.Visible(s.name))
	a.table(s.summary())
	p := strategyPrinter{console: a.console, game: engine.Unwrap(s.game), full: s.full}
	switch {
	case len(s.Equilibria) == 0:
	case s.game.Form() == games.Markov:
		p.printStates(s.Equilibria[0])
	case s.game.Form() == games.Tree:
		p.printDecisions(s.Equilibria[0].Strategy)
	case len(s.Equilibria) == 1:
		p.printMixes(s.Equilibria[0].Strategy)
	default:
		p.printEquilibria(s.Equilibria)
	}
	a.paragraphs(s.Notes...)
	p.printReasoning(s)
	if p.shortened {
		a.paragraphs("This is shortened; --full prints everything.")
	}
	a.printClosedForm(s.known, s.full)
}

func (s *solvedGame) summary() text.Table {
	table := text.Table{Align: "ll"}
	compiled := engine.Unwrap(s.game)
	if n := len(s.Equilibria); n != 1 || s.Complete {
		found := text.CountOf(n, "equilibrium", "equilibria")
		if s.Complete {
			found += ", and the list is complete"
		}
		table.Add("Found", found)
	}
	if s.hasValue() {
		value := s.value().rounded(max(s.Bounds[1]-s.Bounds[0], 1e-13*compiled.Range))
		table.Add("Value", value.long()+" to "+compiled.Players[0])
		if s.full && value.exact != nil && value.fraction(longFraction) == "" {
			table.Add("Exactly", value.exact.RatString())
		}
		if stake := compiled.Stake(); stake != nil {
			table.Add("Score", value.score(compiled, stake).long()+", as wins plus half the draws")
			if f := sim.Expect(s.Equilibria[0].Strategy); f.WinRate != nil {
				table.Add("", fmt.Sprintf("this play wins %s, draws %s and loses %s", percent(f.WinRate[0]), percent(f.DrawRate[0]), percent(f.LossRate[0])))
			}
		}
	} else if len(s.Equilibria) == 1 {
		for p, name := range compiled.Players {
			payoff := amountAt(s.Equilibria[0].Payoffs, s.Equilibria[0].ExactPayoffs, p)
			table.Add(map[int]string{0: "Payoffs"}[p], payoff.long()+" to "+name)
		}
	}
	s.addComparison(&table)
	s.addCertificate(&table)
	table.Add("Method", s.Method+", in "+text.Seconds(s.seconds))
	return table
}

func (s *solvedGame) addComparison(table *text.Table) {
	if known := s.known.Value; known != nil && s.hasValue() {
		verdict := "agrees"
		if !s.agreesWithValue() {
			verdict = "DIFFERS"
		}
		table.Add(sourceOf(known), verdict+": "+withFormula(known))
		return
	}
	var strategies []games.Strategy
	for _, e := range s.Equilibria {
		strategies = append(strategies, e.Strategy)
	}
	listed := s.known.Compare(strategies).Found
	if s.known.Complete && listed > 0 {
		table.Add("Closed form", "agrees on "+text.CountOf(listed, "equilibrium", "equilibria"))
	} else if listed > 0 {
		table.Add("Closed form", "agrees on "+text.CountOf(listed, "pure equilibrium", "pure equilibria"))
	}
}

func (s *solvedGame) addCertificate(table *text.Table) {
	proved, worst := true, 0.0
	for _, e := range s.Equilibria {
		proved, worst = proved && e.ExactPayoffs != nil, max(worst, e.NashConv)
	}
	switch {
	case len(s.Equilibria) == 0:
	case proved:
		table.Add("Certificate", "NashConv is exactly 0, by best responses in rationals")
	default:
		// Two digits can round down by a twentieth, which a bound must not.
		table.Add("Certificate", "NashConv is at most "+text.Digits(1.06*worst, 2)+", by best responses")
		if s.Bounds != nil {
			table.Add("", fmt.Sprintf("the value is from %v to %v", s.Bounds[0]+0, s.Bounds[1]+0))
		}
	}
}
