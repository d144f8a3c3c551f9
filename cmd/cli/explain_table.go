package cli

import (
	"cmp"
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/nashlab/nashlab/games/exact"
	"github.com/nashlab/nashlab/games/explain"
	"github.com/nashlab/nashlab/internal/text"
)

const (
	mostStarred     = 6 // columns of a payoff table that shows best responses in place
	mostComparisons = 4
	mostMixed       = 3
	mostJudged      = 10
)

func (p *strategyPrinter) printBestResponses(responses []explain.BestResponse) {
	if shape := p.game.Normal.Shape; len(shape) == 2 && shape[0] <= mostRows && shape[1] <= mostStarred && responses != nil {
		p.printStarred(responses)
		return
	}
	for player, name := range p.game.Players {
		own := slices.DeleteFunc(slices.Clone(responses), func(r explain.BestResponse) bool { return r.Player != player })
		if len(own) == 0 {
			continue
		}
		others := slices.Delete(p.labels(p.game.Players), player, player+1)
		table := text.Table{Title: "Best responses of " + name, Header: append(others, "Best", "Pays"), Align: strings.Repeat("l", len(p.game.Players)) + "r"}
		shown := p.most(len(own), mostRows/2)
		for _, r := range own[:shown] {
			table.Add(append(p.labels(r.Against), p.list(r.Actions), exactAmount(r.Payoff).String())...)
		}
		addRest(&table, len(own)-shown)
		p.table(table)
	}
}

// printStarred takes the first player's response to each column, then the second's to each row.
func (p *strategyPrinter) printStarred(responses []explain.BestResponse) {
	g := p.game
	rows, cols := g.Decisions[0].Actions, g.Decisions[1].Actions
	starred := func(player, profile int, response explain.BestResponse, action string) string {
		payoff := distinct(g.Numbers.Exact[g.Normal.Payoff[player][profile]])
		if slices.Contains(response.Actions, action) {
			return payoff + "*"
		}
		return payoff
	}
	table := text.Table{
		Title:  fmt.Sprintf("Best responses (rows: %s; columns: %s)", p.label(g.Players[0]), p.label(g.Players[1])),
		Header: append([]string{""}, p.labels(cols)...), Align: strings.Repeat("l", len(cols)+1),
	}
	for i, row := range rows {
		line := []string{p.label(row)}
		for j, col := range cols {
			profile := i*len(cols) + j
			line = append(line, starred(0, profile, responses[j], row)+", "+starred(1, profile, responses[len(cols)+i], col))
		}
		table.Add(line...)
	}
	p.table(table)
	p.paragraphs("A star marks the most that a player can get against the other's action. A cell with two stars is a pure equilibrium.")
}

func (p *strategyPrinter) printDominant(dominant []explain.Dominant) {
	table := text.Table{Title: "Dominant strategies", Align: "ll"}
	for player, name := range p.game.Players {
		verdict := "none"
		switch i := slices.IndexFunc(dominant, func(d explain.Dominant) bool { return d.Player == player }); {
		case len(p.game.Decisions[player].Actions) == 1:
			verdict = "has only one action"
		case i >= 0 && dominant[i].Strict:
			verdict = p.label(dominant[i].Action) + ", strictly: it always pays more than any other action"
		case i >= 0:
			verdict = p.label(dominant[i].Action) + ", weakly: it never pays less than another action, and sometimes more"
		}
		table.Add(p.label(name), verdict)
	}
	p.table(table)
}

func (p *strategyPrinter) printRemovals(e *explain.Explanation, weak bool) {
	kind := "strict"
	if weak {
		kind = "weak"
	}
	if len(e.Removals) == 0 {
		p.paragraphs("Iterated " + kind + " dominance removes nothing.")
		return
	}
	table := text.Table{Title: "Iterated " + kind + " dominance", Header: []string{"Round", "Player", "Drops", "For", "Which pays"}, Align: "rllll"}
	shown := p.most(len(e.Removals), mostRows)
	for _, r := range e.Removals[:shown] {
		table.Add(strconv.Itoa(r.Round), p.label(p.game.Players[r.Player]), p.label(r.Action), p.dominator(r), p.comparison(r))
	}
	if rest := len(e.Removals) - shown; rest > 0 {
		table.Add("", text.Count(rest)+" more")
	}
	p.table(table)
	left, sole := text.Table{Title: "What is left", Align: "ll"}, true
	for player, actions := range e.Survivors {
		left.Add(p.label(p.game.Players[player]), p.list(actions))
		sole = sole && len(actions) == 1
	}
	p.table(left)
	switch strict := !slices.ContainsFunc(e.Removals, func(r explain.Removal) bool { return !r.Strict }); {
	case sole && strict:
		p.paragraphs("Every equilibrium survives strict dominance, so this outcome is the only one.")
	case sole:
		p.paragraphs("This outcome is an equilibrium, but it need not be the only one.")
	case strict:
		p.paragraphs("Every equilibrium uses only these actions, but not every way to combine them need be one.")
	}
}

