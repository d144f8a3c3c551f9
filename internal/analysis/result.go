package analysis

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"strings"

	"github.com/nashlab/nashlab/internal/records"
	"github.com/nashlab/nashlab/internal/report"
	"github.com/nashlab/nashlab/internal/text"
)

// Result is the outcome of an experiment.
type Result struct {
	Name    string `json:"name"`
	Dir     string `json:"dir"`
	Jobs    int    `json:"jobs"`    // of the experiment, or of the shard
	Reused  int    `json:"reused"`  // how many of those were found finished
	Matches int64  `json:"matches"` // played by this call

	Checks   []records.Check `json:"checks"`
	Notes    []string        `json:"notes"`   // what a reader should know, in sentences
	Figures  []string        `json:"figures"` // their paths
	Rankings []Ranking       `json:"rankings,omitempty"`

	manifest *records.Manifest
	sections []report.Section // that a terminal shows
}

// NewResult returns a result without any findings.
func NewResult(m *records.Manifest, f records.Folder) *Result {
	return &Result{Name: m.Spec.Name, Dir: string(f), Checks: []records.Check{}, Notes: []string{}, Figures: []string{}, manifest: m}
}

// Failed returns the checks that failed.
func (r *Result) Failed() []records.Check { return records.Failed(r.Checks) }

// Runs reads the finished jobs from the folder, one at a time, in the order of the spec.
func (r *Result) Runs() iter.Seq2[records.Run, error] {
	return func(yield func(records.Run, error) bool) {
		f := records.Folder(r.Dir)
		for _, game := range r.manifest.Games {
			facts := &records.Game{}
			_ = f.Games().Get(game.Key, facts) // without it, runs only lack the name of an equilibrium
			for _, series := range game.Series {
				for i := range uint64(series.Seeds) {
					run, err := f.ReadRun(series.JobKey(r.manifest.Spec.Seed+i), facts)
					run.Game, run.Learner = game.Name, series.Label
					if !errors.Is(err, fs.ErrNotExist) && !yield(run, err) {
						return
					}
				}
			}
		}
	}
}

// WriteText writes the main tables, the notes and the verdict, for a terminal.
func (r *Result) WriteText(w io.Writer) error {
	var b strings.Builder
	for _, section := range r.sections {
		for _, table := range section.Tables {
			fmt.Fprintln(&b, table.Indented())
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
