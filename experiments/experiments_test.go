package experiments_test

import (
	"bytes"
	"encoding/csv"
	"errors"
	"math"
	"os"
	"path/filepath"
	"reflect"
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

// withRule defines a learner that applies a rule at every decision.
func withRule(name string, newRule func() learners.Rule) []learners.Definition {
	build := func(game *games.Game, _ *games.Args, options learners.Options) (learners.Learner, error) {
		return learners.Local(game, newRule(), learners.Schedule{}, options), nil
	}
	return []learners.Definition{{Name: name, New: build}}
}

func TestAUsersLearnerTakesTheBuiltInsPlaceAndFailsItsCheck(t *testing.T) {
	dir := t.TempDir()
	options := experiments.Options{Dir: dir, Learners: withRule("cfr+", func() learners.Rule { return idle{} })}
	result, err := experiments.Run(t.Context(), "testdata/kuhn.yaml", options)
	if err != nil || result.OK() || result.Dir != dir {
		t.Errorf("got %+v, %v", result, err)
	}
}

func TestAnUnknownNameGetsASuggestion(t *testing.T) {
	if _, err := experiments.Run(t.Context(), "tuor", experiments.Options{}); err == nil ||
		!strings.Contains(err.Error(), `"tour"`) {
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

// counting reports how often it was asked, in one map that it reuses.
type counting struct {
	idle
	measures map[string]float64
}

func (c counting) Measures() map[string]float64 {
	c.measures["asked"]++
	return c.measures
}

func TestALearnersOwnMeasuresJoinTheCurves(t *testing.T) {
	own := withRule("mine", func() learners.Rule { return counting{measures: map[string]float64{"bad": math.NaN()}} })
	spec := experiments.Spec{Games: []string{"kuhn"}, Learners: []experiments.Learner{{Name: "cfr"}, {Name: "mine"}},
		Iterations: 10, Checkpoints: 1}
	options := experiments.Options{Dir: t.TempDir(), Formats: []string{"svg"}, Learners: own}
	experiment, err := experiments.Plan(t.Context(), spec, options)
	if err != nil {
		t.Fatal(err)
	}
	result, err := experiment.Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	var got []map[string]float64
	for run, err := range result.Runs() {
		if err != nil {
			t.Fatal(err)
		}
		for _, point := range run.Curve {
			got = append(got, point.Measures)
		}
	}
	if want := []map[string]float64{nil, nil, {"asked": 1}, {"asked": 2}}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	for name, want := range map[string]string{"curves.csv": "measure.asked|||1|2", "summary.csv": "measure.asked||2"} {
		data, err := os.ReadFile(filepath.Join(result.Dir, name))
		if err != nil {
			t.Fatal(err)
		}
		rows, err := csv.NewReader(bytes.NewReader(data)).ReadAll()
		var column []string
		for _, row := range rows {
			column = append(column, row[slices.Index(rows[0], "measure.asked")])
		}
		if err != nil || strings.Join(column, "|") != want {
			t.Errorf("%s has %q (%v)", name, column, err)
		}
	}
}
