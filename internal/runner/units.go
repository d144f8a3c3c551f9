package runner

import (
	"iter"
	"os"

	"github.com/nashlab/nashlab/internal/builtin"
	"github.com/nashlab/nashlab/internal/records"
)

// Jobs lists the jobs; with Options.Shards, those of the shard.
func (e *Experiment) Jobs() iter.Seq[Job] {
	return func(yield func(Job) bool) {
		for u := range e.units() {
			_, err := os.Stat(e.folder.Jobs().Path(u.key))
			job := Job{ID: u.key, Seed: u.seed, Stored: err == nil}
			if s := u.series; s != nil {
				job.Game, job.Learner, job.Iterations = s.game.name, s.Label, s.Iterations
			} else {
				job.Task = u.task.Title()
			}
			if !yield(job) {
				return
			}
		}
	}
}

// A unit is what a worker takes on: a learning job, or a task of a built-in experiment.
type unit struct {
	key    string
	series *series
	seed   uint64
	task   builtin.Task
}

func (u unit) String() string {
	if u.series == nil {
		return u.task.Title()
	}
	return records.JobName(u.series.game.name, u.series.Label, u.seed)
}

// units lists this shard's work game by game, so that few games are in memory at once.
// Shards take units in rotation, which gives each a like mixture.
func (e *Experiment) units() iter.Seq[unit] {
	return func(yield func(unit) bool) {
		count := -1
		offer := func(u unit) bool {
			count++
			return count%max(e.options.Shards, 1) != e.options.Shard || yield(u)
		}
		for _, task := range e.study.Tasks {
			if !offer(unit{key: e.manifest.Tasks[task.Title()], seed: e.spec.Seed, task: task}) {
				return
			}
		}
		for _, s := range e.series {
			for i := range uint64(s.Seeds) {
				if !offer(unit{key: s.JobKey(e.spec.Seed + i), series: s, seed: e.spec.Seed + i}) {
					return
				}
			}
		}
	}
}
