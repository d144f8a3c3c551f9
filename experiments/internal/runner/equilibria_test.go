package runner

import (
	"context"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/nashlab/nashlab/experiments/internal/records"
	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/games/exact"
)

func (tr testRun) wantText(parts ...string) {
	tr.t.Helper()
	var b strings.Builder
	if err := tr.WriteText(&b); err != nil {
		tr.t.Fatal(err)
	}
	words := strings.Join(strings.Fields(b.String()), " ")
	for _, part := range parts {
		if !strings.Contains(words, part) {
			tr.t.Errorf("the text lacks %q:\n%s", part, &b)
		}
	}
}

func TestSeedsThatPartAreNotShownByTheirMedian(t *testing.T) {
	t.Parallel()
	spec := records.Spec{Games: []string{"battle-of-the-sexes"}, Learners: records.Learners("fp:start=random"),
		Iterations: 2000, Seed: 1, Seeds: 30, Checkpoints: 1}
	tr := mustRun(t, spec, Options{Dir: t.TempDir()})
	tr.wantText("0.667 to 2, 0.667 to 2", "1, 2 (concert, concert)", "2, 1 (football, football)")
	if !strings.Contains(tr.file("figures/battle-of-the-sexes-ends.svg"), "(concert, concert)") ||
		strings.Contains(tr.file("figures/battle-of-the-sexes-actions.svg"), "median") {
		t.Error("the figures do not show the runs")
	}
}

func TestARunInsideAContinuumIsAtAnEquilibrium(t *testing.T) {
	t.Parallel()
	// Each player's payoff depends only on the other's action, so even play is an equilibrium, and not an extreme one.
	table := writeTestFile(t, filepath.Join(t.TempDir(), "gifts.txt"), "(1,1) (0,1)\n(1,0) (0,0)\n")
	spec := records.Spec{Games: []string{table}, Learners: records.Learners("rm"), Iterations: 10}
	mustRun(t, spec, Options{Dir: t.TempDir()}).wantText("0.5, 0.5 an unlisted equilibrium")
}

func TestTheLastIterateIsKeptAndGuarded(t *testing.T) {
	t.Parallel()
	spec := records.Spec{Games: []string{"kuhn"}, Learners: records.Learners("mmd"), Iterations: 200, Checkpoints: 1}
	options := Options{Dir: t.TempDir()}
	run := mustRun(t, spec, options).runs()[0]
	got := loadFormat1(t, run.LastStrategyPath, "kuhn").Evaluate().NashConv
	if math.Abs(got-run.Final().LastNashConv) > 1e-12 || got == run.Final().NashConv {
		t.Errorf("the file has NashConv %v, and the run %+v", got, run.Final())
	}
	redrawn, err := Redraw(t.Context(), options.Dir, Options{Formats: []string{"svg"}})
	if err != nil || redrawn.Jobs != 1 || redrawn.Reused != 1 {
		t.Errorf("redrawing gave %+v and %v", redrawn, err)
	}
	if err := os.Remove(run.LastStrategyPath); err != nil {
		t.Fatal(err)
	}
	spec.Joint = true // which changes no job on a tree
	again := mustRun(t, spec, options)
	again.wantNotice("_last.json is missing")
	again.wantNotice("does nothing on a tree game")
}

func TestSmoothLearnersSettleAtTheirQuantalResponse(t *testing.T) {
	t.Parallel()
	spec := records.Spec{
		Games:      []string{"random:rows=3,cols=4", "battle-of-the-sexes"},
		Learners:   records.Learners("smooth-fp:eta=2", "mmd:kappa=0,alpha=3", "mmd"),
		Iterations: 5000, Checkpoints: 1,
	}
	tr := mustRun(t, spec, Options{Dir: t.TempDir()})
	for i, run := range tr.runs() {
		last := run.Final()
		limit := []float64{2e-3, 1e-9, 0}[i%3]
		if limit == 0 && last.QuantalResidual != nil ||
			limit > 0 && max(*last.QuantalDistance, *last.QuantalResidual) > limit {
			t.Errorf("%s on %s ends at %+v", run.Learner, run.GameName, last)
		}
	}
	quantalChecks := slices.DeleteFunc(slices.Clone(tr.Checks), func(c records.Check) bool {
		return !strings.Contains(c.Name, "quantal")
	})
	if len(quantalChecks) != 2 || len(tr.Failed()) > 0 ||
		!strings.Contains(tr.file("summary.csv"), "quantal_distance") {
		t.Errorf("checks: %v", tr.Checks)
	}

	spec.Games = spec.Games[:1]
	offByATenth := func(ctx context.Context, game *games.Game, lambda float64) (*exact.QuantalResponse, error) {
		return exact.Quantal(ctx, game, 1.1*lambda)
	}
	if wrong := mustRun(t, spec, Options{Dir: t.TempDir(), quantal: offByATenth}); len(wrong.Failed()) != 2 {
		t.Errorf("with a faulty solver, these failed: %v", wrong.Failed())
	}
}

func TestRepeatedGamesAreLearnedAndPlayed(t *testing.T) {
	t.Parallel()
	// Defecting throughout pays 1 a round, and is the only equilibrium play of three rounds.
	table := writeTestFile(t, filepath.Join(t.TempDir(), "dilemma.txt"), "(3,3) (0,5)\n(5,0) (1,1)\n")
	spec := records.Spec{Games: []string{table + "@repeated:rounds=3", table + "@repeated:discount=0.5,noise=0.1"},
		Learners: records.Learners("cfr+"), Iterations: 300, Matches: 2000, Checkpoints: 1}
	tr := mustRun(t, spec, Options{Dir: t.TempDir()})
	last := tr.runs()[0].Final()
	if len(tr.Failed()) > 0 || math.Abs(last.Payoffs[1]-3) > 0.01 || math.Abs(last.Mean[1]-3) > 0.05 {
		t.Errorf("failed: %v; the end: %+v", tr.Failed(), last)
	}
}

func TestLearnersOfThreePlayersMeetAMixedEquilibrium(t *testing.T) {
	t.Parallel()
	// Even play is a rest point of this coordination game, beside its two pure equilibria.
	table := writeTestFile(t, filepath.Join(t.TempDir(), "agree.nfg"),
		`NFG 1 R "" { "A" "B" "C" } { 2 2 2 }`+"\n1 1 1 "+strings.Repeat("0 0 0 ", 6)+"1 1 1\n")
	spec := records.Spec{Games: []string{table}, Learners: records.Learners("hedge"), Iterations: 10}
	run := mustRun(t, spec, Options{Dir: t.TempDir()}).runs()[0]
	if nearest := run.Game.Nearest(run.Final()); *run.Final().Distance > 1e-9 || strings.Count(nearest, "1/2") != 6 {
		t.Errorf("%v away from %s", *run.Final().Distance, nearest)
	}
}
