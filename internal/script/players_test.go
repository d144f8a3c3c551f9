package script

import (
	"math"
	"testing"

	"github.com/nashlab/nashlab/games/exact"
)

func TestAnyPlayersPayoffsAndDiscounts(t *testing.T) {
	const atOnce = `
players = 3
def start(p): return go(0)
def actions(p, state, player): return range(player + 2)
`
	const inTurn = `
players = ["A", "B", "C"]
def start(p): return go(0)
def turn(p, state): return state % 3
def actions(p, state, player): return [0, 2]
def step(p, state, action):
    reward = [action if i == state else 0 for i in range(3)]
    return go(state + 1, reward, discount = 0.5) if state < 2 else end(reward)
`
	// In uniform play a player's mean action is half the largest, and a best response takes the largest.
	for source, want := range map[string][]float64{
		atOnce + "def step(p, state, *moves): return go(0, moves, discount = 0.9)":      {5, 10, 15},
		atOnce + "def step(p, state, a, b, c): return go(0, [a, b, c], discount = 1/2)": {1, 2, 3},
		inTurn: {1, 0.5, 0.25},
		inTurn + "def observe(p, state, player): return state": {1, 0.5, 0.25},
	} {
		game, err := compileQuickly(t, source, "")
		if err != nil {
			t.Fatal(err)
		}
		got := game.Uniform().Evaluate()
		for p, payoff := range want {
			if math.Abs(got.Payoffs[p]-payoff) > 1e-9 || math.Abs(got.BestResponse[p]-2*payoff) > 1e-9 {
				t.Errorf("%s\ngives %+v, want the payoffs %v", source, got, want)
			}
		}
	}
}

// Whatever is at stake, the Emperor side wins a round with probability 4/5. That leaves Kaiji a choice of stakes alone.
func TestTheECardMatchIsWorthWhatItsStakesAre(t *testing.T) {
	const rounds, fullGap = 7, 6
	later := make([]float64, fullGap+1) // Kaiji's value by the gap
	later[0] = -50
	for round := rounds - 1; round >= 0; round-- {
		wins, odds := 0.8, 1.0
		if round/3%2 == 1 {
			wins, odds = 0.2, 5
		}
		for gap := fullGap; gap > 0; gap-- {
			best := math.Inf(-1)
			for stake := 1; stake <= gap; stake++ {
				best = max(best, wins*(odds*float64(stake)+later[gap])+(1-wins)*(later[gap-stake]-float64(stake)))
			}
			later[gap] = best
		}
	}
	got := solve(t, example(t, "ecard-match", "rounds=7,gap=6"), exact.Options{})[0].Payoffs[0]
	if math.Abs(got-later[fullGap]) > 1e-9 {
		t.Errorf("the match is worth %v to Kaiji, want %v", got, later[fullGap])
	}
}
