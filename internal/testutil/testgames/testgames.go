// Package testgames opens, makes and solves games for tests.
package testgames

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/games/catalog"
	"github.com/nashlab/nashlab/games/exact"
)

// payoffRules are normal-form rules whose actions are named a, b, c and so on.
type payoffRules struct {
	shape []int
	pay   func(choices []int) []games.Number
}

func (r payoffRules) Actions(player int) []string {
	names := make([]string, r.shape[player])
	for i := range min(len(names), 26) {
		names[i] = string(rune('a' + i))
	}
	return names
}

func (r payoffRules) Payoffs(choices []int) []games.Number { return r.pay(choices) }

// FromPayoffFunc builds a normal-form game from each player's number of actions and a payoff function.
func FromPayoffFunc(t testing.TB, shape []int, pay func(choices []int) []games.Number) *games.Game {
	t.Helper()
	var players []string
	for p := range shape {
		players = append(players, fmt.Sprint("P", p+1))
	}
	game, err := games.NewNormal(t.Context(), payoffRules{shape, pay}, games.Options{Players: players})
	if err != nil {
		t.Fatal(err)
	}
	return game
}

// FromPayoffList builds a normal-form game from a list of payoffs: profile by profile, with the last player's action
// changing fastest, and in each profile player by player.
func FromPayoffList(t testing.TB, shape []int, payoffs ...int) *games.Game {
	t.Helper()
	return FromPayoffFunc(t, shape, func(choices []int) (numbers []games.Number) {
		profile := 0
		for p, action := range choices {
			profile = profile*shape[p] + action
		}
		for _, v := range payoffs[profile*len(shape):][:len(shape)] {
			numbers = append(numbers, games.Int(v))
		}
		return numbers
	})
}

// Random builds a normal-form game with seeded random payoffs from 0 to levels−1. If zeroSum is set,
// the second player gets the negative of the first's.
func Random(t testing.TB, seed uint64, levels int, zeroSum bool, shape ...int) *games.Game {
	t.Helper()
	r := rand.New(rand.NewPCG(seed, 1))
	return FromPayoffFunc(t, shape, func([]int) (numbers []games.Number) {
		for range shape {
			numbers = append(numbers, games.Int(r.IntN(levels)))
		}
		if zeroSum {
			numbers[1] = numbers[0].Neg()
		}
		return numbers
	})
}

// Solved solves a game, or fails the test.
func Solved(t testing.TB, game *games.Game, options exact.Options) *exact.Solution {
	t.Helper()
	s, err := exact.Solve(t.Context(), game, options)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// Open builds a built-in game, or fails the test.
func Open(t testing.TB, name string) *games.Game {
	t.Helper()
	game, err := catalog.Open(t.Context(), name, games.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return game
}
