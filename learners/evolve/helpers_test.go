package evolve

import (
	"math"
	"slices"
	"testing"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/internal/testutil/testgames"
)

// symmetric returns the game of two players in which the row's payoffs are given.
func symmetric(t testing.TB, rows ...[]int) *games.Game {
	return testgames.FromPayoffFunc(t, []int{len(rows), len(rows)}, func(c []int) []games.Number {
		return []games.Number{games.Int(rows[c[0]][c[1]]), games.Int(rows[c[1]][c[0]])}
	})
}

func hawkDove(t testing.TB) *games.Game { return symmetric(t, []int{-2, 2}, []int{0, 1}) }
func stagHunt(t testing.TB) *games.Game { return symmetric(t, []int{4, 0}, []int{3, 2}) }

// cycle is rock-paper-scissors with the given stakes.
func cycle(t testing.TB, win, loss int) *games.Game {
	return symmetric(t, []int{0, -loss, win}, []int{win, 0, -loss}, []int{-loss, win, 0})
}

// threshold is the game of some players in which all gain 8 if enough take the first action, which costs 2.
func threshold(t testing.TB, players, needed int) *games.Game {
	return testgames.FromPayoffFunc(t, slices.Repeat([]int{2}, players), func(c []int) (payoffs []games.Number) {
		for _, action := range c {
			payoff := 2 * (action - 1)
			if count(c, 0) >= needed {
				payoff += 8
			}
			payoffs = append(payoffs, games.Int(payoff))
		}
		return payoffs
	})
}

func run(t testing.TB, game *games.Game, options Options) *Result {
	t.Helper()
	r, err := Run(t.Context(), game, options)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func near(t testing.TB, what string, got Shares, tolerance float64, want ...float64) {
	t.Helper()
	if !slices.EqualFunc(slices.Concat(got...), want, func(a, b float64) bool { return math.Abs(a-b) <= tolerance }) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}
