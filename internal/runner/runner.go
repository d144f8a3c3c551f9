// Package runner trains learners on games, has the simulator play what they
// learn, holds both against the exact answer, and leaves tables, figures and a
// report in a folder.
//
// An experiment is a list of jobs, one for each game, learner and seed. A job is
// stored under a hash of everything that decides its result. Running an experiment
// again, after any interruption or in any sharding, does only what is missing and
// gives the same curves.csv and summary.csv. docs/experiments.md describes the folder.
package runner

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/games/exact"
	"github.com/nashlab/nashlab/games/gamefile"
	"github.com/nashlab/nashlab/internal/analysis"
	"github.com/nashlab/nashlab/internal/builtin"
	"github.com/nashlab/nashlab/internal/fault"
	"github.com/nashlab/nashlab/internal/parse"
	"github.com/nashlab/nashlab/internal/workpool"
	"github.com/nashlab/nashlab/learners"
	"github.com/nashlab/nashlab/sim"
)

// Formats are those that figures can have. The first is the default.
var Formats = []string{"png", "svg", "pdf"}

// Options say where and how to run an experiment.
type Options struct {
	Out     string   // the result folder; default results/NAME-DIGEST
	Workers int      // default all cores
	Formats []string // of the figures: "png" (the default), "svg", "pdf"

	// If Shards is positive, a run does only share number Shard, counted from 0,
	// and writes no tables. A run without Shards does what is missing and merges.
	Shard, Shards int

	// Games and Learners are looked up before the built-in ones.
	Games    []games.Definition
	Learners []learners.Definition
	// Files limits the size of games, and says how to read game files.
	Files gamefile.Options

	Command string // shown in the report as the way to repeat the experiment

	// These two, if set, are called from one goroutine at a time.
	Progress func(Progress)       // a few times a second
	Notice   func(message string) // on reused, damaged or set-aside results, and on warnings from game files

	// Tests replace these, to show that the checks catch a fault in each part.
	solve     func(context.Context, *games.Game, exact.Options) (*exact.Solution, error)
	simulate  func(context.Context, games.Strategy, sim.Options) (*sim.Result, error)
	saveEvery time.Duration
}

// Progress is how far a run has come.
type Progress struct {
	Done, Jobs int
	Fraction   float64       // of the work, counting the parts of running jobs
	Matches    int64         // played so far
	Left       time.Duration // a rough estimate; 0 until there is one
}

// Job is one learner on one game from one seed, or another computation of a built-in experiment.
type Job struct {
	ID         string `json:"id"`
	Task       string `json:"task,omitempty"` // names such a computation
	Game       string `json:"game,omitempty"`
	Learner    string `json:"learner,omitempty"`
	Seed       uint64 `json:"seed"`
	Iterations int64  `json:"iterations,omitempty"` // the most that it will run
	Stored     bool   `json:"stored"`               // whether the folder has a result for it
}

// resolved checks the options and fills in the defaults.
func (o Options) resolved() (Options, error) {
	if o.Shards < 0 || o.Shard < 0 || o.Shard >= max(o.Shards, 1) {
		return o, fault.Inputf("there is no shard %d of %d; shards count from 0", o.Shard, o.Shards)
	}
	var chosen []string
	for _, format := range o.Formats {
		i := parse.Find(strings.TrimPrefix(format, "."), Formats)
		if i < 0 {
			return o, parse.Unknown("figure format", format, Formats)
		} else if !slices.Contains(chosen, Formats[i]) {
			chosen = append(chosen, Formats[i])
		}
	}
	if o.Formats = chosen; len(chosen) == 0 {
		o.Formats = Formats[:1]
	}
	o.Workers, o.saveEvery = workpool.Workers(o.Workers), cmp.Or(o.saveEvery, 5*time.Second)
	if o.solve == nil {
		o.solve = exact.Solve
	}
	if o.simulate == nil {
		o.simulate = sim.Run
	}
	var mu sync.Mutex
	notice, progress, said := o.Notice, o.Progress, map[string]bool{}
	o.Notice = func(message string) {
		mu.Lock()
		defer mu.Unlock()
		if notice != nil && !said[message] {
			said[message] = true
			notice(message)
		}
	}
	o.Progress = func(p Progress) {
		mu.Lock()
		defer mu.Unlock()
		if progress != nil {
			progress(p)
		}
	}
	if o.Files.Warn == nil {
		o.Files.Warn = o.Notice
	}
	return o, nil
}

// presentation says how to show an experiment under these options.
func (o Options) presentation(study *builtin.Study) analysis.Options {
	return analysis.Options{Style: study.Style, Formats: o.Formats, Workers: o.Workers}
}
