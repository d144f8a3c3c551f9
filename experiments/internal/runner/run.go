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

	"github.com/nashlab/nashlab/experiments/internal/analysis"
	"github.com/nashlab/nashlab/experiments/internal/records"
	"github.com/nashlab/nashlab/experiments/internal/store"
	"github.com/nashlab/nashlab/internal/fault"
	"github.com/nashlab/nashlab/internal/text"
)

// runner is one call of [Experiment.Run].
type runner struct {
	*Experiment
	total    int              // units in this shard
	siblings []records.Folder // default folders of the same experiment with other settings

	// cores has a slot for each worker. Learning and matches both hold slots,
	// so that neither inflates the other's measured time.
	cores *semaphore.Weighted
	// memory lets fewer jobs run at once on large games.
	memory *semaphore.Weighted

	done, reused, resumed atomic.Int64 // units
	matches               atomic.Int64
	worked, skipped       atomic.Int64 // progress made by this run, and found stored; unitProgress for each unit

	mu       sync.Mutex
	failures map[string]string // why units failed, by key
}

// A unitFailure is an error of one unit, which becomes a failed check. Any other, such as a full disk, stops the run.
type unitFailure struct{ error }

func (f unitFailure) Unwrap() error { return f.error }

// guarded runs code that may be a user's, and returns its error or panic as a [unitFailure].
func guarded(run func() error) (err error) {
	defer func() {
		if err != nil {
			err = unitFailure{err}
		}
	}()
	defer fault.Catch("the job", &err)
	return run()
}

// Run does every job that the folder lacks, and then writes the tables, figures and report. A job that fails
// becomes a failed check. When the context is cancelled, running jobs are saved and its error is returned.
func (e *Experiment) Run(ctx context.Context) (*analysis.Result, error) {
	if err := e.folder.CheckWritable(e.manifest); err != nil {
		return nil, err
	}
	if err := os.MkdirAll(e.Dir(), 0o777); err != nil {
		return nil, err
	}
	lock, err := e.claimFolder(ctx)
	if err != nil {
		return nil, err
	}
	lock.Release() // other processes may share the jobs

	r := e.newRunner()
	if err := r.runUnits(ctx); err != nil {
		return nil, err
	}
	if n := r.reused.Load(); n > 0 {
		e.options.Warn("reused the stored results of " + text.Count(n) + " of " + text.Plural(r.total, "job"))
	}
	if n := r.resumed.Load(); n > 0 {
		e.options.Warn("resumed " + text.Plural(int(n), "interrupted job"))
	}
	result, err := r.conclude(ctx)
	if err != nil {
		return nil, err
	}
	result.Jobs = r.total
	result.Reused = int(r.reused.Load())
	result.Matches = r.matches.Load()
	return result, nil
}

func (e *Experiment) newRunner() *runner {
	r := &runner{
		Experiment: e,
		siblings:   e.findSiblings(),
		cores:      semaphore.NewWeighted(int64(e.options.Workers)),
		memory:     semaphore.NewWeighted(e.memoryLimit()),
		failures:   map[string]string{},
	}
	for range e.units {
		r.total++
	}
	return r
}

// claimFolder locks the folder, and makes its manifest this experiment's.
func (e *Experiment) claimFolder(ctx context.Context) (*store.Lock, error) {
	lock, err := e.folder.Lock(ctx)
	if err != nil {
		return nil, err
	}
	if err := e.folder.SetManifest(e.manifest, e.options.Warn); err != nil {
		lock.Release()
		return nil, err
	}
	return lock, nil
}

// findSiblings returns the default folders that differ from this one only in the digest of the settings.
func (e *Experiment) findSiblings() (found []records.Folder) {
	if e.options.Dir != "" {
		return nil
	}
	parent, own := filepath.Split(e.Dir())
	entries, _ := os.ReadDir(parent) // without siblings, their jobs are run again
	for _, entry := range entries {
		name := entry.Name()
		if name != own && len(name) == len(own) && strings.HasPrefix(name, text.Slug(e.spec.Name)+"-") {
			found = append(found, records.Folder(filepath.Join(parent, name)))
		}
	}
	return found
}

