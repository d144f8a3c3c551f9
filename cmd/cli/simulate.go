package cli

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/spf13/cobra"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/internal/memory"
	"github.com/nashlab/nashlab/internal/text"
	"github.com/nashlab/nashlab/sim"
)

type simulateFlags struct {
	seating
	strategyGiven bool
	estimator     string
	options       sim.Options
	trace         traceFlags
}

func (a *app) simulateCommand() *cobra.Command {
	var flags simulateFlags
	cmd := &cobra.Command{
		Use:   "simulate GAME",
		Short: "Play matches, and set what happened beside the exact expectation",
		Long: `Play matches move by move, and set the mean payoff, its 95% interval and the
rates of wins, draws and losses beside their exact expectations. The command
fails if a mean is more than 5 standard errors off.`,
		Example: `  nashlab simulate ecard --matches 10M
  nashlab simulate leduc --strategy uniform --against best-response
  nashlab simulate kuhn --estimator control --precision 1e-4`,
		Args: wantArgs(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			flags.strategyGiven = cmd.Flags().Changed("strategy")
			if flags.options.Precision > 0 && !cmd.Flags().Changed("matches") {
				flags.options.Matches = 0 // as many as it takes
			}
			return a.simulate(cmd.Context(), args[0], flags)
		},
	}
	strategyFlag(cmd, &flags.Strategy, "strategy", exactStrategy, "how to play")
	strategyFlag(cmd, &flags.Against, "against", "", "how every seat but the first plays instead", bestResponse)
	flags.playerFlag(cmd, bestResponse)
	countFlag(cmd, &flags.options.Matches, "matches", "1M", 1, "how many to play; with --precision, the most")
	positiveFlag(cmd, &flags.options.Precision, "precision", "", "stop once every 95% interval is within X of its mean")
	choiceFlag(cmd, &flags.estimator, "estimator", "plain",
		"control subtracts luck, for a narrower interval", "plain", "control")
	typedFlag(cmd, "max-moves", "N", "",
		"refuse if the matches are expected to take more moves in all (default 1e10, or 100 a match)",
		func(typed string) (err error) {
			flags.options.MaxMoves, err = parseBudget(typed)
			return err
		})
	flags.trace.add(cmd)
	a.jsonFlag(cmd)
	a.seedFlag(cmd)
	a.workersFlag(cmd)
	a.gameFlags(cmd)
	return cmd
}

func (a *app) simulate(ctx context.Context, typed string, flags simulateFlags) error {
	game, err := a.openGame(ctx, typed)
	if err != nil {
		return err
	}
	strategy, err := a.openSeating(ctx, game, &flags.seating)
	if !flags.strategyGiven && hasNoAnswer(game, err) {
		a.warn(errNoEquilibrium.Error() + ", so the play is uniform; solve says why")
		flags.Strategy = uniformStrategy
		strategy, err = a.openSeating(ctx, game, &flags.seating)
	}
	if err != nil {
		return err
	}
	if done, err := a.trace(ctx, strategy, flags.trace); done {
		return err
	}
	options := flags.options
	options.Seed = a.seed
	options.Workers = a.workers
	options.Control = flags.estimator == "control"
	options.Progress = func(done int64) { a.progress(matchProgress(done, options.Matches)) }
	result, err := sim.Run(ctx, strategy, options)
	if err != nil {
		return err
	}
	if result.Imprecise {
		a.warn("--matches ran out before --precision was reached")
	}
	if result.Undersampled {
		a.warn("too few matches have ended differently for the interval to be trusted")
	}
	if a.json {
		err = a.printJSON(newSimulateReport(game, flags, a.seed, result))
	} else {
		a.printMatches(game, flags, result)
	}
	if err == nil && !result.Agrees() {
		err = errors.New("a mean is more than 5 standard errors from its exact expectation")
	}
	return err
}

// hasNoAnswer reports whether solving gave no equilibrium, and no option would change that: the search found none,
// or the solver refused a markov game, as it does if general-sum play can go on for ever.
func hasNoAnswer(game *games.Game, err error) bool {
	refusal, refused := errors.AsType[*games.InputError](err)
	unsolvable := refused && len(refusal.Options()) == 0 && !errors.Is(err, memory.ErrSystemLimit)
	return errors.Is(err, errNoEquilibrium) || unsolvable && game.Form() == games.Markov
}

// matchProgress says how many matches are done. A total of 0 is not known beforehand.
func matchProgress(done, total int64) string {
	if total == 0 {
		return fmt.Sprintf("played %s matches", text.Short(float64(done)))
	}
	return fmt.Sprintf("played %s of %s matches", text.Short(float64(done)), text.Short(float64(total)))
}

type simulateReport struct {
	Game    string   `json:"game"`
	Players []string `json:"players"`
	seating
	Estimator string  `json:"estimator"`
	Seed      uint64  `json:"seed"`
	Matches   int64   `json:"matches"`
	Seconds   float64 `json:"seconds"`
	Agrees    bool    `json:"agrees"`

	Mean     []float64    `json:"mean"`
	Stderr   []float64    `json:"stderr"`
	Interval [][2]float64 `json:"interval"`
	WinRate  []float64    `json:"win_rate"`
	DrawRate []float64    `json:"draw_rate"`
	LossRate []float64    `json:"loss_rate"`
	Score    []float64    `json:"score"`
	Moves    float64      `json:"moves"`
	Endless  float64      `json:"endless_rate"`

	Expected         []float64 `json:"expected"`
	ExpectedWinRate  []float64 `json:"expected_win_rate,omitempty"`
	ExpectedDrawRate []float64 `json:"expected_draw_rate,omitempty"`
	ExpectedLossRate []float64 `json:"expected_loss_rate,omitempty"`
	ExpectedMoves    float64   `json:"expected_moves"`
	ExpectedEndless  float64   `json:"expected_endless_rate"`

	PilotMatches int64   `json:"pilot_matches,omitempty"`
	PlainMatches float64 `json:"plain_matches,omitempty"`
}

