package cli

import (
	"context"
	"errors"
	"time"

	"github.com/spf13/cobra"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/games/exact"
	"github.com/nashlab/nashlab/games/explain"
	"github.com/nashlab/nashlab/games/gamefile"
)

type solveFlags struct {
	options   exact.Options
	save      string
	full      bool
	reasoning reasoningFlags
	concepts  conceptFlags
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
  nashlab solve battle-of-the-sexes --qre 2
  nashlab solve goldrush:chips=continuous
  nashlab solve kuhn --save kuhn.json`,
		Args: wantArgs(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error { return a.solve(cmd.Context(), args[0], flags) },
	}
	cmd.Flags().BoolVar(&flags.options.All, "all", false, "list all equilibria, the mixed ones too")
	cmd.Flags().BoolVar(&flags.options.Pure, "pure", false, "list every pure equilibrium of a table or a tree")
	cmd.Flags().BoolVar(&flags.options.Perfect, "perfect", false, "list the pure subgame-perfect outcomes of a tree")
	cmd.Flags().BoolVar(&flags.options.Symmetric, "symmetric", false, "list the equilibria in which all use one mix, and say which are evolutionarily stable")
	flags.reasoning.add(cmd)
	flags.concepts.add(cmd)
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
	if err := flags.concepts.check(subject, flags.save); err != nil {
		return err
	}
	if subject.game == nil {
		return a.solveContinuous(subject, flags)
	}
	if err := a.checkTarget(flags.save, typed); err != nil {
		return err
	}
	start := time.Now()
	concepts, err := a.findConcepts(ctx, subject.game, flags.concepts)
	if err != nil {
		return err
	}
	solution, err := a.findEquilibria(ctx, subject.game, flags.options)
	if err != nil {
		return err
	}
	if others := explain.OtherEquilibria(subject.game); others != "" && len(solution.Equilibria) > 0 {
		solution.Notes = append(solution.Notes, others)
	}
	solved := &solvedGame{subject: subject, Solution: solution, seconds: time.Since(start).Seconds(), full: flags.full}
	solved.concepts = concepts
	solved.symmetric = flags.options.Symmetric
	solved.reasoning, err = flags.reasoning.compute(ctx, subject.game, solution)
	if err != nil {
		return err
	}
	if err := a.printUnlessInterrupted(ctx, func() error { return a.printSolution(solved) }); err != nil {
		return err
	}
	if flags.save != "" {
		if err := a.saveEquilibrium(flags.save, solved); err != nil {
			return err
		}
	}
	if !solved.agreesWithValue() {
		return errors.New("the solver's value differs from the closed form")
	}
	return nil
}

func (a *app) saveEquilibrium(path string, s *solvedGame) error {
	var strategy games.Strategy
	saved := "Saved"
	switch {
	case s.quantal != nil:
		strategy = s.quantal.Strategy
		saved = "Saved the quantal response equilibrium"
	case s.commitment != nil:
		strategy = s.commitment.Strategy
		saved = "Saved the commitment and the response to it"
	case len(s.Equilibria) == 0:
		return errors.New("there is no equilibrium to save")
	case len(s.Equilibria) > 1:
		saved = "Saved the first equilibrium"
		fallthrough
	default:
		strategy = s.Equilibria[0].Strategy
	}
	if err := gamefile.SaveStrategy(path, strategy); err != nil {
		return err
	}
	if !a.json {
		a.paragraphs(saved + " to " + path)
	}
	return nil
}

// solvedGame is a game with its solution.
type solvedGame struct {
	*subject
	*exact.Solution
	reasoning
	concepts
	seconds   float64
	full      bool
	symmetric bool // only symmetric equilibria were asked for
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
