package cli

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/nashlab/nashlab/experiments"
	"github.com/nashlab/nashlab/internal/fault"
	"github.com/nashlab/nashlab/internal/parse"
	"github.com/nashlab/nashlab/internal/text"
)

// outputFlags adds the flags that say where and how results are written, and the shared ones.
func (a *app) outputFlags(cmd *cobra.Command, options *experiments.Options) {
	outFlag(cmd, options)
	formatFlag(cmd, options)
	a.seedFlag(cmd)
	a.workersFlag(cmd)
	a.jsonFlag(cmd)
	a.gameFlags(cmd)
}

func outFlag(cmd *cobra.Command, options *experiments.Options) {
	cmd.Flags().StringVar(&options.Dir, "out", "", "the `DIR` for tables, figures and the report (default results/NAME-DIGEST)")
}

func formatFlag(cmd *cobra.Command, options *experiments.Options) {
	cmd.Flags().StringSliceVar(&options.Formats, "format", nil, "the figures' `FORMAT`: png (the default), svg, pdf, or several with commas")
	formats := experiments.FigureFormats()
	completeFlag(cmd, "format", cobra.FixedCompletions(formats, cobra.ShellCompDirectiveNoFileComp))
}

// learnerFlag adds --learner, whose first use replaces the spec's learners.
func (a *app) learnerFlag(cmd *cobra.Command, spec *experiments.Spec, byDefault string) {
	var chosen []experiments.Learner
	help := `a learner, as name or name:key=value,…, or one for each seat, as "cfr+ vs fp"; ` +
		"repeat it, or use commas, for more (default " + byDefault + ")"
	typedFlag(cmd, "learner", "L", "", help, func(typed string) error {
		for _, name := range splitList(typed, laterLearner) {
			chosen = append(chosen, experiments.Learner{Name: name})
		}
		spec.Learners = chosen
		return nil
	})
	completeFlag(cmd, "learner", a.completeLearners)
}

// laterLearner matches what follows a comma if that is a learner, rather than a parameter of the one before.
var laterLearner = regexp.MustCompile(`^\s*\pL[^=.]*(:|：|$|\svs\s)`)

// splitList cuts a list such as "cfr,dcfr:alpha=2,beta=0,fp" at each comma after which laterItem matches.
func splitList(typed string, laterItem *regexp.Regexp) (names []string) {
	for part := range strings.SplitSeq(typed, ",") {
		if names == nil || laterItem.MatchString(part) {
			names = append(names, part)
		} else {
			names[len(names)-1] += "," + part
		}
	}
	return names
}

func budgetFlag(cmd *cobra.Command, spec *experiments.Spec, initial string) {
	const help = "stop each run after this much learning time, such as 10s"
	typedFlag(cmd, "budget", "TIME", initial, help, func(typed string) (err error) {
		spec.Budget, err = parse.Duration(typed)
		return err
	})
}

// experimentOptions completes the options from the shared flags.
func (a *app) experimentOptions(options experiments.Options) experiments.Options {
	options.Workers = a.workers
	options.Games = a.extras.Games
	options.Learners = a.extras.Learners
	options.Agents = a.extras.Agents
	options.ExecTimeout = a.execTimeout
	options.Files = a.gameOptions
	options.Files.Warn = nil // so that they come through options.Warn, once each
	options.Warn = a.say
	options.Progress = func(p experiments.Progress) { a.progress(progressText(p)) }
	options.Command = repeatCommand(a.args)
	options.ErrorText = withFlags
	return options
}

func progressText(p experiments.Progress) string {
	status := fmt.Sprintf("%3.0f%%  %s of %s jobs", 100*p.Fraction, text.Count(p.Done), text.Count(p.Jobs))
	if p.Matches > 0 {
		status += ", " + text.Short(float64(p.Matches)) + " matches"
	}
	if p.Done == p.Jobs {
		status += "; writing the results"
	} else if p.Left >= time.Second {
		status += ", about " + text.Duration(p.Left.Round(time.Second)) + " left"
	}
	return status
}

