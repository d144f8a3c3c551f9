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

	regret []float64 // by player: that last gain, which may be negative
}

// JointPlay returns the joint play of a built-in or [Local] learner that was asked to
// record it, or nil if there is none.
func JointPlay(learner Learner) *Joint {
	if l, ok := learner.(interface{ jointPlay() *jointRecorder }); ok && l.jointPlay() != nil {
		return l.jointPlay().summary()
	}
	return nil
}

// jointRecorder records joint play. A nil one records nothing.
type jointRecorder struct {
	game    *engine.Game
	table   *engine.Normal
	weights []float64 // by profile

	// Scratch space for addIndependent, over all but the last player.
	mixes        [][]float64
	profileProbs []float64
}

// newJointRecorder returns nil unless joint play is wanted and the game is a table.
func newJointRecorder(g *engine.Game, wanted bool) *jointRecorder {
	table, isTable := g.Form.(*engine.Normal)
	if !wanted || !isTable {
		return nil
	}
	last := len(g.Players) - 1
	return &jointRecorder{
		game:         g,
		table:        table,
		weights:      make([]float64, table.Profiles()),
		mixes:        make([][]float64, last),
		profileProbs: make([]float64, table.Profiles()/table.Shape[last]),
	}
}

// addIndependent adds the product of the players' mixed strategies, times a weight.
func (j *jointRecorder) addIndependent(weight float64, strategy []float64) {
	if j == nil {
		return
	}
	for p := range j.mixes {
		j.mixes[p] = j.game.Decisions[p].Of(strategy)
	}
	lastMix := j.game.Decisions[len(j.mixes)].Of(strategy)
	for i, prob := range engine.Product(j.profileProbs, weight, j.mixes...) {
		if prob != 0 {
			vec.AddScaled(j.weights[i*len(lastMix):], prob, lastMix)
		}
	}
}

// state returns what a checkpoint must save.
func (j *jointRecorder) state() [][]float64 {
	if j == nil {
		return nil
	}
	return [][]float64{j.weights}
}

// summary returns nil if nothing was played. With μ the joint play, and a player's gain from playing b in place of a
//
//	G(a, b) = Σ μ(a, a₋ᵢ)·(uᵢ(b, a₋ᵢ) − uᵢ(a, a₋ᵢ)), over the others' profiles a₋ᵢ
//
// the player adds Σ_a max_b G(a, b) to the gap to a correlated equilibrium (Aumann, 1974),
// and the positive part of max_b Σ_a G(a, b) to that to a coarse one.
func (j *jointRecorder) summary() *Joint {
	if slices.Max(j.weights) == 0 {
		return nil
	}
	s := &Joint{Probs: make([]float64, len(j.weights)), Payoffs: make([]float64, len(j.game.Players))}
	vec.Proportional(s.Probs, j.weights)
	for player := range s.Payoffs {
		j.summarizePlayer(s, player)
	}
	return s
}

// summarizePlayer sets a player's payoff under s.Probs, and adds the player's share of both gaps.
func (j *jointRecorder) summarizePlayer(s *Joint, player int) {
	g := j.game
	actions := j.table.Shape[player]
	stride := j.table.Stride(player)
	payoffs := j.table.Payoff[player]
	gains := make([]float64, actions)       // G(a, ·)
	coarseGains := make([]float64, actions) // Σ_a G(a, ·)
	expected := 0.0
	for a := range actions {
		clear(gains)
		for first := a * stride; first < len(payoffs); first += actions * stride {
			for profile := first; profile < first+stride; profile++ {
				prob := s.Probs[profile]
				payoff := g.ScaledPayoff(player, payoffs[profile])
				expected += float64(prob * payoff)
				if prob == 0 {
					continue
				}
				for b := range gains {
					deviation := g.ScaledPayoff(player, payoffs[profile+(b-a)*stride])
					gains[b] += float64(prob * (deviation - payoff))
				}
			}
		}
		s.CorrelatedGap += float64(g.Unit * slices.Max(gains))
		vec.AddScaled(coarseGains, 1, gains)
	}
	s.CoarseGap += float64(g.Unit * max(slices.Max(coarseGains), 0))
	s.regret = append(s.regret, g.Unit*slices.Max(coarseGains))
	s.Payoffs[player] = g.Payoff(player, expected)
}
