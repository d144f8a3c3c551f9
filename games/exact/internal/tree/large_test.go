package tree

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/games/catalog"
	"github.com/nashlab/nashlab/internal/engine"
	"github.com/nashlab/nashlab/internal/testutil/testtrees"
)

func builtIn(t testing.TB, name string) *engine.Game {
	t.Helper()
	game, err := catalog.Open(t.Context(), name, games.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return engine.Unwrap(game)
}

// raked returns a game in which the house takes a twentieth of all winnings.
func raked(t testing.TB, g *engine.Game) *engine.Game {
	var write func(n engine.Node) *testtrees.Node
	write = func(n engine.Node) *testtrees.Node {
		copied := &testtrees.Node{Player: int(n.Player)}
		for _, child := range g.Tree().Nodes[n.First:][:n.Count] {
			copied.Children = append(copied.Children, write(child))
			copied.Weights = append(copied.Weights, 1)
		}
		if n.Player >= 0 {
			copied.Name = g.Decisions[n.Ref].Name
		}
		for p := 0; n.Player == engine.TerminalNode && p < 2; p++ {
			x := games.FromRat(g.Numbers.Exact[g.Tree().Payoff[p][n.Ref]])
			if x.Sign() > 0 {
				x = x.Mul(games.Fraction(19, 20))
			}
			copied.Payoffs = append(copied.Payoffs, x)
		}
		return copied
	}
	return testtrees.Compile(t, 2, write(g.Tree().Nodes[0]))
}

func TestPokerWithARake(t *testing.T) {
	if result, _ := proved(t, raked(t, builtIn(t, "leduc:ranks=2"))); result.Method != Lemke {
		t.Errorf("method %d solved a general-sum tree", result.Method)
	}
	_, err := Solve(t.Context(), raked(t, builtIn(t, "leduc:ranks=4")), defaultOptions)
	if !errors.Is(err, ErrTooLarge) {
		t.Errorf("a tree of 4,032 sequences gives %v", err)
	}
}

func TestEveryMethodReportsProgressAndStops(t *testing.T) {
	for name, g := range map[string]*engine.Game{
		"regret sweep":    builtIn(t, "liars-dice:sides=5"),
		"linear program":  builtIn(t, "leduc:ranks=2"),
		"Lemke":           raked(t, builtIn(t, "leduc:ranks=2")),
		"pure strategies": builtIn(t, "kuhn:players=3"),
	} {
		ctx, cancel := context.WithCancel(t.Context())
		status := ""
		_, err := Solve(ctx, g, Options{MaxBits: 6000, Progress: func(s string) { status = s; cancel() }})
		cancel()
		if !errors.Is(err, context.Canceled) || !strings.HasPrefix(status, name) {
			t.Errorf("%s: the status is %q, and the error %v", name, status, err)
		}
	}
}

func BenchmarkLemkeOnRakedLeduc(b *testing.B) {
	g := raked(b, builtIn(b, "leduc"))
	for b.Loop() {
		proved(b, g)
	}
}