// conclude writes the tables, figures and report. A shard only reports its failed units.
func (r *runner) conclude(ctx context.Context) (*analysis.Result, error) {
	if r.options.Shards > 0 {
		result := analysis.NewResult(r.manifest, r.folder)
		for u := range r.units {
			if reason, failed := r.failures[u.key]; failed {
				result.Checks = append(result.Checks, records.Unfinished(u.String(), reason))
			}
		}
		return result, nil
	}
	lock, err := r.claimFolder(ctx)
	if err != nil {
		return nil, err
	}
	defer lock.Release()
	defer r.folder.RemoveTemporary()
	options := r.options.forAnalysis(r.definition)
	options.Tables = true
	options.Failures = r.failures
	return analysis.Present(ctx, r.manifest, r.folder, options)
}

// runUnits does the missing units. It passes over those that another process has locked, and waits for them at the end.
func (r *runner) runUnits(ctx context.Context) error {
	stopProgress := r.reportProgress()
	defer stopProgress()
	var locked []unit
	err := inParallel(ctx, r.options.Workers, r.units, func(ctx context.Context, u unit) error {
		if stored, err := r.reuse(u); stored || err != nil {
			return err
		}
		if lock := store.TryLock(r.folder.LockPath(u.key)); lock != nil {
			return r.runUnit(ctx, u, lock)
		}
		r.mu.Lock()
		defer r.mu.Unlock()
		locked = append(locked, u)
		return nil
	})
	if err != nil {
		return err
	}
	if len(locked) > 0 {
		r.options.Warn("waiting for " + text.Plural(len(locked), "job") + " that another process began")
	}
	err = inParallel(ctx, r.options.Workers, slices.Values(locked), func(ctx context.Context, u unit) error {
		lock, err := store.WaitLock(ctx, r.folder.LockPath(u.key))
		if err != nil {
			return err
		}
		return r.runUnit(ctx, u, lock)
	})
	if err != nil || r.options.Shards > 0 {
		return err
	}
	return inParallel(ctx, r.options.Workers, slices.Values(r.sources), func(ctx context.Context, g *gameSource) error {
		return g.ensureRecord(ctx)
	})
}

// inParallel calls do for each item, on so many goroutines. The first error cancels the rest.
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

// reuse reports whether a unit's result is in the folder, or could be copied from a sibling, and counts it if so.
func (r *runner) reuse(u unit) (bool, error) {
	err := u.verify(r.folder, u.key)
	if errors.Is(err, store.ErrDamaged) {
		r.options.Warn(fmt.Sprintf("%v; doing %s again", err, u))
	} else if err != nil && !store.MissingOrDamaged(err) {
		return false, err
	}
	found := err == nil
	for i := 0; !found && !u.volatile && i < len(r.siblings); i++ {
		found, err = r.folder.CopyJob(r.siblings[i], u.key)
		if err != nil {
			return false, err
		}
	}
	if found {
		r.reused.Add(1)
		r.done.Add(1)
		r.skipped.Add(unitProgress)
	}
	return found, nil
}

// runUnit does a unit and releases its lock. It records the unit's own failure, and returns any other error.
func (r *runner) runUnit(ctx context.Context, u unit, lock *store.Lock) error {
	defer lock.Release()
	stored, err := r.reuse(u) // another process may have finished it meanwhile
	if !stored && err == nil {
		err = u.run(ctx, r, u.key)
		r.done.Add(1)
	}
	failure, failed := errors.AsType[unitFailure](err)
	switch {
	case failed && ctx.Err() != nil:
		return ctx.Err()
	case failed:
		r.mu.Lock()
		defer r.mu.Unlock()
		r.failures[u.key] = r.options.ErrorText(failure.error)
	case err != nil:
		return err
	}
	lock.Remove()
	return nil
}

// workersPerUnit is how many workers one unit may spread its own work over. It grows as fewer units are left.
func (r *runner) workersPerUnit() int {
	left := max(r.total-int(r.done.Load()), 1)
	return max(r.options.Workers/left, 1)
}
