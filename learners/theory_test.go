package learners_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/learners"
)

func zeroSumTable(t *testing.T, rows ...[]int) *games.Game {
	t.Helper()
	table := make([][]games.Number, len(rows))
	for i, row := range rows {
		for _, x := range row {
			table[i] = append(table[i], games.Int(x))
		}
	}
	game, err := games.NewTable(t.Context(), games.Table{First: table}, games.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return game
}

func TestFictitiousPlayMatchesAWorkedExample(t *testing.T) {
	// Against (1/2, 1/2) the rows earn 1/2 and 0, and the columns lose 1 and -1/2. The replies
	// are then (row 1, column 2), (row 2, column 2) four times, and (row 2, column 1).
	learner := run(t, zeroSumTable(t, []int{3, -2}, []int{-1, 1}), "fp", 6)
	if got, want := learner.Average().Probs(), []float64{1.5 / 7, 5.5 / 7, 1.5 / 7, 5.5 / 7}; !near(got, want, 1e-15) {
		t.Errorf("average %v, want %v", got, want)
	}
}

func TestFictitiousPlayCyclesOnShapleysGame(t *testing.T) {
	game := open(t, "shapley")
	offDiagonal, _ := game.NewStrategy([]float64{1, 0, 0, 0, 1, 0})
	learner := start(t, game, "fp", learners.Options{Start: &offDiagonal, Joint: true})
	leaders := map[int]bool{}
	for n := int64(100); n < 40_000; n += n / 5 {
		learner.Step(n / 5)
		average := learner.Average()
		leaders[slices.Index(average.At(0), slices.Max(average.At(0)))] = true
		if gap := average.Evaluate().NashConv; gap < 0.1 {
			t.Fatalf("NashConv fell to %v", gap)
		}
	}
	joint := learners.JointPlay(learner)
	if diagonal := joint.Probs[0] + joint.Probs[4] + joint.Probs[8]; len(leaders) != 3 || diagonal != 0 {
		t.Errorf("%d actions led in turn, and the diagonal has weight %v; want 3 and 0", len(leaders), diagonal)
	}
}

func TestSwapRegretReachesACorrelatedEquilibrium(t *testing.T) {
	game := open(t, "shapley")
	swap := learners.JointPlay(run(t, game, "swap-rm:start=random", 30_000))
	plain := learners.JointPlay(run(t, game, "rm:start=random", 30_000))
	if swap.CorrelatedGap > 0.02 || plain.CoarseGap > 0.02 || plain.CorrelatedGap < 0.1 {
		t.Errorf("correlated gaps: swap-rm %v, rm %v; coarse gap of rm %v",
			swap.CorrelatedGap, plain.CorrelatedGap, plain.CoarseGap)
	}
}

// One iteration is independent play, where both gaps are NashConv.
func TestGapsOfIndependentPlay(t *testing.T) {
	for _, name := range []string{"random:rows=4,cols=7", "cournot:firms=3,step=3"} {
		learner := run(t, open(t, name), "cfr:start=random", 1)
		want := learner.Average().Evaluate()
		got := learners.JointPlay(learner)
		gaps := []float64{got.CoarseGap, got.CorrelatedGap}
		if !near(gaps, []float64{want.NashConv, want.NashConv}, 1e-10) || !near(got.Payoffs, want.Payoffs, 1e-10) {
			t.Errorf("%s: got %+v, want %+v", name, got, want)
		}
	}
}

func TestLastIterates(t *testing.T) {
	// The usual matrix, negated, since there the row player minimises.
	game := zeroSumTable(t, []int{-3, 0, 3}, []int{0, -3, 4}, []int{0, 0, -1})
	learner := run(t, game, "rm+", 50_000)
	worst := 0.0
	for range 100 {
		learner.Step(1)
		worst = max(worst, learner.Current().Evaluate().NashConv)
	}
	average := learner.Average().Evaluate()
	if worst < 0.05 || average.NashConv > 1e-3 || math.Abs(average.Payoffs[0]+0.25) > 1e-3 {
		t.Errorf("rm+: the last iterates reach NashConv %v, and the average %+v", worst, average)
	}
	for _, name := range []string{"omwu", "mmd"} {
		if gap := run(t, game, name, 50_000).Current().Evaluate().NashConv; gap > 1e-5 {
			t.Errorf("%s: the last iterate has NashConv %v", name, gap)
		}
	}
}

// In a quantal response equilibrium the log-odds of two actions are in proportion to the difference of their values.
func TestLogitLearnersEndAtAQuantalResponse(t *testing.T) {
	for _, game := range []*games.Game{zeroSumTable(t, []int{3, -2}, []int{-1, 1}), open(t, "kuhn")} {
		for name, sharpness := range map[string]float64{"mmd:kappa=0": 6, "smooth-fp:eta=3": 3} {
			strategy := run(t, game, name, 20_000).Current()
			values, _ := strategy.ActionValues()
			p := strategy.Probs()
			for at := 0; at < len(p); at += 2 {
				got := math.Log(p[at] / p[at+1])
				want := sharpness * (values[at] - values[at+1]) / game.PayoffRange()
				if math.Abs(got-want) > 1e-3 {
					t.Errorf("%s on %s: log-odds %v, want %v", name, game.Name(), got, want)
				}
			}
		}
	}
}

type waitOrQuit struct{}

func (waitOrQuit) Start() games.Outcome[int] { return games.Go(0) }

func (waitOrQuit) Actions(_, player int) []string {
	return [][]string{{"wait", "quit"}, {"watch"}}[player]
}

func (waitOrQuit) Step(state, a, _ int) games.Outcome[int] {
	if a == 0 {
		return games.Go(state)
	}
	return games.End[int](games.Int(-1))
}

func TestWarnings(t *testing.T) {
	stalling, err := games.NewMarkov(t.Context(), waitOrQuit{}, games.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if gap := run(t, stalling, "cfr+", 1000).Average().Evaluate().NashConv; math.Abs(gap-1) > 1e-9 {
		t.Errorf("where stalling is optimal NashConv is %v, want 1", gap)
	}
	for game, want := range map[*games.Game]string{
		stalling:                       "stalls",
		open(t, "rock-paper-scissors"): "already",
		open(t, "battle-of-the-sexes"): "promised",
		open(t, "bobozan"):             "",
		open(t, "kuhn"):                "",
	} {
		got := strings.Join(spec(t, "cfr+").Warnings(run(t, game, "cfr+", 20).Average()), " ")
		if !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%s: warnings %q, want %q", game.Name(), got, want)
		}
	}
}
