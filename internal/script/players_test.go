package script

import (
	"math"
	"testing"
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
