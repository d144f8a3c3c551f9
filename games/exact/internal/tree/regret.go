package tree

import (
	"context"
	"fmt"
	"math/big"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/nashlab/nashlab/internal/engine"
	"github.com/nashlab/nashlab/internal/num/portable"
	"github.com/nashlab/nashlab/internal/num/vec"
)

// Work is iterations times the size of a sweep, so that a solve ends at the same point on every machine.
const (
	maxRegretWork   = 1 << 35
	cheapRegretWork = 1 << 30 // so much is spent on going past Tolerance, towards fineTolerance
	fineTolerance   = 1e-9
)

// standardized returns a two-player constant-sum tree with its payoffs moved and
// scaled to span -1/2 to 1/2, so that floats serve any origin and unit equally well.
func standardized(g *engine.Game) *engine.Game {
	payoffs := make([]*big.Rat, len(g.Tree().Payoff[0]))
	for outcome, id := range g.Tree().Payoff[0] {
		payoffs[outcome] = g.Numbers.Exact[id]
	}
	low := slices.MinFunc(payoffs, (*big.Rat).Cmp)
	high := slices.MaxFunc(payoffs, (*big.Rat).Cmp)
	spread := new(big.Rat).Sub(high, low)
	if spread.Sign() == 0 {
		spread = one
	}
	numbers := &engine.Numbers{Exact: slices.Clone(g.Numbers.Exact), Float: slices.Clone(g.Numbers.Float)}
	tree := *g.Tree()
	tree.Payoff = make([][]int32, 2)
	for _, x := range payoffs {
		x = new(big.Rat).Sub(x, low)
		x.Sub(x.Quo(x, spread), big.NewRat(1, 2))
		for p, y := range []*big.Rat{x, new(big.Rat).Neg(x)} {
			near, _ := y.Float64()
			tree.Payoff[p] = append(tree.Payoff[p], int32(len(numbers.Exact)))
			numbers.Exact = append(numbers.Exact, y)
			numbers.Float = append(numbers.Float, near)
		}
	}
	standard := &engine.Game{
		Players:   g.Players,
		Decisions: slices.Clone(g.Decisions),
		Numbers:   numbers,
		MaxMemory: g.MaxMemory,
		Sum:       zero,
		Form:      &tree,
	}
	_ = standard.Finish() // a tree fails only for a payoff that is too large
	return standard
}

// nashConv is the NashConv of a strategy.
func nashConv(g *engine.Game, strategy []float64) float64 {
	_, _, gains := g.Evaluate(context.Background(), strategy)
	return vec.SumInOrder(gains)
}

// discountedCFR is CFR+ (Tammelin 2014) with the discounting of Brown and Sandholm (2019) and the prediction of Farina,
// Kroer and Sandholm (2021). With r the regrets of iteration t,
//
//	R ← max(R·w + r, 0),  where w = (t−1)^alpha / ((t−1)^alpha + 1)
//
// and the next strategy is proportional to max(R + predict·r, 0).
type discountedCFR struct {
	alpha, predict float64
	iteration      int64
	step           vec.Regret
}

func (r *discountedCFR) Update(b *engine.Block) {
	if b.Iteration != r.iteration {
		power := portable.Pow(float64(b.Iteration-1), r.alpha)
		r.iteration = b.Iteration
		r.step = vec.Regret{KeepGain: power / (power + 1), Weight: 1, Recall: 1, Predict: r.predict}
	}
	r.step.Update(b.Policy, b.State[0], b.Value, b.Worth)
}

// minimizeRegret runs regret minimization on a standardized game until it is near enough to an equilibrium, or the
// budget is spent.
//
// Two variants run side by side, because prediction is faster by orders of magnitude on Leduc poker and Goofspiel,
// and as clearly slower on Liar's dice. In a zero-sum game each player's strategy can be judged alone, so the answer
// joins the least exploitable that either variant has reached for each.
func minimizeRegret(ctx context.Context, g *engine.Game, options Options) (Result, error) {
	sweeps := newSweeps(g)
	size := sweepSize(g)
	limit := max(maxRegretWork/size, 1000)
	best := leastExploitable{probs: g.Uniform(), conceded: [2]float64{1, 1}}
	for done := int64(0); ; {
		next := min(done+max(16, min(done/16, 512)), limit)
		if err := iterate(ctx, sweeps, done+1, next, options.Workers); err != nil {
			return Result{}, err
		}
		done = next
		for _, sweep := range sweeps {
			best.offer(g, sweep.Average())
			best.offer(g, sweep.Current(nil))
		}
		total := best.conceded[0] + best.conceded[1]
		options.Progress(regretStatus(done, total))
		goal := fineTolerance
		if done*size >= cheapRegretWork {
			goal = Tolerance
		}
		// The margin leaves room for the outward rounding of a certificate.
		if total <= 0.95*goal || done == limit {
			return Result{Probs: best.probs, Method: Regret, Iterations: done}, nil
		}
	}
}

func regretStatus(iteration int64, nashConv float64) string {
	return fmt.Sprintf("regret sweep: iteration %d, NashConv %.1e of the payoff range", iteration, nashConv)
}

func newSweeps(g *engine.Game) []engine.Sweep {
	var sweeps []engine.Sweep
	for _, rule := range []*discountedCFR{{alpha: 1.5}, {alpha: 2.3, predict: 1.0 / 3}} {
		sweeps = append(sweeps, g.NewSweep(rule, engine.Schedule{Memory: 1, Gamma: 4}, g.Uniform()))
	}
	return sweeps
}

// sweepSize is the cost of an iteration in nodes, with a fixed cost for the sweep and for each block of decisions.
func sweepSize(g *engine.Game) int64 {
	size := int64(len(g.Tree().Nodes)) + 10_000
	for _, treeplex := range g.Sequences().Treeplex {
		size += 100 * int64(len(treeplex.Tiers))
	}
	return size
}

// iterate runs the iterations from first to last of each sweep, the sweeps in parallel.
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

// leastExploitable holds for each player the strategy so far against which a best response earns least.
type leastExploitable struct {
	probs    []float64
	conceded [2]float64
}

func (s *leastExploitable) offer(g *engine.Game, strategy []float64) {
	_, best, _ := g.Evaluate(context.Background(), strategy)
	for p := range s.conceded {
		if best[1-p] < s.conceded[p] {
			start, end := g.Span(p)
			copy(s.probs[start:end], strategy[start:end])
			s.conceded[p] = best[1-p]
		}
	}
}
