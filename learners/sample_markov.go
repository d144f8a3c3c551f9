package learners

import (
	"slices"

	"github.com/nashlab/nashlab/internal/engine"
	"github.com/nashlab/nashlab/internal/fault"
	"github.com/nashlab/nashlab/internal/num/vec"
)

// markovSamplerBuilder returns how to make a method's sampler for a markov game.
func markovSamplerBuilder(method samplingMethod) (build samplerBuilder, err error) {
	switch method {
	case fictitiousPlayMethod:
		build = newMarkovFictitiousPlay
	case regretMatchingMethod, outcomeSamplingMethod:
		build = func(setup samplerSetup) compiledSampler {
			return newStageRegretSampler(setup, newMarkovStages(setup.game), method)
		}
	case externalSamplingMethod:
		err = fault.Inputf("trying all own actions in every state of a markov game may never end; use mccfr-os or rm-sampled")
	}
	return build, err
}

// markovStages is a markov game as [stageGames]. A cell pays Q(a, b) = E[reward + V(next state)], and a state has the
// value V = x̄ᵀQȳ, where x̄ and ȳ are the average strategies there: asynchronous value iteration (Shapley, 1953)
// with a learner in the place of solving each stage game.
type markovStages struct {
	game   *engine.Game
	markov *engine.Markov
	values []float64 // the first player's, by state

	// What updateValue leaves of the state that it was last called for.
	matrix            []float64 // Q, row by row
	rowMix, columnMix []float64 // x̄ and ȳ
}

func newMarkovStages(g *engine.Game) *markovStages {
	return &markovStages{game: g, markov: g.Markov(), values: make([]float64, g.Markov().States())}
}

func (m *markovStages) states() int            { return len(m.values) }
func (m *markovStages) stateValues() []float64 { return m.values }

// firstState starts half the matches in a uniformly drawn state, so that states off the path of play are learned too.
func (m *markovStages) firstState(u *updateBuffer) int32 {
	state := m.drawSuccessor(u, 0) // lottery 0 starts the game
	if m.states() > 0 && u.stream.Uint64()&1 == 0 {
		state = int32(u.stream.IntN(m.states()))
	}
	return state
}

func (m *markovStages) nextState(u *updateBuffer, state int32, cell int) int32 {
	return m.drawSuccessor(u, m.markov.Cells(state)[cell])
}

// drawSuccessor draws where a lottery leads. A lottery with one branch uses no random number.
func (m *markovStages) drawSuccessor(u *updateBuffer, lottery int32) int32 {
	markov := m.markov
	first := markov.Edges[lottery]
	last := markov.Edges[lottery+1] - 1
	if first == last {
		return markov.Next[first]
	}
	rest := u.stream.Float64()
	for e := first; e < last; e++ {
		rest -= m.game.Numbers.Float[markov.Chance[e]]
		if rest < 0 {
			return markov.Next[e]
		}
	}
	return markov.Next[last]
}

func (m *markovStages) payoff(state int32, cell, player int) float64 {
	sign := float64(1 - 2*player)
	return sign * m.markov.QValue(m.markov.Cells(state)[cell], m.values) / m.game.Unit
}

func (m *markovStages) updateValue(state int32, weights []float64) (nodes int64) {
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

// markovFictitiousPlay is fictitious play (Brown, 1951) on played matches, in each state of a markov game. An action's
// weight is how often it was drawn, and its score is its payoff against the other's average: Qȳ or −Qᵀx̄.
// The start counts as one observation.
type markovFictitiousPlay struct {
	stageSampler
	markov *markovStages
}

func newMarkovFictitiousPlay(setup samplerSetup) compiledSampler {
	stages := newMarkovStages(setup.game)
	s := &markovFictitiousPlay{stageSampler: newStageSampler(setup, stages), markov: stages}
	copy(s.weights(), s.start)
	return s
}

func (s *markovFictitiousPlay) iterate(u *updateBuffer) { s.playMatch(u, s.countActions) }

func (s *markovFictitiousPlay) endBatch(touched []int32) (nodes int64) {
	for _, state := range slices.Backward(touched) { // later states first, so that earlier ones see their new values
		nodes += s.markov.updateValue(state, s.weights())
		s.recomputeScores(state)
		s.playBestActions(state)
	}
	return nodes
}

// recomputeScores must follow updateValue. Scores cannot be running totals, since Q moves with the states' values.
func (s *markovFictitiousPlay) recomputeScores(state int32) {
	m := s.markov
	rowScores := s.decision(state, 0).Of(s.scores())
	columnScores := s.decision(state, 1).Of(s.scores())
	clear(columnScores)
	for a, x := range m.rowMix {
		row := m.matrix[a*len(columnScores):][:len(columnScores)]
		rowScores[a] = vec.DotInOrder(m.columnMix, row) / s.game.Unit
		for b, payoff := range row {
			columnScores[b] -= float64(x * (payoff / s.game.Unit))
		}
	}
}
