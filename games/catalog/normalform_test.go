package catalog_test

import (
	"fmt"
	"math/big"
	"slices"
	"strings"
	"testing"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/games/exact"
	"github.com/nashlab/nashlab/games/explain"
)

// listed writes equilibria as "actions v actions: payoffs".
func listed(solution *exact.Solution) (lines []string) {
	for _, e := range solution.Equilibria {
		var sides []string
		for _, row := range e.Strategy.Rows() {
			var played []string
			for a, chance := range row.ExactProbs {
				if chance != "0" {
					played = append(played, strings.TrimSuffix(row.Actions[a]+" "+chance, " 1"))
				}
			}
			sides = append(sides, strings.Join(played, ", "))
		}
		payoffs := e.ExactPayoffs[0].RatString() + " " + e.ExactPayoffs[1].RatString()
		lines = append(lines, strings.Join(sides, " v ")+": "+payoffs)
	}
	slices.Sort(lines)
	return lines
}

func TestEquilibriaOfNormalFormGames(t *testing.T) {
	for name, want := range map[string][]string{
		"prisoners-dilemma":   {"confess v confess: -8 -8"},
		"boxed-pigs":          {"press v wait: 4 4"},
		"battle-of-the-sexes": {"concert v concert: 1 2", "football 2/3, concert 1/3 v football 1/3, concert 2/3: 2/3 2/3", "football v football: 2 1"},
		"matching-pennies":    {"heads 1/2, tails 1/2 v heads 1/2, tails 1/2: 0 0"},
		"rock-paper-scissors": {"rock 1/3, paper 1/3, scissors 1/3 v rock 1/3, paper 1/3, scissors 1/3: 0 0"},
		"shapley":             {"a 1/3, b 1/3, c 1/3 v a 1/3, b 1/3, c 1/3: 1/3 1/3"},
		"cournot":             {"3 v 5: 12 20", "4 v 4: 16 16", "5 v 3: 20 12"},
		"bertrand":            {"3 v 3: 0 0", "4 v 4: 4 4"},
	} {
		form := known(t, name)
		solution := solve(t, name, exact.Options{All: form.Complete, Pure: !form.Complete})
		same(t, name, listed(solution), want)
		same(t, name+": known equilibria", len(form.Equilibria), len(want))
		same(t, name+": agrees with the closed form", form.Compare(strategies(solution)).ListAgrees, true)
	}
}

func strategies(solution *exact.Solution) (all []games.Strategy) {
	for _, e := range solution.Equilibria {
		all = append(all, e.Strategy)
	}
	return all
}

func TestCompareNoticesWrongAnswers(t *testing.T) {
	found := strategies(solve(t, "bertrand", exact.Options{Pure: true}))
	for what, c := range map[string]struct {
		game       string
		equilibria []games.Strategy
		common     int
	}{
		"another market's list":    {"bertrand:cost=5", found, 0},
		"a list that lacks one":    {"bertrand", found[:1], 1},
		"a list with one too many": {"bertrand", append(found, found[0]), 2},
	} {
		got := known(t, c.game).Compare(c.equilibria)
		if got.ListAgrees || got.Found != c.common {
			t.Errorf("%s: %+v", what, got)
		}
	}
	uniform := known(t, "ecard").Compare([]games.Strategy{open(t, "ecard").Uniform()})
	near(t, "the error of opening with 1/2 for 1/5", uniform.OpeningError, 0.3, 1e-15)
	same(t, "its verdict", uniform.OpeningAgrees, false)

	value := known(t, "kuhn").Value
	same(t, "another rational within the bounds", value.Agrees(big.NewRat(-1, 17), -1, 1), false)
	same(t, "bounds that miss the value", value.Agrees(nil, 0, 1), false)
}

func TestDominance(t *testing.T) {
	explain := func(name string, weak bool) (removed []string, survivors [][]string) {
		solution := solve(t, name, exact.Options{})
		game := solution.Equilibria[0].Strategy.Game()
		e, err := explain.Solution(t.Context(), game, solution, explain.Options{Weak: weak})
		if err != nil {
			t.Fatal(err)
		}
		for _, r := range e.Removals {
			removed = append(removed, fmt.Sprintf("round %d: player %d's %s", r.Round, r.Player, r.Action))
		}
		return removed, e.Survivors
	}
	removed, _ := explain("prisoners-dilemma", false)
	same(t, "prisoners", removed, []string{"round 1: player 0's deny", "round 1: player 1's deny"})
	removed, _ = explain("boxed-pigs", false)
	same(t, "pigs", removed, []string{"round 1: player 1's press", "round 2: player 0's wait"})
	removed, _ = explain("battle-of-the-sexes", false)
	same(t, "battle of the sexes", removed, nil)
	_, survivors := explain("bertrand", true)
	same(t, "weak dominance in Bertrand, which loses (3, 3)", survivors, [][]string{{"4"}, {"4"}})
}

func TestMarketsAgainstMonopoly(t *testing.T) {
	same(t, "cournot", known(t, "cournot").Tables[0].Rows, [][]string{
		{"Monopoly", "6", "8", "36", "18"},
		{"Cournot", "8", "6", "32", "32"},
		{"Perfect competition", "12", "2", "0", "72"},
	})
	same(t, "one firm", equilibrium(t, "cournot:firms=1").ExactPayoffs[0].RatString(), "36")
	for name, want := range map[string]string{
		"cournot:step=continuous,firms=3": "[3 3 3] earn [9 9 9]",
		"bertrand:step=continuous":        "[3 3] earn [0 0]",
	} {
		solution := known(t, name).Continuous
		same(t, name, fmt.Sprint(solution.Moves, " earn ", solution.Payoffs), want)
	}
}

func TestCournotBestResponse(t *testing.T) {
	game := open(t, "cournot:step=1/2")
	const actions = 25
	for other := range 13 {
		probs := make([]float64, 2*actions)
		probs[0] = 1
		probs[actions+2*other] = 1
		strategy, err := game.NewStrategy(probs)
		if err != nil {
			t.Fatal(err)
		}
		steps := slices.Index(strategy.BestResponse(0).At(0), 1)
		near(t, fmt.Sprint("the best response to ", other), float64(steps)/2, 6-float64(other)/2, 0)
	}
}

func TestLearnersEndAStepAboveCostInBertrand(t *testing.T) {
	near(t, "the chance of price 4", train(t, "bertrand", "cfr+", nil, 1000).Average().At(0)[4], 1, 0.01)
	near(t, "the chance of price 3.25", train(t, "bertrand:step=1/4", "cfr+", nil, 20_000).Average().At(0)[13], 1, 0.01)
}

func TestFictitiousPlayCyclesOnShapleysGame(t *testing.T) {
	learner := train(t, "shapley", "fp", []float64{1, 0, 0, 0, 1, 0}, 0)
	for range 10 {
		learner.Step(10_000)
		if learner.Average().Evaluate().NashConv < 0.05 {
			t.Fatalf("it settles at %v", learner.Average().Probs())
		}
	}
}

func TestRandomGameFollowsItsSeed(t *testing.T) {
	game := open(t, "random:rows=60,cols=70")
	near(t, "the payoff range", game.PayoffRange(), 200, 0)
	same(t, "zero-sum", game.ConstantSum(), true)
	same(t, "the same seed", open(t, "random:rows=60,cols=70,seed=1").Digest() == game.Digest(), true)
	same(t, "another seed", open(t, "random:rows=60,cols=70,seed=2").Digest() == game.Digest(), false)
}
