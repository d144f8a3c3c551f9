package games_test

import (
	"fmt"
	"testing"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/internal/engine"
)

// roundTable lets the players in turn take the pot or pass, twice round the table. Now and then chance ends the game.
type roundTable struct{ players int }

func (roundTable) Start() outcome       { return games.Go(0) }
func (r roundTable) Turn(move int) int  { return move % r.players }
func (roundTable) Observe(move int) int { return move }
func (roundTable) Actions(int) []string { return []string{"take", "pass"} }

func (r roundTable) Step(move, action int) outcome {
	end := games.End[int](payoffs(dice(1, fmt.Sprint(move, action)), r.players)...)
	switch {
	case action == 0 || move == 2*r.players-1:
		return end
	case move%5 == 0:
		return games.Chance(branch(1, end), branch(9, games.Go(move+1)))
	}
	return games.Go(move + 1)
}

func TestTreesOfManyPlayersAgreeWithTheirRules(t *testing.T) {
	for _, players := range []int{15, 16, 21} { // on both sides of the engine's change of method
		game, err := games.NewTree[int, int](t.Context(), roundTable{players},
			games.Options{Players: make([]string, players)})
		if err != nil {
			t.Fatal(err)
		}
		g := engine.Unwrap(game)
		rng := dice(2, "strategy")
		var probs []float64
		for range g.Decisions {
			take := float64(rng.IntN(3)) / 20
			probs = append(probs, take, 1-take)
		}
		strategy, _ := game.NewStrategy(probs)
		got := strategy.Evaluate()
		if want := byTheRules(strategy); !near(got.Payoffs, want) {
			t.Errorf("%d players: payoffs %v, want %v", players, got.Payoffs, want)
		}
		responses, leaks, err := strategy.Exploit(t.Context(), 2)
		if err != nil {
			t.Fatal(err)
		}
		leaked := make([]float64, players)
		for _, leak := range leaks {
			leaked[leak.Player] += leak.Gain
		}
		for p, best := range got.BestResponse {
			want := bestPure(game, strategy.Probs(), p, g.First[p])
			reached := byTheRules(strategy.With(p, responses))[p]
			if !near([]float64{best, reached, got.Payoffs[p] + leaked[p]}, []float64{want, want, want}) {
				t.Errorf("player %d of %d can get %v, is promised %v, gets %v and leaks %v", p, players, want, best, reached, leaked[p])
			}
		}
	}
}
