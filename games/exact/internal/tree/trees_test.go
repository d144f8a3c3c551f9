package tree

import (
	"math/big"
	"slices"
	"testing"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/games/exact/internal/certify"
	"github.com/nashlab/nashlab/internal/engine"
)

var defaultOptions = Options{MaxBits: 6000, Progress: func(string) {}}

// proved solves a game, and returns the payoffs that the certificate of its exact equilibrium gives.
func proved(t testing.TB, g *engine.Game) (Result, []*big.Rat) {
	t.Helper()
	result, err := Solve(t.Context(), g, defaultOptions)
	if err != nil {
		t.Fatal(err)
	}
	return result, payoffsOf(t, g, result)
}

func payoffsOf(t testing.TB, g *engine.Game, result Result) []*big.Rat {
	t.Helper()
	if result.Exact == nil {
		t.Fatal("the answer is not exact")
	}
	if _, err := (*games.Game)(engine.Wrap(g)).NewExactStrategy(result.Exact); err != nil {
		t.Fatal(err)
	}
	proof, err := certify.Exact(t.Context(), g, result.Exact)
	if err != nil {
		t.Fatal(err)
	}
	if proof.NashConv.Sign() != 0 {
		t.Fatalf("NashConv is %v by method %d", proof.NashConv, result.Method)
	}
	return proof.Payoffs
}

// certifiedGap is the NashConv of an answer in floats, as a fraction of the payoff range.
func certifiedGap(t testing.TB, g *engine.Game, result Result) float64 {
	t.Helper()
	if _, err := (*games.Game)(engine.Wrap(g)).NewStrategy(result.Probs); err != nil {
		t.Fatal(err)
	}
	bounds, err := certify.Float(t.Context(), g, result.Probs)
	if err != nil {
		t.Fatal(err)
	}
	return bounds.NashConv / g.Range
}

// pureStrategies lists a player's reduced strategies, each as an action by decision name.
func pureStrategies(g *engine.Game, player int) []map[string]int {
	strategies := []map[string]int{{}}
	for i := g.First[player]; i < g.First[player+1] && len(strategies) < 1000; i++ {
		var longer []map[string]int
		for _, s := range strategies {
			if !leadsTo(g, s, i) {
				longer = append(longer, s)
				continue
			}
			for a := range g.Decisions[i].Actions {
				extended := map[string]int{g.Decisions[i].Name: a}
				for name, action := range s {
					extended[name] = action
				}
				longer = append(longer, extended)
			}
		}
		strategies = longer
	}
	return strategies
}

func leadsTo(g *engine.Game, strategy map[string]int, decision int) bool {
	parent := int(g.Tree().Parent[decision])
	return parent < 0 || slices.ContainsFunc(g.Decisions, func(d engine.Decision) bool {
		action, ok := strategy[d.Name]
		return ok && d.Offset+action == parent
	})
}
