package catalog_test

import (
	"slices"
	"testing"
)

func TestBobozanForThree(t *testing.T) {
	// At target 1, whoever charges first wins. Against two random players that is a pot of 3 shared with none, one or
	// two of them, with chances 1/4, 1/2 and 1/4.
	first := open(t, "bobozan:players=3,target=1").Uniform().Evaluate()
	near(t, "charging at once", first.BestResponse[0], 2./4+0.5/2, 1e-12)

	for moves, want := range map[[3]string][]float64{
		{"attack", "charge", "charge"}: {2, -1, -1},
		{"charge", "charge", "defend"}: {0.5, 0.5, -1},
		{"charge", "attack", "defend"}: nil, // the first is out, and the others play on
	} {
		match := open(t, "bobozan:players=3,energy1=2,energy2=2").NewMatch()
		var actions []int
		for p, move := range moves {
			actions = append(actions, slices.Index(match.Actions(p), move))
		}
		match.Step(actions...)
		if got := match.Rewards(); !slices.Equal(got, want) {
			t.Errorf("%v pays %v, want %v", moves, got, want)
		}
		if want == nil {
			near(t, "the discount", match.Chance()[0], 0.99, 1e-15)
			match.Follow(0)
			same(t, "the next state", match.StateName(), "energy out-1-0")
		}
	}
}
