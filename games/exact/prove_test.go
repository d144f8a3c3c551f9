package exact

import (
	"math/big"
	"strings"
	"testing"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/games/catalog"
	"github.com/nashlab/nashlab/internal/fault"
	"github.com/nashlab/nashlab/internal/testutil/markovtest"
)

func openForProof(t *testing.T, name string) *games.Game {
	t.Helper()
	game, err := catalog.Open(t.Context(), name, games.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return game
}

// falseClaim is what a broken solver might return.
func falseClaim(strategy games.Strategy) *Solution {
	claim := Equilibrium{Strategy: strategy, Payoffs: []float64{7, -7},
		ExactPayoffs: []*big.Rat{big.NewRat(7, 1), big.NewRat(-7, 1)}}
	return &Solution{Equilibria: []Equilibrium{claim}, Complete: true, Bounds: []float64{7, 7}}
}

func TestAWrongAnswerGetsAnErrorOrHonestBounds(t *testing.T) {
	waiting := markovtest.Compile(t, markovtest.Table{{{markovtest.Go(0)}, {markovtest.Pay(1)}}})
	for game, value := range map[*games.Game]float64{
		openForProof(t, "matching-pennies"): 0,
		openForProof(t, "kuhn"):             -1.0 / 18,
		openForProof(t, "ecard"):            -0.2,
		openForProof(t, "bobozan"):          0,
		waiting:                             1, // its first action is optimal in the stage matrix, and never wins
	} {
		var first []float64
		for _, d := range game.Decisions() {
			first = append(append(first, 1), make([]float64, len(d.Actions)-1)...)
		}
		strategy, err := game.NewExactStrategy(markovtest.Rats(first))
		if err != nil {
			t.Fatal(err)
		}
		err = falseClaim(strategy).prove(t.Context(), game)
		if err == nil || fault.IsInput(err) || !strings.Contains(err.Error(), "failed its certificate") {
			t.Errorf("%s: a wrong exact answer gets the error %v", game.Name(), err)
		}
		strategy, err = game.NewStrategy(first)
		if err != nil {
			t.Fatal(err)
		}
		s := falseClaim(strategy)
		if err := s.prove(t.Context(), game); err != nil {
			t.Fatal(err)
		}
		e := s.Equilibria[0]
		if s.Bounds[0] > value || s.Bounds[1] < value || e.NashConv < strategy.Evaluate().NashConv ||
			e.Payoffs[0] == 7 || e.ExactPayoffs != nil || s.Complete || len(s.Notes) != 1 {
			t.Errorf("%s: a wrong answer in floats comes out as %+v", game.Name(), s)
		}
	}
}

func TestListsAreRefusedWhereTheyHaveNoEnd(t *testing.T) {
	for name, reason := range map[string]string{"ecard": "zero-sum"} {
		for option, options := range map[string]Options{"Options.All": {All: true}, "Options.Pure": {Pure: true}} {
			_, err := Solve(t.Context(), openForProof(t, name), options)
			if !fault.IsInput(err) || !strings.HasPrefix(err.Error(), option) ||
				!strings.Contains(err.Error(), reason) {
				t.Errorf("%s %s: %v", name, option, err)
			}
		}
	}
}
