package learners

import (
	"github.com/nashlab/nashlab/internal/engine"
	"github.com/nashlab/nashlab/internal/num/vec"
)

// generalSumStages is [markovStages] for any number of players and any payoffs: each player has their own V and Q.
type generalSumStages struct {
	markovMoves
	values *engine.StateValues
	stage  engine.StageGame // of the state that updateValue was last called for, with the average strategies
}

func newGeneralSumStages(g *engine.Game) *generalSumStages {
	return &generalSumStages{markovMoves: markovMoves{g, g.Markov()}, values: g.Markov().NewStateValues()}
}

func (m *generalSumStages) stateValues() []float64 { return m.values.State() }

func (m *generalSumStages) payoff(state int32, cell, player int) float64 {
	return m.values.QValue(m.markov.Cells(state)[cell], player)
}

func (m *generalSumStages) updateValue(state int32, weights []float64) (nodes int64) {
	m.values.Load(&m.stage, state)
	for i, p := range m.stage.Movers {
		vec.Proportional(m.stage.Mixes[i], m.markov.Decision(state, int(p)).Of(weights))
	}
	m.values.Store(&m.stage)
	return int64(len(m.markov.Cells(state))) * int64(len(m.game.Players))
}

func (m *generalSumStages) scoreActions(state int32, scores []float64) {
	for i, p := range m.stage.Movers {
		copy(m.markov.Decision(state, int(p)).Of(scores), m.stage.ActionValues(i))
	}
}

// zeroSumStages is [markovStages] where one matrix Q serves both players. With the averages x̄ and ȳ, V = x̄ᵀQȳ.
type zeroSumStages struct {
	markovMoves
	values []float64 // the first player's, by state

	// What updateValue leaves of the state that it was last called for.
	matrix            []float64 // Q, row by row
	rowMix, columnMix []float64 // x̄ and ȳ
}

func newZeroSumStages(g *engine.Game) *zeroSumStages {
	return &zeroSumStages{markovMoves: markovMoves{g, g.Markov()}, values: make([]float64, g.Markov().States())}
}

func (m *zeroSumStages) stateValues() []float64 { return m.values }

func (m *zeroSumStages) payoff(state int32, cell, player int) float64 {
	sign := float64(1 - 2*player)
	return sign * m.markov.QValue(m.markov.Cells(state)[cell], m.values) / m.game.Unit
}

func (m *zeroSumStages) updateValue(state int32, weights []float64) (nodes int64) {
	first, second := m.markov.StateDecisions(state)
	m.matrix = m.markov.Stage(state, m.values, m.matrix)
	m.rowMix = append(m.rowMix[:0], first.Of(weights)...)
	m.columnMix = append(m.columnMix[:0], second.Of(weights)...)
	vec.Proportional(m.rowMix, m.rowMix)
	vec.Proportional(m.columnMix, m.columnMix)
	value := 0.0
	for a, x := range m.rowMix {
		value += float64(x * vec.DotInOrder(m.columnMix, m.matrix[a*len(m.columnMix):]))
	}
	m.values[state] = value
	return int64(len(m.matrix))
}

func (m *zeroSumStages) scoreActions(state int32, scores []float64) {
	first, second := m.markov.StateDecisions(state)
	rowScores := first.Of(scores)
	columnScores := second.Of(scores)
	clear(columnScores)
	for a, x := range m.rowMix {
		row := m.matrix[a*len(columnScores):][:len(columnScores)]
		rowScores[a] = vec.DotInOrder(m.columnMix, row) / m.game.Unit
		for b, payoff := range row {
			columnScores[b] -= float64(x * (payoff / m.game.Unit))
		}
	}
}
