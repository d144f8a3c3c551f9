package script

import (
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/games/exact"
)

func example(t testing.TB, name, params string) *games.Game {
	t.Helper()
	source, err := os.ReadFile("../../examples/" + name + ".star")
	if err != nil {
		t.Fatal(err)
	}
	game, err := Compile(t.Context(), name+".star", source, params, games.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return game
}

func solve(t *testing.T, game *games.Game, options exact.Options) []exact.Equilibrium {
	t.Helper()
	solution, err := exact.Solve(t.Context(), game, options)
	if err != nil {
		t.Fatal(err)
	}
	return solution.Equilibria
}

func TestOnlyAConditionalPromiseHelps(t *testing.T) {
	for params, want := range map[string][]string{"": {"confess confess", "promise promise"}, "conditional=no": {"confess confess"}} {
		var got []string
		for _, e := range solve(t, example(t, "promise", params), exact.Options{Pure: true}) {
			var profile []string
			for _, row := range e.Strategy.Rows() {
				profile = append(profile, row.Actions[slices.Index(row.Probs, 1)])
			}
			got = append(got, strings.Join(profile, " "))
		}
		if slices.Sort(got); !slices.Equal(got, want) {
			t.Errorf("with %q the pure equilibria are %q, want %q", params, got, want)
		}
	}
}

func TestTicTacToeHasTheKnownPositions(t *testing.T) {
	game := example(t, "tic-tac-toe", "")
	// Of 5,478 legal positions, 958 are over.
	if got := len(game.Decisions()) / 2; got != 5478-958 {
		t.Errorf("%d positions", got)
	}
	// In random play X wins 737 games in 1,260, and O wins 363.
	if got := game.Uniform().Evaluate().Payoffs[0]; math.Abs(got-(737.0-363)/1260) > 1e-12 {
		t.Errorf("random play pays %v", got)
	}
}

func BenchmarkCompile(b *testing.B) {
	for _, c := range [][2]string{{"tic-tac-toe", ""}, {"pig", "goal=100"}, {"high-card", "cards=100"}} {
		b.Run(c[0], func(b *testing.B) {
			for b.Loop() {
				example(b, c[0], c[1])
			}
		})
	}
}
