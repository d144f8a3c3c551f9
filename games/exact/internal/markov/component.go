package markov

import (
	"slices"

	"github.com/nashlab/nashlab/internal/num/mdp"
)

// component is a strongly connected component with cycles, as a game of its own. Where play leaves it, the game ends
// and pays the value of the solved state that is reached. Its states are numbered from 0, and values are the first
// player's.
type component struct {
	*solver
	states       []int32      // in the whole game
	order        []int32      // successors tend to come first
	predecessors [][]int32    // the states that can lead to each; built on first use
	lotteries    *mdp.Process // its choices are the lotteries of each state
	canStall     bool         // the players together can keep play going for ever
	offset       [2][]int     // of each state in each player's policy

	// best is the policy of each player that guarantees most so far.
	best [2]guarantee

	exactStages bool // stage games are solved exactly

	// The magnitudes of the terms in the loaded stage game, to which rounding error is proportional.
	magnitudes     []float64 // by lottery
	cellMagnitudes []float64 // by cell
}

// A policy is stationary: it holds one player's probabilities in all states of a component.
type policy []float64

// guarantee is a policy, and the values of the states when the other player plays a best response to it.
type guarantee struct {
	policy policy
	values []mdp.DoubleDouble
}

func (v *solver) newComponent(k int) *component {
	m := v.game.Markov()
	number := v.game.Numbers.Float
	c := &component{solver: v, states: m.Parts.Sorted(k), offset: [2][]int{{0}, {0}}}
	c.lotteries = c.newProcess()
	for i, s := range c.states {
		for lottery := m.Choices[s]; lottery < m.Choices[s+1]; lottery++ {
			for e := m.Edges[lottery]; e < m.Edges[lottery+1]; e++ {
				c.lotteries.AddEdge(m.Parts.IndexIn(k, m.Next[e]), number[m.Chance[e]])
			}
			// The values of the component's own states are still 0, so this counts only rewards and exits.
			c.lotteries.CloseChoice(m.QValue(lottery, v.values))
		}
		c.lotteries.CloseState()
		c.order = append(c.order, m.Parts.IndexIn(k, m.Parts.Members(k)[i]))
		for p := range c.offset {
			c.offset[p] = append(c.offset[p], c.offset[p][i]+len(v.decision(p, s).Actions))
		}
	}
	_, stays := c.lotteries.EndComponents()
	c.canStall = slices.Contains(stays, true)
	return c
}

func (c *component) newProcess() *mdp.Process {
	process := mdp.NewProcess(len(c.states))
	process.Done = c.ctx.Done()
	process.AllowInexact = true
	return process
}

func (c *component) newPolicy(player int) policy {
	return make(policy, c.offset[player][len(c.states)])
}

// mix returns the part of a player's policy for state i.
func (c *component) mix(player int, x policy, i int) []float64 {
	return x[c.offset[player][i]:c.offset[player][i+1]]
}

// cell returns the place in a state's stage game of a player's action against the other's.
func (c *component) cell(i, player, own, other int) int {
	if player == 1 {
		own, other = other, own
	}
	return own*(c.offset[1][i+1]-c.offset[1][i]) + other
}

// lottery returns the lottery in a cell, counted from the state's first.
func (c *component) lottery(i, cell int) int32 {
	m := c.game.Markov()
	s := c.states[i]
	return m.Cells(s)[cell] - m.Choices[s]
}

// addAction adds to the open choice of a process a player's action in state i, taken
// with the given chance against the other's policy, and returns its share of the reward.
func (c *component) addAction(process *mdp.Process, i, player, action int, chance float64, other policy) float64 {
	reward := 0.0
	for b, y := range c.mix(1-player, other, i) {
		if y > 0 && chance > 0 {
			lottery := c.lotteries.Choices[i] + c.lottery(i, c.cell(i, player, action, b))
			reward += process.AddChoice(c.lotteries, lottery, chance*y)
		}
	}
	return reward
}

// evaluate is policy evaluation: the values of the states under both policies of an estimate. A discount rate is
// modelled as odds of ending play at each move, with a payoff of 0.
func (c *component) evaluate(est *estimate, discountRate float64) []mdp.DoubleDouble {
	process := c.newProcess()
	for i := range c.states {
		reward := 0.0
		for a, x := range c.mix(0, est.policies[0], i) {
			reward += c.addAction(process, i, 0, a, x, est.policies[1])
		}
		process.AddEdge(mdp.End, discountRate)
		process.CloseChoice(reward)
		process.CloseState()
	}
	return mdp.NewChain(process).Values(est.values)
}

// guaranteeOf solves the other player's decision process against a policy, starting from the values in start.
func (c *component) guaranteeOf(player int, x policy, discountRate float64, start []mdp.DoubleDouble) guarantee {
	process := c.newProcess()
	other := 1 - player
	for i := range c.states {
		for b := range c.offset[other][i+1] - c.offset[other][i] {
			reward := c.addAction(process, i, other, b, 1, x)
			process.AddEdge(mdp.End, discountRate)
			process.CloseChoice(sign(other) * reward)
		}
		process.CloseState()
	}
	q := process.Collapse()
	for i, v := range start {
		q.Values[q.Of[i]] = signed(other, v)
	}
	q.Solve()
	if discountRate == 0 {
		q.RefineExactly()
	}
	values := make([]mdp.DoubleDouble, len(c.states))
	for i := range values {
		values[i] = signed(other, q.Values[q.Of[i]])
	}
	return guarantee{slices.Clone(x), values}
}

// sign turns the first player's payoff into a player's own.
func sign(player int) float64 { return float64(1 - 2*player) }

// signed turns a value of the first player into a player's own, and back.
func signed(player int, v mdp.DoubleDouble) mdp.DoubleDouble {
	if player == 1 {
		return v.Neg()
	}
	return v
}

// scale is what tolerances are fractions of.
func (c *component) scale(values []mdp.DoubleDouble) float64 {
	return max(c.game.Range, mdp.MaxAbs(values))
}

// changeRange returns the least and the greatest change in a player's values from before to after, 0 included.
func changeRange(player int, after, before []mdp.DoubleDouble) (least, greatest float64) {
	for i := range after {
		change := float64(sign(player) * after[i].Minus(before[i]))
		least = min(least, change)
		greatest = max(greatest, change)
	}
	return least, greatest
}
