package engine

import (
	"github.com/nashlab/nashlab/internal/num/mdp"
)

// Markov is a two-player zero-sum game of simultaneous moves in public states.
// Decision s is the first player's in state s, and decision States()+s the second's.
//
// Each cell of a state's stage matrix names a lottery: a distribution over pairs of a reward and a next state, which
// are its branches. Cells of a state with equal distributions share one. In the embedded graph the lotteries of a
// state are its choices, and their branches its edges. Lottery 0 belongs to no state: it starts the game.
type Markov struct {
	mdp.Graph
	Chance []int32 // of each branch, as an index into Numbers; never zero
	Reward []int32 // the first player's on each branch, as an index into Numbers

	Cell      []int32 // the lottery of each cell, state by state and row by row
	CellStart []int   // state s has Cell[CellStart[s]:CellStart[s+1]]

	Parts *mdp.Components // the strongly connected components of the states; set by Finish

	game *Game
}

// Name implements [Form].
func (*Markov) Name() string { return "markov" }

// Size implements [Form].
func (m *Markov) Size() int { return len(m.Cell) }

func (m *Markov) attach(g *Game) {
	m.game = g
	m.Parts = m.Components()
	for k := range m.Parts.Len() {
		g.Cyclic = g.Cyclic || m.OnCycle(m.Parts, k)
	}
}

// payoffIDs includes 0, which endless play pays, so a markov game's origins are 0.
func (m *Markov) payoffIDs() [][]int32 { return [][]int32{{0}, append(m.Reward, 0)} }

func (m *Markov) finalPayoffIDs() []int32 {
	for e, reward := range m.Reward {
		if reward != 0 && m.Next[e] != mdp.End {
			return nil
		}
	}
	return m.Reward
}

func (m *Markov) digest(w digester) { w.arrays(m.Cell, m.Choices, m.Edges, m.Next, m.Chance, m.Reward) }

func (m *Markov) newSweep(rule Rule, schedule Schedule, start []float64) Sweep {
	return m.game.newStateSweep(rule, schedule, start)
}

// Cells returns the lotteries of a state's stage matrix, row by row.
func (m *Markov) Cells(state int32) []int32 { return m.Cell[m.CellStart[state]:m.CellStart[state+1]] }

// StateDecisions returns the two decisions of a state.
func (m *Markov) StateDecisions(state int32) (first, second *Decision) {
	return &m.game.Decisions[state], &m.game.Decisions[m.States()+int(state)]
}

// QValue returns Σ p·(r + V(s′)) over the branches of a lottery, given the values V of all states.
func (m *Markov) QValue(lottery int32, values []float64) (total float64) {
	number := m.game.Numbers.Float
	for e := m.Edges[lottery]; e < m.Edges[lottery+1]; e++ {
		value := number[m.Reward[e]]
		if next := m.Next[e]; next != mdp.End {
			value += values[next]
		}
		total += float64(number[m.Chance[e]] * value)
	}
	return total
}

// Stage appends to buffer[:0] the stage matrix of a state, row by row, given the values of all states.
func (m *Markov) Stage(state int32, values, buffer []float64) []float64 {
	buffer = buffer[:0]
	for _, lottery := range m.Cells(state) {
		buffer = append(buffer, m.QValue(lottery, values))
	}
	return buffer
}
