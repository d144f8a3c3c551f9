package cli

import (
	"context"
	"errors"
	"math/big"
	"time"

	"github.com/spf13/cobra"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/games/exact"
	"github.com/nashlab/nashlab/games/gamefile"
	"github.com/nashlab/nashlab/internal/engine"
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

// solveReport is the result of solve, as JSON.
type solveReport struct {
	Game       string              `json:"game"`
	Players    []string            `json:"players"`
	Method     string              `json:"method"`
	Seconds    float64             `json:"seconds"`
	Complete   bool                `json:"complete"`
	Bounds     []float64           `json:"bounds,omitempty"`
	Score      []float64           `json:"score,omitempty"`
	Notes      []string            `json:"notes,omitempty"`
	ClosedForm *closedFormReport   `json:"closed_form,omitempty"`
	Equilibria []equilibriumReport `json:"equilibria"`
	reasoning
}

type equilibriumReport struct {
	Payoffs      []float64     `json:"payoffs"`
	PayoffsExact []*big.Rat    `json:"payoffs_exact,omitempty"`
	NashConv     float64       `json:"nash_conv"`
	Strategy     []games.Row   `json:"strategy"`
	States       []stateReport `json:"state_values,omitempty"`
}

type stateReport struct {
	State      string   `json:"state"`
	Value      float64  `json:"value"`
	ValueExact *big.Rat `json:"value_exact,omitempty"`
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
	if solved.reasoning, err = flags.reasoning.work(ctx, subject.game, solution); err != nil {
		return err
	}
	if a.json {
		err = a.printJSON(solved.report())
	} else {
		a.printSolution(solved)
	}
	if err == nil && flags.save != "" {
		err = a.saveEquilibrium(flags.save, solution)
	}
	if err == nil && !solved.agreesWithValue() {
		err = errors.New("the solver's value differs from the closed form")
	}
	return err
}

func (a *app) saveEquilibrium(path string, solution *exact.Solution) error {
	if len(solution.Equilibria) == 0 {
		return errors.New("there is no equilibrium to save")
	}
	if err := gamefile.SaveStrategy(path, solution.Equilibria[0].Strategy); err != nil {
		return err
	}
	if !a.json && len(solution.Equilibria) > 1 {
		a.paragraphs("Saved the first equilibrium to " + path)
	} else if !a.json {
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

// value returns the first player's value in a game that has one, and whether that is exact.
func (s *solvedGame) value() amount {
	first := s.Equilibria[0]
	return amountAt(first.Payoffs, first.ExactPayoffs, 0)
}

// agreesWithValue is false only if a known value contradicts the solution.
func (s *solvedGame) agreesWithValue() bool {
	known := s.known.Value
	if known == nil || !s.hasValue() {
		return true
	}
	return known.Agrees(s.value().exact, s.Bounds[0], s.Bounds[1])
}

func (s *solvedGame) report() solveReport {
	report := solveReport{Game: s.name, Players: s.game.Players(), Method: s.Method, Seconds: s.seconds, Complete: s.Complete,
		Bounds: s.Bounds, Notes: s.Notes, ClosedForm: reportClosedForm(s.known), Equilibria: []equilibriumReport{}, reasoning: s.reasoning}
	compiled := engine.Unwrap(s.game)
	if stake := compiled.Stake(); stake != nil && s.hasValue() {
		score := s.value().score(compiled, stake)
		report.Score = []float64{score.float, 1 - score.float}
	}
	for _, e := range s.Equilibria {
		entry := equilibriumReport{Payoffs: e.Payoffs, PayoffsExact: e.ExactPayoffs, NashConv: e.NashConv, Strategy: e.Strategy.Rows()}
		for state := range e.StateValues {
			value := amountAt(e.StateValues, e.ExactStateValues, state)
			entry.States = append(entry.States, stateReport{compiled.Decisions[state].Name, value.float, value.exact})
		}
		report.Equilibria = append(report.Equilibria, entry)
	}
	return report
}
