package exact_test

import (
	"math"
	"testing"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/games/exact"
	"github.com/nashlab/nashlab/internal/testutil/testgames"
)

// bestOnGrid tries every mix of a leader's two actions in sixtieths. With whole payoffs that span at most 3, the
// follower's ties all lie on that grid.
func bestOnGrid(game *games.Game, leader, responses int) float64 {
	best := math.Inf(-1)
	for share := range 61 {
		earned := [2]float64{math.Inf(-1), math.Inf(-1)}
		for response := range responses {
			var sum [2]float64
			for action, weight := range []int{share, 60 - share} {
				choices := []int{response, response}
				choices[leader] = action
				for player, payoff := range game.Payoffs(choices) {
					sum[player] += float64(weight) * payoff.Float()
				}
			}
			if gain := sum[1-leader] - earned[1-leader]; gain > 0 || gain == 0 && sum[leader] > earned[leader] {
				earned = sum
			}
		}
		best = max(best, earned[leader]/60)
	}
	return best
}

func TestCommitAgainstAGrid(t *testing.T) {
	for seed := range uint64(200) {
		leader := int(seed % 2)
		shape := []int{4, 4}
		shape[leader] = 2
		game := testgames.Random(t, seed, 4, seed%5 == 0, shape...)
		c, err := exact.Commit(t.Context(), game, leader)
		if err != nil {
			t.Fatal(err)
		}
		if want := bestOnGrid(game, leader, 4); math.Abs(c.Payoffs[leader]-want) > 1e-12 {
			t.Errorf("seed %d: the leader earns %v, want %v", seed, c.Payoffs[leader], want)
		}
	}
}

func TestCommitmentPaysNoLessThanAnyEquilibrium(t *testing.T) {
	for seed := range uint64(40) {
		game := testgames.Random(t, seed, 5, false, 5, 6)
		c, err := exact.Commit(t.Context(), game, 0)
		if err != nil {
			t.Fatal(err)
		}
		for _, e := range testgames.Solved(t, game, exact.Options{All: true}).Equilibria {
			if e.ExactPayoffs[0].Cmp(c.ExactPayoffs[0]) > 0 {
				t.Errorf("seed %d: %v by commitment, %v in an equilibrium", seed, c.ExactPayoffs[0], e.ExactPayoffs[0])
			}
		}
	}
}
