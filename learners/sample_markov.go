package learners

import (
	"slices"

	"github.com/nashlab/nashlab/internal/engine"
	"github.com/nashlab/nashlab/internal/fault"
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

// markovStages is a markov game as [stageGames]. A cell pays Q = E[reward + V(next state)], and a state's value V is
// the expectation of Q under the average strategies there: asynchronous value iteration (Shapley, 1953) with a learner
// in the place of solving each stage game.
type markovStages interface {
	stageGames
	// scoreActions sets the scores of a state's actions to their scaled payoffs against the others' averages.
	// It must follow updateValue for that state.
	scoreActions(state int32, scores []float64)
}

func newMarkovStages(g *engine.Game) markovStages {
	if g.Markov().Rewards == nil {
		return newZeroSumStages(g)
	}
	return newGeneralSumStages(g)
}

// markovMoves is the part of [markovStages] that does not depend on the payoffs.
type markovMoves struct {
	game   *engine.Game
	markov *engine.Markov
}

func (m *markovMoves) states() int { return m.markov.States() }

// firstState starts half the matches in a uniformly drawn state, so that states off the path of play are learned too.
func (m *markovMoves) firstState(u *updateBuffer) int32 {
	state := m.drawSuccessor(u, 0) // lottery 0 starts the game
	if m.states() > 0 && u.stream.Uint64()&1 == 0 {
		state = int32(u.stream.IntN(m.states()))
	}
	return state
}

func (m *markovMoves) nextState(u *updateBuffer, state int32, cell int) int32 {
	return m.drawSuccessor(u, m.markov.Cells(state)[cell])
}

// drawSuccessor draws where a lottery leads. A lottery with one branch uses no random number.
func (m *markovMoves) drawSuccessor(u *updateBuffer, lottery int32) int32 {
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

// markovFictitiousPlay is fictitious play (Brown, 1951) on played matches, in each state of a markov game. An action's
// weight is how often it was drawn, and its score is its payoff against the others' averages. Scores cannot be
// running totals, since Q moves with the states' values. The start counts as one observation.
type markovFictitiousPlay struct {
	stageSampler
	markov markovStages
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
		s.markov.scoreActions(state, s.scores())
		s.playBestActions(state)
	}
	return nodes
}
