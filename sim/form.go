package sim

import (
	"context"
	"fmt"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/internal/engine"
)

// fixedPlay is a game in which every player's strategy is fixed. It holds all that the simulator needs to know of
// the game's form; normal.go, markov.go and tree.go each implement it.
type fixedPlay interface {
	// forecast computes the exact expectations of a match.
	forecast() Forecast
	// buildGraph adds the nodes and terminals to an empty graph. It stops early once the graph is too large.
	buildGraph(graph *playGraph)
	// maxJump returns the most by which one draw can change the expected payoff of a match.
	maxJump() float64
}

// fixPlay picks the code for the game's form. Once ctx is cancelled the results of its methods mean nothing,
// so the caller must check ctx after using them.
func fixPlay(ctx context.Context, strategy games.Strategy) fixedPlay {
	game := engine.Unwrap(strategy.Game())
	switch form := game.Form.(type) {
	case *engine.Normal:
		return &normalPlay{game: game, table: form, probs: strategy.Probs()}
	case *engine.Markov:
		return newMarkovPlay(ctx, game, form, strategy.Probs())
	case *engine.Tree:
		return &treePlay{game: game, tree: form, probs: strategy.Probs()}
	}
	panic(fmt.Sprintf("sim: unknown form %T", game.Form))
}
