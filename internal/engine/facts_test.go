package engine_test

import (
	"math/big"
	"testing"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/internal/engine"
	"github.com/nashlab/nashlab/internal/testutil/testgames"
)

func TestOnlyGamesThatAreWonOrLostHaveAStake(t *testing.T) {
	for name, want := range map[string]string{
		"bobozan": "1", "goofspiel": "1", "ecard:win=3,loss=3": "3",
		"ecard": "", "ecard:variant=keep-none,loss=1": "", "kuhn": "", "shapley": "",
	} {
		game := testgames.Open(t, name)
		got := ""
		if stake := engine.Unwrap(game).Stake(); stake != nil {
			got = stake.RatString()
		}
		if got != want {
			t.Errorf("%s has the stake %q, want %q", name, got, want)
		}
	}
}

func TestScoreOfAConstantSumGame(t *testing.T) {
	win, loss := games.Int(10), games.Int(2)
	game, err := games.NewTable(t.Context(), games.Table{First: [][]games.Number{{win, loss}}, Second: [][]games.Number{{loss, win}}}, games.Options{})
	if err != nil {
		t.Fatal(err)
	}
	g := engine.Unwrap(game)
	if score := g.Score(big.NewRat(8, 1), g.Stake()); score.RatString() != "3/4" {
		t.Errorf("a mean of 8 between 2 and 10 scores %v", score)
	}
}
