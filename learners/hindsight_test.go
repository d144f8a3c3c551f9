package learners_test

import (
	"math"
	"slices"
	"testing"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/learners"
)

// pureStrategies lists a player's pure strategies, with the others playing uniformly.
func pureStrategies(t *testing.T, game *games.Game, player int) (list []games.Strategy) {
	all := [][]float64{game.Uniform().Probs()}
	offset := 0
	for _, d := range game.Decisions() {
		if d.Player == player {
			var longer [][]float64
			for _, probs := range all {
				for a := range d.Actions {
					pure := slices.Clone(probs)
					clear(pure[offset:][:len(d.Actions)])
					pure[offset+a] = 1
					longer = append(longer, pure)
				}
			}
			all = longer
		}
		offset += len(d.Actions)
	}
	for _, probs := range all {
		strategy, err := game.NewStrategy(probs)
		if err != nil {
			t.Fatal(err)
		}
		list = append(list, strategy)
	}
	return list
}

// The regret is found again by playing every pure strategy against what each iteration showed the player.
func TestRegretAgreesWithBruteForce(t *testing.T) {
	const iterations = 25
	for _, c := range []struct {
		game, learner string
		inTurn        []int // the players whose new strategy the later ones meet at once
	}{
		{"kuhn", "rm", nil}, {"kuhn", "cfr+", []int{0}}, {"kuhn", "fp", nil}, {"kuhn", "psro", nil},
		{"kuhn", "fp:updates=alternating", []int{0}}, {"kuhn", "fp vs lcfr", nil},
		{"kuhn", "dcfr vs fp", []int{0}}, {"kuhn", "uniform vs mmd", nil}, {"random:rows=3,cols=11", "hedge", []int{0}},
		{"cournot:firms=3,step=4", "fp:start=random vs cfr vs omwu", []int{1}},
	} {
		game := open(t, c.game)
		learner := runSeated(t, game, c.learner, 0)
		faced := make([][]games.Strategy, len(game.Players()))
		for range iterations {
			table := learner.Current()
			learner.Step(1)
			for p := range faced {
				faced[p] = append(faced[p], table)
				if slices.Contains(c.inTurn, p) {
					table = table.With(p, learner.Current())
				}
			}
		}
		for p, got := range learner.(learners.RegretTracker).Regret() {
			want := math.Inf(-1)
			for _, pure := range pureStrategies(t, game, p) {
				gain := 0.0
				for _, table := range faced[p] {
					gain += table.With(p, pure).Evaluate().Payoffs[p] - table.Evaluate().Payoffs[p]
				}
				want = max(want, gain/iterations)
			}
			if math.Abs(got-want) > 1e-12*game.PayoffRange() {
				t.Errorf("%s on %s: player %d has the regret %v, want %v", c.learner, c.game, p, got, want)
			}
		}
	}
}

// With simultaneous updates and equal weights in a zero-sum game, the regrets add up to the average's NashConv.
// Liar's dice is large enough to be swept in branches.
func TestRegretsAddUpToNashConv(t *testing.T) {
	learner := runSeated(t, open(t, "liars-dice"), "rm", 10)
	regret := learner.(learners.RegretTracker).Regret()
	if want := learner.Average().Evaluate().NashConv; math.Abs(regret[0]+regret[1]-want) > 1e-12 {
		t.Errorf("the regrets are %v, and NashConv is %v", regret, want)
	}
}

func TestSampledRegretIsThatOfTheMatchesPlayed(t *testing.T) {
	game := open(t, "prisoners-dilemma")
	learner := run(t, game, "rm-sampled vs uniform", 20_000)
	regret := learner.(learners.RegretTracker).Regret()
	if want := learner.Average().Evaluate().Gain; !near(regret, want, 0.02) || want[1] < 0.1 {
		t.Errorf("the regrets are %v, and best responses gain %v", regret, want)
	}
}
