package mdp

import (
	"math"
	"slices"
)

// Chain is a process with one choice a state, prepared for summing rewards.
type Chain struct {
	p       *Process
	parts   *Components
	closed  []bool     // of each component: play never leaves it
	factors []*factors // of each component with several states, unless iterating is cheaper
}

// NewChain prepares a process that has exactly one choice in each state.
func NewChain(p *Process) *Chain {
	c := &Chain{p: p, parts: p.Components()}
	c.closed, c.factors = make([]bool, c.parts.Len()), make([]*factors, c.parts.Len())
	for k := range c.closed {
		members := c.parts.Members(k)
		c.closed[k] = !slices.ContainsFunc(members, func(s int32) bool {
			return slices.ContainsFunc(p.Targets(s), func(t int32) bool { return !c.inside(t, k) })
		})
		if c.closed[k] || len(members) == 1 {
			continue
		}
		// Elimination fills in on a large, tangled component, but play leaves most of those quickly.
		if c.factors[k] = c.eliminate(k, 1e7+200*len(members)); c.factors[k] == nil && !c.drains(k) {
			c.factors[k] = c.eliminate(k, math.MaxInt)
		}
	}
	return c
}

func (c *Chain) inside(state int32, k int) bool { return state != End && int(c.parts.Of[state]) == k }

// Endless reports whether play that has reached the state goes round for ever.
func (c *Chain) Endless(state int32) bool { return c.closed[c.parts.Of[state]] }

// Totals returns, from each state, the expected sum of the rewards of the states
// visited until play ends or becomes endless.
func (c *Chain) Totals(reward []float64) []float64 {
	totals := make([]float64, len(reward))
	for k, closed := range c.closed {
		switch members := c.parts.Members(k); {
		case closed:
		case c.factors[k] != nil:
			c.substitute(c.factors[k], reward, totals)
		case len(members) == 1:
			c.relax(members, reward, totals)
		default:
			for range maxSweeps {
				if !c.relax(members, reward, totals) {
					break
				}
			}
		}
	}
	return totals
}

const maxSweeps = 3000

// relax is one Gauss–Seidel sweep. It reports whether anything moved.
func (c *Chain) relax(states []int32, reward, totals []float64) (moved bool) {
	for _, s := range states {
		sum, leave := reward[s], 0.0
		for e := c.p.Edges[s]; e < c.p.Edges[s+1]; e++ {
			if t := c.p.Next[e]; t != s {
				leave += c.p.Prob[e]
				if t != End {
					sum += float64(c.p.Prob[e] * totals[t])
				}
			}
		}
		moved = moved || totals[s] != sum/leave
		totals[s] = sum / leave
	}
	return moved
}

// drains reports whether maxSweeps sweeps leave an error below rounding error in component k.
func (c *Chain) drains(k int) bool {
	members := c.parts.Members(k)
	none, left := make([]float64, c.p.States()), make([]float64, c.p.States())
	for _, s := range members {
		left[s] = 1
	}
	for range maxSweeps {
		c.relax(members, none, left)
		if !slices.ContainsFunc(members, func(s int32) bool { return left[s] > 1e-17 }) {
			return true
		}
	}
	return false
}
