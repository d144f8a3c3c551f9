package learners

import (
	"slices"

	"github.com/nashlab/nashlab/internal/engine"
	"github.com/nashlab/nashlab/internal/num/vec"
)

// Joint is how often each profile of a normal-form game was played, with the weights of the average.
// Each gap is a sum over players, like NashConv, and is zero exactly at such an equilibrium.
type Joint struct {
	Probs   []float64 // by profile, with the last player's action changing fastest
	Payoffs []float64

	CorrelatedGap float64 // what players would gain by replacing each of their actions by the best other
	CoarseGap     float64 // what they would gain by keeping to one action throughout
}

// JointPlay returns the joint play of a built-in or [Local] learner that was asked to
// record it, or nil if there is none.
func JointPlay(learner Learner) *Joint {
	if l, ok := learner.(interface{ jointPlay() *joint }); ok && l.jointPlay() != nil {
		return l.jointPlay().summary()
	}
	return nil
}

// joint records joint play. A nil one records nothing.
type joint struct {
	game    *engine.Game
	weights []float64 // by profile

	mixes  [][]float64
	others []float64 // the chances of the profiles of all but the last player
}

func newJoint(g *engine.Game, wanted bool) *joint {
	if !wanted || g.Normal == nil {
		return nil
	}
	last := len(g.Players) - 1
	return &joint{game: g, weights: make([]float64, g.Normal.Profiles()),
		mixes: make([][]float64, last), others: make([]float64, g.Normal.Profiles()/g.Normal.Shape[last])}
}

// observe adds independent play of a strategy.
func (j *joint) observe(weight float64, strategy []float64) {
	if j == nil {
		return
	}
	for p := range j.mixes {
		j.mixes[p] = j.game.Decisions[p].Of(strategy)
	}
	last := j.game.Decisions[len(j.mixes)].Of(strategy)
	for i, chance := range engine.Product(j.others, weight, j.mixes...) {
		if chance != 0 {
			vec.AddScaled(j.weights[i*len(last):], chance, last)
		}
	}
}

func (j *joint) vectors() [][]float64 {
	if j == nil {
		return nil
	}
	return [][]float64{j.weights}
}

func (j *joint) summary() *Joint {
	if slices.Max(j.weights) == 0 {
		return nil
	}
	s := &Joint{Probs: make([]float64, len(j.weights)), Payoffs: make([]float64, len(j.game.Players))}
	vec.Proportional(s.Probs, j.weights)
	g, form := j.game, j.game.Normal
	for p, actions := range form.Shape {
		stride, payoff := form.Stride(p), form.Payoff[p]
		coarse, gain := make([]float64, actions), make([]float64, actions)
		for told := range actions {
			clear(gain)
			for first := told * stride; first < len(payoff); first += actions * stride {
				for profile := first; profile < first+stride; profile++ {
					chance, got := s.Probs[profile], g.ScaledPayoff(p, payoff[profile])
					s.Payoffs[p] += float64(chance * got)
					for a := 0; chance != 0 && a < actions; a++ {
						gain[a] += float64(chance * (g.ScaledPayoff(p, payoff[profile+(a-told)*stride]) - got))
					}
				}
			}
			s.CorrelatedGap += float64(g.Unit * slices.Max(gain))
			vec.AddScaled(coarse, 1, gain)
		}
		s.CoarseGap += float64(g.Unit * max(slices.Max(coarse), 0))
		s.Payoffs[p] = g.Payoff(p, s.Payoffs[p])
	}
	return s
}
