package generalsum

import (
	"math"
	"slices"

	"github.com/nashlab/nashlab/internal/num/portable"
	"github.com/nashlab/nashlab/internal/num/vec"
)

// barrier is η, the weight of the barrier at the start of a path, in units of the spread of the rewards.
// A heavy one smooths the path: on random games it makes far fewer turns than with 0.05.
const barrier = 4

// tracing is the homotopy of a component. With weight u = exp(−τ), each player believes that the others follow a
// prior, and with weight 1 − u that they follow the strategy σ. If Q(a) is what an action then earns, given the values
// V of the next states, each decision has the equations
//
//	Q(a) + slack(a) = V    Σ σ(a) = 1    σ(a)·slack(a) = μ(a) = u·η·prior(a)
//
// At u = 1 the players face separate decision processes, and the solution is unique. At u = 0 these are the
// conditions of an equilibrium. The third equation is met, with both factors positive, by writing them in one unknown
// z = σ − slack. Then σ = (√(z² + 4μ) + z)/2.
//
// A point holds z for each action, then V for each state and player in units of valueUnit, and last τ.
type tracing struct {
	*component
	prior     []float64
	valueUnit float64 // keeps the values, which grow with the horizon, from dominating the length of a step

	// damping, if positive, stands for u = 0 whatever τ is. It is added to the slopes of σ and slack in the Jacobian,
	// which would be singular where equilibria are not isolated.
	damping float64

	// What load derives from a point.
	u            float64
	probs, slack []float64
	values, q    []float64

	priorChance [][]float64 // of the others' actions under the prior, by state, then cell and player
	jacobian
}

func newTracing(c *component, prior []float64, valueUnit float64) *tracing {
	t := &tracing{
		component: c,
		prior:     prior,
		valueUnit: valueUnit,
		probs:     make([]float64, c.size),
		slack:     make([]float64, c.size),
		values:    make([]float64, len(c.states)*c.players),
		jacobian:  newJacobian(c),
	}
	for _, s := range c.states {
		chances := make([]float64, len(s.actions))
		for i := range chances {
			chances[i] = chanceWithout(s.profile(i/c.players), s.in(prior), i%c.players, nobody)
		}
		t.priorChance = append(t.priorChance, chances)
	}
	return t
}

// unknowns returns the length of a point.
func (t *tracing) unknowns() int { return t.size + len(t.values) + 1 }

// mu returns the product of an action's probability and its slack.
func (t *tracing) mu(action int) float64 { return t.u * barrier * t.prior[action] }

func (t *tracing) load(x []float64) {
	t.u = 0
	if t.damping == 0 {
		t.u = portable.Exp(-x[len(x)-1])
	}
	for a, z := range x[:t.size] {
		mu := t.mu(a)
		large := (math.Sqrt(float64(z*z)+float64(4*mu)) + math.Abs(z)) / 2
		small := 0.0
		if mu > 0 {
			small = mu / large
		}
		if z < 0 {
			large, small = small, large
		}
		t.probs[a] = large
		t.slack[a] = small
	}
	for i := range t.values {
		t.values[i] = x[t.size+i] * t.valueUnit
	}
	t.q = t.qValues(t.q, t.values)
}

// belief blends the probability of the others' actions under the strategy with that under the prior.
func (t *tracing) belief(chance, priorChance float64) float64 {
	return float64((1-t.u)*chance) + float64(t.u*priorChance)
}

// Residual implements [homotopy.System]. The equations of the actions come first, then the sums of the decisions.
func (t *tracing) Residual(h, x []float64) {
	t.load(x)
	for i := range t.states {
		s := &t.states[i]
		probs := s.in(t.probs)
		rows := s.in(h)
		values := t.at(t.values, int32(i))
		for p := range values {
			h[t.size+i*t.players+p] = vec.SumInOrder(s.of(p, probs)) - 1
		}
		copy(rows, s.in(t.slack))
		for cell, lottery := range s.lotteries {
			profile := s.profile(cell)
			for p, q := range t.at(t.q, lottery) {
				belief := t.belief(chanceWithout(profile, probs, p, nobody), t.priorChance[i][cell*t.players+p])
				rows[profile[p]] += float64(belief * (q - values[p])) // V is spread over beliefs that sum to 1
			}
		}
	}
}

// strategy returns the probabilities at a point, without the actions that only the barrier keeps in use.
func (t *tracing) strategy(x []float64) []float64 {
	strategy := slices.Clone(x[:t.size])
	t.normalize(strategy)
	return strategy
}
