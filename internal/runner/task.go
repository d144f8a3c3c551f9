package runner

import (
	"context"
	"fmt"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/games/exact"
	"github.com/nashlab/nashlab/internal/builtin"
	"github.com/nashlab/nashlab/internal/num/random"
	"github.com/nashlab/nashlab/internal/records"
	"github.com/nashlab/nashlab/internal/store"
	"github.com/nashlab/nashlab/sim"
)

func (e *Experiment) planTasks() {
	e.manifest.Tasks = map[string]string{}
	for _, task := range e.study.Tasks {
		e.manifest.Tasks[task.Title()] = store.Key("task", e.code, e.spec.Builtin, task.Title(), fmt.Sprint(e.spec.Seed))
	}
}

func (r *runner) runTask(ctx context.Context, u unit) error {
	defer r.parts.Add(wholeUnit)
	if err := r.cores.Acquire(ctx, 1); err != nil {
		return err
	}
	defer r.cores.Release(1)
	var record records.Task[any]
	err := guarded(func() (err error) {
		record.Result, err = u.task.Do(ctx, r.workshop(random.Derive(r.spec.Seed, "task", u.task.Title())))
		return err
	})
	if err != nil {
		return err
	}
	return r.folder.Tasks().Put(u.key, record)
}

// workshop lends a task the run's games, learners, solver and simulator, and counts its matches.
func (r *runner) workshop(seed uint64) builtin.Workshop {
	return builtin.Workshop{
		Seed: seed, Learners: r.options.Learners,
		Open: func(ctx context.Context, game string) (*games.Game, error) {
			return r.resolver().Open(ctx, game, r.options.Files)
		},
		Solve: func(ctx context.Context, game *games.Game, options exact.Options) (*exact.Solution, error) {
			options.Workers = r.share()
			return r.options.solve(ctx, game, options)
		},
		Simulate: func(ctx context.Context, strategy games.Strategy, matches int64) (*sim.Result, error) {
			own := random.Derive(seed, strategy.Game().Digest(), fmt.Sprint(strategy.Probs()))
			result, err := r.options.simulate(ctx, strategy, sim.Options{Matches: matches, Seed: own, Workers: r.share()})
			if err == nil {
				r.matches.Add(result.Matches)
			}
			return result, err
		},
	}
}
