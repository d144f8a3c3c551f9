package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/nashlab/nashlab/games/exact"
	"github.com/nashlab/nashlab/games/explain"
	"github.com/nashlab/nashlab/internal/text"
)

// How much of the stage games is shown without --full.
const (
	maxStages       = 12
	maxStageActions = 9
	maxDerivations  = 16 // of one stage's cells; a larger stage derives only cells that are played
)

// markovLayout prints a markov game.
type markovLayout struct{ *layout }

func (l markovLayout) describe() (form, size string) {
	form = "markov: moves in states that both see"
	if l.game.Cyclic() {
		form += ", which can recur"
	}
	n := l.game.Size()
	return form, text.Plural(n.States, "state") + ", " + text.CountOf(n.Profiles, "pair of actions", "pairs of actions")
}

func (l markovLayout) printGame() { l.printDecisions() }

// printEquilibria prints the first equilibrium, with a row for each state.
func (l markovLayout) printEquilibria(equilibria []exact.Equilibrium) {
	e := equilibria[0]
	table := text.Table{Title: "Strategy in each state", Header: []string{"State", "Value"}, Align: "lr"}
	stakes, hasScore := l.game.Stakes()
	if hasScore {
		table.Header = append(table.Header, "Score")
		table.Align += "r"
	}
	table.Header = append(table.Header, l.labels(l.players)...)
	table.Align += strings.Repeat("l", len(l.players))

	total := l.game.Size().States
	states := indexes(total)
	if !l.fits(total, maxRows) {
		states = e.Strategy.FirstStates(2 * maxRows / 3)
		table.Title = fmt.Sprintf("Strategy in the first states that play reaches (%d of %s)",
			len(states), text.Count(total))
	}
	probs := probsOf(e.Strategy)
	for _, state := range states {
		value := l.rounded(stateValuesOf(e).at(state))
		row := []string{l.label(l.decisions[0][state].Name), value.String()}
		if hasScore {
			row = append(row, value.score(stakes).String())
		}
		for _, decisions := range l.decisions {
			row = append(row, l.mixLine(probs, decisions[state]))
		}
		table.Add(row...)
	}
	if total > 0 {
		l.table(l.stackedIfWide(table))
	}
}

// stackedIfWide takes a table that ends in a column for each player. If it is too wide for a terminal,
// it gives each player a row of their own.
func (l markovLayout) stackedIfWide(wide text.Table) text.Table {
	const maxWidth = 96
	tooWide := func(line string) bool { return text.Width(line) > maxWidth }
	if !slices.ContainsFunc(strings.Split(wide.String(), "\n"), tooWide) {
		return wide
	}
	shared := len(wide.Header) - len(l.players) // the columns before the players'
	table := text.Table{
		Title:  wide.Title,
		Header: slices.Concat(wide.Header[:shared], []string{"Player", "Play"}),
		Align:  wide.Align[:shared] + "ll",
	}
	for _, row := range wide.Rows {
		start := row[:shared]
		for column := shared; column < len(row); column++ {
			table.Add(slices.Concat(start, []string{wide.Header[column], row[column]})...)
			start = make([]string, shared)
		}
	}
	return table
}

// printExplanation prints the stage game of each state.
func (l markovLayout) printExplanation(s *solvedGame) {
	stages := s.Explanation.Stages
	if len(stages) == 0 {
		return
	}
	l.paragraphs(fmt.Sprintf("Each state is a matrix game, in which %s picks the row and %s the column. "+
		"A cell is the reward that the rules give, plus V(s), the value of the state s that they lead to. "+
		"The matrix's own value is the state's.",
		l.label(l.players[0]), l.label(l.players[1])))
	strategy := s.Equilibria[0].Strategy
	states := indexes(len(stages))
	if !l.fits(len(stages), maxStages) {
		states = strategy.FirstStates(maxStages)
	}
	probs := probsOf(strategy)
	for _, state := range states {
		if state < len(stages) { // the explanation of a large game stops short of its last states
			l.printStage(stages[state], probs.of(l.decisions[0][state]), probs.of(l.decisions[1][state]))
		}
	}
}

