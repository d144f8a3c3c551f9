package agents

import (
	"testing"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/internal/engine"
	"github.com/nashlab/nashlab/internal/num/random"
)

const ticTacToe = "../../examples/tic-tac-toe.star"

// searchedStrategy has the frequencies of the search's choices at every decision.
func searchedStrategy(t *testing.T, game *games.Game, simulations, samples int) games.Strategy {
	t.Helper()
	compiled := engine.Unwrap(game)
	s := newSearch(t.Context(), compiled, searchParams{simulations, 1})
	s.stream = *random.New(1, "test", 0)
	probs := make([]float64, compiled.Size)
	for decision, d := range compiled.Decisions {
		for range samples {
			action, err := s.choose(decision)
			if err != nil {
				t.Fatal(err)
			}
			probs[d.Offset+action] += 1 / float64(samples)
		}
	}
	strategy, err := game.NewStrategy(probs)
	if err != nil {
		t.Fatal(err)
	}
	return strategy
}

// Three players take one or two stones in turn. A stone pays 1 and the last one 3 more, and after taking two the
// player may slip, and lose the rest of the pile to nobody.
const threeWithChance = `
players = 3
def start(p): return go((5, 0))
def turn(p, state): return state[1] % 3
def actions(p, state, player): return [1, 2][:state[0]]
def step(p, state, action):
    left = state[0] - action
    pay = [(action + (0 if left else 3)) * int(i == state[1] % 3) for i in range(3)]
    if left == 0:
        return end(pay)
    on = go((left, state[1] + 1, state, action), reward = pay)
    return on if action == 1 else chance([(3, on), (1, end([-6 * x for x in pay]))])
`

func TestSearchComesNearAnEquilibrium(t *testing.T) {
	for _, c := range []struct {
		game    string
		samples int
		most    float64 // NashConv, as a share of that of uniform play
	}{
		{writeScript(t, threeWithChance), 1, 1e-9},
		{writeScript(t, threeWithChance+"def observe(p, state, player): return state"), 1, 1e-9}, // as a tree
		{"pd@repeated:rounds=2", 30, 0.2},
		{"../../examples/penalty.csv", 300, 0.6},
	} {
		game := openGame(t, c.game)
		got := searchedStrategy(t, game, 2000, c.samples).Evaluate().NashConv
		if uniform := game.Uniform().Evaluate().NashConv; !(got < c.most*uniform) {
			t.Errorf("%s: NashConv is %v, and %v for uniform play", game.Name(), got, uniform)
		}
	}
}

func TestSearchWinsAGameWhoseStatesRecur(t *testing.T) {
	if result := play(t, "bobozan", 200, "mcts:simulations=200", "uniform"); result.Mean[0] < 5*result.Stderr[0] {
		t.Errorf("it gets %v ± %v against uniform play", result.Mean[0], result.Stderr[0])
	}
}

// BenchmarkSearch chooses the first move of tic-tac-toe.
func BenchmarkSearch(b *testing.B) {
	const simulations = 1000
	s := newSearch(b.Context(), engine.Unwrap(openGame(b, ticTacToe)), searchParams{simulations, 1})
	s.stream = *random.New(1, "benchmark", 0)
	for b.Loop() {
		if _, err := s.choose(0); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(float64(b.N*simulations)/b.Elapsed().Seconds(), "simulations/s")
}
