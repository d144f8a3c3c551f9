package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/nashlab/nashlab/cmd/cli/internal/play"
	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/sim"
)

// traceFlags are the part of simulate that prints matches.
type traceFlags struct {
	matches int64
	given   func(flag string) bool
}

func (f *traceFlags) add(cmd *cobra.Command) {
	countFlag(cmd, &f.matches, "trace", "", 0, "print N whole matches as the rules play them; statistics follow only with --matches")
	f.given = cmd.Flags().Changed
}

// trace prints the matches asked for, and reports whether the command ends there.
func (a *app) trace(
	ctx context.Context, game *games.Game, seats []sim.Contestant, flags traceFlags,
) (done bool, err error) {
	if flags.matches == 0 {
		return false, nil
	}
	out := a.out
	if a.json {
		out = a.errOut
	}
	if err := play.Trace(ctx, out, game, seats, flags.matches, a.seed); err != nil {
		return true, err
	}
	wantsStatistics := a.json || flags.given("matches") || flags.given("precision")
	return !wantsStatistics, nil
}
