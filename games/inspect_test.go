package games_test

import (
	"fmt"
	"math/big"
	"path/filepath"
	"slices"
	"testing"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/games/gamefile"
	"github.com/nashlab/nashlab/internal/testutil/testgames"
)

func TestSizeCyclesAndPayoffSum(t *testing.T) {
	type facts struct {
		size                games.Size
		cyclic, constantSum bool
	}
	for name, want := range map[string]facts{
		"shapley":          {size: games.Size{Profiles: 9}},
		"ecard":            {size: games.Size{Profiles: 4*4 + 1, States: 5}, constantSum: true},
		"bobozan:target=1": {size: games.Size{Profiles: 4, States: 1}, cyclic: true, constantSum: true},
		"kuhn":             {size: games.Size{Terminals: 30}, constantSum: true},
	} {
		game := testgames.Open(t, name)
		sum, constant := game.PayoffSum()
		if got := (facts{game.Size(), game.Cyclic(), constant}); got != want || sum.Sign() != 0 {
			t.Errorf("%s: got %+v and the sum %v, want %+v", name, got, sum, want)
		}
	}
}

func TestPayoffsAreThoseOfTheRules(t *testing.T) {
	pay := func(c []int) []games.Number {
		return []games.Number{games.Int(c[0]), games.Fraction(c[1], 3), games.Int(-c[2])}
	}
	game := testgames.FromPayoffFunc(t, []int{2, 3, 4}, pay)
	for i := range 24 {
		choices := []int{i % 2, i / 2 % 3, i / 6}
		if got, want := fmt.Sprint(game.Payoffs(choices)), fmt.Sprint(pay(choices)); got != want {
			t.Errorf("%v pays %s, want %s", choices, got, want)
		}
	}
	defer func() {
		if recover() == nil {
			t.Error("an action out of range was given another profile's payoffs")
		}
	}()
	game.Payoffs([]int{0, 0, 4})
}

func TestOnlyGamesThatAreWonOrLostHaveStakes(t *testing.T) {
	for name, want := range map[string]string{
		"bobozan": "1", "goofspiel": "1", "ecard:win=3,loss=3": "3",
		"ecard": "", "ecard:variant=keep-none,loss=1": "", "kuhn": "", "shapley": "",
	} {
		got := ""
		if stakes, ok := testgames.Open(t, name).Stakes(); ok {
			got = stakes.Win.String()
		}
		if got != want {
			t.Errorf("a win in %s pays %q, want %q", name, got, want)
		}
	}
}

func TestScoreOfAConstantSumGame(t *testing.T) {
	game := testgames.FromPayoffList(t, []int{1, 2}, 10, 2, 2, 10)
	if sum, _ := game.PayoffSum(); sum.String() != "12" {
		t.Errorf("10 and 2 add up to %v", sum)
	}
	stakes, _ := game.Stakes()
	if score := stakes.Score(games.Int(8)); score.String() != "3/4" {
		t.Errorf("a mean of 8 between 2 and 10 scores %v", score)
	}
}

func TestSettingsOfAScript(t *testing.T) {
	path := filepath.Join("..", "examples", "pig.star")
	game, err := gamefile.Open(t.Context(), path, "goal=4", gamefile.Options{})
	if err != nil {
		t.Fatal(err)
	}
	isGoal := func(s games.Setting) bool { return s.Name == "goal" && s.Value == "4" }
	if settings := game.Settings(); !slices.ContainsFunc(settings, isGoal) {
		t.Errorf("the settings are %+v", settings)
	}
}

func TestReachOfUniformPlayInKuhnPoker(t *testing.T) {
	game := testgames.Open(t, "kuhn")
	want := map[string]float64{"K": 1. / 3, "K: pass": 1. / 6, "K: bet": 1. / 6, "K: pass bet": 1. / 12}
	got := map[string]float64{}
	reach := game.Uniform().Reach()
	for i, d := range game.Decisions() {
		got[d.Name] = reach[i]
	}
	for name := range want {
		if got[name] != want[name] {
			t.Errorf("%s is reached with probability %v, want %v", name, got[name], want[name])
		}
	}
}

func TestFirstStatesFollowTheStrategy(t *testing.T) {
	game := testgames.Open(t, "ecard")
	if got := game.Uniform().FirstStates(3); !slices.Equal(got, []int{0, 1, 2}) {
		t.Errorf("uniform play first reaches %v", got)
	}
	// Showing the Emperor and the Slave at once ends the match in its first state.
	atOnce, err := game.NewStrategy(slices.Repeat([]float64{1, 0, 1, 0, 1, 0, 1, 0, 1}, 2))
	if err != nil {
		t.Fatal(err)
	}
	if got := atOnce.FirstStates(3); !slices.Equal(got, []int{0}) {
		t.Errorf("a match of one round reaches %v", got)
	}
}

func TestExactActionValues(t *testing.T) {
	third := big.NewRat(1, 3)
	twoThirds := big.NewRat(2, 3)
	game := testgames.Open(t, "battle-of-the-sexes")
	strategy, err := game.NewExactStrategy([]*big.Rat{third, twoThirds, third, twoThirds})
	if err != nil {
		t.Fatal(err)
	}
	if got := fmt.Sprint(strategy.ExactActionValues()); got != "[2/3 2/3 1/3 4/3]" {
		t.Errorf("the actions earn %s", got)
	}
}
