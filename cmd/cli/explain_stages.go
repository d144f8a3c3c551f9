package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/games/explain"
	"github.com/nashlab/nashlab/internal/text"
)

const (
	mostStages    = 12
	mostStageSide = 9
	mostDerived   = 16 // cells of a stage; a larger one derives only those that are played
)

func (p *strategyPrinter) printStages(stages []explain.Stage, strategy games.Strategy) {
	if len(stages) == 0 {
		return
	}
	p.paragraphs(fmt.Sprintf("Each state is a matrix game, in which %s picks the row and %s the column. "+
		"A cell is the reward that the rules give, plus V(s), the value of the state s that they lead to. The matrix's own value is the state's.",
		p.label(p.game.Players[0]), p.label(p.game.Players[1])))
	c := chancesOf(strategy)
	states := make([]int, len(stages))
	for s := range states {
		states[s] = s
	}
	if p.most(len(stages), mostStages) < len(stages) {
		states = slices.DeleteFunc(p.game.Markov.FirstStates(c.floats, mostStages), func(s int) bool { return s >= len(stages) })
	}
	for _, s := range states {
		p.printStage(int32(s), stages[s], c)
	}
}

func (p *strategyPrinter) printStage(state int32, stage explain.Stage, c chances) {
	first, second := p.game.Markov.StateDecisions(state)
	rowProbs, colProbs := first.Of(c.floats), second.Of(c.floats)
	rows, cols := p.pick(rowProbs, mostStageSide), p.pick(colProbs, mostStageSide)
	noise := 1e-12 * p.game.Range
	matrix := text.Table{
		Title:  fmt.Sprintf("V(%s) = %s", p.label(stage.State), amount{stage.Value, stage.ExactValue}.rounded(noise)),
		Header: []string{""}, Align: "l" + strings.Repeat("r", len(cols)+1),
	}
	if len(rows) < len(stage.Rows) || len(cols) < len(stage.Cols) {
		matrix.Title += fmt.Sprintf(", part of a %d×%d matrix", len(stage.Rows), len(stage.Cols))
	}
	footer := []string{"Chance"}
	for _, j := range cols {
		matrix.Header = append(matrix.Header, p.label(stage.Cols[j]))
		footer = append(footer, amountAt(c.floats, c.exact, second.Offset+j).String())
	}
	matrix.Header = append(matrix.Header, "Chance")
	derived := text.Table{Align: "ll"}
	cells := len(rows) * len(cols)
	all := p.most(cells, mostDerived) == cells
	for _, i := range rows {
		line := []string{p.label(stage.Rows[i])}
		for _, j := range cols {
			cell := stage.Cells[i][j]
			value := amount{cell.Value, cell.ExactValue}.rounded(noise).String()
			line = append(line, value)
			if all || rowProbs[i] > 0 && colProbs[j] > 0 && len(derived.Rows) < mostDerived {
				derived.Add(line[0]+", "+p.label(stage.Cols[j])+":", p.derivation(cell.Branches, value))
			}
		}
		matrix.Add(append(line, amountAt(c.floats, c.exact, first.Offset+i).String())...)
	}
	matrix.Add(footer...)
	p.table(matrix)
	p.table(derived)
}

// derivation writes a cell as the sum that makes it, such as "1/2 × (1 + V(next)) + 1/2 × (-5) = -2".
func (p *strategyPrinter) derivation(branches []explain.Branch, value string) string {
	var terms []string
	shown := p.most(len(branches), mostActions)
	for _, b := range branches[:shown] {
		reward := exactAmount(b.Reward).String()
		term := reward
		switch next := "V(" + p.label(b.Next) + ")"; {
		case b.Next == "" && len(branches) == 1:
			return reward + ", and the match ends"
		case b.Next != "" && b.Reward.Sign() == 0:
			term = next
		case b.Next != "":
			term += " + " + next
		}
		if len(branches) > 1 {
			if b.Reward.Sign() < 0 || b.Reward.Sign() > 0 && b.Next != "" {
				term = "(" + term + ")"
			}
			term = exactAmount(b.Chance).String() + " × " + term
		}
		terms = append(terms, term)
	}
	if shown < len(branches) {
		terms = append(terms, "…")
	}
	return strings.Join(terms, " + ") + " = " + value
}
