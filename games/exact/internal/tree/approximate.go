package tree

import (
	"context"
	"math"

	"github.com/nashlab/nashlab/internal/engine"
)

// Approximate tries regret minimization on a tree that Solve has no method for. Outside two-player constant-sum games
// that need not converge, so it reports whether it came within Tolerance.
func Approximate(ctx context.Context, g *engine.Game, options Options) (best Result, converged bool, err error) {
	sweeps := newSweeps(g)
	limit := max(cheapRegretWork/(sweepSize(g)*int64(len(g.Players))), 16)
	least := math.Inf(1)
	for done := int64(0); done < limit && least > 0.95*fineTolerance; {
		next := min(done+max(16, done/16), limit)
		if err := iterate(ctx, sweeps, done+1, next, options.Workers); err != nil {
			return Result{}, false, err
		}
		done = next
		for _, sweep := range sweeps {
			for _, probs := range [][]float64{sweep.Average(), sweep.Current(nil)} {
				if relative := nashConv(g, probs) / g.Range; relative < least {
					least = relative
					best = Result{Probs: probs, Method: Regret, Iterations: done}
				}
			}
		}
		if options.Progress != nil {
			options.Progress(regretStatus(done, least))
		}
	}
	if !(least <= 0.95*Tolerance) {
		return Result{}, false, nil
	}
	if pruned := pruneTiny(g, best.Probs); nashConv(g, pruned)/g.Range <= max(least, fineTolerance) {
		best.Probs = pruned
	}
	return best, true, nil
}

// pruneTiny sets to zero the tiny probabilities that an average strategy keeps from the first iterations.
func pruneTiny(g *engine.Game, probs []float64) []float64 {
	pruned := make([]float64, len(probs))
	for i, p := range probs {
		if p > fineTolerance {
			pruned[i] = p
		}
	}
	g.Normalize(pruned)
	return pruned
}
