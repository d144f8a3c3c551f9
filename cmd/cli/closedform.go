package cli

import (
	"cmp"
	"fmt"

	"github.com/nashlab/nashlab/games/catalog"
	"github.com/nashlab/nashlab/internal/text"
)

// closedFormReport is what show and solve say of a closed form, as JSON.
type closedFormReport struct {
	Value  *catalog.Figure  `json:"value,omitempty"`
	Facts  []catalog.Figure `json:"facts,omitempty"`
	Tables []catalog.Table  `json:"tables,omitempty"`
	Notes  []string         `json:"notes,omitempty"`
}

// newClosedFormReport returns nil if there is nothing to report.
func newClosedFormReport(c *catalog.ClosedForm) *closedFormReport {
	if c.Value == nil && len(c.Facts)+len(c.Tables)+len(c.Notes) == 0 {
		return nil
	}
	return &closedFormReport{c.Value, c.Facts, c.Tables, c.Notes}
}

// figureSource heads the row that shows a known value.
func figureSource(f *catalog.Figure) string {
	if f.Published {
		return "Published value"
	}
	return "Closed form"
}

func figureWithFormula(f *catalog.Figure) string {
	x := amount{f.Float, f.Exact}
	number := cmp.Or(x.fraction(longFraction), x.long())
	if f.Formula == "" {
		return number
	}
	return number + "  [" + f.Formula + "]"
}

// printClosedForm prints all but the value, which its callers set beside their own figures.
func (a *app) printClosedForm(c *catalog.ClosedForm, full bool) {
	if len(c.Facts) > 0 {
		facts := text.Table{Title: "In closed form", Align: "lll"}
		for _, f := range c.Facts {
			facts.Add(f.Name, amount{f.Float, f.Exact}.long(), f.Formula)
		}
		a.table(facts)
	}
	for _, known := range c.Tables {
		table := text.Table{Title: known.Title, Header: known.Header, Rows: known.Rows}
		if rows := len(table.Rows); !full && rows > 2*maxRows {
			table.Rows = table.Rows[:maxRows]
			table.Title += fmt.Sprintf(" (%d of %s rows; solve --full prints all)", maxRows, text.Count(rows))
		}
		a.table(table)
	}
	a.paragraphs(c.Notes...)
}