func (p *strategyPrinter) dominator(r explain.Removal) string {
	if len(r.By) == 1 {
		return p.label(r.By[0])
	}
	parts := p.labels(r.By)
	for i := range parts {
		parts[i] += " (" + exactAmount(r.Probs[i]).String() + ")"
	}
	return "a mix of " + p.joinSome(parts)
}

// comparison sets the two payoffs side by side against each thing that the others may still do.
func (p *strategyPrinter) comparison(r explain.Removal) string {
	verdict := "never less"
	if r.Strict {
		verdict = "always more"
	}
	if r.Payoffs == nil || len(r.Payoffs) > mostComparisons && !p.full {
		return verdict
	}
	var parts []string
	for i, worse := range r.Payoffs {
		relation := " > "
		if worse.Cmp(r.ByPayoffs[i]) == 0 {
			relation = " = "
		}
		parts = append(parts, distinct(r.ByPayoffs[i])+relation+distinct(worse))
	}
	return verdict + ": " + strings.Join(parts, ", ")
}

// printIndifference shows why the mixed equilibria hold.
func (p *strategyPrinter) printIndifference(equilibria []exact.Equilibrium) {
	var mixed []int
	for i, e := range equilibria {
		if slices.ContainsFunc(e.Strategy.Probs(), func(prob float64) bool { return 0 < prob && prob < 1 }) {
			mixed = append(mixed, i)
		}
	}
	for _, i := range mixed[:p.most(len(mixed), mostMixed)] {
		c := chancesOf(equilibria[i].Strategy)
		floats, _ := equilibria[i].Strategy.ActionValues()
		values := chances{floats, p.game.Normal.ExactActionValues(c.exact)}
		table := text.Table{Title: "What each action earns", Header: []string{"Player", "Action", "Chance", "Earns"}, Align: "llrr"}
		if len(equilibria) > 1 {
			table.Title += fmt.Sprintf(" in equilibrium %d", i+1)
		}
		for player, name := range p.game.Players {
			p.addEarnings(&table, name, &p.game.Decisions[player], c, values)
		}
		p.table(table)
	}
	if mixed != nil {
		p.paragraphs(indifference)
	}
}

func (p *strategyPrinter) printEfficiency(improvements []*explain.Lottery, equilibria []exact.Equilibrium) {
	if len(improvements) == 0 || len(p.game.Players) == 1 {
		return
	}
	if p.game.Sum != nil {
		p.paragraphs("The payoffs always have the same sum, so no outcome is Pareto-dominated: what one player gains, another loses.")
		return
	}
	table := text.Table{Title: "Pareto efficiency", Header: []string{"#", "Payoffs", "Is"}, Align: "rll"}
	for i, better := range improvements[:p.most(len(improvements), mostJudged)] {
		verdict := "Pareto-optimal: nobody can gain unless another loses"
		if better != nil {
			verdict = p.improvement(better) + ", which pays " + joinAmounts(better.ExactPayoffs)
		}
		table.Add(strconv.Itoa(i+1), joinAmounts(equilibria[i].ExactPayoffs), verdict)
	}
	p.table(table)
}

func (p *strategyPrinter) improvement(l *explain.Lottery) string {
	var parts []string
	for _, o := range l.Outcomes {
		outcome := "(" + strings.Join(p.labels(o.Actions), ", ") + ")"
		if len(l.Outcomes) == 1 {
			return "Pareto-dominated by " + outcome
		}
		parts = append(parts, exactAmount(o.ExactProb).String()+" "+outcome)
	}
	return "Pareto-dominated only by a lottery: " + strings.Join(parts, " + ")
}

func (p *strategyPrinter) list(names []string) string { return p.joinSome(p.labels(names)) }

func (p *strategyPrinter) joinSome(parts []string) string {
	shown := p.most(len(parts), 2*mostActions)
	if rest := len(parts) - shown; rest > 0 {
		return strings.Join(parts[:shown], ", ") + " and " + text.Count(rest) + " more"
	}
	return strings.Join(parts, ", ")
}

// distinct keeps enough digits for payoffs that are compared not to look alike.
func distinct(v *big.Rat) string {
	x := exactAmount(v)
	return cmp.Or(x.fraction(18), text.Digits(x.float, 15))
}

func joinAmounts(values []*big.Rat) string {
	parts := make([]string, len(values))
	for i, v := range values {
		parts[i] = exactAmount(v).String()
	}
	return strings.Join(parts, ", ")
}