func newSimulateReport(game *games.Game, flags simulateFlags, seed uint64, r *sim.Result) simulateReport {
	report := simulateReport{
		Game:      game.Name(),
		Players:   game.Players(),
		seating:   flags.seating,
		Estimator: flags.estimator,
		Seed:      seed,
		Matches:   r.Matches,
		Seconds:   r.Seconds,
		Agrees:    r.Agrees(),

		Mean:     r.Mean,
		Stderr:   r.Stderr,
		WinRate:  r.WinRate,
		DrawRate: r.DrawRate,
		LossRate: r.LossRate,
		Score:    r.Score,
		Moves:    r.Moves,
		Endless:  r.Endless,

		Expected:         r.Expected.Payoffs,
		ExpectedWinRate:  r.Expected.WinRate,
		ExpectedDrawRate: r.Expected.DrawRate,
		ExpectedLossRate: r.Expected.LossRate,
		ExpectedMoves:    r.Expected.Moves,
		ExpectedEndless:  r.Expected.Endless,

		PilotMatches: r.PilotMatches,
		PlainMatches: r.PlainMatches,
	}
	for p := range r.Mean {
		low, high := r.Interval(p)
		report.Interval = append(report.Interval, [2]float64{low, high})
	}
	return report
}

func (a *app) printMatches(game *games.Game, flags simulateFlags, r *sim.Result) {
	heading := flags.versus()
	if heading == flags.Strategy {
		heading += " play"
	}
	a.printf("%s\n", text.Visible(game.Name()+", "+heading))
	a.printf("%s in %s (%s a second), seed %d\n", text.CountOf(r.Matches, "match", "matches"), text.Seconds(r.Seconds),
		text.Short(float64(r.Matches)/r.Seconds), a.seed)
	a.table(matchPayoffTable(game, r))
	if len(r.Mean) > 1 {
		a.table(matchRateTable(game, r))
	}
	a.table(matchLengthTable(r))

	notes := "The score is wins plus half the draws."
	if hasEndlessDraws(r) {
		notes = "The score is wins plus half of the draws and of the endless matches, which can never end and pay nothing more."
	}
	if r.Endless > slices.Min(r.EndlessDrawRate) {
		notes += " A match that turns endless with a player ahead counts as won by that player."
	}
	if r.Agrees() {
		notes = "Every mean is within 5 standard errors of its expectation. " + notes
	}
	if r.PlainMatches > 0 {
		notes += fmt.Sprintf(" With luck subtracted, these matches are as precise as %s plain ones; %s more were played first, to value positions.",
			text.Short(r.PlainMatches), text.Short(float64(r.PilotMatches)))
	}
	a.paragraphs(notes)
}

func matchPayoffTable(game *games.Game, r *sim.Result) text.Table {
	noise := 1e-12 * game.PayoffRange()
	payoff := func(x float64) string { return amount{float: x}.rounded(noise).String() }
	table := text.Table{Header: []string{"Payoff", "Mean", "95% interval", "Expected"}, Align: "lrrr"}
	for p, name := range game.DisplayNames() {
		low, high := r.Interval(p)
		sampled := payoff
		decimals := 2 - math.Floor(math.Log10(high-low)) // three digits of the interval's width
		if decimals >= 0 && decimals <= 9 {
			sampled = func(x float64) string { return fmt.Sprintf("%.*f", int(decimals), x) }
		}
		table.Add(name, sampled(r.Mean[p]), sampled(low)+" to "+sampled(high), payoff(r.Expected.Payoffs[p]))
	}
	return table
}

// hasEndlessDraws reports whether matches that never end are among those that the result counts as draws.
func hasEndlessDraws(r *sim.Result) bool {
	return slices.Max(r.EndlessDrawRate) > 0 || r.Expected.DrawRate != nil && r.Expected.Endless > 0
}

// matchRateTable takes endless matches out of the draws, and gives them a column.
func matchRateTable(game *games.Game, r *sim.Result) text.Table {
	const endlessColumn = 5
	table := text.Table{Header: []string{"Outcome", "", "Wins", "Draws", "Losses", "Score"}, Align: "llrrrrr"}
	if hasEndlessDraws(r) {
		table.Header = slices.Insert(table.Header, endlessColumn, "Endless")
	}
	add := func(name, kind string, wins, draws, losses, endless, score float64) {
		row := []string{name, kind, percent(wins), percent(draws - endless), percent(losses), percent(score)}
		if hasEndlessDraws(r) {
			row = slices.Insert(row, endlessColumn, percent(endless))
		}
		table.Add(row...)
	}
	for p, name := range game.DisplayNames() {
		add(name, "played", r.WinRate[p], r.DrawRate[p], r.LossRate[p], r.EndlessDrawRate[p], r.Score[p])
		if e := r.Expected; e.WinRate != nil {
			add("", "expected", e.WinRate[p], e.DrawRate[p], e.LossRate[p], e.Endless, e.Score[p])
		}
	}
	return table
}

func matchLengthTable(r *sim.Result) text.Table {
	table := text.Table{Header: []string{"Length", "Played", "Expected"}, Align: "lrr"}
	table.Add("Moves a match", text.Number(r.Moves), text.Number(r.Expected.Moves))
	if r.Endless > 0 || r.Expected.Endless > 0 {
		table.Add("Endless matches", percent(r.Endless), percent(r.Expected.Endless))
	}
	return table
}

func percent(share float64) string { return fmt.Sprintf("%.3f%%", max(100*share, 0)) }
