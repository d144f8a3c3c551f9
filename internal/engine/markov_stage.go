package engine

import "github.com/nashlab/nashlab/internal/num/vec"

// Stage is one state's game as one player sees it, against the others' mixes. It keeps its buffers from state to state.
type Stage struct {
	Own    *Decision
	Others []float64 // the probability of each profile of the other players

	cells     []int32
	stride    int // by how much a cell's number grows with the player's next action
	mixes     [][]float64
	lotteries []float64
	qValues   []float64
}

// ViewStage sets a stage to a state, as a player sees it when the others follow a strategy.
func (m *Markov) ViewStage(v *Stage, state int32, player int, strategy []float64) {
	v.Own = m.Decision(state, player)
	v.cells = m.Cells(state)
	v.stride = 1
	v.mixes = v.mixes[:0]
	for _, mover := range m.Movers(state) {
		p := int(mover)
		mix := m.Decision(state, p).Of(strategy)
		if p != player {
			v.mixes = append(v.mixes, mix)
		}
		if p > player {
			v.stride *= len(mix)
		}
	}
	v.Others = Product(vec.Zeros(v.Others, len(v.cells)/len(v.Own.Actions)), 1, v.mixes...)
}

// Lottery returns the lottery of the player's action against a profile of the others.
func (v *Stage) Lottery(action, others int) int32 {
	return v.cells[(others/v.stride*len(v.Own.Actions)+action)*v.stride+others%v.stride]
}

// stageValues returns what each of a player's actions in a state pays, given the player's values of all states.
// The result is valid until the stage is used again.
func (m *Markov) stageValues(v *Stage, state int32, player int, strategy, values []float64) []float64 {
	m.ViewStage(v, state, player, strategy)
	first := m.Choices[state]
	v.lotteries = v.lotteries[:0]
	for lottery := first; lottery < m.Choices[state+1]; lottery++ {
		v.lotteries = append(v.lotteries, m.QValueOf(player, lottery, values))
	}
	v.qValues = vec.Zeros(v.qValues, len(v.Own.Actions))
	for a := range v.qValues {
		for others, prob := range v.Others {
			v.qValues[a] += float64(prob * v.lotteries[v.Lottery(a, others)-first])
		}
	}
	return v.qValues
}

// CellProbs sets buffer to the probability of each cell of a state under a strategy, and returns it.
func (m *Markov) CellProbs(buffer []float64, state int32, strategy []float64) []float64 {
	var few [4][]float64
	mixes := few[:0]
	for _, p := range m.Movers(state) {
		mixes = append(mixes, m.Decision(state, int(p)).Of(strategy))
	}
	return Product(vec.Zeros(buffer, len(m.Cells(state))), 1, mixes...)
}
