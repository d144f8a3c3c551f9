package experiments

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"
	"slices"
	"strings"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/internal/fault"
	"github.com/nashlab/nashlab/internal/report"
	"github.com/nashlab/nashlab/internal/store"
	"github.com/nashlab/nashlab/internal/text"
)

// Result is the outcome of an experiment.
type Result struct {
	Name    string `json:"name"`
	Dir     string `json:"dir"`
	Jobs    int    `json:"jobs"`    // of the experiment, or of the shard
	Reused  int    `json:"reused"`  // how many of those were found finished
	Matches int64  `json:"matches"` // played by this call

	Checks   []Check   `json:"checks"`
	Notes    []string  `json:"notes"`   // what a reader should know, in sentences
	Figures  []string  `json:"figures"` // their paths
	Rankings []Ranking `json:"rankings,omitempty"`

	manifest *manifest
	sections []report.Section // that a terminal shows
}

func newResult(m *manifest, f folder) *Result {
	return &Result{Name: m.Spec.Name, Dir: string(f), Checks: []Check{}, Notes: []string{}, Figures: []string{}, manifest: m}
}

// Failed returns the checks that failed.
func (r *Result) Failed() []Check {
	return slices.DeleteFunc(slices.Clone(r.Checks), func(c Check) bool { return c.OK })
}

// Runs reads the finished jobs from the folder, one at a time, in the order of the spec.
func (r *Result) Runs() iter.Seq2[Run, error] {
	return func(yield func(Run, error) bool) {
		f := folder(r.Dir)
		for _, game := range r.manifest.Games {
			facts := &gameRecord{}
			_ = f.games().Get(game.Key, facts) // without it, runs only lack the name of an equilibrium
			for _, series := range game.Series {
				for i := range uint64(series.Seeds) {
					run, err := f.readRun(series.jobKey(r.manifest.Spec.Seed+i), facts)
					run.Game, run.Learner = game.Name, series.Label
					if !errors.Is(err, fs.ErrNotExist) && !yield(run, err) {
						return
					}
				}
			}
		}
	}
}

func (f folder) readRun(key string, facts *gameRecord) (Run, error) {
	job, err := f.readJob(key)
	if err != nil {
		return Run{}, err
	}
	last := job.final()
	run := Run{Seed: job.Seed, Iterations: last.Iteration, StoppedBy: job.StoppedBy, Seconds: last.Seconds, NashConv: last.NashConv,
		Payoffs: last.Payoffs, Rate: fittedRate(job.Curve, facts.Range), Nearest: facts.nearest(last), StrategyFile: f.path(job.StrategyFile)}
	for _, c := range job.Curve {
		run.Curve = append(run.Curve, c.Point)
	}
	data, err := os.ReadFile(run.StrategyFile)
	if err != nil {
		return run, err
	}
	var file struct{ Strategy []games.Row }
	err = json.Unmarshal(data, &file)
	run.Strategy = file.Strategy
	return run, err
}

// WriteText writes the main tables, the notes and the verdict, for a terminal.
func (r *Result) WriteText(w io.Writer) error {
	var b strings.Builder
	for _, section := range r.sections {
		for _, table := range section.Tables {
			if table.Title != "" {
				fmt.Fprintln(&b, text.Visible(table.Title))
			}
			table.Title = ""
			for line := range strings.Lines(table.String()) {
				b.WriteString("  " + line)
			}
			b.WriteString("\n")
		}
		for _, note := range section.Notes {
			fmt.Fprint(&b, strings.Join(text.Wrap(text.Visible(note), 100), "\n"), "\n\n")
		}
	}
	failed := r.Failed()
	const most = 20
	for _, check := range failed[:min(len(failed), most)] {
		fmt.Fprintln(&b, text.Visible("FAILED "+check.Name+": "+check.Detail))
	}
	if len(failed) > most {
		fmt.Fprintf(&b, "… and %s more\n", text.Count(len(failed)-most))
	}
	if len(r.Checks) > 0 {
		fmt.Fprintf(&b, "Checks passed: %s of %s\n", text.Count(len(r.Checks)-len(failed)), text.Count(len(r.Checks)))
	}
	_, err := io.WriteString(w, b.String())
	return err
}

// Redraw makes the figures and the report of a result folder again, from what is
// stored there. It needs no game files. Of the options it uses Formats, Workers and Notice.
func Redraw(ctx context.Context, dir string, options Options) (*Result, error) {
	options, err := options.resolved()
	if err != nil {
		return nil, err
	}
	f := folder(dir)
	if _, err := os.Stat(dir); err != nil {
		return nil, fault.Input(err)
	}
	if !f.has(manifestFile) {
		return nil, fault.Inputf("%s is not a result folder: it has no %s", dir, manifestFile)
	}
	if f.has("jobs") {
		lock, err := f.lock(ctx)
		if err != nil {
			return nil, err
		}
		defer lock.Release()
	}
	m, err := f.readManifest()
	if errors.Is(err, store.ErrDamaged) {
		return nil, fault.Inputf("%w, or is not nashlab's; running the experiment again restores it, and reuses the jobs", err)
	} else if err != nil {
		return nil, fault.Input(err)
	}
	found := newFindings(m, f, options)
	return found.present(ctx, found.gather(ctx, nil))
}
