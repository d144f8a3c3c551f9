package main

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/games/catalog"
	"github.com/nashlab/nashlab/learners"
)

func start(t testing.TB, gameName, learnerName string) learners.Learner {
	t.Helper()
	game, err := catalog.Open(t.Context(), gameName, games.Options{})
	if err != nil {
		t.Fatal(err)
	}
	spec, err := learners.Parse(learnerName, cfrPlusLearner)
	if err != nil {
		t.Fatal(err)
	}
	learner, err := spec.New(game, learners.Options{Workers: 1})
	if err != nil {
		t.Fatal(err)
	}
	return learner
}

// The runs are short because CFR+ amplifies rounding error.
func TestCFRPlusFollowsTheBuiltInOne(t *testing.T) {
	for _, game := range []string{"leduc", "kuhn:players=3", "random:rows=7,cols=12"} {
		own := start(t, game, "my-cfr+:start=random")
		builtIn := start(t, game, "cfr+:start=random")
		own.Step(30)
		builtIn.Step(30)
		got := own.Average().Evaluate().NashConv
		want := builtIn.Average().Evaluate().NashConv
		if !(math.Abs(got-want) < 1e-9) {
			t.Errorf("%s: NashConv %v, want %v", game, got, want)
		}
	}
}

func TestCFRPlusResumesToTheBit(t *testing.T) {
	whole := start(t, "kuhn", "my-cfr+")
	resumed := start(t, "kuhn", "my-cfr+")
	whole.Step(5)
	state, err := whole.MarshalBinary()
	if err != nil {
		t.Fatal(err)
	}
	if err := resumed.UnmarshalBinary(state); err != nil {
		t.Fatal(err)
	}
	whole.Step(5)
	resumed.Step(5)
	if !slices.Equal(whole.Average().Probs(), resumed.Average().Probs()) {
		t.Error("a resumed run differs from a whole one")
	}
}

// After one iteration on a table, a player's regret is what a best response would have gained.
// The second player's is against the first one's new policy.
func TestCFRPlusBoundsItsRegret(t *testing.T) {
	learner := start(t, "random:rows=7,cols=12", "my-cfr+")
	first := learner.Current()
	learner.Step(1)
	want := first.Evaluate().Gain[0] + first.With(0, learner.Current()).Evaluate().Gain[1]
	if got := learner.(learners.Measurer).Measures()["regret_bound"]; !(math.Abs(got-want) < 1e-9) {
		t.Errorf("the bound is %v, want %v", got, want)
	}
}

// BenchmarkCFRPlusOnLeduc runs this CFR+ and the built-in one in turns, so that both meet the same noise.
// It reports the median ratio of their times.
func BenchmarkCFRPlusOnLeduc(b *testing.B) {
	const iterations = 20
	timeStep := func(learner learners.Learner) float64 {
		began := time.Now()
		learner.Step(iterations)
		return float64(time.Since(began)) / iterations
	}
	own := start(b, "leduc", "my-cfr+")
	builtIn := start(b, "leduc", "cfr+")
	var ownTimes, builtInTimes []float64
	for b.Loop() {
		ownTimes = append(ownTimes, timeStep(own))
		builtInTimes = append(builtInTimes, timeStep(builtIn))
	}
	b.ReportMetric(median(ownTimes), "ns/own")
	b.ReportMetric(median(builtInTimes), "ns/built-in")
	b.ReportMetric(median(ownTimes)/median(builtInTimes), "ratio")
}

func median(x []float64) float64 { return slices.Sorted(slices.Values(x))[len(x)/2] }
