package experiments_test

import (
	"strings"
	"testing"

	"github.com/nashlab/nashlab/experiments"
	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/learners"
)

// idle keeps the policy that it starts with.
type idle struct{}

func (idle) Update(*learners.Block) {}

func TestAUsersLearnerTakesTheBuiltInsPlaceAndFailsItsCheck(t *testing.T) {
	own := learners.Definition{Name: "cfr+", New: func(game *games.Game, _ *games.Args, options learners.Options) (learners.Learner, error) {
		return learners.Local(game, idle{}, learners.Schedule{}, options), nil
	}}
	dir := t.TempDir()
	result, err := experiments.Run(t.Context(), "testdata/kuhn.yaml", experiments.Options{Dir: dir, Learners: []learners.Definition{own}})
	if err != nil || result.OK() || result.Dir != dir {
		t.Errorf("got %+v, %v", result, err)
	}
}

func TestAnUnknownNameGetsASuggestion(t *testing.T) {
	if _, err := experiments.Run(t.Context(), "tuor", experiments.Options{}); err == nil || !strings.Contains(err.Error(), `"tour"`) {
		t.Errorf("got %v", err)
	}
}
