package tree

import (
	"context"
	"fmt"
	"math"

	"github.com/nashlab/nashlab/internal/engine"
)

// Approach tries regret sweeps on a tree that Solve has no method for. Outside two-player
// constant-sum games they need not converge, so it reports whether they came within Tolerance.
func Approach(ctx context.Context, g *engine.Game, options Options) (best Result, near bool, err error) {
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
				if gap := gap(g, probs) / g.Range; gap < least {
					least, best = gap, Result{Probs: probs, Method: Regret, Iterations: done}
				}
			}
		}
		if options.Progress != nil {
			options.Progress(fmt.Sprintf("regret sweep: iteration %d, NashConv %.1e of the payoff range", done, least))
		}
	}
	if !(least <= 0.95*Tolerance) {
		return Result{}, false, nil
	}
	if tidy := withoutDust(g, best.Probs); gap(g, tidy)/g.Range <= max(least, fineTolerance) {
		best.Probs = tidy
	}
	return best, true, nil
}

// withoutDust drops what an average keeps of the first iterations.
func withoutDust(g *engine.Game, probs []float64) []float64 {
	tidy := make([]float64, len(probs))
	for i, p := range probs {
		if p > fineTolerance {
			tidy[i] = p
		}
	}
	g.Normalize(tidy)
	return tidy
}
