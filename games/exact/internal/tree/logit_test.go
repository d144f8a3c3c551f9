package tree

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/internal/engine"
	"github.com/nashlab/nashlab/internal/testutil/testtrees"
)

// byLogit solves a tree as Solve does once the search of pure strategies has spent its budget.
func byLogit(ctx context.Context, g *engine.Game, options Options) (Result, error) {
	s := newSolver(ctx, g, options)
	s.searchWork = maxSearchWork + 1
	return s.solveAll(SubgameRoots(g))
}

func TestLogitPathEndsAtAnEquilibriumOfRandomTrees(t *testing.T) {
	followed := 0
	exact := 0
	for seed := range 300 {
		gen := testtrees.Generator{Players: 3 + seed%2, Depth: 4 + seed%3, Payoffs: []int{2, 3, 5, 40}[seed/2%4],
			Seen: float64(seed%5) / 8}
		root := gen.Generate(seed)
		if seed%3 == 0 { // constant sums make for mixed equilibria
			root = root.WithPayoffs(func(x []games.Number) []games.Number {
				return append([]games.Number{games.Int(0).Sub(x[1]).Sub(x[2])}, x[1:]...)
			})
		}
		g := testtrees.Compile(t, gen.Players, root)
		result, err := byLogit(t.Context(), g, defaultOptions)
		switch {
		case err != nil:
			t.Errorf("seed %d: %v", seed, err)
		case result.Method != Logit:
			continue
		case result.Exact != nil:
			payoffsOf(t, g, result)
			exact++
		case certifiedGap(t, g, result) > 1e-10:
			t.Errorf("seed %d: NashConv is %v of the range", seed, certifiedGap(t, g, result))
		}
		followed++
	}
	if followed < 200 || exact < followed*9/10 {
		t.Errorf("%d paths were followed, and %d ended in fractions", followed, exact)
	}
}

func TestLogitPathReportsProgressAndStops(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	status := ""
	_, err := byLogit(ctx, builtIn(t, "kuhn:players=3"), Options{Progress: func(s string) { status = s; cancel() }})
	if !errors.Is(err, context.Canceled) || !strings.HasPrefix(status, "logit path") {
		t.Errorf("the status is %q, and the error %v", status, err)
	}
}
