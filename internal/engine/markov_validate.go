package engine

import (
	"math"

	"github.com/nashlab/nashlab/internal/fault"
	"github.com/nashlab/nashlab/internal/num/mdp"
	"github.com/nashlab/nashlab/internal/parse"
)

// validate refuses a game whose values are infinite, or beyond what floats can compute.
func (m *Markov) validate() error {
	if m.game.Cyclic {
		if err := m.checkCycles(); err != nil {
			return err
		}
	}
	for p := range m.game.Players {
		if err := m.checkTotals(p); err != nil {
			return err
		}
	}
	return nil
}

func (m *Markov) checkCycles() error {
	g := m.game
	_, stays := m.EndComponents()
	for s := range m.States() {
		for lottery := m.Choices[s]; lottery < m.Choices[s+1]; lottery++ {
			for e := m.Edges[lottery]; e < m.Edges[lottery+1]; e++ {
				if g.Numbers.Float[m.Chance[e]] < leastChance && m.OnCycle(m.Parts, int(m.Parts.Of[s])) {
					return fault.Inputf("state %s lies on a cycle and has a chance of less than the limit of 1e-303", parse.Quote(g.Decisions[s].Name))
				}
				if reward := m.anyReward(e); stays[lottery] && reward != 0 {
					return fault.Inputf("the reward of %s in state %s lies on a cycle and can be collected for ever; give the cycle a discount, a chance of ending, or a cap on rounds",
						g.Numbers.Exact[reward].RatString(), parse.Quote(g.Decisions[s].Name))
				}
			}
		}
	}
	return nil
}

// anyReward returns the first reward on a branch that is not zero, or zero.
func (m *Markov) anyReward(branch int32) int32 {
	for _, rewards := range m.Rewards {
		if rewards[branch] != 0 {
			return rewards[branch]
		}
	}
	return m.Reward[branch]
}

// checkTotals refuses a markov game whose rewards can add up to more than floats hold.
// Smaller rewards than it looks at would need matches of 1e100 moves for that.
func (m *Markov) checkTotals(player int) error {
	g := m.game
	if g.Range < 1e200 {
		return nil
	}
	number := g.Numbers.Float
	rewards, _ := m.RewardsOf(player)
	process := mdp.NewProcess(m.States())
	for s := range m.States() {
		for lottery := m.Choices[s]; lottery < m.Choices[s+1]; lottery++ {
			size := 0.0
			for e := m.Edges[lottery]; e < m.Edges[lottery+1]; e++ {
				process.AddEdge(m.Next[e], number[m.Chance[e]])
				size += float64(number[m.Chance[e]] * (math.Abs(number[rewards[e]]) / g.Unit))
			}
			process.CloseChoice(size)
		}
		process.CloseState()
	}
	totals, _ := process.Maximize()
	for s, total := range totals {
		if !(total*g.Unit <= 2*largestPayoff) {
			return fault.Inputf("the rewards from state %s on can add up to more than the limit of 1e303; count them in a larger unit", parse.Quote(g.Decisions[s].Name))
		}
	}
	return nil
}
