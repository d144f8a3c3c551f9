package generalsum

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/nashlab/nashlab/games/exact/internal/homotopy"
	"github.com/nashlab/nashlab/internal/num/random"
)

// lastTau ends a path: the weight of the prior is then 1e-13.
const lastTau = 30

// search looks for an equilibrium of a component within a budget, and keeps the best strategy that it has seen.
type search struct {
	*component
	ctx    context.Context
	report func(detail string)
	work   *float64 // what is left of the budget, in units of about a nanosecond, counted and never timed
	best   *evaluation
}

// over reports whether the search has succeeded or must stop.
func (s *search) over() bool { return s.found() || *s.work <= 0 || s.ctx.Err() != nil }

func (s *search) found() bool { return s.best != nil && s.best.isEquilibrium() }

// try evaluates a strategy, and keeps it if it is the best so far.
func (s *search) try(strategy []float64) *evaluation {
	n := float64(len(s.states))
	*s.work -= 10*s.sweepCost() + min(n*n*n/8, 100*s.sweepCost())
	e := s.evaluate(s.ctx, strategy)
	if s.best == nil || e.gain < s.best.gain || e.isEquilibrium() {
		s.best = e
	}
	return e
}

// sweepCost is the work of one pass over the cells and branches.
func (c *component) sweepCost() float64 {
	cost := 500 + 4*c.players*len(c.Next)
	for _, s := range c.states {
		cost += 4 * c.players * len(s.actions)
	}
	return float64(cost)
}

// factorCost is the work of factoring the Jacobian, with the corrections that follow.
func (c *component) factorCost() float64 {
	cube := func(n int) float64 { return float64(n) * float64(n) * float64(n) }
	cost := cube(len(c.states)*c.players)/6 + float64(float64(8+c.players)*c.sweepCost())
	for _, s := range c.states {
		cost += 3000 + cube(s.size()+c.players)
	}
	return cost
}

// jacobianSize returns how many numbers the blocks and the Schur complement hold.
func (c *component) jacobianSize() int {
	square := func(n int) int { return n * n }
	size := square(len(c.states) * c.players)
	for _, s := range c.states {
		size += square(s.size() + c.players)
	}
	return size
}

// trace follows the path from a prior, and then those from random priors, which break ties and symmetries.
// Each path gets more steps than the last.
func (s *search) trace(prior []float64, paths int) {
	if s.over() || s.jacobianSize() > maxJacobian {
		return
	}
	horizon := s.try(prior).horizon
	steps := 300 + 10*s.size
	for attempt := 0; attempt < paths && !s.over(); attempt++ {
		s.follow(newTracing(s.component, prior, horizon), steps)
		steps += steps / 2
		prior = s.randomStrategy(attempt)
	}
}

// randomStrategy returns the completely mixed strategy of a seed.
func (c *component) randomStrategy(seed int) []float64 {
	stream := random.New(uint64(seed), "prior", 0)
	strategy := make([]float64, c.size)
	for a := range strategy {
		strategy[a] = 0.1 + stream.Float64()
	}
	c.normalize(strategy)
	return strategy
}

// follow goes along one path, and tries to jump to its end whenever the weight of the prior has fallen well.
func (s *search) follow(t *tracing, steps int) {
	path, err := homotopy.Start(t, t.start(s.ctx), steps)
	cost := s.factorCost()
	for next := 2.0; err == nil && next < lastTau && !s.over(); {
		before := path.Budget
		err = path.Advance(s.ctx)
		*s.work -= float64(float64(before-path.Budget) * cost)
		s.report(", following a path")
		if path.Parameter() < 0 { // the solution at 0 is unique, so the path was lost
			return
		}
		if path.Parameter() >= next || err != nil {
			next = path.Parameter() + 1
			s.polish(t, slices.Clone(path.X))
		}
	}
}

// start returns the solution at τ = 0. With z fitted to the values before each step, Newton's method is policy
// iteration, and converges from anywhere.
func (t *tracing) start(ctx context.Context) []float64 {
	x := make([]float64, t.unknowns())
	step := make([]float64, len(x))
	var earns []float64
	for range 100 {
		t.load(x)
		for i := range t.states {
			s := &t.states[i]
			earns = t.actionValues(earns, s, s.in(t.prior), t.q)
			for p := range t.players {
				fitBarrier(s.of(p, s.in(x)), s.of(p, earns), s.of(p, s.in(t.prior)))
			}
		}
		t.Residual(step, x)
		if ctx.Err() != nil || !t.newtonStep(x, step) || floats.Norm(step, math.Inf(1)) < 1e-10 {
			break
		}
	}
	return x
}

// fitBarrier solves one decision's equations at u = 1 for z, given what its actions earn. The probabilities sum to a
// convex and falling function of the least slack, so Newton's method rises to the root.
func fitBarrier(z, earns, prior []float64) {
	best := floats.MaxIdx(earns)
	least := barrier * prior[best]
	for range 100 {
		sum, slope := 0.0, 0.0
		for a := range z {
			slack := least + (earns[best] - earns[a])
			prob := barrier * prior[a] / slack
			z[a] = prob - slack
			sum += prob
			slope += prob / slack
		}
		if sum-1 < 1e-14 {
			return
		}
		least += (sum - 1) / slope
	}
}

// newtonStep moves x with τ held fixed. It takes the residual in step, leaves the step there, and is false if the
// Jacobian is singular.
func (t *tracing) newtonStep(x, step []float64) bool {
	last := len(x) - 1
	axis := make([]float64, len(x))
	axis[last] = 1
	if t.Factor(x, axis) == 0 {
		return false
	}
	step[last] = 0
	t.Solve(step)
	floats.Sub(x[:last], step[:last])
	return true
}

// polish applies Newton's method to the conditions of an equilibrium, from the point x, and tries the result.
// An action enters or leaves the support when its z changes sign.
func (s *search) polish(t *tracing, x []float64) {
	const maxSetbacks = 3
	defer func() { t.damping = 0 }()
	step := make([]float64, len(x))
	best := slices.Clone(x)
	least := math.Inf(1)
	t.damping = 1
	for setbacks := 0; !s.over(); {
		t.Residual(step, x)
		residual := floats.Norm(step[:len(x)-1], math.Inf(1))
		if !(residual < least/2) {
			setbacks++
		}
		if residual < least {
			least = residual
			copy(best, x)
		}
		t.damping = min(max(residual, 1e-7), 1e-3)
		rounding := 4e-16 * (1 + floats.Norm(t.values, math.Inf(1)))
		if least <= rounding || setbacks > maxSetbacks || !t.newtonStep(x, step) {
			break
		}
		*s.work -= s.factorCost()
	}
	if least < 1e-6 {
		s.try(t.strategy(best))
	}
}

// polishFrom is polish from a strategy and values that are near an equilibrium's.
func (s *search) polishFrom(strategy, values []float64) {
	if s.over() || s.jacobianSize() > maxJacobian {
		return
	}
	t := newTracing(s.component, strategy, 1)
	x := slices.Concat(strategy, values, []float64{0})
	qValues := s.qValues(nil, values)
	var earns []float64
	for i := range s.states {
		state := &s.states[i]
		z := state.in(x)
		earns = s.actionValues(earns, state, z, qValues)
		for p := range s.players {
			for a := state.first[p]; a < state.first[p+1]; a++ {
				if z[a] == 0 {
					z[a] = earns[a] - values[i*s.players+p]
				}
			}
		}
	}
	s.polish(t, x)
}
