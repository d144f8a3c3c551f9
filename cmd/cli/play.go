package cli

import (
	"os"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/nashlab/nashlab/cmd/cli/internal/play"
	"github.com/nashlab/nashlab/internal/text"
)

func (a *app) playCommand() *cobra.Command {
	var seat, against string
	var matches int64
	cmd := &cobra.Command{
		Use:   "play GAME",
		Short: "Play against the equilibrium, and see what each move cost",
		Long: `Take one seat and play against the equilibrium. You see only what your seat may
see. Afterwards each move is held against the best one, given how the others play.

Type a move, its number or its first letters; quit or Ctrl-D leaves. At a
terminal each session has a new seed, unless --seed gives one.`,
		Example: `  nashlab play bobozan
  nashlab play kuhn --seat 2 --matches 10`,
		Args: wantArgs(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			game, err := a.openGame(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			session := play.Session{Matches: matches, Seed: a.seed, In: a.in, Out: a.out, Echo: true}
			if session.Seat, err = play.FindSeat(game, seat); err != nil {
				return err
			}
			if session.Strategy, err = a.openStrategy(cmd.Context(), game, against); err != nil {
				return err
			}
			if file, ok := a.in.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
				session.Echo = false
				if !cmd.Flags().Changed("seed") { // or every session would be dealt the same cards
					session.Seed = uint64(time.Now().UnixMicro() % 1e6)
				}
			}
			a.printf("You are %s in %s (seed %d). Type quit to leave.\n",
				text.Visible(game.Players()[session.Seat]), text.Visible(game.Name()), session.Seed)
			return session.Play(cmd.Context())
		},
	}
	cmd.Flags().StringVar(&seat, "seat", "1", "your `PLAYER`, by name or by number from 1")
	strategyFlag(cmd, &against, "against", exactStrategy, "how the others play")
	countFlag(cmd, &matches, "matches", "1", 1, "how many matches to play")
	a.seedFlag(cmd)
	a.workersFlag(cmd)
	a.gameFlags(cmd)
	return cmd
}
