package cli

import (
	"cmp"
	"context"
	"slices"

	"github.com/spf13/cobra"

	"github.com/nashlab/nashlab/internal/fault"
	"github.com/nashlab/nashlab/internal/memory"
)

// leastHeld is the smallest limit that the process is held to. A smaller --max-memory still bounds the estimates.
const leastHeld = 64 << 20

// runsJobs names the commands in which --max-memory bounds each game and how many jobs run at once, and not the process.
var runsJobs = []string{"learn", "run", "bench", "plot"}

// holdMemory stops a command that outgrows --max-memory or the system's limit. Estimates refuse most such work
// before it starts; this catches what they do not foresee, such as a long list of equilibria or its output.
func (a *app) holdMemory(cmd *cobra.Command, stop context.CancelCauseFunc) {
	limit := memory.Available()
	refusal := memory.PastSystemLimit(cmd.Name())
	stated := max(cmp.Or(a.gameOptions.MaxMemory, memory.Default), leastHeld)
	if stated <= limit && !slices.Contains(runsJobs, cmd.Name()) {
		limit = stated
		refusal = fault.Inputf("%s needs more memory than the limit of %d MiB, its output included; ask for less, or raise %s",
			cmd.Name(), limit>>20, fault.Option("MaxMemory"))
	}
	memory.Hold(cmd.Context(), max(limit, leastHeld/2), func() { stop(refusal) })
}
