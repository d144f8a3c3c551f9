package tree

import (
	"context"
	"fmt"
	"math"
	"math/big"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/nashlab/nashlab/internal/engine"
	"github.com/nashlab/nashlab/internal/num/vec"
)

// Work is iterations times the size of a sweep, so that a solve ends without a look at the clock.
const (
	maxRegretWork   = 1 << 35
	cheapRegretWork = 1 << 30 // so much is spent on going past Tolerance, towards fineTolerance
	fineTolerance   = 1e-9
)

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
	plain := &engine.Game{Players: g.Players, Decisions: slices.Clone(g.Decisions), Numbers: numbers, MaxMemory: g.MaxMemory, Sum: zero, Form: &tree}
	_ = plain.Finish() // a tree fails only for a payoff that is too large
	return plain
}

// gap is the NashConv of a strategy.
func gap(g *engine.Game, strategy []float64) float64 {
	_, _, gains := g.Evaluate(context.Background(), strategy)
	return vec.SumInOrder(gains)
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

// minimizeRegret runs regret sweeps on a standardized game until they are near enough
// to an equilibrium, or the budget is spent.
//
// Two run side by side. Prediction wins by orders of magnitude on Leduc poker and
// Goofspiel, and loses as clearly on Liar's dice. In a zero-sum game each player's
// strategy stands alone, so the answer joins the safest that either has shown.
func minimizeRegret(ctx context.Context, g *engine.Game, options Options) (Result, error) {
	sweeps, size := newSweeps(g), sweepSize(g)
	limit := max(maxRegretWork/size, 1000)
	safest := safestPair{probs: g.Uniform(), conceded: [2]float64{1, 1}}
	for done := int64(0); ; {
		next := min(done+max(16, min(done/16, 512)), limit)
		if err := iterate(ctx, sweeps, done+1, next, options.Workers); err != nil {
			return Result{}, err
		}
		done = next
		for _, sweep := range sweeps {
			safest.offer(g, sweep.Average())
			safest.offer(g, sweep.Current(nil))
		}
		gap := safest.conceded[0] + safest.conceded[1]
		options.Progress(fmt.Sprintf("regret sweep: iteration %d, NashConv %.1e of the payoff range", done, gap))
		goal := fineTolerance
		if done*size >= cheapRegretWork {
			goal = Tolerance
		}
		// The margin leaves room for the outward rounding of a certificate.
		if gap <= 0.95*goal || done == limit {
			return Result{Probs: safest.probs, Method: Regret, Iterations: done}, nil
		}
	}
}

func newSweeps(g *engine.Game) []engine.Sweep {
	var sweeps []engine.Sweep
	for _, rule := range []*discounted{{alpha: 1.5}, {alpha: 2.3, predict: 1.0 / 3}} {
		sweeps = append(sweeps, g.NewSweep(rule, engine.Schedule{Memory: 1, Gamma: 4}, g.Uniform()))
	}
	return sweeps
}

// sweepSize counts the nodes, and for each block of decisions as many as take the same time.
func sweepSize(g *engine.Game) int64 {
	size := int64(len(g.Tree.Nodes)) + 10_000
	for _, plex := range g.Sequences().Treeplex {
		size += 100 * int64(len(plex.Tiers))
	}
	return size
}

func iterate(ctx context.Context, sweeps []engine.Sweep, first, last int64, workers int) error {
	var group errgroup.Group
	group.SetLimit(max(workers, 1))
	for _, sweep := range sweeps {
		group.Go(func() error {
			for t := first; t <= last && ctx.Err() == nil; t++ {
				sweep.Iterate(t)
			}
			return ctx.Err()
		})
	}
	return group.Wait()
}

// safestPair holds for each player the strategy that concedes least to a best response.
type safestPair struct {
	probs    []float64
	conceded [2]float64
}

func (s *safestPair) offer(g *engine.Game, strategy []float64) {
	_, best, _ := g.Evaluate(context.Background(), strategy)
	for p := range s.conceded {
		if best[1-p] < s.conceded[p] {
			start, end := g.Span(p)
			copy(s.probs[start:end], strategy[start:end])
			s.conceded[p] = best[1-p]
		}
	}
}
