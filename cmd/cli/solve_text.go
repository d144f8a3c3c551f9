package cli

import (
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/games/exact"
	"github.com/nashlab/nashlab/internal/engine"
	"github.com/nashlab/nashlab/internal/text"
)

// How much a table shows without --full.
const (
	mostRows    = 30
	mostActions = 6
	mostLabel   = 40
)

func (a *app) printSolution(s *solvedGame) {
	a.printf("%s\n", text.Visible(s.name))
	a.table(s.summary())
	p := strategyPrinter{console: a.console, game: engine.Of(s.game), full: s.full}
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
	compiled := engine.Of(s.game)
	if n := len(s.Equilibria); n != 1 || s.Complete {
		found := countOf(n, "equilibrium", "equilibria")
		if s.Complete {
			found += ", and the list is complete"
		}
		table.Add("Found", found)
	}
	if s.hasValue() {
		value := s.value().rounded(max(s.Bounds[1]-s.Bounds[0], 1e-13*compiled.Range))
		table.Add("Value", value.long()+" to "+compiled.Players[0])
		if stake := compiled.Stake(); stake != nil {
			table.Add("Score", value.score(compiled, stake).long()+", as wins plus half the draws")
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
	listed := 0
	for _, e := range s.Equilibria {
		if s.known.Lists(e.Strategy) {
			listed++
		}
	}
	if s.known.Complete && listed > 0 {
		table.Add("Closed form", "agrees on "+countOf(listed, "equilibrium", "equilibria"))
	} else if listed > 0 {
		table.Add("Closed form", "agrees on "+countOf(listed, "pure equilibrium", "pure equilibria"))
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

// strategyPrinter lays out strategies for a person.
type strategyPrinter struct {
	*console
	game      *engine.Game
	full      bool
	shortened bool // something was left out
}

// most returns how many of n things to show.
func (p *strategyPrinter) most(n, limit int) int {
	if p.full || n <= limit {
		return n
	}
	p.shortened = true
	return limit
}

func (p *strategyPrinter) label(name string) string {
	if p.full || text.Width(name) <= mostLabel {
		return name
	}
	p.shortened = true
	return text.Truncate(name, mostLabel)
}

// chances is a whole strategy, copied once.
type chances struct {
	floats []float64
	exact  []*big.Rat
}

func chancesOf(s games.Strategy) chances { return chances{s.Probs(), s.Exact()} }

// played returns the actions of a decision that have a chance, and their chances.
func (c chances) played(d *engine.Decision) (actions []string, probs []amount) {
	for a, action := range d.Actions {
		if x := amountAt(c.floats, c.exact, d.Offset+a); x.float > 0 || x.exact != nil && x.exact.Sign() > 0 {
			actions, probs = append(actions, action), append(probs, x)
		}
	}
	return actions, probs
}

// mix writes a decision's strategy on one line.
func (p *strategyPrinter) mix(c chances, decision int) string {
	actions, probs := c.played(&p.game.Decisions[decision])
	if len(actions) == 1 {
		return p.label(actions[0])
	}
	var parts []string
	for a := range p.most(len(actions), mostActions) {
		parts = append(parts, fmt.Sprintf("%s (%s)", p.label(actions[a]), probs[a]))
	}
	if rest := len(actions) - len(parts); rest > 0 {
		parts = append(parts, text.Count(rest)+" more")
	}
	return strings.Join(parts, ", ")
}

func (p *strategyPrinter) printMixes(strategy games.Strategy) {
	c := chancesOf(strategy)
	table := text.Table{Title: "Strategy", Header: []string{"Player", "Action", "Chance"}, Align: "llr"}
	for player, name := range p.game.Players {
		actions, probs := c.played(&p.game.Decisions[player])
		shown := p.most(len(actions), mostRows/2)
		for a := range shown {
			table.Add(p.label(name), p.label(actions[a]), probs[a].String())
			name = ""
		}
		if shown < len(actions) {
			table.Add("", text.Count(len(actions)-shown)+" more")
		}
	}
	p.table(table)
}

func (p *strategyPrinter) printEquilibria(equilibria []exact.Equilibrium) {
	table := text.Table{Title: "Equilibria", Header: []string{"#"}, Align: "r" + strings.Repeat("l", len(p.game.Players)+1)}
	for _, name := range p.game.Players {
		table.Header = append(table.Header, p.label(name))
	}
	table.Header = append(table.Header, "Payoffs")
	for i, e := range equilibria[:p.most(len(equilibria), mostRows)] {
		row, c := []string{strconv.Itoa(i + 1)}, chancesOf(e.Strategy)
		var payoffs []string
		for player := range p.game.Players {
			row, payoffs = append(row, p.mix(c, player)), append(payoffs, amountAt(e.Payoffs, e.ExactPayoffs, player).String())
		}
		table.Add(append(row, strings.Join(payoffs, ", "))...)
	}
	p.table(table)
}

func (p *strategyPrinter) printStates(e exact.Equilibrium) {
	c, total, stake := chancesOf(e.Strategy), p.game.Markov.States(), p.game.Stake()
	table := text.Table{Title: "Strategy in each state", Header: []string{"State", "Value"}, Align: "lrll"}
	if stake != nil {
		table.Header, table.Align = append(table.Header, "Score"), "lrrll"
	}
	table.Header = append(table.Header, p.label(p.game.Players[0]), p.label(p.game.Players[1]))
	var states []int
	if p.most(total, mostRows) < total {
		states = p.game.FirstStates(c.floats, mostRows)
		table.Title = fmt.Sprintf("Strategy in the first states that play reaches (%d of %s)", len(states), text.Count(total))
	} else {
		for s := range total {
			states = append(states, s)
		}
	}
	for _, s := range states {
		value := amountAt(e.StateValues, e.ExactStateValues, s).rounded(1e-12 * p.game.Range)
		row := []string{p.label(p.game.Decisions[s].Name), value.String()}
		if stake != nil {
			row = append(row, value.score(p.game, stake).String())
		}
		table.Add(append(row, p.mix(c, s), p.mix(c, total+s))...)
	}
	if total > 0 {
		p.table(narrowed(table))
	}
}

// narrowed gives each player a line of their own, if the last two columns of a table make it too wide.
func narrowed(wide text.Table) text.Table {
	const mostColumns = 96
	if !slices.ContainsFunc(strings.Split(wide.String(), "\n"), func(line string) bool { return text.Width(line) > mostColumns }) {
		return wide
	}
	n := len(wide.Header) - 2
	table := text.Table{Title: wide.Title, Header: slices.Concat(wide.Header[:n], []string{"Player", "Play"}), Align: wide.Align}
	for _, row := range wide.Rows {
		table.Add(slices.Concat(row[:n], []string{wide.Header[n], row[n]})...)
		table.Add(append(make([]string, n), wide.Header[n+1], row[n+1])...)
	}
	return table
}

func (p *strategyPrinter) printDecisions(strategy games.Strategy) {
	c := chancesOf(strategy)
	reach := p.game.DecisionReach(c.floats)
	actionValues, _ := strategy.ActionValues()
	for player, name := range p.game.Players {
		total := p.game.First[player+1] - p.game.First[player]
		shown := p.most(total, 2*mostRows/3)
		table := text.Table{Title: "Strategy of " + name, Header: []string{"Decision", "Reached", "Value", "Play"}, Align: "lrrl"}
		if shown < total {
			table.Title += fmt.Sprintf(", at the %d likeliest of %s decisions", shown, text.Count(total))
		}
		for _, i := range p.game.Likeliest(player, reach, shown) {
			d := &p.game.Decisions[i]
			reached, worth := "never", ""
			if reach[i] > 0 {
				var value amount
				for a, chance := range d.Of(c.floats) {
					value.float += chance * actionValues[d.Offset+a]
				}
				reached, worth = text.Digits(100*reach[i], 3)+"%", value.rounded(1e-12*p.game.Range).String()
			}
			table.Add(p.label(d.Name), reached, worth, p.mix(c, i))
		}
		if total > 0 {
			p.table(table)
		}
	}
}
