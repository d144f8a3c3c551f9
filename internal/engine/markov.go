package engine

import (
	"github.com/nashlab/nashlab/internal/fault"
	"github.com/nashlab/nashlab/internal/num/mdp"
	"github.com/nashlab/nashlab/internal/parse"
)

// Markov is a two-player zero-sum game of simultaneous moves in public states.
// Decision s is the first player's in state s, and decision States()+s the second's.
//
// Each cell of a state's stage matrix names a lottery, and cells that lead to the
// same things share one. The lotteries of a state are its choices in the embedded
// graph, and their branches its edges. Lottery 0 belongs to no state: it starts the game.
type Markov struct {
	mdp.Graph
	Chance []int32 // of each branch, as an index into Numbers; never zero
	Reward []int32 // the first player's on each branch, as an index into Numbers

	Cell      []int32 // the lottery of each cell, state by state and row by row
	CellStart []int   // state s has Cell[CellStart[s]:CellStart[s+1]]

	Parts  *mdp.Components // set by Finish
	Cyclic bool            // whether some state can be met twice; set by Finish
}

// Cells returns the lotteries of a state's stage matrix, row by row.
func (m *Markov) Cells(state int32) []int32 { return m.Cell[m.CellStart[state]:m.CellStart[state+1]] }

// StateDecisions returns the two decisions of a state.
func (g *Game) StateDecisions(state int32) (first, second *Decision) {
	return &g.Decisions[state], &g.Decisions[g.Markov.States()+int(state)]
}

// QValue returns a lottery's expected reward plus the value of where it leads.
func (g *Game) QValue(lottery int32, values []float64) (total float64) {
	m, number := g.Markov, g.Numbers.Float
	for e := m.Edges[lottery]; e < m.Edges[lottery+1]; e++ {
		worth := number[m.Reward[e]]
		if next := m.Next[e]; next != mdp.End {
			worth += values[next]
		}
		total += float64(number[m.Chance[e]] * worth)
	}
	return total
}

// Stage appends to buffer[:0] the stage matrix of a state, row by row, given the values of all states.
func (g *Game) Stage(state int32, values, buffer []float64) []float64 {
	buffer = buffer[:0]
	for _, lottery := range g.Markov.Cells(state) {
		buffer = append(buffer, g.QValue(lottery, values))
	}
	return buffer
}

func (g *Game) finishMarkov() error {
	m := g.Markov
	m.Parts = m.Components()
	for k := range m.Parts.Len() {
		m.Cyclic = m.Cyclic || m.OnCycle(m.Parts, k)
	}
	if m.Cyclic {
		if err := g.checkCycles(); err != nil {
			return err
		}
	}
	return g.checkTotals()
}

func (g *Game) checkCycles() error {
	m := g.Markov
	_, stays := m.EndComponents()
	for s := range m.States() {
		for lottery := m.Choices[s]; lottery < m.Choices[s+1]; lottery++ {
			for e := m.Edges[lottery]; e < m.Edges[lottery+1]; e++ {
				if g.Numbers.Float[m.Chance[e]] < leastChance && m.OnCycle(m.Parts, int(m.Parts.Of[s])) {
					return fault.Inputf("state %s lies on a cycle and has a chance of less than the limit of 1e-303", parse.Quote(g.Decisions[s].Name))
				}
				if stays[lottery] && m.Reward[e] != 0 {
					return fault.Inputf("the reward of %s in state %s lies on a cycle and can be collected for ever; give the cycle a chance of ending, or a cap on rounds",
						g.Numbers.Exact[m.Reward[e]].RatString(), parse.Quote(g.Decisions[s].Name))
				}
			}
		}
	}
	return nil
}
