package learners

import (
	"context"

	"github.com/nashlab/nashlab/internal/engine"
	"github.com/nashlab/nashlab/internal/num/mdp"
)

// normalSamplerBuilder returns how to make a method's sampler for a normal-form game, which every method takes.
func normalSamplerBuilder(method samplingMethod) samplerBuilder {
	if method == fictitiousPlayMethod {
		return newNormalFictitiousPlay
	}
	return func(setup samplerSetup) compiledSampler {
		return newStageRegretSampler(setup, newNormalStage(setup.game), method)
	}
}

// normalStage is a normal-form game as [stageGames]: one state, after which the match ends.
type normalStage struct {
	game    *engine.Game
	payoffs [][]int32 // by player and profile, as indexes into the game's numbers
}

func newNormalStage(g *engine.Game) *normalStage {
	return &normalStage{game: g, payoffs: g.Normal().Payoff}
}

func (*normalStage) states() int                               { return 1 }
func (*normalStage) firstState(*updateBuffer) int32            { return 0 }
func (*normalStage) nextState(*updateBuffer, int32, int) int32 { return mdp.End }
func (*normalStage) updateValue(int32, []float64) int64        { return 0 }
func (*normalStage) stateValues() []float64                    { return nil }

func (n *normalStage) payoff(_ int32, cell, player int) float64 {
	return n.game.ScaledPayoff(player, n.payoffs[player][cell])
}

// normalFictitiousPlay is fictitious play (Brown, 1951) on played matches of a normal-form game. An action's score
// is its total payoff against the profiles drawn so far, and its weight is how often it was drawn.
// The start counts as one observation.
type normalFictitiousPlay struct{ stageSampler }

func newNormalFictitiousPlay(setup samplerSetup) compiledSampler {
	s := &normalFictitiousPlay{newStageSampler(setup, newNormalStage(setup.game))}
	copy(s.weights(), s.start)
	s.joint.addIndependent(1, s.start)
	copy(s.scores(), s.payoffsAgainstStart())
	return s
}

// payoffsAgainstStart returns the scaled payoff of each action of a normal-form game.
func (s *stageSampler) payoffsAgainstStart() []float64 {
	values, _ := s.game.ActionValuesFromOrigin(context.Background(), s.start)
	for i := range values {
		values[i] /= s.game.Unit
	}
	return values
}

func (s *normalFictitiousPlay) iterate(u *updateBuffer) { s.playMatch(u, s.learn) }

func (s *normalFictitiousPlay) learn(u *updateBuffer, state int32, cell int) {
	s.countActions(u, state, cell)
	for p := range u.choices {
		u.addAll(s.scoreCell(s.decision(state, p)), s.actionPayoffs(u, state, cell, p))
	}
}

func (s *normalFictitiousPlay) endBatch([]int32) (nodes int64) {
	s.playBestActions(0)
	return 0
}
