package main

import (
	"bytes"
	"testing"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/internal/testutil/testgames"
	"github.com/nashlab/nashlab/learners"
)

func newMonteCarlo(t *testing.T, game *games.Game, seed uint64) learners.Learner {
	t.Helper()
	learner, err := monteCarloLearner.New(game, nil, learners.Options{Seed: seed})
	if err != nil {
		t.Fatal(err)
	}
	return learner
}

func TestMonteCarloResumesToTheBit(t *testing.T) {
	game := testgames.Open(t, "kuhn")
	saved := func(seed uint64, from []byte, matches int64) []byte {
		learner := newMonteCarlo(t, game, seed)
		if from != nil {
			if err := learner.UnmarshalBinary(from); err != nil {
				t.Fatal(err)
			}
		}
		learner.Step(matches)
		state, _ := learner.MarshalBinary()
		return state
	}
	whole := saved(1, nil, 500)
	if !bytes.Equal(whole, saved(1, saved(1, nil, 123), 377)) {
		t.Error("a resumed run differs from a whole one")
	}
	if bytes.Equal(whole, saved(2, nil, 500)) {
		t.Error("the seed makes no difference")
	}
	if newMonteCarlo(t, testgames.Open(t, "leduc"), 1).UnmarshalBinary(whole) == nil {
		t.Error("the state of another game was restored")
	}
}
