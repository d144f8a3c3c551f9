package markov

import (
	"fmt"
	"math"
	"slices"

	"github.com/nashlab/nashlab/internal/num/mdp"
)

// estimate is an iterate of Newton's method: the values of the states, and both players' policies.
type estimate struct {
	values   []mdp.DoubleDouble
	policies [2]policy
}

func (est estimate) clone() estimate {
	return estimate{slices.Clone(est.values), [2]policy{slices.Clone(est.policies[0]), slices.Clone(est.policies[1])}}
}

// newton moves an estimate to the fixed point of Shapley's equations, by the method of Pollatschek and Avi-Itzhak
// (1969). Each step solves every stage game at the current values, and then evaluates those policies x and y:
//
//	v ← the solution of v = (r(x, y) + P(x, y)·v) / (1 + discountRate)
//
// That can cycle, so it has two safeguards: a trustRegion, and a hoffmanKarpStep when the steps have long stopped
// shrinking.
func (c *component) newton(est *estimate, discountRate float64, maxSteps int) (converged bool) {
	var lowerBound []mdp.DoubleDouble
	lastChange := make([]float64, len(c.states))
	region := trustRegion{radius: math.Inf(1), shortest: math.Inf(1)}
	for step := 0; step < maxSteps && c.ctx.Err() == nil; step++ {
		before := slices.Clone(est.values)
		c.sweep(est, discountRate, step%2 == 1)
		if step%8 == 7 && discountRate > 0 {
			c.propagate(est, discountRate)
		}
		target := c.evaluate(est, discountRate)
		length, alignment := c.measureStep(before, target, lastChange)
		c.report(fmt.Sprintf("; on a cycle of %d, the last step was %.0e", len(c.states), length))
		if length < 1e-15 || length < 1e-13 && length > region.shortest/2 { // at the level of rounding
			est.values = target
			return true
		}
		if allowed := region.allow(length, alignment < 0); allowed == length {
			est.values = target
		} else {
			for i, v := range est.values {
				est.values[i] = v.Plus(float64(allowed / length * target[i].Minus(v)))
			}
		}
		if region.stalled == maxStalledSteps {
			lowerBound = c.hoffmanKarpStep(est, lowerBound, discountRate)
			region.stalled = 0
			region.radius = math.Inf(1)
		}
	}
	return false
}

// measureStep returns the maximum norm of a step, relative to the scale of the values, and its inner product with
// the last step. It overwrites last with this step.
func (c *component) measureStep(from, to []mdp.DoubleDouble, last []float64) (length, alignment float64) {
	scale := c.scale(to)
	for i := range to {
		change := to[i].Minus(from[i]) / scale
		length = max(length, math.Abs(change))
		alignment += float64(change * last[i])
		last[i] = change
	}
	return length, alignment
}

// maxStalledSteps is the number of Newton steps without progress after which one of Hoffman and Karp is taken.
const maxStalledSteps = 40

// A trustRegion limits the length of Newton steps.
// A step that reverses direction without progress is cut to half the last one, as in bisection.
type trustRegion struct {
	radius   float64
	last     float64 // the length of the last step taken
	shortest float64 // the length of the last step that made progress, by being clearly the shortest so far
	stalled  int     // the steps since then
}

// allow returns how much of a step's length may be taken.
func (r *trustRegion) allow(length float64, reverses bool) float64 {
	r.stalled++
	if length < 0.9*r.shortest {
		r.shortest = length
		r.stalled = 0
	}
	if reverses && r.stalled > 0 {
		r.radius = r.last / 2
	} else {
		r.radius *= 1.5
	}
	r.last = min(length, r.radius)
	return r.last
}

// hoffmanKarpStep is a step of strategy iteration (Hoffman and Karp 1966). It starts from the greater of a lower
// bound on the values and what the first player's policy guarantees, improves that policy, and moves the estimate to
// what it then guarantees. That is the new lower bound, which rises at least as fast as under value iteration.
func (c *component) hoffmanKarpStep(
	est *estimate, lowerBound []mdp.DoubleDouble, discountRate float64,
) []mdp.DoubleDouble {
	est.values = c.guaranteeOf(0, est.policies[0], discountRate, est.values).values
	for i, v := range lowerBound {
		if v.Minus(est.values[i]) > 0 {
			est.values[i] = v
		}
	}
	c.sweep(est, discountRate, false)
	est.values = c.guaranteeOf(0, est.policies[0], discountRate, est.values).values
	return slices.Clone(est.values)
}

// sweep is one Gauss–Seidel pass of value iteration.
func (c *component) sweep(est *estimate, discountRate float64, backward bool) {
	for n := range c.order {
		if backward {
			n = len(c.order) - 1 - n
		}
		c.update(int(c.order[n]), est, discountRate)
		if n%256 == 0 && c.ctx.Err() != nil {
			return
		}
	}
}

// propagate is value iteration from a queue: when a state's value changes, its predecessors are updated. It does at
// most the work of a few sweeps. Along a line of forced moves, that carries a value back in one call and not one
// move a step.
func (c *component) propagate(est *estimate, discountRate float64) {
	if c.predecessors == nil {
		c.findPredecessors()
	}
	queue := slices.Clone(c.order)
	queued := slices.Repeat([]bool{true}, len(c.states))
	for n := 0; n < len(queue) && n < 8*len(c.states); n++ {
		if n%256 == 0 && c.ctx.Err() != nil {
			return
		}
		i := queue[n]
		queued[i] = false
		if !c.update(int(i), est, discountRate) {
			continue
		}
		for _, before := range c.predecessors[i] {
			if !queued[before] {
				queue = append(queue, before)
				queued[before] = true
			}
		}
	}
}

func (c *component) findPredecessors() {
	c.predecessors = make([][]int32, len(c.states))
	for i := range int32(len(c.states)) {
		for _, next := range c.lotteries.Successors(i) {
			if next != mdp.End {
				c.predecessors[next] = append(c.predecessors[next], i)
			}
		}
	}
}
