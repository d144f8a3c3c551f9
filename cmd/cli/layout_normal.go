package cli

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/nashlab/nashlab/games/exact"
	"github.com/nashlab/nashlab/internal/text"
)

// normalLayout prints a normal-form game.
type normalLayout struct{ *layout }

// move returns a player's one decision.
func (l normalLayout) move(player int) placedDecision { return l.decisions[player][0] }

func (l normalLayout) describe() (form, size string) {
	var counts []string
	for player := range l.players {
		counts = append(counts, text.Count(len(l.move(player).Actions)))
	}
	return "normal: one simultaneous move", strings.Join(counts, " × ") + " actions"
}

// printGame prints the payoffs, or only the actions if the payoffs are too many.
func (l normalLayout) printGame() {
	const maxColumns = 15
	twoPlayers := len(l.players) == 2
	switch {
	case twoPlayers && l.fits(len(l.move(0).Actions), maxRows) && l.fits(len(l.move(1).Actions), maxColumns):
		l.printMatrix()
	case !twoPlayers && l.fits(l.game.Size().Profiles, 2*maxRows):
		l.printProfiles()
	default:
		l.printActions()
	}
}

// payoffCell writes what a profile pays the first n players.
func (l normalLayout) payoffCell(choices []int, n int) string {
	var parts []string
	for _, payoff := range l.game.Payoffs(choices)[:n] {
		parts = append(parts, exactAmount(payoff.Rat()).String())
	}
	return strings.Join(parts, ", ")
}

// printMatrix prints the payoffs of two players, or only the first's if the game is zero-sum.
func (l normalLayout) printMatrix() {
	title := "Payoffs"
	paid := 2
	if sum, constant := l.game.PayoffSum(); constant && sum.Sign() == 0 {
		title = "Payoffs to " + l.players[0]
		paid = 1
	}
	rows := l.move(0).Actions
	cols := l.move(1).Actions
	table := text.Table{
		Title:  fmt.Sprintf("%s (rows: %s; columns: %s)", title, l.players[0], l.players[1]),
		Header: append([]string{""}, l.labels(cols)...),
		Align:  "l" + strings.Repeat("r", len(cols)),
	}
	for i, row := range rows {
		line := []string{l.label(row)}
		for j := range cols {
			line = append(line, l.payoffCell([]int{i, j}, paid))
		}
		table.Add(line...)
	}
	l.table(table)
}

// printProfiles prints a row for each action profile, with the last player's action changing fastest.
func (l normalLayout) printProfiles() {
	n := len(l.players)
	table := text.Table{
		Title:  "Payoffs",
		Header: append(slices.Clone(l.players), "Payoffs"),
		Align:  strings.Repeat("l", n+1),
	}
	choices := make([]int, n)
	for profile := range l.game.Size().Profiles {
		row := make([]string, n)
		rest := profile
		for player := range slices.Backward(choices) {
			actions := l.move(player).Actions
			choices[player] = rest % len(actions)
			rest /= len(actions)
			row[player] = l.label(actions[choices[player]])
		}
		table.Add(append(row, l.payoffCell(choices, n))...)
	}
	l.table(table)
}

func (l normalLayout) printActions() {
	table := text.Table{Title: "Actions", Align: "ll"}
	for player, name := range l.players {
		table.Add(l.label(name), l.actionList(l.move(player)))
	}
	l.table(table)
}

func (l normalLayout) printEquilibria(equilibria []exact.Equilibrium) {
	if len(equilibria) == 1 {
		l.printMixes(probsOf(equilibria[0].Strategy))
		return
	}
	table := text.Table{
		Title:  "Equilibria",
		Header: slices.Concat([]string{"#"}, l.labels(l.players), []string{"Payoffs"}),
		Align:  "r" + strings.Repeat("l", len(l.players)+1),
	}
	for i, e := range equilibria[:l.limit(len(equilibria), maxRows)] {
		probs := probsOf(e.Strategy)
		row := []string{strconv.Itoa(i + 1)}
		for player := range l.players {
			row = append(row, l.mixLine(probs, l.move(player)))
		}
		table.Add(append(row, payoffsOf(e).String())...)
	}
	l.table(table)
}

// printSymmetric prints equilibria in which all players use one mix.
func (l normalLayout) printSymmetric(equilibria []exact.Equilibrium) {
	table := text.Table{
		Title:  "Symmetric equilibria",
		Header: []string{"#", "Everyone plays", "Payoff", "Evolutionarily stable"},
		Align:  "rlrl",
	}
	for i, e := range equilibria[:l.limit(len(equilibria), maxRows)] {
		stable := "undecided"
		if e.ESS != nil {
			stable = map[bool]string{true: "yes", false: "no"}[*e.ESS]
		}
		mix := l.mixLine(probsOf(e.Strategy), l.move(0))
		table.Add(strconv.Itoa(i+1), mix, l.rounded(payoffsOf(e).at(0)).String(), stable)
	}
	l.table(table)
}

// printMixes prints one strategy, with a row for each action that is played.
func (l normalLayout) printMixes(probs amounts) {
	table := text.Table{Title: "Strategy", Header: []string{"Player", "Action", "Chance"}, Align: "lll"}
	for player, name := range l.players {
		d := l.move(player)
		mix := probs.of(d)
		actions, omitted := l.support(mix, maxRows/2)
		for _, a := range actions {
			table.Add(l.label(name), l.label(d.Actions[a]), mix.at(a).String())
			name = ""
		}
		if omitted > 0 {
			table.Add("", text.Count(omitted)+" rarer")
		}
	}
	l.table(table)
}
