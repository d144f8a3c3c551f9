package analysis

import (
	"fmt"
	"io"
	"strings"

	"github.com/nashlab/nashlab/experiments/internal/records"
	"github.com/nashlab/nashlab/experiments/internal/report"
	"github.com/nashlab/nashlab/experiments/internal/store"
	"github.com/nashlab/nashlab/internal/fault"
	"github.com/nashlab/nashlab/internal/text"
	"github.com/nashlab/nashlab/plots"
)

// draw writes a figure, and keeps its notes on labels that no font could draw.
func (f *Findings) draw(path, format string, figure plots.Figure) (err error) {
	defer fault.Catch("drawing "+path, &err)
	return store.Write(path, func(w io.Writer) error {
		notes, err := figure.Write(w, format)
		f.mu.Lock()
		defer f.mu.Unlock()
		for _, note := range notes {
			f.fontNotes[path+": "+note] = true
		}
		return err
	})
}

func (f *Findings) writeReport() error {
	m := f.Manifest
	page := report.Page{Title: m.Spec.Name, Question: m.Spec.Question, Checks: f.result.Checks, Spec: m.SpecFile,
		Build: fmt.Sprintf("Made by nashlab %s, numerics version %d, %s, %s, from seed %d. manifest.json has the resolved settings and the digests of the games.",
			m.Build.Version, m.Build.Numerics, m.Build.Go, m.Build.Platform, m.Spec.Seed)}
	if m.Command != "" {
		page.Commands = []string{m.Command}
	}
	for _, s := range f.sections {
		if len(s.Tables)+len(s.Notes)+len(s.Images)+len(s.Details) > 0 {
			page.Sections = append(page.Sections, *s)
		}
	}
	return store.Write(f.Folder.Path("report.html"), page.Write)
}

// equilibriumTables shows the exact answer in full, up to a size that people read.
func (g *Game) equilibriumTables() (tables []text.Table) {
	for i, e := range g.Equilibria[:min(len(g.Equilibria), records.MaxShownEquilibria)] {
		table := text.Table{Title: "Exact equilibrium", Align: "lll"}
		table.Header = []string{"player", "decision", "strategy"}
		if len(g.Equilibria) > 1 {
			table.Title += fmt.Sprintf(" %d of %d", i+1, len(g.Equilibria))
		}
		table.Title += ", with payoffs " + strings.Join(e.Shown, ", ")
		for _, row := range e.Rows {
			table.Add(g.Players[row.Player], row.Decision, text.Truncate(records.MixText(row), 400))
		}
		if e.MoreRows > 0 {
			table.Add("…", "", "and "+text.Plural(e.MoreRows, "more decision")+", which nashlab solve prints")
		}
		tables = append(tables, table)
	}
	return tables
}
