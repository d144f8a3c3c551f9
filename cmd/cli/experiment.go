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

	"github.com/nashlab/nashlab/internal/analysis"
	"github.com/nashlab/nashlab/internal/fault"
	"github.com/nashlab/nashlab/internal/parse"
	"github.com/nashlab/nashlab/internal/records"
	"github.com/nashlab/nashlab/internal/runner"
	"github.com/nashlab/nashlab/internal/text"
)

// outputFlags adds the flags that say where and how results are written, and the shared ones.
func (a *app) outputFlags(cmd *cobra.Command, options *runner.Options) {
	outFlag(cmd, options)
	formatFlag(cmd, options)
	a.seedFlag(cmd)
	a.workersFlag(cmd)
	a.jsonFlag(cmd)
	a.gameFlags(cmd)
}

func outFlag(cmd *cobra.Command, options *runner.Options) {
	cmd.Flags().StringVar(&options.Out, "out", "", "the `DIR` for tables, figures and the report (default results/NAME-DIGEST)")
}

func formatFlag(cmd *cobra.Command, options *runner.Options) {
	cmd.Flags().StringSliceVar(&options.Formats, "format", nil, "the figures' `FORMAT`: png (the default), svg, pdf, or several with commas")
	completeFlag(cmd, "format", cobra.FixedCompletions(runner.Formats, cobra.ShellCompDirectiveNoFileComp))
}

// learnerFlag adds --learner, whose first use replaces the spec's learners.
func (a *app) learnerFlag(cmd *cobra.Command, spec *records.Spec, byDefault string) {
	var chosen []records.Learner
	typedFlag(cmd, "learner", "L", "", "a learner, as name or name:key=value,…; repeat it, or use commas, for more (default "+byDefault+")", func(typed string) error {
		for _, name := range splitLearners(typed) {
			chosen = append(chosen, records.Learner{Name: name})
		}
		spec.Learners = chosen
		return nil
	})
	completeFlag(cmd, "learner", a.completeLearners)
}

// laterLearner matches what follows a comma if that is a learner, rather than a parameter of the one before.
var laterLearner = regexp.MustCompile(`^\s*\pL[^=.]*(:|：|$)`)

// splitLearners cuts a list such as "cfr,dcfr:alpha=2,beta=0,fp" into its learners.
func splitLearners(typed string) (names []string) {
	for part := range strings.SplitSeq(typed, ",") {
		if names == nil || laterLearner.MatchString(part) {
			names = append(names, part)
		} else {
			names[len(names)-1] += "," + part
		}
	}
	return names
}

func budgetFlag(cmd *cobra.Command, spec *records.Spec, initial string) {
	typedFlag(cmd, "budget", "TIME", initial, "stop each run after this much learning time, such as 10s", func(typed string) (err error) {
		spec.Budget, err = parse.Duration(typed)
		return err
	})
}

// experimentOptions completes the options from the shared flags.
func (a *app) experimentOptions(options runner.Options) runner.Options {
	options.Workers, options.Files = a.workers, a.gameOptions
	options.Files.Warn = nil // they come as notices, once each
	options.Games, options.Learners = a.extras.Games, a.extras.Learners
	options.Command, options.Notice = repeatCommand(a.args), a.say
	options.Progress = func(p runner.Progress) {
		status := fmt.Sprintf("%3.0f%%  %s of %s jobs", 100*p.Fraction, text.Count(p.Done), text.Count(p.Jobs))
		if p.Matches > 0 {
			status += ", " + text.Short(float64(p.Matches)) + " matches"
		}
		if p.Done == p.Jobs {
			status += "; writing the results"
		} else if p.Left >= time.Second {
			status += ", about " + text.Duration(p.Left.Round(time.Second)) + " left"
		}
		a.progress(status)
	}
	return options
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
func (a *app) runExperiment(ctx context.Context, spec records.Spec, options runner.Options) (*analysis.Result, error) {
	if ext := strings.TrimPrefix(strings.ToLower(filepath.Ext(options.Out)), "."); slices.Contains(runner.Formats, ext) {
		return nil, fault.Inputf("--out names a folder for all the results; for such figures in it, add --format %s", ext)
	}
	experiment, err := runner.New(ctx, spec, a.experimentOptions(options))
	if err != nil {
		return nil, err
	}
	result, err := experiment.Run(ctx)
	if err != nil && ctx.Err() != nil {
		return nil, fmt.Errorf("interrupted; the same command goes on from what is saved in %s: %w", experiment.Dir(), ctx.Err())
	}
	return result, err
}

// showResult prints a result, as document if JSON was asked for, and fails if a check did.
func (a *app) showResult(result *analysis.Result, document any) error {
	var err error
	if a.json {
		err = a.printJSON(document)
	} else if err = result.WriteText(a.out); len(result.Figures) > 0 {
		if result.Matches > 0 {
			a.printf("Matches played: %s\n", text.Count(result.Matches))
		}
		a.printf("Tables, figures and report: %s\n", text.Visible(filepath.Join(result.Dir, "report.html")))
	}
	if failed := result.Failed(); err == nil && len(failed) > 0 {
		return fmt.Errorf("%d of %d checks failed; the first: %s: %s", len(failed), len(result.Checks), failed[0].Name, failed[0].Detail)
	}
	return err
}
