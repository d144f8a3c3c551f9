package engine

import (
	"github.com/nashlab/nashlab/internal/num/mdp"
	"github.com/nashlab/nashlab/internal/num/vec"
)

// zeroSumScratch has room for any state of a two-player zero-sum game.
type zeroSumScratch struct {
	lotteryValues []float64    // of the present state
	matrix        []float64    // its stage matrix
	actionValues  [2][]float64 // by player
}

func (m *Markov) newZeroSumScratch() zeroSumScratch {
	var lotteries, cells, actions int // the most in any state
	for state := range int32(m.States()) {
		first, second := m.StateDecisions(state)
		lotteries = max(lotteries, int(m.Choices[state+1]-m.Choices[state]))
		cells = max(cells, len(m.Cells(state)))
		actions = max(actions, len(first.Actions), len(second.Actions))
	}
	return zeroSumScratch{
		lotteryValues: vec.Aligned(lotteries),
		matrix:        vec.Aligned(cells),
		actionValues:  [2][]float64{vec.Aligned(actions), vec.Aligned(actions)},
	}
}

// updateZeroSumStates is [stateSweep.updateState] where one matrix Q serves both players, and V = x̄ᵀQȳ.
func (s *stateSweep) updateZeroSumStates(states []int32, w *workerScratch) {
	row := s.seats[0]
	column := s.seats[1]
	shownRow := row.shown[column.view]
	shownColumn := column.shown[row.view]
	stateCount := s.markov.States()
	for _, state := range states {
		first, second := s.markov.StateDecisions(state)
		matrix := s.stageMatrix(state, w)
		rowValues := w.actionValues[0][:len(first.Actions)]
		columnValues := w.actionValues[1][:len(second.Actions)]

		matrix.rowPayoffs(rowValues, second.Of(shownColumn.vector), shownColumn.before)
		if row.Simultaneous {
			matrix.columnPayoffs(columnValues, first.Of(shownRow.vector), -shownRow.before)
		}
		s.updateDecision(row, first, int(state), rowValues, w)
		if !row.Simultaneous {
			matrix.columnPayoffs(columnValues, first.Of(shownRow.vector), -shownRow.after)
		}
		s.updateDecision(column, second, stateCount+int(state), columnValues, w)

		matrix.rowPayoffs(rowValues, second.Of(s.policySum), column.scale)
		s.values.values[state-mdp.End] = vec.Dot(rowValues, first.Of(s.policySum)) * row.scale
	}
}

// stageMatrix holds the first player's payoffs in a stage game, row by row.
type stageMatrix []float64

// stageMatrix values each of a state's lotteries once, and then looks the cells up.
func (s *stateSweep) stageMatrix(state int32, w *workerScratch) stageMatrix {
	m := s.markov
	first := m.Choices[state]
	lotteries := w.lotteryValues[:m.Choices[state+1]-first]
	edges := m.Edges[first:][:len(lotteries)+1]
	// In locals these are not loaded again after each store.
	next := m.Next
	chance := s.values.chance
	values := s.values.values
	for i, sum := range s.values.reward[first:][:len(lotteries)] {
		for e := edges[i]; e < edges[i+1]; e++ {
			sum += float64(chance[e] * values[next[e]-mdp.End])
		}
		lotteries[i] = sum
	}
	cells := m.Cells(state)
	matrix := w.matrix[:len(cells)]
	for i, lottery := range cells {
		matrix[i] = lotteries[lottery-first]
	}
	return matrix
}

// rowPayoffs sets out to scale times the payoff of each row against the mix of columns.
func (m stageMatrix) rowPayoffs(out, mix []float64, scale float64) {
	for a := range out {
		row := m[a*len(mix):][:len(mix)]
		if len(row) >= vec.Width {
			out[a] = scale * vec.Dot(row, mix)
			continue
		}
		sum := 0.0 // most rows are too short to be worth a call
		for b, y := range mix {
			sum += float64(y * row[b])
		}
		out[a] = scale * sum
	}
}

// columnPayoffs sets out to scale times the payoff of each column against the mix of rows.
func (m stageMatrix) columnPayoffs(out, mix []float64, scale float64) {
	if len(out) >= vec.Width {
		clear(out)
		for a, x := range mix {
			if x != 0 {
				vec.AddScaled(out, scale*x, m[a*len(out):][:len(out)])
			}
		}
		return
	}
	for b := range out {
		sum := 0.0
		for a, x := range mix {
			sum += float64(x * m[a*len(out)+b])
		}
		out[b] = scale * sum
	}
}
