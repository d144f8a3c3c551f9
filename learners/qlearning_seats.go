package learners

import (
	"slices"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/internal/engine"
	"github.com/nashlab/nashlab/internal/fault"
)

// isQLearning reports whether the method is the built-in q-learning, and not a user's own of that name.
func (s Spec) isQLearning() bool { return s.definition.byQValues }

// hasQLearning reports whether q-learning plays in any seat.
func (s Spec) hasQLearning() bool {
	return s.isQLearning() || slices.ContainsFunc(s.learningSeats(), Spec.isQLearning)
}

// qSeatsSuit says why the other seats cannot face q-learning, if they cannot.
func (s Spec) qSeatsSuit() error {
	for _, other := range s.learningSeats() {
		if !other.isQLearning() {
			return fault.Inputf("%s: an iteration of %s is one move, so it cannot face %s; "+
				"pair it with %[2]s or with a fixed strategy", s.Label(), qLearningName, other.Label())
		}
	}
	return nil
}

// newSeatedQLearner starts a run in which each seat has q-learning, or keeps to its part of the start.
func (s Spec) newSeatedQLearner(game *games.Game, options Options) *qLearner {
	g := engine.Unwrap(game)
	probs := options.Start.Probs()
	expected := *options.Start
	players := make([]qPlayer, len(s.seats))
	for p, one := range s.seats {
		if one.isFixed() {
			from, to := g.Span(p)
			players[p] = fixedQPlayer(probs[from:to])
			expected = expected.With(p, game.Uniform()) // a learner from play is not told whom it faces
		} else {
			players[p] = readQPlayer(one.learner.Args())
		}
	}
	l := newQLearner(game, players, expected, options.Seed)
	for p, player := range players {
		if from, to := g.Span(p); player.fixed {
			copy(l.q[from:to], probs[from:to])
		}
	}
	l.rankAll()
	return l
}

// fixedQPlayer holds its probabilities in place of values, and never changes them. If they are pure it plays greedily,
// and otherwise it always explores, by drawing from them.
func fixedQPlayer(probs []float64) qPlayer {
	player := qPlayer{fixed: true, keep: 1, decay: 1}
	if slices.ContainsFunc(probs, func(p float64) bool { return p > 0 && p < 1 }) {
		player.epsilon = 1
	}
	return player
}

// qLearningWarnings replaces the warnings about averages and starts, which do not apply to greedy play.
func qLearningWarnings(g *engine.Game) []string {
	warnings := []string{"Q-learning ends at a pure strategy, and with several players need not end at an equilibrium."}
	if g.Cyclic {
		warnings = append(warnings, "Payoffs and NashConv count from the start of a match, which Q-learning may seldom see, "+
			"since it discounts and goes on. The long-run payoffs are those of where its play has led.")
	}
	return warnings
}