// repeatCommand is the command line for a POSIX shell, without the flags that leave the results the same.
func repeatCommand(args []string) string {
	words := []string{strings.TrimSuffix(filepath.Base(os.Args[0]), ".exe")}
	for i := 0; i < len(args); i++ {
		name, _, hasValue := strings.Cut(args[i], "=")
		switch name {
		case "--json":
		case "--shard", "--workers", "--out":
			if !hasValue {
				i++
			}
		default:
			words = append(words, args[i])
		}
	}
	return text.Shell(words...)
}

// runExperiment plans an experiment and runs it.
func (a *app) runExperiment(
	ctx context.Context, spec experiments.Spec, options experiments.Options,
) (*experiments.Result, error) {
	ext := strings.TrimPrefix(strings.ToLower(filepath.Ext(options.Dir)), ".")
	if slices.Contains(experiments.FigureFormats(), ext) {
		return nil, fault.Inputf("--out names a folder for all the results; for such figures in it, add --format %s", ext)
	}
	experiment, err := experiments.Plan(ctx, spec, a.experimentOptions(options))
	if err != nil {
		return nil, err
	}
	result, err := experiment.Run(ctx)
	if err != nil && ctx.Err() != nil {
		return nil, interruptedError{"interrupted; the same command goes on from what is saved in " + experiment.Dir()}
	}
	return result, err
}

// experimentReport is the JSON of a result. Its lists are never null.
type experimentReport struct {
	Name     string                    `json:"name"`
	Dir      string                    `json:"dir"`
	Jobs     int                       `json:"jobs"`
	Reused   int                       `json:"reused"`
	Matches  int64                     `json:"matches"`
	Checks   []experimentCheck         `json:"checks"`
	Notes    []string                  `json:"notes"`
	Figures  []string                  `json:"figures"`
	Rankings []experiments.Ranking     `json:"rankings,omitempty"`
	Runs     []experiments.LearningRun `json:"runs,omitzero"` // only of learn

	Tournaments []tournamentReport `json:"tournaments,omitempty"`
}

type experimentCheck struct {
	Name   string `json:"name"`
	OK     bool   `json:"ok"`
	Detail string `json:"detail"`
}

// showResult prints a result, and fails if a check did. The runs, unless nil, go into the JSON.
func (a *app) showResult(result *experiments.Result, runs []experiments.LearningRun) error {
	var err error
	if a.json {
		err = a.printJSON(newExperimentReport(result, runs))
	} else {
		err = a.printResult(result)
	}
	if err != nil {
		return err
	}
	return failedChecks(result)
}

// failedChecks returns the error of a command whose result has failed checks, or nil.
func failedChecks(result *experiments.Result) error {
	if result.OK() {
		return nil
	}
	failed := slices.DeleteFunc(slices.Clone(result.Checks), func(c experiments.Check) bool { return c.OK })
	return fmt.Errorf("%d of %d checks failed; the first: %s: %s",
		len(failed), len(result.Checks), failed[0].Name, failed[0].Detail)
}

func newExperimentReport(result *experiments.Result, runs []experiments.LearningRun) experimentReport {
	report := experimentReport{
		Name:     result.Name,
		Dir:      result.Dir,
		Jobs:     result.Jobs,
		Reused:   result.Reused,
		Matches:  result.Matches,
		Checks:   []experimentCheck{},
		Notes:    append([]string{}, result.Notes...),
		Figures:  append([]string{}, result.Figures...),
		Rankings: result.Rankings,
		Runs:     runs,
	}
	report.Tournaments = tournamentReports(result)
	for _, check := range result.Checks {
		report.Checks = append(report.Checks, experimentCheck(check))
	}
	return report
}

func (a *app) printResult(result *experiments.Result) error {
	if err := result.WriteText(a.out); err != nil || len(result.Figures) == 0 {
		return err
	}
	if result.Matches > 0 {
		a.printf("Matches played: %s\n", text.Count(result.Matches))
	}
	a.printf("Tables, figures and report: %s\n", text.Visible(filepath.Join(result.Dir, "report.html")))
	return nil
}
