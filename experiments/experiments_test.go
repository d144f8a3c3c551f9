package experiments_test

import (
	"errors"
	"slices"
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

func TestAGameIsNotAnExperiment(t *testing.T) {
	own := experiments.Options{Games: []games.Definition{{Name: "mine"}}}
	for _, game := range []string{"kuhn", "mine", "table.CSV"} {
		_, err := experiments.Load(game, own)
		if !errors.Is(err, experiments.ErrNotExperiment) || !errors.As(err, new(*games.InputError)) {
			t.Errorf("%s: %v", game, err)
		}
	}
}

func TestErrorTextWordsFailedChecksAndSkippedMatches(t *testing.T) {
	broken := learners.Definition{Name: "broken"}
	broken.New = func(*games.Game, *games.Args, learners.Options) (learners.Learner, error) {
		return nil, errors.New("no deck")
	}
	spec := experiments.Spec{Games: []string{"kuhn"}, Learners: []experiments.Learner{{Name: "broken"}, {Name: "cfr"}},
		Iterations: 1, Matches: 100, MaxMoves: 1}
	experiment, err := experiments.Plan(t.Context(), spec, experiments.Options{
		Dir:       t.TempDir(),
		Formats:   []string{"svg"},
		Learners:  []learners.Definition{broken},
		ErrorText: func(err error) string { return strings.ToUpper(err.Error()) },
	})
	if err != nil {
		t.Fatal(err)
	}
	result, err := experiment.Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	want := experiments.Check{Name: "broken on kuhn, seed 0 finishes", Detail: "BROKEN: NO DECK"}
	if !slices.Contains(result.Checks, want) || !strings.Contains(strings.Join(result.Notes, " "), "TOO LONG") {
		t.Errorf("checks %v, notes %v", result.Checks, result.Notes)
	}
}
