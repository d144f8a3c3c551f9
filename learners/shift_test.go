package learners_test

import (
	"math"
	"slices"
	"testing"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/learners"
)

func TestShiftedPayoffsAreLearnedAndJudgedAlike(t *testing.T) {
	shifted := func(by int) *games.Game {
		pay := func(x int) games.Number { return games.Int(by).Add(games.Int(x)) }
		game, err := games.NewTable(t.Context(), games.Table{
			First:  [][]games.Number{{pay(5), pay(0)}, {pay(1), pay(3)}},
			Second: [][]games.Number{{pay(0), pay(5)}, {pay(4), pay(2)}},
		}, games.Options{})
		if err != nil {
			t.Fatal(err)
		}
		return game
	}
	plain := shifted(0)
	far := shifted(1e18)
	if gap := far.Uniform().Evaluate().NashConv; gap != 1 {
		t.Errorf("uniform play has NashConv %v, want 1", gap)
	}
	for _, d := range equilibriumLearners() {
		if spec(t, d.Name).Suits(far) != nil {
			continue
		}
		want := run(t, plain, d.Name, 200)
		got := run(t, far, d.Name, 200)
		if !slices.Equal(got.Average().Probs(), want.Average().Probs()) {
			t.Errorf("%s learns %v, and without the shift %v", d.Name, got.Average().Probs(), want.Average().Probs())
		}
		gotGap := learners.JointPlay(got).CorrelatedGap
		wantGap := learners.JointPlay(want).CorrelatedGap
		if math.Abs(gotGap-wantGap) > 1e-12 {
			t.Errorf("%s: the correlated gap is %v, and without the shift %v", d.Name, gotGap, wantGap)
		}
	}
}
