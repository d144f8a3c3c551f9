package cli

import (
	"cmp"
	"context"
	"fmt"
	"math/big"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/games/catalog"
	"github.com/nashlab/nashlab/internal/engine"
	"github.com/nashlab/nashlab/internal/fault"
	"github.com/nashlab/nashlab/internal/gameref"
	"github.com/nashlab/nashlab/internal/parse"
	"github.com/nashlab/nashlab/internal/text"
)

// subject is a game as show and solve take it: compiled, known in closed form, or both.
type subject struct {
	ref   gameref.Ref
	name  string
	args  *parse.Args         // nil for a file other than a script
	game  *games.Game         // nil for a continuous game
	known *catalog.ClosedForm // empty if nothing is known
}

func (a *app) openSubject(ctx context.Context, typed string) (*subject, error) {
	ref, err := a.findGame(typed)
	if err != nil {
		return nil, err
	}
	s := &subject{ref: ref, known: &catalog.ClosedForm{}}
	if ref.BuiltIn {
		if s.known, err = catalog.Known(ref.String()); err != nil {
			return nil, err
		}
	}
	if !s.known.Continuous {
		defer a.busy("building " + typed)()
		if s.game, err = ref.Open(ctx, a.gameOptions); err != nil {
			return nil, err
		}
		s.name, s.args = s.game.Name(), engine.Unwrap(s.game).Args
	}
	if ref.Path == "" {
		if s.args, err = parse.NewArgs(ref.Definition.Params, ref.Params); err != nil {
			return nil, err
		}
		s.name = s.args.Label(ref.Definition.Name)
	}
	return s, nil
}

func (s *subject) players() (names []string) {
	if s.game != nil {
		return s.game.Players()
	}
	kind := "Firm" // the continuous games without a value are markets
	if s.known.Value != nil {
		kind = "Player"
	}
	for p := range s.known.Equilibria[0].Payoffs {
		names = append(names, fmt.Sprint(kind, " ", p+1))
	}
	return names
}

type closedFormReport struct {
	Value  *catalog.Figure  `json:"value,omitempty"`
	Facts  []catalog.Figure `json:"facts,omitempty"`
	Tables []text.Table     `json:"tables,omitempty"`
	Notes  []string         `json:"notes,omitempty"`
}

func reportClosedForm(c *catalog.ClosedForm) *closedFormReport {
	if c.Value == nil && len(c.Facts)+len(c.Tables)+len(c.Notes) == 0 {
		return nil
	}
	return &closedFormReport{c.Value, c.Facts, c.Tables, c.Notes}
}

func sourceOf(f *catalog.Figure) string {
	if f.Published {
		return "Published value"
	}
	return "Closed form"
}

func withFormula(f *catalog.Figure) string {
	x := amount{f.Float, f.Exact}
	number := cmp.Or(x.fraction(longFraction), x.long())
	if f.Formula == "" {
		return number
	}
	return number + "  [" + f.Formula + "]"
}

// printClosedForm prints all but the value, which its callers set beside their own figures.
func (a *app) printClosedForm(c *catalog.ClosedForm, full bool) {
	if len(c.Facts) > 0 {
		facts := text.Table{Title: "In closed form", Align: "lll"}
		for _, f := range c.Facts {
			facts.Add(f.Name, amount{f.Float, f.Exact}.long(), f.Formula)
		}
		a.table(facts)
	}
	for _, table := range c.Tables {
		if rows := len(table.Rows); !full && rows > 2*mostRows {
			table.Rows = table.Rows[:mostRows]
			table.Title += fmt.Sprintf(" (%d of %s rows; solve --full prints all)", mostRows, text.Count(rows))
		}
		a.table(table)
	}
	a.paragraphs(c.Notes...)
}

func (a *app) solveContinuous(s *subject, flags solveFlags) error {
	switch {
	case flags.save != "":
		return fault.Inputf("%s has infinitely many actions, which no strategy file can hold; give it a grid", s.name)
	case flags.options.All && !s.known.Complete, flags.options.Pure && !s.known.AllPure:
		return fault.Inputf("the closed form of %s gives one equilibrium, not a list; leave out --all and --pure", s.name)
	}
	report := s.continuousReport()
	report.Complete = s.known.Complete || flags.options.Pure
	if a.json {
		return a.printJSON(report)
	}
	a.printf("%s\n", text.Visible(s.name))
	summary := text.Table{Align: "ll"}
	if value := s.known.Value; value != nil {
		summary.Add("Value", amount{value.Float, value.Exact}.long()+" to "+report.Players[0]+": "+value.Formula)
		summary.Add("Score", exactAmount(winningChance(value.Exact)).long()+", the chance of winning")
	}
	summary.Add("Method", report.Method)
	a.table(summary)
	moves := text.Table{Title: "Equilibrium", Header: []string{"Player", "First move", "Payoff"}}
	e := report.Equilibria[0]
	for p, row := range e.Strategy {
		move, _ := new(big.Rat).SetString(row.Actions[0])
		moves.Add(report.Players[p], exactAmount(move).String(), exactAmount(e.PayoffsExact[p]).String())
	}
	a.table(moves)
	a.printClosedForm(s.known, flags.full)
	return nil
}

// winningChance is for a game that pays 1 or −1.
func winningChance(value *big.Rat) *big.Rat {
	return games.FromRat(value).Add(games.Int(1)).Quo(games.Int(2)).Rat()
}

func (s *subject) continuousReport() solveReport {
	report := solveReport{Game: s.name, Players: s.players(), Method: "closed form", ClosedForm: reportClosedForm(s.known)}
	var entry equilibriumReport
	known := s.known.Equilibria[0]
	for p, payoff := range known.Payoffs {
		entry.Payoffs, entry.PayoffsExact = append(entry.Payoffs, payoff.Float()), append(entry.PayoffsExact, payoff.Rat())
		for action := range known.Mixes[p] { // there is one
			entry.Strategy = append(entry.Strategy, games.Row{Player: p, Decision: "opening", Actions: []string{action}, Probs: []float64{1}, ExactProbs: []string{"1"}})
		}
	}
	report.Equilibria = []equilibriumReport{entry}
	if value := s.known.Value; value != nil {
		score, _ := winningChance(value.Exact).Float64()
		report.Bounds, report.Score = []float64{value.Float, value.Float}, []float64{score, 1 - score}
	}
	return report
}
