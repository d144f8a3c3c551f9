package games_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/games/catalog"
	"github.com/nashlab/nashlab/internal/engine"
)

func TestLeaksAddUpToTheGain(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for _, name := range []string{"boxed-pigs", "kuhn", "leduc", "ecard", "goldrush:coins=3,chips=4", "bobozan"} {
		game, err := catalog.Open(t.Context(), name, games.Options{})
		if err != nil {
			t.Fatal(err)
		}
		probs := game.Uniform().Probs()
		for i := range probs {
			probs[i] = random.Float64()
		}
		engine.Unwrap(game).Normalize(probs)
		strategy, err := game.NewStrategy(probs)
		if err != nil {
			t.Fatal(err)
		}
		e := strategy.Evaluate()
		_, leaks, err := strategy.Exploit(t.Context(), math.MaxInt)
		if err != nil {
			t.Fatal(err)
		}
		for p := range game.Players() {
			total, last := 0.0, math.Inf(1)
			for _, leak := range leaks {
				if leak.Player != p {
					continue
				}
				if leak.Gain <= 0 || leak.Gain > last {
					t.Errorf("%s: %v comes after a gain of %v", name, leak, last)
				}
				total += leak.Gain
				last = leak.Gain
			}
			if want := e.BestResponse[p] - e.Payoffs[p]; math.Abs(total-want) > 1e-8 {
				t.Errorf("%s, player %d: the leaks add up to %v, want %v", name, p, total, want)
			}
		}
	}
}
