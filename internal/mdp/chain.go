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
	tangled bool             // some component fills in too much under elimination, and is solved by iteration
}

// NewChain prepares a process that has exactly one choice in each state.
func NewChain(p *Process) *Chain {
	c := &Chain{p: p, parts: p.Components(), factors: map[int]*factors{}}
	c.closed = make([]bool, c.parts.Len())
	for k := range c.closed {
		members := c.parts.Members(k)
		c.closed[k] = !slices.ContainsFunc(members, func(s int32) bool {
			return slices.ContainsFunc(p.Targets(s), func(t int32) bool { return c.parts.Within(k, t) == End })
		})
		if !c.closed[k] && len(members) > 1 {
			c.factors[k] = c.eliminate(k, float64(5e6+200*len(members)))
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
	totals := c.solve(reward)
	if c.tangled {
		refined := c.refine(totals, func(s int32, values []Wide) (gain, size, leave float64) { return c.p.gain(s, s, reward[s], values) })
		for s, v := range refined {
			totals[s] = v.High
		}
	}
	return totals
}

// Values is Totals of the process's own rewards, with differences between states
// that are accurate even where the totals nearly agree.
func (c *Chain) Values() []Wide {
	reward := slices.Clone(c.p.Reward)
	for s, bonus := range c.p.Bonus {
		reward[s] += bonus
	}
	return c.refine(c.solve(reward), func(s int32, values []Wide) (gain, size, leave float64) { return c.p.Gain(s, s, values) })
}

// refine corrects rough totals until each state's gain is no more than its rounding error.
func (c *Chain) refine(rough []float64, gain func(s int32, values []Wide) (gain, size, leave float64)) []Wide {
	values := widen(rough)
	scale, residual := Largest(values), make([]float64, len(values))
	for range 6 {
		settled := true
		clear(residual) // rounding error stays out of it, or it would swamp the residuals of quiet states
		for s := range int32(len(values)) {
			if g, size, leave := gain(s, values); !c.Endless(s) && math.Abs(g) > noise(size, leave, scale)/2 {
				residual[s], settled = g, false
			}
		}
		if settled {
			break
		}
		for s, correction := range c.solve(residual) {
			values[s] = values[s].Plus(correction)
		}
	}
	for s, v := range values {
		// Elimination is accurate as it is. A large correction is rounding error, summed over 1e25 moves or more.
		if !c.tangled && !(math.Abs(v.High-rough[s]) <= 1e-11*scale) {
			return widen(rough)
		}
	}
	return values
}

// noise bounds the rounding error that a gain is likely to have, among values up to scale.
func noise(size, leave, scale float64) float64 {
	return float64(0x1p-50*size) + float64(0x1p-100*scale*leave)
}

func widen(floats []float64) []Wide {
	values := make([]Wide, len(floats))
	for s, x := range floats {
		values[s].High = x
	}
	return values
}

// solve is Totals, but good to only some digits in a tangled component.
func (c *Chain) solve(reward []float64) []float64 {
	totals := make([]float64, len(reward))
	for k, closed := range c.closed {
		switch members := c.parts.Members(k); {
		case closed:
		case len(members) == 1:
			c.solveState(members[0], reward, totals)
		case c.factors[k] != nil:
			c.substitute(c.factors[k], reward, totals)
		case !c.iterate(k, reward, totals):
			if c.factors[k] = c.eliminate(k, math.Inf(1)); c.factors[k] != nil {
				c.substitute(c.factors[k], reward, totals)
			}
		}
	}
	return totals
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
