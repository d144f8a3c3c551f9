package analysis

import (
	"fmt"
	"io"
	"strings"

	"github.com/nashlab/nashlab/experiments/internal/records"
	"github.com/nashlab/nashlab/experiments/internal/report"
	"github.com/nashlab/nashlab/internal/text"
)

// Result is the outcome of an experiment.
type Result struct {
	Manifest *records.Manifest
	Folder   records.Folder

	Checks     []records.Check
	Notes      []string
	Figures    []string // their paths
	Rankings   []Ranking
	Evolutions []Evolution

	Tournaments []Tournament

	// The jobs of the manifest, and those found finished. A run puts its own counts here, and its matches.
	Jobs, Reused int
	Matches      int64

	sections []report.Section // that a terminal shows
}

// NewResult returns a result without any findings.
func NewResult(m *records.Manifest, f records.Folder) *Result {
	return &Result{Manifest: m, Folder: f, Jobs: m.Jobs(), Notes: []string{}}
}

// Failed returns the checks that failed.
func (r *Result) Failed() []records.Check { return records.Failed(r.Checks) }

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
