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
	"github.com/nashlab/nashlab/internal/num/vec"
	"github.com/nashlab/nashlab/internal/text"
)

// How much a table shows without --full.
const (
	mostRows    = 30
	mostActions = 6
	mostLabel   = 40
)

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

func (c chances) at(place int) amount { return amountAt(c.floats, c.exact, place) }

// played returns the actions of a decision that have a chance, or the likeliest of them and how many more there are.
func (p *strategyPrinter) played(c chances, d *engine.Decision, limit int) (actions []int, more int) {
	for a := range d.Actions {
		if x := c.at(d.Offset + a); x.float > 0 || x.exact != nil && x.exact.Sign() > 0 {
			actions = append(actions, a)
		}
	}
	shown := p.most(len(actions), limit)
	return vec.Heaviest(actions, d.Of(c.floats), shown), len(actions) - shown
}

// mix writes a decision's strategy on one line.
func (p *strategyPrinter) mix(c chances, decision int) string {
	d := &p.game.Decisions[decision]
	actions, more := p.played(c, d, mostActions)
	if len(actions) == 1 {
		return p.label(d.Actions[actions[0]])
	}
	var parts []string
	for _, a := range actions {
		parts = append(parts, fmt.Sprintf("%s (%s)", p.label(d.Actions[a]), c.at(d.Offset+a)))
	}
	if more > 0 {
		parts = append(parts, text.Count(more)+" rarer")
	}
	return strings.Join(parts, ", ")
}

func (p *strategyPrinter) printMixes(strategy games.Strategy) {
	c := chancesOf(strategy)
	table := text.Table{Title: "Strategy", Header: []string{"Player", "Action", "Chance"}, Align: "lll"}
	for player, name := range p.game.Players {
		d := &p.game.Decisions[player]
		actions, more := p.played(c, d, mostRows/2)
		for _, a := range actions {
			table.Add(p.label(name), p.label(d.Actions[a]), c.at(d.Offset+a).String())
			name = ""
		}
		if more > 0 {
			table.Add("", text.Count(more)+" rarer")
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
		states = p.game.Markov.FirstStates(c.floats, 2*mostRows/3)
		table.Title = fmt.Sprintf("Strategy in the first states that play reaches (%d of %s)", len(states), text.Count(total))
	} else {
		states = vec.UpTo(total)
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
	reach := p.game.Tree.DecisionReach(c.floats)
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
				reached, worth = text.Percent(reach[i]), value.rounded(1e-12*p.game.Range).String()
			}
			table.Add(p.label(d.Name), reached, worth, p.mix(c, i))
		}
		if total > 0 {
			p.table(table)
		}
	}
}
