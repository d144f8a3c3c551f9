package cli

import (
	"context"
	"errors"
	"time"

	"github.com/spf13/cobra"

	"github.com/nashlab/nashlab/games/exact"
	"github.com/nashlab/nashlab/games/gamefile"
)

type solveFlags struct {
	options   exact.Options
	save      string
	full      bool
	reasoning reasoningFlags
}

func (a *app) solveCommand() *cobra.Command {
	var flags solveFlags
	cmd := &cobra.Command{
		Use:   "solve GAME",
		Short: "Find an exact equilibrium, and prove it",
		Long: `Find how a game should be played. Every answer has a certificate, computed by
best responses: NashConv, the sum of what the players could gain by deviating,
is exactly 0 or has a proven bound. A closed form is shown beside the answer
where one is known.`,
		Example: `  nashlab solve ecard
  nashlab solve battle-of-the-sexes --all
  nashlab solve boxed-pigs --explain
  nashlab solve goldrush:chips=continuous
  nashlab solve kuhn --save kuhn.json`,
		Args: wantArgs(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error { return a.solve(cmd.Context(), args[0], flags) },
	}
	cmd.Flags().BoolVar(&flags.options.All, "all", false, "list every extreme equilibrium of a two-player table")
	cmd.Flags().BoolVar(&flags.options.Pure, "pure", false, "list every pure equilibrium of a one-move game")
	flags.reasoning.add(cmd)
	cmd.Flags().BoolVar(&flags.full, "full", false, "print every decision and equilibrium, however many")
	cmd.Flags().StringVar(&flags.save, "save", "", "write the first equilibrium to a strategy `FILE` (.json or .csv)")
	a.jsonFlag(cmd)
	a.workersFlag(cmd)
	a.gameFlags(cmd)
	return cmd
}

func (a *app) solve(ctx context.Context, typed string, flags solveFlags) error {
	subject, err := a.openSubject(ctx, typed)
	if err != nil {
		return err
	}
	if err := flags.reasoning.check(subject); err != nil {
		return err
	}
	if subject.game == nil {
		return a.solveContinuous(subject, flags)
	}
	if err := a.checkTarget(flags.save, typed); err != nil {
		return err
	}
	start := time.Now()
	solution, err := a.findEquilibria(ctx, subject.game, flags.options)
	if err != nil {
		return err
	}
	solved := &solvedGame{subject: subject, Solution: solution, seconds: time.Since(start).Seconds(), full: flags.full}
	solved.reasoning, err = flags.reasoning.compute(ctx, subject.game, solution)
	if err != nil {
		return err
	}
	if err := a.printUnlessInterrupted(ctx, func() error { return a.printSolution(solved) }); err != nil {
		return err
	}
	if flags.save != "" {
		if err := a.saveEquilibrium(flags.save, solution); err != nil {
			return err
		}
	}
	if !solved.agreesWithValue() {
		return errors.New("the solver's value differs from the closed form")
	}
	return nil
}

func (a *app) saveEquilibrium(path string, solution *exact.Solution) error {
	if len(solution.Equilibria) == 0 {
		return errors.New("there is no equilibrium to save")
	}
	if err := gamefile.SaveStrategy(path, solution.Equilibria[0].Strategy); err != nil {
		return err
	}
	switch {
	case a.json:
	case len(solution.Equilibria) > 1:
		a.paragraphs("Saved the first equilibrium to " + path)
	default:
		a.paragraphs("Saved to " + path)
	}
	return nil
}

// solvedGame is a game with its solution.
type solvedGame struct {
	*subject
	*exact.Solution
	reasoning
	seconds float64
	full    bool
}

func (s *solvedGame) hasValue() bool { return s.Bounds != nil && len(s.Equilibria) > 0 }

// value returns the first player's value in a game that has one.
func (s *solvedGame) value() amount { return payoffsOf(s.Equilibria[0]).at(0) }

// agreesWithValue is false only if a known value contradicts the solution.
func (s *solvedGame) agreesWithValue() bool {
	known := s.known.Value
	if known == nil || !s.hasValue() {
		return true
	}
	return known.Agrees(s.value().exact, s.Bounds[0], s.Bounds[1])
}
