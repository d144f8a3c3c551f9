package exact

import (
	"context"
	"fmt"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/games/exact/internal/tree"
	"github.com/nashlab/nashlab/internal/engine"
	"github.com/nashlab/nashlab/internal/simplex"
)

// treeDigits is the length past which the numbers in the solution of a tree are rounded.
const treeDigits = 2000

var treeMethods = map[tree.Method]string{
	tree.Induction:     "backward induction",
	tree.OnePlayer:     "backward induction over information sets",
	tree.LinearProgram: "sequence-form linear program",
	tree.Lemke:         "Lemke's algorithm on the sequence form",
	tree.PureSearch:    "search of pure strategies",
}

var treeObstacles = map[error]string{
	tree.ErrNoPure:   "A short search found no pure equilibrium, and with hidden information among more than two players mixed ones are not searched exactly",
	tree.ErrTooLarge: "The tree is too large for Lemke's algorithm in exact arithmetic",
	tree.ErrMemory:   "Exact arithmetic on this tree would pass the limit on memory (--max-memory)",
}

func solveTree(ctx context.Context, game *games.Game, options Options) (*Solution, error) {
	e := engine.Unwrap(game)
	limits := tree.Options{MaxBits: simplex.Bits(treeDigits), Workers: options.Workers, Progress: options.Progress}
	found, err := tree.Solve(ctx, e, limits)
	obstacle := "The tree is beyond the linear program"
	if reason, ok := treeObstacles[err]; ok {
		obstacle = reason
		var near bool
		if found, near, err = tree.Approach(ctx, e, limits); err == nil && !near {
			return &Solution{Method: "exact search, then a regret sweep", Notes: []string{"No equilibrium was found, though one exists. " + obstacle +
				". A short regret sweep did not come near one either. The learn command can look for longer, though outside two-player constant-sum games no learner is sure to find one."}}, nil
		}
	}
	if err != nil {
		return nil, err
	}
	solution := &Solution{Method: treeMethods[found.Method]}
	switch {
	case found.Method == tree.Regret:
		solution.Method = fmt.Sprintf("discounted CFR+ with and without prediction, %d iterations", found.Iterations)
		solution.Notes = append(solution.Notes, fmt.Sprintf("%s, so a regret sweep ran instead, aiming at a NashConv of %.0e of the payoff range.", obstacle, tree.Tolerance))
	case found.Exact == nil:
		solution.Notes = append(solution.Notes, "The exact fractions are too long to work out, so the answer is in floating point.")
	}
	if len(e.Players) > 1 && !e.TwoPlayerConstantSum() {
		solution.Notes = append(solution.Notes, "This is one equilibrium; others, with other payoffs, were not searched.")
	}
	return solution, solution.add(game, found.Exact, found.Probs)
}