// printStage prints a stage matrix with the players' mixes in its margins, and then how its cells come about.
func (l markovLayout) printStage(stage explain.Stage, rowMix, colMix amounts) {
	rows := l.supportFirst(rowMix, maxStageActions)
	cols := l.supportFirst(colMix, maxStageActions)
	l.table(l.stageMatrix(stage, rows, cols, rowMix, colMix))

	derivations := text.Table{Align: "ll"}
	all := l.fits(len(rows)*len(cols), maxDerivations)
	for _, i := range rows {
		for _, j := range cols {
			played := rowMix.floats[i] > 0 && colMix.floats[j] > 0
			if all || played && len(derivations.Rows) < maxDerivations {
				derivations.Add(l.label(stage.Rows[i])+", "+l.label(stage.Cols[j])+":", l.derivation(stage.Cells[i][j]))
			}
		}
	}
	l.table(derivations)
}

func (l markovLayout) stageMatrix(stage explain.Stage, rows, cols []int, rowMix, colMix amounts) text.Table {
	matrix := text.Table{
		Title:  fmt.Sprintf("V(%s) = %s", l.label(stage.State), l.rounded(amount{stage.Value, stage.ExactValue})),
		Header: []string{""},
		Align:  "l" + strings.Repeat("r", len(cols)+1),
	}
	if len(rows) < len(stage.Rows) || len(cols) < len(stage.Cols) {
		matrix.Title += fmt.Sprintf(", part of a %d×%d matrix", len(stage.Rows), len(stage.Cols))
	}
	footer := []string{"Chance"}
	for _, j := range cols {
		matrix.Header = append(matrix.Header, l.label(stage.Cols[j]))
		footer = append(footer, colMix.at(j).String())
	}
	matrix.Header = append(matrix.Header, "Chance")
	for _, i := range rows {
		line := []string{l.label(stage.Rows[i])}
		for _, j := range cols {
			line = append(line, l.cellValue(stage.Cells[i][j]))
		}
		matrix.Add(append(line, rowMix.at(i).String())...)
	}
	matrix.Add(footer...)
	return matrix
}

func (l markovLayout) cellValue(cell explain.Cell) string {
	return l.rounded(amount{cell.Value, cell.ExactValue}).String()
}

// derivation writes a cell as the sum that makes it, such as "1/2 × (1 + V(next)) + 1/2 × (-5) = -2".
func (l markovLayout) derivation(cell explain.Cell) string {
	if len(cell.Branches) == 1 {
		only := cell.Branches[0]
		if only.Next == "" {
			return l.branchValue(only) + ", and the match ends"
		}
		return l.branchValue(only) + " = " + l.cellValue(cell)
	}
	var terms []string
	for _, b := range cell.Branches[:l.limit(len(cell.Branches), maxActions)] {
		value := l.branchValue(b)
		if b.Reward.Sign() < 0 || b.Reward.Sign() > 0 && b.Next != "" {
			value = "(" + value + ")"
		}
		terms = append(terms, exactAmount(b.Chance).String()+" × "+value)
	}
	if len(terms) < len(cell.Branches) {
		terms = append(terms, "…")
	}
	return strings.Join(terms, " + ") + " = " + l.cellValue(cell)
}

// branchValue writes a branch's reward plus the value of the state that it leads to.
func (l markovLayout) branchValue(b explain.Branch) string {
	reward := exactAmount(b.Reward).String()
	next := "V(" + l.label(b.Next) + ")"
	switch {
	case b.Next == "":
		return reward
	case b.Reward.Sign() == 0:
		return next
	}
	return reward + " + " + next
}

// playerValuesOf returns each player's value of a state, or nothing in a zero-sum game of two players.
func playerValuesOf(e exact.Equilibrium, state int) (values amounts) {
	for _, byState := range e.PlayerStateValues {
		values.floats = append(values.floats, byState[state])
	}
	for _, byState := range e.ExactPlayerStateValues {
		values.exact = append(values.exact, byState[state])
	}
	return values
}
