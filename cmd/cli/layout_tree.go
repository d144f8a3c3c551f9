package cli

import (
	"fmt"
	"strings"

	"github.com/nashlab/nashlab/games/exact"
	"github.com/nashlab/nashlab/internal/text"
)

// treeLayout prints a game in extensive form.
type treeLayout struct{ *layout }

func (l treeLayout) describe() (form, size string) {
	var counts []string
	for _, decisions := range l.decisions {
		counts = append(counts, text.Count(len(decisions)))
	}
	size = strings.Join(counts, " + ") + " decisions, " + text.Plural(l.game.Size().Terminals, "ending")
	return "tree: turns, perhaps with hidden information", size
}

func (l treeLayout) printGame() { l.printDecisions() }

// likeliestDecisions returns the decisions of a player to show: those of greatest reach, in the order of the rules.
func (l treeLayout) likeliestDecisions(player int, reach []float64, most int) (shown []placedDecision) {
	decisions := l.decisions[player]
	if len(decisions) == 0 {
		return nil
	}
	ownReach := reach[decisions[0].index:]
	for _, i := range likeliest(indexes(len(decisions)), ownReach, l.limit(len(decisions), most)) {
		shown = append(shown, decisions[i])
	}
	return shown
}

// printEquilibria prints the first equilibrium, with a table for each player.
func (l treeLayout) printEquilibria(equilibria []exact.Equilibrium) {
	strategy := equilibria[0].Strategy
	probs := probsOf(strategy)
	reach := strategy.Reach()
	actionValues, _ := strategy.ActionValues()
	for player, name := range l.players {
		table := text.Table{
			Title:  "Strategy of " + name,
			Header: []string{"Decision", "Reached", "Value", "Play"},
			Align:  "lrrl",
		}
		shown := l.likeliestDecisions(player, reach, 2*maxRows/3)
		if total := len(l.decisions[player]); len(shown) < total {
			table.Title += fmt.Sprintf(", at the %d likeliest of %s decisions", len(shown), text.Count(total))
		}
		for _, d := range shown {
			if reach[d.index] == 0 {
				table.Add(l.label(d.Name), "never", "", l.mixLine(probs, d))
				continue
			}
			var value amount
			for a, prob := range probs.of(d).floats {
				value.float += prob * actionValues[d.offset+a]
			}
			table.Add(l.label(d.Name), text.Percent(reach[d.index]), l.rounded(value).String(), l.mixLine(probs, d))
		}
		if len(shown) > 0 {
			l.table(table)
		}
	}
}

// printExplanation shows what each action earns in the first equilibrium, at the likeliest decisions.
func (l treeLayout) printExplanation(s *solvedGame) {
	if len(s.Equilibria) == 0 {
		return
	}
	strategy := s.Equilibria[0].Strategy
	probs := probsOf(strategy)
	reach := strategy.Reach()
	actionValues, _ := strategy.ActionValues()
	for player, name := range l.players {
		table := text.Table{
			Title:  "What each action earns " + name,
			Header: []string{"Decision", "Action", "Chance", "Earns"},
			Align:  "llrr",
		}
		for _, d := range l.likeliestDecisions(player, reach, maxRows/3) {
			if reach[d.index] > 0 {
				l.addActionValues(&table, d.Name, d, probs, amounts{floats: actionValues})
			}
		}
		if len(table.Rows) > 0 {
			l.table(table)
		}
	}
	l.paragraphs(indifferenceNote)
}
