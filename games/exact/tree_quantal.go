package exact

import (
	"context"

	"github.com/nashlab/nashlab/games/exact/internal/treelogit"
	"github.com/nashlab/nashlab/internal/fault"
	"github.com/nashlab/nashlab/internal/text"
)

// treeQuantalWork is the budget of a tree's quantal response, in floating-point operations.
const treeQuantalWork = 1_000_000_000_000

func (g treeSolver) quantal(ctx context.Context, lambda float64) ([]float64, error) {
	game, sequences := treelogit.Of(g.Game)
	probs := g.Uniform()
	if len(game.Decisions) == 0 {
		return probs, nil
	}
	solver, err := treelogit.NewSolver(game, new(int64(treeQuantalWork)), g.MaxMemory)
	if err != nil {
		return nil, fault.Inputf("%s has %s actions and %s nodes, too many for its quantal response equilibria: "+
			"each step along them solves a dense system, within a budget of work and %s",
			g.Name, text.Count(g.Size), text.Count(g.Nodes()), fault.Option("MaxMemory"))
	}
	found, err := solver.Quantal(ctx, lambda*g.Unit)
	if err != nil {
		return nil, err
	}
	for _, d := range g.Decisions {
		if len(d.Actions) > 1 {
			copy(d.Of(probs), found[sequences[d.Offset]:])
		}
	}
	return probs, nil
}
