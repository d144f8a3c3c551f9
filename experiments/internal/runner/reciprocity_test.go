// These tests are arithmetic, which the race detector only slows tenfold.
//go:build !race

package runner

import (
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/sim"
)

// One run shows both that the exact checks pass, and that those of the matches catch a fault.
func TestReciprocityCatchesFaultyMatches(t *testing.T) {
	t.Parallel()
	result := runBuiltin(t, "reciprocity", Options{
		simulate: func(ctx context.Context, s games.Strategy, options sim.Options) (*sim.Result, error) {
			options.Matches = 2
			return sim.Run(ctx, s.With(0, s.Game().Uniform()), options)
		},
		tournament: func(
			ctx context.Context, g *games.Game, all []sim.Contestant, o sim.Options,
		) (*sim.Tournament, error) {
			all[0].Strategy = new(g.Uniform())
			o.Matches = 50
			return sim.PlayTournament(ctx, g, all, o)
		},
	})
	var failed []string
	for _, check := range result.Failed() {
		failed = append(failed, strings.Join(strings.Fields(check.Name)[:3], " "))
	}
	if want := []string{"the tournaments' exact", "extortion: against every"}; len(failed) < 2 ||
		!slices.Equal(failed[:2], want) || len(result.Figures) != 2 {
		t.Errorf("the failed checks begin %q, want %q; the figures are %v", failed, want, result.Figures)
	}
}
