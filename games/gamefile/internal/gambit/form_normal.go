package gambit

import (
	"slices"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/internal/engine"
)

// normalForm exports a game of one simultaneous move.
type normalForm struct {
	game    *engine.Game
	normal  *engine.Normal
	numbers numberPool
}

func (f normalForm) checkTree() error {
	nodes := 1.0
	for _, actions := range slices.Backward(f.normal.Shape) {
		nodes = 1 + float64(actions)*nodes
	}
	return checkNodes(f.game.Name, nodes)
}

func (f normalForm) writeTree(w *treeWriter) { f.writeTurn(w, 0, 0) }

// writeTurn writes a player's node and all below it. Each player has one information set, and so sees no earlier move.
// Profile numbers the choices of the earlier players.
func (f normalForm) writeTurn(w *treeWriter, player, profile int) {
	if player == len(f.normal.Shape) {
		w.terminal(f.numbers.payoffsAt(f.normal.Payoff, profile))
		return
	}
	w.decision(&f.game.Decisions[player], 1, w.sets[player])
	actions := f.normal.Shape[player]
	for a := 0; a < actions && !w.failed(); a++ {
		f.writeTurn(w, player+1, profile*actions+a)
	}
}

func (f normalForm) table() (table, error) {
	t := table{payoffs: f.payoffs}
	for _, d := range f.game.Decisions {
		t.actions = append(t.actions, d.Actions)
	}
	return t, nil
}

func (f normalForm) payoffs(choices []int) []games.Number {
	profile := 0
	for player, a := range choices {
		profile = profile*f.normal.Shape[player] + a
	}
	return f.numbers.payoffsAt(f.normal.Payoff, profile)
}
