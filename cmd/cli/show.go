package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/internal/engine"
	"github.com/nashlab/nashlab/internal/text"
)

func (a *app) showCommand() *cobra.Command {
	var full bool
	cmd := &cobra.Command{
		Use:   "show GAME",
		Short: "Show a game's rules, size and payoffs",
		Long:  "Show a game's rules, parameters and size, with its payoff table if that is small.\nFor a file, this is the quickest way to see that it was read as meant.",
		Example: `  nashlab show boxed-pigs
  nashlab show leduc:ranks=4`,
		Args: wantArgs(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			subject, err := a.openSubject(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			if a.json {
				return a.printJSON(newShowReport(subject))
			}
			a.show(subject, full)
			return nil
		},
	}
	cmd.Flags().BoolVar(&full, "full", false, "print every payoff or decision, however many")
	a.jsonFlag(cmd)
	a.gameFlags(cmd)
	return cmd
}

type showReport struct {
	Game        string            `json:"game"`
	Summary     string            `json:"summary,omitempty"`
	Rules       string            `json:"rules,omitempty"`
	Params      map[string]string `json:"settings,omitempty"`
	Form        games.Form        `json:"form"`
	Players     []string          `json:"players"`
	Decisions   []int             `json:"decisions"`
	ConstantSum bool              `json:"constant_sum"`
	PayoffRange float64           `json:"payoff_range,omitempty"`
	Digest      string            `json:"digest,omitempty"`
	ClosedForm  *closedFormReport `json:"closed_form,omitempty"`

	Actions   [][]string `json:"actions,omitempty"`   // of a normal-form game
	States    int        `json:"states,omitempty"`    // of a markov game
	Cyclic    bool       `json:"cyclic,omitempty"`    // likewise
	Terminals int        `json:"terminals,omitempty"` // of a tree
}

func newShowReport(s *subject) showReport {
	d := s.ref.Definition
	r := showReport{Game: s.name, Summary: d.Summary, Rules: d.Rules, Params: map[string]string{}, Form: "continuous",
		Players: s.players(), Decisions: []int{}, ConstantSum: s.known.Value != nil, ClosedForm: reportClosedForm(s.known)}
	for name := range s.args.All {
		if value := s.args.Text(name); value != "" {
			r.Params[name] = value
		}
	}
	if s.game == nil {
		return r
	}
	g := engine.Unwrap(s.game)
	r.Form, r.ConstantSum, r.PayoffRange, r.Digest = s.game.Form(), s.game.ConstantSum(), g.Range, g.Digest()
	for p := range g.Players {
		r.Decisions = append(r.Decisions, g.First[p+1]-g.First[p])
	}
	switch r.Form {
	case games.Normal:
		for _, decision := range g.Decisions {
			r.Actions = append(r.Actions, decision.Actions)
		}
	case games.Markov:
		r.States, r.Cyclic = g.Markov.States(), g.Cyclic
	case games.Tree:
		r.Terminals = g.Tree.Terminals()
	}
	return r
}

func (a *app) show(s *subject, full bool) {
	d := s.ref.Definition
	a.printf("%s\n", text.Visible(s.name))
	if d.Summary != "" {
		a.printf("%s\n", text.Visible(d.Summary))
	}
	if d.Rules != "" {
		a.paragraphs(strings.Split(d.Rules, "\n\n")...)
	}
	a.table(overview(s))
	params := text.Table{Title: "Parameters", Align: "lll"}
	for name, help := range s.args.All {
		params.Add(name, cmp.Or(s.args.Text(name), "-"), help)
	}
	if len(params.Rows) > 0 {
		a.table(params)
	}
	if s.game == nil {
		a.printClosedForm(s.known, full)
		return
	}
	p := strategyPrinter{console: a.console, game: engine.Unwrap(s.game), full: full}
	if s.game.Form() != games.Normal || !p.printPayoffs() {
		p.printActions()
	}
	if p.shortened {
		a.paragraphs("This is shortened; --full prints everything.")
	}
}

func overview(s *subject) text.Table {
	table := text.Table{Align: "ll"}
	table.Add("Players", strings.Join(s.players(), ", "))
	if s.game == nil {
		table.Add("Form", "continuous: only show and solve take it")
	} else {
		g := engine.Unwrap(s.game)
		form, size := formAndSize(g)
		table.Add("Form", form)
		table.Add("Size", size)
		switch {
		case g.Sum == nil:
			table.Add("Payoffs", "general-sum")
		case g.Sum.Sign() == 0:
			table.Add("Payoffs", "zero-sum")
		default:
			table.Add("Payoffs", "constant-sum: they always add up to "+exactAmount(g.Sum).String())
		}
	}
	if value := s.known.Value; value != nil {
		table.Add(sourceOf(value), withFormula(value))
	}
	return table
}

func formAndSize(g *engine.Game) (form, size string) {
	var counts []string
	switch {
	case g.Normal != nil:
		for _, actions := range g.Normal.Shape {
			counts = append(counts, text.Count(actions))
		}
		return "normal: one simultaneous move", strings.Join(counts, " × ") + " actions"
	case g.Markov != nil:
		form = "markov: moves in states that both see"
		if g.Cyclic {
			form += ", which can recur"
		}
		return form, text.CountOf(g.Markov.States(), "state", "states") + ", " + text.CountOf(len(g.Markov.Cell), "pair of actions", "pairs of actions")
	}
	for p := range g.Players {
		counts = append(counts, text.Count(g.First[p+1]-g.First[p]))
	}
	return "tree: turns, perhaps with hidden information", strings.Join(counts, " + ") + " decisions, " + text.CountOf(g.Tree.Terminals(), "ending", "endings")
}

// printPayoffs prints the table of a normal-form game, unless it is too large.
func (p *strategyPrinter) printPayoffs() bool {
	g, form := p.game, p.game.Normal
	cell := func(profile, players int) string {
		var payoffs []string
		for _, ids := range form.Payoff[:players] {
			payoffs = append(payoffs, exactAmount(g.Numbers.Exact[ids[profile]]).String())
		}
		return strings.Join(payoffs, ", ")
	}
	if len(g.Players) != 2 {
		if p.most(form.Profiles(), 2*mostRows) < form.Profiles() {
			return false
		}
		table := text.Table{Title: "Payoffs", Header: append(slices.Clone(g.Players), "Payoffs"), Align: strings.Repeat("l", len(g.Players)+1)}
		choices := make([]int, len(g.Players))
		for profile := range form.Profiles() {
			var row []string
			for player, a := range choices {
				row = append(row, p.label(g.Decisions[player].Actions[a]))
			}
			table.Add(append(row, cell(profile, len(g.Players)))...)
			form.Advance(choices)
		}
		p.table(table)
		return true
	}

	const mostColumns = 15
	rows, cols := g.Decisions[0].Actions, g.Decisions[1].Actions
	if p.most(len(rows), mostRows) < len(rows) || p.most(len(cols), mostColumns) < len(cols) {
		return false
	}
	players, whose := 2, "Payoffs"
	if g.Sum != nil && g.Sum.Sign() == 0 {
		players, whose = 1, "Payoffs to "+g.Players[0]
	}
	table := text.Table{Title: fmt.Sprintf("%s (rows: %s; columns: %s)", whose, g.Players[0], g.Players[1]), Header: []string{""}, Align: "l" + strings.Repeat("r", len(cols))}
	for _, col := range cols {
		table.Header = append(table.Header, p.label(col))
	}
	for r, name := range rows {
		row := []string{p.label(name)}
		for c := range cols {
			row = append(row, cell(r*len(cols)+c, players))
		}
		table.Add(row...)
	}
	p.table(table)
	return true
}

// printActions prints what each player can do at their first decisions.
func (p *strategyPrinter) printActions() {
	g := p.game
	table := text.Table{Title: "Decisions", Header: []string{"Player", "Decision", "Actions"}, Align: "lll"}
	for player, name := range g.Players {
		decisions := g.Decisions[g.First[player]:g.First[player+1]]
		shown := p.most(len(decisions), 10)
		for _, d := range decisions[:shown] {
			var actions []string
			for _, action := range d.Actions[:p.most(len(d.Actions), 10)] {
				actions = append(actions, p.label(action))
			}
			if rest := len(d.Actions) - len(actions); rest > 0 {
				actions = append(actions, text.Count(rest)+" more")
			}
			table.Add(p.label(name), p.label(d.Name), strings.Join(actions, ", "))
			name = ""
		}
		if shown < len(decisions) {
			table.Add("", text.Count(len(decisions)-shown)+" more")
		}
	}
	if g.Normal != nil { // a player's one decision bears the same name
		table.Title, table.Header = "Actions", nil
		for i, row := range table.Rows {
			table.Rows[i] = row[1:]
		}
	}
	if len(table.Rows) > 0 {
		p.table(table)
	}
}
