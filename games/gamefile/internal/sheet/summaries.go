package sheet

import (
	"math"
	"slices"
	"strings"

	"github.com/nashlab/nashlab/internal/fault"
	"github.com/nashlab/nashlab/internal/parse"
	"github.com/nashlab/nashlab/internal/text"
)

// summaryOf returns what a row or column would hold if its label means a summary of the others, or nil.
func summaryOf(label string) func([]float64) float64 {
	total := func(xs []float64) (sum float64) {
		for _, x := range xs {
			sum += x
		}
		return sum
	}
	for word := range strings.FieldsSeq(strings.ToLower(label)) {
		switch strings.Trim(word, ".:") {
		case "total", "totals", "sum", "summe", "gesamt", "somme", "suma", "totale", "合计", "总计", "合計", "итого":
			return total
		case "average", "avg", "mean", "mittelwert", "moyenne", "平均":
			return func(xs []float64) float64 { return total(xs) / float64(len(xs)) }
		case "min", "minimum", "minima":
			return slices.Min
		case "max", "maximum", "maxima":
			return slices.Max
		}
	}
	return nil
}

// endsInSummaries reports whether both the last row and the last column are labelled as summaries.
func (t *table) endsInSummaries() bool {
	rows, cols := t.labels()
	return len(rows) > 2 && len(cols) > 2 && summaryOf(rows[len(rows)-1]) != nil && summaryOf(cols[len(cols)-1]) != nil
}

// fillCorner lets the cell be empty in which row minima and column maxima meet.
func (t *table) fillCorner() {
	if last := &t.body[len(t.body)-1]; len(last.Cells) == t.to-1 && t.endsInSummaries() {
		last.Cells, t.emptyCorner = append(last.Cells, last.Cells[t.to-2]), true // any cell that is spelled like the others
	}
}

// dropSummaries leaves out a last row or column whose label and numbers both say that it sums up the others.
func (t *table) dropSummaries() error {
	rows, cols := t.labels()
	lastRow, width := t.body[len(t.body)-1], t.to-t.from
	if t.endsInSummaries() {
		width-- // the corner may sum up either
	}
	cell := func(i, j int) float64 { return t.payoffs[0][i][j].Float() }
	if last := len(rows) - 1; last >= 2 && t.isSummary("row", rows[last], last, width, cell) {
		t.body = t.body[:last]
		for p, payoffs := range t.payoffs {
			t.payoffs[p] = payoffs[:min(last, len(payoffs))]
		}
	}
	if last := len(cols) - 1; last >= 2 && t.isSummary("column", cols[last], last, len(t.body), func(j, i int) float64 { return cell(i, j) }) {
		t.to--
		for _, payoffs := range t.payoffs {
			for i := range payoffs {
				payoffs[i] = payoffs[i][:last]
			}
		}
	}
	if t.emptyCorner && len(t.body) == len(rows) {
		return fault.Inputf("%s", cellProblem(Row{Line: lastRow.Line}, t.from+width))
	}
	return nil
}

// isSummary holds line number last, of the given length, against the lines before it.
func (t *table) isSummary(kind, label string, last, length int, cell func(line, k int) float64) bool {
	summary := summaryOf(label)
	if summary == nil {
		return false
	}
	others := make([]float64, last)
	for k := range length {
		size := 0.0
		for line := range others {
			others[line] = cell(line, k)
			size = max(size, math.Abs(others[line]))
		}
		if want := summary(others); math.Abs(cell(last, k)-want) > size/100 { // sheets show rounded numbers
			t.warn("the %s %s is read as an action, as it holds %s where a summary would hold %s", kind, parse.Quote(label), text.Number(cell(last, k)), text.Number(want))
			return false
		}
	}
	t.warn("the %s %s sums up the others, and is left out; if it is an action, rename it", kind, parse.Quote(label))
	return true
}
