// Package experiments runs an experiment from a Go program, as "nashlab run" does:
// it trains learners on games, has the simulator play what they learn, holds both
// against the exact answer, and leaves tables, figures and a report in a folder.
//
// An experiment is a built-in one or a YAML spec. Running it again, after any
// interruption, does only what is missing. docs/experiments.md describes specs
// and the files of a result folder.
package experiments

import (
	"context"
	"slices"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/internal/builtin"
	"github.com/nashlab/nashlab/internal/gameref"
	"github.com/nashlab/nashlab/internal/runner"
	"github.com/nashlab/nashlab/learners"
)

// Options say where and how to run an experiment. The zero value is what the command uses.
type Options struct {
	Dir     string // the result folder; default results/NAME-DIGEST
	Workers int    // default all cores

	// Games and Learners are looked up before the built-in ones.
	Games    []games.Definition
	Learners []learners.Definition

	// Warn, if set, is told of results that were reused, damaged or set aside, and of
	// whatever was assumed in reading a file. One goroutine calls it at a time.
	Warn func(message string)
}

// Result is the outcome of an experiment. Its data are in the folder.
type Result struct {
	Dir    string
	Checks []Check
	Notes  []string // what a reader should know, in sentences
}

// Check is one verdict of an experiment.
type Check struct {
	Name   string
	OK     bool
	Detail string // the figures that were compared
}

// OK reports whether every check passed.
func (r *Result) OK() bool {
	return !slices.ContainsFunc(r.Checks, func(c Check) bool { return !c.OK })
}

// Run runs a built-in experiment, such as "tour", or the spec file at a path. A job that
// fails becomes a failed check, not an error. When the context is cancelled, running
// jobs are saved and its error is returned.
func Run(ctx context.Context, experiment string, options Options) (*Result, error) {
	spec, err := builtin.FindSpec(experiment, gameref.Resolver{Extra: options.Games})
	if err != nil {
		return nil, err
	}
	planned, err := runner.New(ctx, spec, runner.Options{Out: options.Dir, Workers: options.Workers,
		Games: options.Games, Learners: options.Learners, Notice: options.Warn})
	if err != nil {
		return nil, err
	}
	found, err := planned.Run(ctx)
	if err != nil {
		return nil, err
	}
	result := &Result{Dir: found.Dir, Notes: found.Notes}
	for _, check := range found.Checks {
		result.Checks = append(result.Checks, Check{check.Name, check.OK, check.Detail})
	}
	return result, nil
}
