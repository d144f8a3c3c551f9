package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/nashlab/nashlab/games/exact"
	"github.com/nashlab/nashlab/internal/text"
)

// How much of a list of a tree's equilibria is shown without --full.
const (
	maxDetailedEquilibria = 6
	maxPathDecisions      = 3
	maxHistories          = 3
)

// printList prints a line for each listed equilibrium, and then the strategies and beliefs of the first few.
func (l treeLayout) printList(equilibria []exact.Equilibrium) {
	table := text.Table{
		Title:  "Outcomes",
		Header: []string{"", "Payoffs", "Subgame perfect", "Perfect Bayesian", "Play on the path"},
		Align:  "rllll",
	}
	shown := l.limit(len(equilibria), maxRows)
	for i, e := range equilibria[:shown] {
		table.Add(text.Count(i+1), payoffsOf(e).String(),
			yesOrNo(e.Refinements.SubgamePerfect), yesOrNo(e.Refinements.PerfectBayesian), l.pathLine(e))
	}
	addOmitted(&table, 1, len(equilibria)-shown)
	l.table(table)
	for i, e := range equilibria[:l.limit(len(equilibria), maxDetailedEquilibria)] {
		l.printAssessment(fmt.Sprintf("Equilibrium %d", i+1), e)
	}
}

func yesOrNo(holds bool) string {
	if holds {
		return "yes"
	}
	return "no"
}

// pathLine writes each player's play at the decisions that are reached.
func (l treeLayout) pathLine(e exact.Equilibrium) string {
	probs := probsOf(e.Strategy)
	reach := e.Strategy.Reach()
	var players []string
	for player, name := range l.players {
		reached := slices.DeleteFunc(slices.Clone(l.decisions[player]), func(d placedDecision) bool {
			return reach[d.index] == 0 || len(d.Actions) == 1
		})
		var plays []string
		for _, d := range reached[:l.limit(len(reached), maxPathDecisions)] {
			plays = append(plays, l.mixLine(probs, d)+text.Unless(len(reached) == 1, " at "+l.label(d.Name)))
		}
		if len(plays) < len(reached) {
			plays = append(plays, "…")
		}
		if len(plays) > 0 {
			players = append(players, l.label(name)+": "+strings.Join(plays, " / "))
		}
	}
	return strings.Join(players, "; ")
}

// printAssessment prints a strategy, with the beliefs that support it if there are any.
func (l treeLayout) printAssessment(title string, e exact.Equilibrium) {
	table := text.Table{Title: title, Header: []string{"Player", "Decision", "Reached", "Play"}, Align: "llrll"}
	if len(e.Refinements.Beliefs) > 0 {
		table.Header = append(table.Header, "Believes")
	}
	probs := probsOf(e.Strategy)
	reach := e.Strategy.Reach()
	for player, name := range l.players {
		beliefs := map[string]exact.Belief{}
		for _, b := range e.Refinements.Beliefs {
			if b.Player == player {
				beliefs[b.Decision] = b
			}
		}
		shown := l.likeliestDecisions(player, reach, maxRows/2)
		for _, d := range shown {
			row := []string{l.label(name), l.label(d.Name), reachLabel(reach[d.index]), l.mixLine(probs, d)}
			if b, ok := beliefs[d.Name]; ok {
				row = append(row, l.beliefLine(b))
			}
			table.Add(row...)
			name = ""
		}
		addOmitted(&table, 1, len(l.decisions[player])-len(shown))
	}
	if len(table.Rows) > 0 {
		l.table(table)
	}
}

// beliefLine writes the histories that a player holds possible.
func (l treeLayout) beliefLine(b exact.Belief) string {
	probs := amounts{b.Probs, b.ExactProbs}
	held, omitted := l.support(probs, maxHistories)
	var parts []string
	for _, k := range held {
		parts = append(parts, fmt.Sprintf("%s (%s)", strings.Join(l.labels(b.Histories[k]), ", "), probs.at(k)))
	}
	if omitted > 0 {
		parts = append(parts, text.Count(omitted)+" more")
	}
	return strings.Join(parts, "; ")
}
