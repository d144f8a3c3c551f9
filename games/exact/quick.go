package exact

import (
	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/internal/engine"
)

// Quick reports whether a game is small enough for [Solve], with the default options, to answer within seconds.
// It goes by size and not by the clock, so it says the same on every machine.
func Quick(game *games.Game) bool {
	g := engine.Unwrap(game)
	switch form := g.Form.(type) {
	case *engine.Normal:
		if len(g.Players) != 2 {
			return g.Nodes() <= 1_000_000
		}
		if g.Sum != nil {
			return g.Nodes() <= 40_000
		}
		return g.Nodes() <= 2500
	case *engine.Markov:
		if g.Cyclic {
			return g.Nodes() <= 20_000 && form.States() <= 600
		}
		return g.Nodes() <= 300_000
	case *engine.Tree:
		if g.TwoPlayerConstantSum() {
			return g.Nodes() <= 20_000 && g.Size <= 2500
		}
		return g.Nodes() <= 1000
	}
	return false
}
