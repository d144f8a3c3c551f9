package exact_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/games/exact"
	"github.com/nashlab/nashlab/internal/testutil/testgames"
)

func TestManyPlayersIgnoreScaleAndShift(t *testing.T) {
	for seed := range uint64(20) {
		plain := testgames.Random(t, seed, 7, false, 2, 3, 2)
		scales := []games.Number{games.Int(1e12), games.Fraction(1, 1e12), games.Int(1)}
		scaled := testgames.FromPayoffFunc(t, []int{2, 3, 2}, func(c []int) (payoffs []games.Number) {
			for player, payoff := range plain.Payoffs(c) {
				payoffs = append(payoffs, payoff.Mul(scales[player]).Add(games.Int(1e18)))
			}
			return payoffs
		})
		for _, options := range []exact.Options{{}, {All: true}} {
			want := testgames.Solved(t, plain, options).Equilibria
			got := testgames.Solved(t, scaled, options).Equilibria
			if len(want) == 0 || !slices.EqualFunc(got, want, func(a, b exact.Equilibrium) bool {
				return slices.EqualFunc(a.Strategy.Probs(), b.Strategy.Probs(), func(x, y float64) bool {
					return math.Abs(x-y) < 1e-9
				})
			}) {
				t.Errorf("seed %d, all %v: %d equilibria differ from %d", seed, options.All, len(got), len(want))
			}
		}
	}
}

func TestSymmetricPairsWithKnownStability(t *testing.T) {
	for name, c := range map[string]struct {
		matrix [][]int
		want   string
	}{
		"hawk and dove":        {[][]int{{-2, 2}, {0, 1}}, "[1/3 2/3] true "},
		"stag hunt":            {[][]int{{4, 0}, {3, 3}}, "[1 0] true [0 1] true [3/4 1/4] false "},
		"a tie that is won":    {[][]int{{1, 2}, {1, 0}}, "[1 0] true "},
		"nothing at stake":     {[][]int{{0, 0}, {0, 0}}, "[1 0] false [0 1] false "},
		"wins outweigh losses": {[][]int{{0, -1, 2}, {2, 0, -1}, {-1, 2, 0}}, "[1/3 1/3 1/3] true "},
		"losses outweigh wins": {[][]int{{0, -2, 1}, {1, 0, -2}, {-2, 1, 0}}, "[1/3 1/3 1/3] false "},
	} {
		game := testgames.FromPayoffFunc(t, []int{len(c.matrix), len(c.matrix)}, func(a []int) []games.Number {
			return []games.Number{games.Int(c.matrix[a[0]][a[1]]), games.Int(c.matrix[a[1]][a[0]])}
		})
		s := testgames.Solved(t, game, exact.Options{Symmetric: true, All: true})
		got := ""
		for _, e := range s.Equilibria {
			got += fmt.Sprint(e.Strategy.Rows()[1].ExactProbs, *e.ESS, " ")
		}
		if got != c.want || !s.Complete {
			t.Errorf("%s: %s, complete %v", name, got, s.Complete)
		}
	}
}

func TestQuantalResponsePassesTiesThatStallTheFirstTry(t *testing.T) {
	for seed, shape := range map[uint64][]int{13: {4, 4}, 225: {4, 4}, 176: {3, 3, 3}} {
		q, err := exact.Quantal(t.Context(), testgames.Random(t, seed, 2, false, shape...), 1e5)
		if err != nil || q.Residual > 1e-8 {
			t.Errorf("seed %d: %+v, %v", seed, q, err)
		}
	}
}

func BenchmarkManyPlayers(b *testing.B) {
	for _, size := range [][2]int{{3, 3}, {10, 3}, {20, 3}, {6, 4}, {4, 5}, {3, 6}, {2, 8}} {
		b.Run(fmt.Sprintf("%d actions, %d players", size[0], size[1]), func(b *testing.B) {
			var tables []*games.Game
			for seed := uint64(0); len(tables) < 3; seed++ {
				game := testgames.Random(b, seed, 201, false, slices.Repeat(size[:1], size[1])...)
				if len(testgames.Solved(b, game, exact.Options{Pure: true}).Equilibria) == 0 {
					tables = append(tables, game)
				}
			}
			for b.Loop() {
				for _, game := range tables {
					testgames.Solved(b, game, exact.Options{})
				}
			}
		})
	}
}
