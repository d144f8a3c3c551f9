package treegame

import (
	"context"
	"fmt"
	"math"
	"math/big"
	"slices"

	"github.com/nashlab/nashlab/internal/engine"
	"github.com/nashlab/nashlab/internal/vec"
)

// maxRegretWork bounds iterations times nodes, so that a solve ends without a look at the clock.
const maxRegretWork = 1 << 35

// standardized returns a two-player constant-sum tree with its payoffs moved and
// scaled to span -1/2 to 1/2, so that floats serve any origin and unit equally well.
func standardized(g *engine.Game) *engine.Game {
	payoffs := make([]*big.Rat, len(g.Tree.Payoff[0]))
	for outcome, id := range g.Tree.Payoff[0] {
		payoffs[outcome] = g.Numbers.Exact[id]
	}
	low, high := slices.MinFunc(payoffs, (*big.Rat).Cmp), slices.MaxFunc(payoffs, (*big.Rat).Cmp)
	spread := new(big.Rat).Sub(high, low)
	if spread.Sign() == 0 {
		spread = one
	}
	numbers := &engine.Numbers{Exact: slices.Clone(g.Numbers.Exact), Float: slices.Clone(g.Numbers.Float)}
	tree := *g.Tree
	tree.Payoff = make([][]int32, 2)
	for _, x := range payoffs {
		x = new(big.Rat).Sub(x, low)
		x.Sub(x.Quo(x, spread), big.NewRat(1, 2))
		for p, y := range []*big.Rat{x, new(big.Rat).Neg(x)} {
			near, _ := y.Float64()
			tree.Payoff[p] = append(tree.Payoff[p], int32(len(numbers.Exact)))
			numbers.Exact, numbers.Float = append(numbers.Exact, y), append(numbers.Float, near)
		}
	}
	plain := &engine.Game{Players: g.Players, Decisions: slices.Clone(g.Decisions), Numbers: numbers, Sum: zero, Tree: &tree}
	_ = plain.Finish() // a tree fails only for a payoff that is too large
	return plain
}

// gap is the NashConv of a strategy in a zero-sum game.
func gap(g *engine.Game, strategy []float64) float64 {
	_, best := g.Evaluate(strategy)
	return best[0] + best[1]
}

// discounted is CFR+ with discounted regrets, and with so much of the last regret as a prediction.
type discounted struct {
	alpha, predict float64
	iteration      int64
	step           vec.Regret
}

func (r *discounted) Update(b *engine.Block) {
	if b.Iteration != r.iteration {
		power := math.Pow(float64(b.Iteration-1), r.alpha)
		r.iteration, r.step = b.Iteration, vec.Regret{KeepGain: power / (power + 1), Weight: 1, Recall: 1, Predict: r.predict}
	}
	r.step.Update(b.Policy, b.State[0], b.Value, b.Worth)
}

// minimizeRegret runs the regret sweep on a standardized game until its average
// strategy is within Tolerance of an equilibrium, or the budget is spent.
func minimizeRegret(ctx context.Context, g *engine.Game, progress func(string)) (Result, error) {
	sweep := g.NewSweep(&discounted{alpha: 2.3, predict: 1.0 / 3}, engine.Schedule{Memory: 1, Gamma: 4}, g.Uniform())
	limit := max(maxRegretWork/int64(len(g.Tree.Nodes)+10_000), 1000)
	result, least := Result{Method: Regret}, math.Inf(1)
	for t, check := int64(1), int64(16); t <= limit && least > 0.9*Tolerance; t++ {
		if err := ctx.Err(); err != nil {
			return Result{}, err
		}
		sweep.Iterate(t)
		if t < check && t < limit {
			continue
		}
		check, result.Iterations = t+max(32, min(t/16, 1024)), t
		for _, strategy := range [][]float64{sweep.Average(), sweep.Current(nil)} {
			if now := gap(g, strategy); now < least {
				result.Probs, least = strategy, now
			}
		}
		progress(fmt.Sprintf("regret sweep: iteration %d, NashConv %.1e of the payoff range", t, least))
	}
	return result, nil
}
