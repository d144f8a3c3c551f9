package runner

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"github.com/nashlab/nashlab/internal/analysis"
	"github.com/nashlab/nashlab/internal/fault"
	"github.com/nashlab/nashlab/internal/records"
	"github.com/nashlab/nashlab/internal/store"
	"github.com/nashlab/nashlab/internal/text"
)

// runner is one call of [Experiment.Run].
type runner struct {
	*Experiment
	total    int              // units in this shard
	siblings []records.Folder // default folders of the same experiment with other settings

	// cores has a slot for each worker. Learning and matches both hold slots,
	// so that neither slows the other's clock.
	cores *semaphore.Weighted
	// memory lets fewer jobs run at once on large games.
	memory *semaphore.Weighted

	done, reused, resumed atomic.Int64
	matches               atomic.Int64
	parts, partsSkipped   atomic.Int64 // of the work, wholeUnit for each unit

	mu       sync.Mutex
	failures map[string]error // by key
}

// failure marks an error that is one job's own. Any other, such as a full disk, stops the run.
type failure struct{ error }

// Run does every job that the folder lacks, and then writes the tables, figures and
// report. A job that fails becomes a failed check. When the context is cancelled,
// running jobs are saved and its error is returned.
func (e *Experiment) Run(ctx context.Context) (*analysis.Result, error) {
	if err := e.folder.Vet(); err != nil {
		return nil, err
	}
	if err := os.MkdirAll(e.Dir(), 0o777); err != nil {
		return nil, err
	}
	if err := e.withFolder(ctx, func() error { return nil }); err != nil {
		return nil, err
	}
	r := &runner{Experiment: e, siblings: e.siblings(), failures: map[string]error{},
		cores: semaphore.NewWeighted(int64(e.options.Workers)), memory: semaphore.NewWeighted(e.memoryLimit())}
	for range e.units() {
		r.total++
	}
	if err := r.work(ctx); err != nil {
		return nil, err
	}
	if n := r.reused.Load(); n > 0 {
		e.options.Notice(fmt.Sprintf("reused the stored results of %s of %s", text.Count(n), text.Plural(r.total, "job")))
	}
	if n := r.resumed.Load(); n > 0 {
		e.options.Notice("resumed " + text.Plural(int(n), "interrupted job"))
	}
	result, err := r.conclude(ctx)
	if err != nil {
		return nil, err
	}
	result.Jobs, result.Reused, result.Matches = r.total, int(r.reused.Load()), r.matches.Load()
	return result, nil
}

// withFolder runs write while the folder is this experiment's alone.
func (e *Experiment) withFolder(ctx context.Context, write func() error) error {
	lock, err := e.folder.Lock(ctx)
	if err != nil {
		return err
	}
	defer lock.Release()
	if err := e.folder.Claim(e.manifest, e.options.Notice); err != nil {
		return err
	}
	return write()
}

// siblings finds the folders that this experiment would have had with fewer seeds or learners.
func (e *Experiment) siblings() (found []records.Folder) {
	if e.options.Out != "" {
		return nil
	}
	parent, own := filepath.Split(e.Dir())
	entries, _ := os.ReadDir(parent)
	for _, entry := range entries {
		if name := entry.Name(); name != own && len(name) == len(own) && strings.HasPrefix(name, text.Slug(e.spec.Name)+"-") {
			found = append(found, records.Folder(filepath.Join(parent, name)))
		}
	}
	return found
}

func (r *runner) conclude(ctx context.Context) (result *analysis.Result, err error) {
	if r.options.Shards > 0 {
		result = analysis.NewResult(r.manifest, r.folder)
		for u := range r.units() {
			if err := r.failures[u.key]; err != nil {
				result.Checks = append(result.Checks, records.Check{Name: u.String() + " finishes", OK: false, Detail: err.Error()})
			}
		}
		return result, nil
	}
	err = r.withFolder(ctx, func() (err error) {
		options := r.options.presentation(r.study)
		options.Tables, options.Failures = true, r.failures
		result, err = analysis.Present(ctx, r.manifest, r.folder, options)
		store.Sweep(r.Dir(), r.folder.Jobs().Dir, r.folder.Games().Dir, r.folder.States().Dir, r.folder.Path("strategies"), r.folder.Path("figures"))
		return err
	})
	return result, err
}

