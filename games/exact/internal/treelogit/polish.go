package treelogit

import (
	"context"
	"math/big"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/nashlab/nashlab/games/exact/internal/homotopy"
	"github.com/nashlab/nashlab/internal/num/ratio"
	"github.com/nashlab/nashlab/internal/num/vec"
)

const (
	maxNewtonSteps = 40
	patience       = 4     // steps that may pass without halving the residual
	converged      = 1e-15 // a residual
	leastDamping   = 1e-14
	negligible     = 1e-13 // a realization weight
	polishedGap    = 1e-13 // the NashConv that a polished strategy may have
)

// A pin holds an action at a probability.
type pin struct {
	parent, sequence int
	prob             float64
}

// conditions are those of an equilibrium in sequence form. The unknowns are the realization plans r, and then the
// counterfactual value v of each decision. For each action a of a decision k,
//
//	min(rₐ, slackₐ) = 0,  where slackₐ = vₖ − gradientₐ(r) − Σ v of the decisions that follow a
//
// and the plans of a decision's actions add up to that of its parent. The minimum picks the support as it goes.
type conditions struct {
	*Game
	pins     []pin
	residual []float64 // by sequence, then by decision, then by pin
	jacobian *mat.Dense
}

// linearize sets the residual and the Jacobian.
func (c *conditions) linearize(x []float64) {
	plan := x[:c.Sequences]
	values := x[c.Sequences:]
	c.jacobian.Zero()
	earnings := c.gradient(plan)
	for k, d := range c.Decisions {
		earnings[d.Parent] += values[k]
	}
	used := make([]bool, c.Sequences) // whether the slack is the lesser
	c.residual[0] = plan[0] - 1
	c.jacobian.Set(0, 0, 1)
	for k, d := range c.Decisions {
		row := c.Sequences + k
		c.residual[row] = vec.SumInOrder(d.of(plan)) - plan[d.Parent]
		c.jacobian.Set(row, d.Parent, -1)
		if used[d.Parent] {
			c.jacobian.Set(d.Parent, row, -1)
		}
		for a := d.First; a < d.First+d.Count; a++ {
			c.jacobian.Set(row, a, 1)
			slack := values[k] - earnings[a]
			c.residual[a] = min(plan[a], slack)
			used[a] = slack < plan[a]
			if used[a] {
				c.jacobian.Set(a, row, 1)
			} else {
				c.jacobian.Set(a, a, 1)
			}
		}
	}
	c.subtractPayoffDerivatives(plan, used)
	for i, p := range c.pins {
		row := len(x) + i
		c.residual[row] = plan[p.sequence] - float64(p.prob*plan[p.parent])
		c.jacobian.Set(row, p.sequence, 1)
		c.jacobian.Set(row, p.parent, -p.prob)
	}
}

// subtractPayoffDerivatives adds to the row of each used sequence how its slack depends on the others' plans.
func (c *conditions) subtractPayoffDerivatives(plan []float64, used []bool) {
	for p, last := range c.Last {
		for leaf, sequence := range last {
			if !used[sequence] {
				continue
			}
			row := c.jacobian.RawRowView(int(sequence))
			for other, theirs := range c.Last {
				if other != p {
					row[theirs[leaf]] -= float64(c.reach(leaf, plan, p, other) * c.Payoff[p][leaf])
				}
			}
		}
	}
}

// polish returns an equilibrium near a strategy, or nil. Equilibria of trees are seldom isolated, so the Jacobian is
// singular, and each Newton step is damped by the squared residual (Levenberg–Marquardt).
func (s *Solver) polish(ctx context.Context, probs []float64, pins []pin) []float64 {
	plan := s.plan(probs)
	values, _ := s.bestResponses(plan)
	x := slices.Concat(plan, values)
	n := len(x)
	c := conditions{s.Game, pins, make([]float64, n+len(pins)), mat.NewDense(n+len(pins), n, nil)}
	normal := homotopy.NewLU(n)
	step := mat.NewVecDense(n, nil)
	best := slices.Clone(x)
	least := 0.0
	for i, improved := 0, 0; i < maxNewtonSteps && i <= improved+patience && *s.budget > 0 && ctx.Err() == nil; i++ {
		c.linearize(x)
		size := floats.Norm(c.residual, 2)
		if i == 0 || size < least/2 {
			improved = i
			least = size
			copy(best, x)
		}
		if !(size > converged) {
			break
		}
		*s.budget -= s.stepCost/2 + int64(n)*int64(n)*int64(n)
		normal.Matrix.Mul(c.jacobian.T(), c.jacobian)
		for j := range n {
			normal.Matrix.Set(j, j, normal.Matrix.At(j, j)+max(float64(size*size), leastDamping))
		}
		if normal.Factor() == 0 {
			break
		}
		step.MulVec(c.jacobian.T(), mat.NewVecDense(len(c.residual), c.residual))
		normal.Solve(step.RawVector().Data, 1)
		floats.Sub(x, step.RawVector().Data)
	}
	polished := s.behaviour(best[:s.Sequences])
	if _, gap := s.bestResponses(s.plan(polished)); !(gap <= polishedGap) {
		return nil
	}
	return polished
}

// behaviour returns the strategy of a realization plan, with even play where the plan does not lead.
func (g *Game) behaviour(plan []float64) []float64 {
	probs := make([]float64, g.Sequences)
	for a, weight := range plan {
		if weight > negligible {
			probs[a] = weight
		}
	}
	for _, d := range g.Decisions {
		vec.Proportional(d.of(probs), d.of(probs))
	}
	return probs
}

// Simplify moves an equilibrium within a continuum of them, to where its probabilities are simple fractions.
// It pins one probability after another and polishes the rest, and returns nil once one cannot be moved.
func (s *Solver) Simplify(ctx context.Context, probs []float64) []float64 {
	var pins []pin
	for probs != nil {
		next, ok := s.firstComplicated(probs, pins)
		if !ok {
			break
		}
		var moved []float64
		prob := next.prob
		for _, tolerance := range []float64{0.02, 1e-3, 0.01 * min(prob, 1-prob)} {
			next.prob = ratio.Float(Near(prob, tolerance))
			moved = s.polish(ctx, probs, append(pins, next))
			if moved != nil && Near(moved[next.sequence], 1e-10).Cmp(Near(next.prob, 1e-10)) == 0 {
				break
			}
			moved = nil
		}
		pins = append(pins, next)
		probs = moved
	}
	return probs
}

// firstComplicated returns the first action not pinned whose probability is no simple fraction, as a pin.
func (g *Game) firstComplicated(probs []float64, pins []pin) (pin, bool) {
	const tolerance, simpleBits = 1e-12, 15
	for _, d := range g.Decisions {
		for a := d.First; a < d.First+d.Count; a++ {
			pinned := slices.ContainsFunc(pins, func(p pin) bool { return p.sequence == a })
			if !pinned && Near(probs[a], tolerance).Denom().BitLen() > simpleBits {
				return pin{d.Parent, a, probs[a]}, true
			}
		}
	}
	return pin{}, false
}

// Near returns the simplest fraction within a tolerance of a probability.
func Near(prob, tolerance float64) *big.Rat {
	return ratio.Simplest(new(big.Rat).SetFloat64(max(0, prob-tolerance)), new(big.Rat).SetFloat64(prob+tolerance))
}
