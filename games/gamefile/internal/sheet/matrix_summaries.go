package sheet

import (
	"math"
	"slices"
	"strings"

	"github.com/nashlab/nashlab/internal/fault"
	"github.com/nashlab/nashlab/internal/parse"
	"github.com/nashlab/nashlab/internal/text"
)

// summaryOf returns the statistic that a label names, or nil.
func summaryOf(label string) func([]float64) float64 {
	for word := range strings.FieldsSeq(strings.ToLower(label)) {
		switch strings.Trim(word, ".:") {
		case "total", "totals", "sum", "summe", "gesamt", "somme", "suma", "totale", "合计", "总计", "合計", "итого":
			return total
		case "average", "avg", "mean", "mittelwert", "moyenne", "平均":
			return mean
		case "min", "minimum", "minima":
			return slices.Min
		case "max", "maximum", "maxima":
			return slices.Max
		}
	}
	return nil
}

func total(xs []float64) (sum float64) {
	for _, x := range xs {
		sum += x
	}
	return sum
}

func mean(xs []float64) float64 { return total(xs) / float64(len(xs)) }

// endsInSummary reports whether the last of three or more labels names a statistic.
func endsInSummary(labels []string) bool {
	return len(labels) > 2 && summaryOf(labels[len(labels)-1]) != nil
}

// fillCorner lets the cell be empty in which a row and a column of summaries meet, such as row minima and column
// maxima. It copies the cell's neighbour there, which has the notation of the table.
func (m *matrix) fillCorner() {
	last := &m.body[len(m.body)-1]
	if len(last.Cells) != m.to-1 {
		return
	}
	if rows, cols := m.labels(); endsInSummary(rows) && endsInSummary(cols) {
		last.Cells = append(last.Cells, last.Cells[m.to-2])
		m.emptyCorner = true
	}
}

// dropSummaries leaves out a last row or column whose label and numbers both say that it sums up the others.
func (m *matrix) dropSummaries(p payoffs) (payoffs, error) {
	rows, cols := m.labels()
	width := m.width()
	if endsInSummary(rows) && endsInSummary(cols) {
		width-- // the corner may sum up either, so the row is judged without it
	}
	byRow := func(i, j int) float64 { return p[0][i][j].Float() }
	byColumn := func(j, i int) float64 { return byRow(i, j) }
	if m.isSummary("row", rows, width, byRow) {
		m.body = m.body[:len(m.body)-1]
	} else if m.emptyCorner { // the row is an action, and lacks a payoff
		return payoffs{}, fault.Inputf("%s", emptyCell(m.body[len(m.body)-1], m.to-1))
	}
	if m.isSummary("column", cols, len(m.body), byColumn) {
		m.to--
	}
	return p.crop(len(m.body), m.width()), nil
}

// isSummary reports whether the last of some rows or columns sums up the others, and warns if its label says so.
// It compares cell(line, k) for each k below length. Kind is "row" or "column".
func (m *matrix) isSummary(kind string, labels []string, length int, cell func(line, k int) float64) bool {
	if !endsInSummary(labels) {
		return false
	}
	last := len(labels) - 1
	summary := summaryOf(labels[last])
	name := parse.Quote(labels[last])
	others := make([]float64, last)
	for k := range length {
		size := 0.0
		for line := range others {
			others[line] = cell(line, k)
			size = max(size, math.Abs(others[line]))
		}
		got, want := cell(last, k), summary(others)
		if math.Abs(got-want) > size/100 { // sheets show rounded numbers
			m.warn("the %s %s is read as an action, as it holds %s where a summary would hold %s",
				kind, name, text.Number(got), text.Number(want))
			return false
		}
	}
	m.warn("the %s %s sums up the others, and is left out; if it is an action, rename it", kind, name)
	return true
}