// work passes over jobs that another process has in hand, and waits for them at the end.
func (r *runner) work(ctx context.Context) error {
	defer r.reportProgress()()
	var taken []unit
	err := inParallel(ctx, r.options.Workers, r.units(), func(ctx context.Context, u unit) error {
		if stored, err := r.stored(u); stored || err != nil {
			return err
		}
		if lock := store.TryLock(r.folder.LockPath(u.key)); lock != nil {
			return r.do(ctx, u, lock)
		}
		r.mu.Lock()
		defer r.mu.Unlock()
		taken = append(taken, u)
		return nil
	})
	if err != nil {
		return err
	}
	if len(taken) > 0 {
		r.options.Notice("waiting for " + text.Plural(len(taken), "job") + " that another process began")
	}
	err = inParallel(ctx, r.options.Workers, slices.Values(taken), func(ctx context.Context, u unit) error {
		lock, err := store.WaitLock(ctx, r.folder.LockPath(u.key))
		if err != nil {
			return err
		}
		return r.do(ctx, u, lock)
	})
	if err != nil || r.options.Shards > 0 {
		return err
	}
	return inParallel(ctx, r.options.Workers, slices.Values(r.games), func(ctx context.Context, g *gameSource) error {
		return g.ensureRecord(ctx)
	})
}

func inParallel[T any](ctx context.Context, workers int, items iter.Seq[T], do func(context.Context, T) error) error {
	group, inner := errgroup.WithContext(ctx)
	group.SetLimit(workers)
	for item := range items {
		if inner.Err() != nil {
			break
		}
		group.Go(func() error {
			if err := inner.Err(); err != nil {
				return err
			}
			return do(inner, item)
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return ctx.Err()
}

// stored reports whether a unit's result is in the folder, or could be copied there, and counts it if so.
func (r *runner) stored(u unit) (found bool, err error) {
	if u.series != nil {
		_, err = r.folder.ReadJob(u.key)
	} else {
		err = r.folder.Tasks().Get(u.key, &struct{}{})
	}
	if errors.Is(err, store.ErrDamaged) {
		r.options.Notice(fmt.Sprintf("%v; doing %s again", err, u))
	} else if err != nil && !store.Lost(err) {
		return false, err
	}
	found = err == nil
	for _, sibling := range r.siblings {
		if !found && u.series != nil {
			if found, err = r.folder.Adopt(sibling, u.key); err != nil {
				return false, err
			}
		}
	}
	if found {
		r.reused.Add(1)
		r.done.Add(1)
		r.partsSkipped.Add(wholeUnit)
	}
	return found, nil
}

// do runs a unit under its lock.
func (r *runner) do(ctx context.Context, u unit, lock *store.Lock) error {
	defer lock.Release()
	stored, err := r.stored(u) // another process may have finished it meanwhile
	if !stored && err == nil {
		if u.series != nil {
			err = r.runJob(ctx, u)
		} else {
			err = r.runTask(ctx, u)
		}
		r.done.Add(1)
	}
	if own, ok := errors.AsType[failure](err); ok && ctx.Err() == nil {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.failures[u.key] = own.error
	} else if ok {
		return ctx.Err()
	} else if err != nil {
		return err
	}
	lock.Retire()
	return nil
}

// guarded runs code that may be a user's. Its error or panic is a failure of one job.
func guarded(run func() error) (err error) {
	defer func() {
		if err != nil {
			err = failure{err}
		}
	}()
	defer fault.Catch("the job", &err)
	return run()
}

// share is how many workers one job may spread its own work over.
func (r *runner) share() int {
	return max(r.options.Workers/max(r.total-int(r.done.Load()), 1), 1)
}
