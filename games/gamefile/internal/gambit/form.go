package gambit

import (
	"fmt"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/internal/engine"
)

// form is all that the writers need to know about the form of a game.
type form interface {
	// checkTree refuses a game that has no tree, or one past the limits.
	checkTree() error
	// writeTree writes the nodes in prefix order.
	writeTree(w *treeWriter)
	// table returns the normal form, or why there is none within the limits.
	table() (table, error)
}

func formOf(game *games.Game) form {
	g := engine.Unwrap(game)
	numbers := make(numberPool, len(g.Numbers.Exact))
	for id, x := range g.Numbers.Exact {
		numbers[id] = games.FromRat(x)
	}
	switch f := g.Form.(type) {
	case *engine.Normal:
		return normalForm{game: g, normal: f, numbers: numbers}
	case *engine.Markov:
		return markovForm{game: g, markov: f, numbers: numbers}
	case *engine.Tree:
		return treeForm{game: g, tree: f, numbers: numbers}
	}
	panic(fmt.Sprintf("gambit: unknown form %T", g.Form))
}

// numberPool holds a game's exact numbers, by the indices that its arrays have for them.
type numberPool []games.Number

func (pool numberPool) lookUp(ids []int32) []games.Number {
	numbers := make([]games.Number, len(ids))
	for i, id := range ids {
		numbers[i] = pool[id]
	}
	return numbers
}

// payoffsAt returns every player's payoff at a profile or a terminal node, given their indices by player.
func (pool numberPool) payoffsAt(ids [][]int32, at int) []games.Number {
	payoffs := make([]games.Number, len(ids))
	for player := range ids {
		payoffs[player] = pool[ids[player][at]]
	}
	return payoffs
}
