package mdp

import (
	"math"
	"slices"
)

// Chain is a process with one choice a state, prepared for summing rewards. It serves one goroutine.
type Chain struct {
	p       *Process
	parts   *Components
	closed  []bool           // of each component: play never leaves it
	factors map[int]*factors // of each component with several states, unless it is tangled
	tangles map[int]*tangle
	tangled bool // some component fills in too much under elimination, and is solved by iteration
}

// NewChain prepares a process that has exactly one choice in each state.
func NewChain(p *Process) *Chain {
	c := &Chain{p: p, parts: p.Components(), factors: map[int]*factors{}, tangles: map[int]*tangle{}}
	c.closed = make([]bool, c.parts.Len())
	for k := range c.closed {
		members := c.parts.Members(k)
		c.closed[k] = !slices.ContainsFunc(members, func(s int32) bool {
			return slices.ContainsFunc(p.Targets(s), func(t int32) bool { return c.parts.Within(k, t) == End })
		})
		if !c.closed[k] && len(members) > 1 {
			if c.factors[k] = c.eliminate(k, float64(5e6+200*len(members))); c.factors[k] == nil && !c.drains(k) {
				c.insist(k)
			}
			c.tangled = c.tangled || c.factors[k] == nil
		}
	}
	return c
}

// Endless reports whether play that has reached the state goes round for ever.
func (c *Chain) Endless(state int32) bool { return c.closed[c.parts.Of[state]] }

// Totals returns, from each state, the expected sum of the rewards of the states
// visited until play ends or becomes endless.
func (c *Chain) Totals(reward []float64) []float64 {
	totals := c.solve(reward, finest)
	if c.tangled {
		values := widen(totals)
		c.refine(values, func(s int32) (gain, size, leave float64) { return c.p.gain(s, s, reward[s], values) })
		for s, v := range values {
			totals[s] = v.High
		}
	}
	return totals
}

// Values is Totals of the process's own rewards, with differences between states that
// are accurate even where the totals nearly agree. A good guess at them can save work.
func (c *Chain) Values(guess []DoubleDouble) []DoubleDouble {
	values := slices.Clone(guess)
	gain := func(s int32) (gain, size, leave float64) { return c.p.Gain(s, s, values) }
	if c.tangled {
		for s := range values {
			if c.Endless(int32(s)) {
				values[s] = DoubleDouble{}
			}
		}
		c.refine(values, gain)
		return values
	}
	reward := slices.Clone(c.p.Reward)
	for s, bonus := range c.p.Bonus {
		reward[s] += bonus
	}
	rough := c.solve(reward, finest)
	values = widen(rough)
	allowed := 1e-11 * Largest(values)
	c.refine(values, gain)
	for s, v := range values {
		// Elimination is accurate as it is. A large correction is rounding error, summed over 1e25 moves or more.
		if !(math.Abs(v.High-rough[s]) <= allowed) {
			return widen(rough)
		}
	}
	return values
}

// finest is the most by which one round of iteration is asked to shrink a residual.
const finest = 1e-10

// refine corrects values until each state's gain is no more than its rounding error.
func (c *Chain) refine(values []DoubleDouble, gain func(s int32) (gain, size, leave float64)) {
	residual := make([]float64, len(values))
	for range 8 {
		clear(residual) // rounding error stays out of it, or it would swamp the residuals of quiet states
		scale, excess := Largest(values), 0.0
		for s := range int32(len(values)) {
			g, size, leave := gain(s)
			if allowed := noise(size, leave, scale) / 2; !c.Endless(s) && math.Abs(g) > allowed {
				residual[s], excess = g, max(excess, math.Abs(g)/allowed)
			}
		}
		if excess == 0 {
			return
		}
		for s, correction := range c.solve(residual, max(0.02/excess, finest)) {
			values[s] = values[s].Plus(correction)
		}
	}
}

// noise bounds the rounding error that a gain is likely to have, among values up to scale.
func noise(size, leave, scale float64) float64 {
	return float64(0x1p-50*size) + float64(0x1p-100*scale*leave)
}

func widen(floats []float64) []DoubleDouble {
	values := make([]DoubleDouble, len(floats))
	for s, x := range floats {
		values[s].High = x
	}
	return values
}

// solve is Totals, but in a tangled component it leaves up to the share wanted of the residual.
func (c *Chain) solve(reward []float64, wanted float64) []float64 {
	totals := make([]float64, len(reward))
	for k, closed := range c.closed {
		switch members := c.parts.Members(k); {
		case closed:
		case len(members) == 1:
			c.solveState(members[0], reward, totals)
		case c.factors[k] != nil:
			c.substitute(c.factors[k], reward, totals)
		case !c.iterate(k, reward, totals, wanted) && c.insist(k):
			for _, s := range members {
				totals[s] = 0
			}
			c.substitute(c.factors[k], reward, totals)
		}
	}
	return totals
}

// insist eliminates a tangled component after all, since iteration cannot be trusted with it.
func (c *Chain) insist(k int) bool {
	budget := math.Inf(1)
	if c.p.Checked {
		budget = 3e8
	}
	t := c.tangleOf(k)
	if !t.hopeless {
		c.factors[k] = c.eliminate(k, budget)
	}
	t.hopeless = c.factors[k] == nil
	return !t.hopeless
}

func (c *Chain) solveState(s int32, reward, totals []float64) {
	leave := 0.0
	for e := c.p.Edges[s]; e < c.p.Edges[s+1]; e++ {
		if c.p.Next[e] != s {
			leave += c.p.Prob[e]
		}
	}
	totals[s] = c.takings(s, reward, totals) / leave
}

// takings returns a state's reward plus the totals that it leads to, of which those of its own component are still 0.
func (c *Chain) takings(s int32, reward, totals []float64) float64 {
	sum := reward[s]
	for e := c.p.Edges[s]; e < c.p.Edges[s+1]; e++ {
		if t := c.p.Next[e]; t != End {
			sum += float64(c.p.Prob[e] * totals[t])
		}
	}
	return sum
}
