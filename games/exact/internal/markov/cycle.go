package markov

import (
	"slices"

	"github.com/nashlab/nashlab/internal/num/mdp"
)

// cycle is one component as a game of its own, which ends with the values of the solved
// states where play leaves it. Its states are numbered from 0, and values are the first player's.
type cycle struct {
	*solver
	states    []int32      // in the whole game
	order     []int32      // successors tend to come first
	leadTo    [][]int32    // the states that can lead to each; built on first use
	lotteries *mdp.Process // its choices are the lotteries of each state
	canStall  bool         // the players together can keep play going for ever
	offset    [2][]int     // of each state in each player's plan

	// best is the plan of each player that secures most so far.
	best [2]secured

	careful          bool // stage matrices are solved exactly
	sizes, sizeCells []float64
}

// plan is one player's probabilities in all states of a cycle.
type plan []float64

// secured is a plan with the values that it holds the other's best response to.
type secured struct {
	plan   plan
	values []mdp.DoubleDouble
}

func (v *solver) newCycle(k int) *cycle {
	m, number := v.game.Markov, v.game.Numbers.Float
	c := &cycle{solver: v, states: m.Parts.Ranked(k), offset: [2][]int{{0}, {0}}}
	c.lotteries = c.newProcess()
	for i, s := range c.states {
		for lottery := m.Choices[s]; lottery < m.Choices[s+1]; lottery++ {
			for e := m.Edges[lottery]; e < m.Edges[lottery+1]; e++ {
				c.lotteries.AddEdge(m.Parts.Within(k, m.Next[e]), number[m.Chance[e]])
			}
			c.lotteries.CloseChoice(v.game.Markov.QValue(lottery, v.values)) // the values of its own states are still 0
		}
		c.lotteries.CloseState()
		c.order = append(c.order, m.Parts.Within(k, m.Parts.Members(k)[i]))
		for p := range c.offset {
			c.offset[p] = append(c.offset[p], c.offset[p][i]+len(v.decision(p, s).Actions))
		}
	}
	_, stays := c.lotteries.EndComponents()
	c.canStall = slices.Contains(stays, true)
	return c
}

func (c *cycle) newProcess() *mdp.Process {
	process := mdp.NewProcess(len(c.states))
	process.Done, process.Checked = c.ctx.Done(), true
	return process
}

func (c *cycle) newPlan(player int) plan { return make(plan, c.offset[player][len(c.states)]) }

// mix returns the part of a player's plan for state i.
func (c *cycle) mix(player int, x plan, i int) []float64 {
	return x[c.offset[player][i]:c.offset[player][i+1]]
}

// cell returns the place in a state's stage matrix of a player's action against the other's.
func (c *cycle) cell(i, player, own, other int) int {
	if player == 1 {
		own, other = other, own
	}
	return own*(c.offset[1][i+1]-c.offset[1][i]) + other
}

// lottery returns the lottery in a cell, counted from the state's first.
func (c *cycle) lottery(i, cell int) int32 {
	m, s := c.game.Markov, c.states[i]
	return m.Cells(s)[cell] - m.Choices[s]
}

// addAction adds to the open choice of a process a player's action in state i, taken
// with the given chance against the other's plan, and returns its share of the reward.
func (c *cycle) addAction(process *mdp.Process, i, player, action int, chance float64, other plan) (reward float64) {
	for b, y := range c.mix(1-player, other, i) {
		if y > 0 && chance > 0 {
			reward += process.AddChoice(c.lotteries, c.lotteries.Choices[i]+c.lottery(i, c.cell(i, player, action, b)), chance*y)
		}
	}
	return reward
}

// evaluate returns the values of the plans of a guess, if each move has the odds impatience of ending play with 0.
func (c *cycle) evaluate(g *guess, impatience float64) []mdp.DoubleDouble {
	process := c.newProcess()
	for i := range c.states {
		reward := 0.0
		for a, x := range c.mix(0, g.plans[0], i) {
			reward += c.addAction(process, i, 0, a, x, g.plans[1])
		}
		process.AddEdge(mdp.End, impatience)
		process.CloseChoice(reward)
		process.CloseState()
	}
	return mdp.NewChain(process).Values(g.values)
}

// secure finds the best response to a player's plan, starting from a guess at the values.
func (c *cycle) secure(player int, x plan, impatience float64, guess []mdp.DoubleDouble) secured {
	process, other := c.newProcess(), 1-player
	for i := range c.states {
		for b := range c.offset[other][i+1] - c.offset[other][i] {
			reward := c.addAction(process, i, other, b, 1, x)
			process.AddEdge(mdp.End, impatience)
			process.CloseChoice(sign(other) * reward)
		}
		process.CloseState()
	}
	q := process.Collapse()
	for i, v := range guess {
		q.Values[q.Of[i]] = seenBy(other, v)
	}
	if q.Solve(); impatience == 0 {
		q.SettleDoubts()
	}
	values := make([]mdp.DoubleDouble, len(c.states))
	for i := range values {
		values[i] = seenBy(other, q.Values[q.Of[i]])
	}
	return secured{slices.Clone(x), values}
}

// sign turns the first player's payoff into a player's own.
func sign(player int) float64 { return float64(1 - 2*player) }

func seenBy(player int, v mdp.DoubleDouble) mdp.DoubleDouble {
	if player == 1 {
		return v.Neg()
	}
	return v
}

// scale is what tolerances are fractions of.
func (c *cycle) scale(values []mdp.DoubleDouble) float64 {
	return max(c.game.Range, mdp.Largest(values))
}

// spread returns the least and the greatest that a player gets more from after than from before.
func spread(player int, after, before []mdp.DoubleDouble) (least, greatest float64) {
	for i := range after {
		change := float64(sign(player) * after[i].Minus(before[i]))
		least, greatest = min(least, change), max(greatest, change)
	}
	return least, greatest
}
