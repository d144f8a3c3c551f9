package experiments

import (
	"context"
	"fmt"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/games/exact"
	"github.com/nashlab/nashlab/internal/parse"
	"github.com/nashlab/nashlab/internal/random"
	"github.com/nashlab/nashlab/internal/store"
	"github.com/nashlab/nashlab/sim"
)

// A builtin is an experiment that answers one question. Each is a file of this package.
type builtin struct {
	spec  Spec      // its learning jobs, if any; Name and Question are required
	tasks []anyTask // whatever else it computes

	// conclude adds checks, tables, notes and figures. It reads stored results only,
	// since [Redraw] calls it too. It is not called if a job or a task has failed.
	conclude func(*findings)

	plain      bool    // leave out the standard figures of each game
	lenient    bool    // leave out a learner that suits none of the games, rather than refuse
	timed      bool    // record nothing that slows learning down
	untilShare float64 // if positive, runs stop at this share of the payoff range
}

// builtins are listed in this order.
func builtins() []*builtin {
	return []*builtin{
		tour(), ecardStakes(), goldrushThresholds(), bobozanValues(), oligopoly(), cycles(), poker(),
	}
}

// Builtins returns the specs of the built-in experiments, the tour first.
func Builtins() []Spec {
	var specs []Spec
	for _, b := range builtins() {
		spec := b.spec
		spec.builtin, spec.Seed = spec.Name, 1
		specs = append(specs, spec)
	}
	return specs
}

// Builtin returns the spec of a built-in experiment, such as "tour". Its checks are set for
// that spec: change the seed or the number of seeds and matches, but not the games or learners.
func Builtin(name string) (Spec, error) {
	var names []string
	specs := Builtins()
	for _, spec := range specs {
		names = append(names, spec.Name)
	}
	if i := parse.Find(name, names); i >= 0 {
		return specs[i], nil
	}
	return Spec{}, parse.Unknown("experiment", name, names)
}

// findBuiltin returns an empty one for an experiment that is only its spec.
func findBuiltin(name string) *builtin {
	for _, b := range append(builtins(), bench()) {
		if b.spec.Name == name {
			return b
		}
	}
	return &builtin{}
}

// A task is a computation other than a learning job. It is run, sharded, stored and reused
// like one, so its result must survive JSON (exported fields; no NaN) and depend only on the seed.
type task[T any] struct {
	name string // unique within the experiment
	run  func(context.Context, workshop) (T, error)
}

// anyTask is a task of any result type.
type anyTask interface {
	title() string
	do(context.Context, workshop) (any, error)
}

func (t task[T]) title() string { return t.name }

func (t task[T]) do(ctx context.Context, w workshop) (any, error) { return t.run(ctx, w) }

// taskRecord wraps a result so that any can be checked without knowing its type.
type taskRecord[T any] struct {
	Result T `json:"result"`
}

// result returns what the task stored.
func (t task[T]) result(f *findings) T {
	var record taskRecord[T]
	if err := f.folder.tasks().Get(f.manifest.Tasks[t.name], &record); err != nil {
		panic(err) // it was read a moment ago
	}
	return record.Result
}

func (e *Experiment) planTasks() {
	e.manifest.Tasks = map[string]string{}
	for _, task := range e.builtin.tasks {
		e.manifest.Tasks[task.title()] = store.Key("task", e.code, e.spec.builtin, task.title(), fmt.Sprint(e.spec.Seed))
	}
}

func (r *runner) runTask(ctx context.Context, u unit) error {
	defer r.parts.Add(wholeUnit)
	if err := r.cores.Acquire(ctx, 1); err != nil {
		return err
	}
	defer r.cores.Release(1)
	var record taskRecord[any]
	err := guarded(func() (err error) {
		record.Result, err = u.task.do(ctx, workshop{r, random.Derive(r.spec.Seed, "task", u.task.title())})
		return err
	})
	if err != nil {
		return err
	}
	return r.folder.tasks().Put(u.key, record)
}

// A workshop is what a task works with.
type workshop struct {
	runner *runner
	seed   uint64 // the task's own
}

// open builds a built-in game, such as "ecard:loss=3".
func (w workshop) open(ctx context.Context, game string) (*games.Game, error) {
	return w.runner.resolver().Open(ctx, game, w.runner.options.Files)
}

func (w workshop) solve(ctx context.Context, game *games.Game, options exact.Options) (*exact.Solution, error) {
	options.Workers = w.runner.share()
	return w.runner.options.solve(ctx, game, options)
}

// simulate plays matches, on streams of the game's own, and counts them.
func (w workshop) simulate(ctx context.Context, strategy games.Strategy, matches int64) (*sim.Result, error) {
	seed := random.Derive(w.seed, strategy.Game().Digest(), fmt.Sprint(strategy.Probs()))
	result, err := w.runner.options.simulate(ctx, strategy, sim.Options{Matches: matches, Seed: seed, Workers: w.runner.share()})
	if err == nil {
		w.runner.matches.Add(result.Matches)
	}
	return result, err
}
