package cli

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/nashlab/nashlab/internal/fault"
	"github.com/nashlab/nashlab/internal/memory"
)

// timeToStop is how long a command that is past the limit may go on taking memory, while it cleans up.
const timeToStop = 20 * time.Millisecond

// runsJobs names the commands of experiments. There --max-memory bounds each game and how many jobs run at once,
// and not the process.
var runsJobs = []string{"learn", "run", "bench", "plot", "submit"}

// executeWithinMemory runs the command line, and stops it if it outgrows --max-memory or the system's limit. Estimates
// refuse most such work before it starts; this catches what they do not foresee, such as a long output.
func (a *app) executeWithinMemory(ctx context.Context, root *cobra.Command) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	waiting, giveUp := context.WithCancel(context.Background())
	defer giveUp()
	prepare := root.PersistentPreRun
	root.PersistentPreRun = func(cmd *cobra.Command, args []string) {
		prepare(cmd, args)
		limit, refusal := a.memoryLimit(cmd)
		memory.Hold(ctx, limit, func() {
			stop(refusal)
			if !slices.Contains(runsJobs, cmd.Name()) { // jobs are given time to save
				time.AfterFunc(timeToStop, giveUp)
			}
		})
	}
	err := a.printUnlessInterrupted(waiting, func() error { return root.ExecuteContext(ctx) })
	if refusal := context.Cause(ctx); err != nil && fault.IsInput(refusal) {
		return refusal
	}
	return err
}

// memoryLimit returns what a command may take, and the error for taking more.
func (a *app) memoryLimit(cmd *cobra.Command) (limit int64, refusal error) {
	limit = memory.Available()
	refusal = memory.PastSystemLimit(cmd.Name())
	stated := max(cmp.Or(a.gameOptions.MaxMemory, memory.Default), memory.LeastHeld)
	if stated <= limit && !slices.Contains(runsJobs, cmd.Name()) {
		limit = stated
		refusal = fault.Inputf("%s needs more memory than the limit of %d MiB, its output included; ask for less, or raise %s",
			cmd.Name(), limit>>20, fault.Option("MaxMemory"))
	}
	return limit, refusal
}
