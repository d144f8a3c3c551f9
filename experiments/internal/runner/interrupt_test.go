package runner

import (
	"context"
	"errors"
	"testing"

	"github.com/nashlab/nashlab/experiments/internal/records"
	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/learners"
)

// cancelling is a learner that interrupts the run when it is asked for its last iterate after so many steps,
// which happens between the two evaluations of a checkpoint.
type cancelling struct {
	learners.Learner
	steps  *int64
	at     int64
	cancel func()
}

func (c cancelling) Step(n int64) {
	*c.steps += n
	c.Learner.Step(n)
}

func (c cancelling) Current() games.Strategy {
	if *c.steps == c.at {
		c.cancel()
	}
	return c.Learner.Current()
}

func TestAnInterruptedEvaluationIsNotStored(t *testing.T) {
	t.Parallel()
	spec := records.Spec{Games: []string{"bobozan"}, Learners: records.Learners("mine"), Iterations: 20, Matches: 10}
	inner, err := learners.Parse("cfr+")
	if err != nil {
		t.Fatal(err)
	}
	cancellingAt := func(at int64, cancel func()) []learners.Definition {
		build := func(game *games.Game, _ *games.Args, options learners.Options) (learners.Learner, error) {
			learner, err := inner.New(game, options)
			return cancelling{learner, new(int64), at, cancel}, err
		}
		return []learners.Definition{{Name: "mine", New: build}}
	}
	never := cancellingAt(-1, nil)
	whole := mustRun(t, spec, Options{Dir: t.TempDir(), Learners: never})
	for _, at := range []int64{10, spec.Iterations} {
		ctx, cancel := context.WithCancel(t.Context())
		dir := t.TempDir()
		_, err := attempt(ctx, t, spec, Options{Dir: dir, Learners: cancellingAt(at, cancel)})
		cancel()
		if !errors.Is(err, context.Canceled) {
			t.Fatalf("at %d: %v", at, err)
		}
		resumed := mustRun(t, spec, Options{Dir: dir, Learners: never})
		resumed.wantNotice("resumed 1 interrupted job")
		resumed.wantTablesOf(whole)
	}
}
