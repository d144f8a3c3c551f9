package sheet

import (
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/nashlab/nashlab/internal/fault"
	"github.com/nashlab/nashlab/internal/parse"
	"github.com/nashlab/nashlab/internal/text"
)

// findColumns tells the columns of payoffs from labels to their left and remarks to their right.
func (t *table) findColumns() error {
	left, from, to := extent(t.body)
	switch {
	case t.Labels == "none" || t.Labels == "columns":
		from = left
	case from == left && t.Labels != "":
		from++
	case t.header != nil && (t.header.first() == from+1 || from == left && isCorner(t.header.At(from))):
		from++
	case t.header != nil && from == left && to > from+1 && namesLabels(t.header.At(from)) && numbers(column(t.body, from)):
		t.warn("column %d is read as the labels of the rows; if it holds payoffs, give --labels columns", from+1)
		from++
	}
	t.from, t.to, t.labelCol = from, to, -1
	for _, row := range t.body {
		for c := min(from, len(row.Cells)) - 1; c > t.labelCol; c-- {
			if isFull(row.Cells[c]) {
				t.labelCol = c
			}
		}
	}
	// Further left only the player's name may stand. Labels there mean that this column is spoilt payoffs.
	if t.labelCol > left && len(t.body) > 1 && distinct(column(t.body, t.labelCol-1)) {
		t.from, t.labelCol = t.labelCol, t.labelCol-1
	}
	if t.header != nil && t.labelCol < t.from-1 && t.header.At(t.from-1) != "" {
		t.from-- // a column with a name, whose cells are reported as empty
	}
	if t.from >= t.to {
		return errNoPayoffs
	}
	if t.header != nil && t.labelCol >= 0 && t.header.first() == t.labelCol && len(t.header.Cells) == t.to-1 {
		t.shift = 1
	}
	return t.dropRemarks()
}

// dropRemarks leaves out columns of words to the right of the payoffs.
func (t *table) dropRemarks() error {
	remarks := false
	for _, row := range t.body {
		for c := t.to; c < len(row.Cells); c++ {
			if cell := row.Cells[c]; isFailedNumber(cell) || strings.IndexAny(tidy(cell), "0123456789-=") == 0 {
				return fault.Inputf("%s", cellProblem(row, c))
			}
			remarks = true
		}
	}
	if remarks {
		t.warn("the text from column %d on has no payoffs, and is left out", t.to+1)
	} else if t.header != nil && len(t.header.Cells) > t.to {
		t.to = len(t.header.Cells) // its cells are reported as empty
	}
	return nil
}

// checkLabels keeps a whole row or column of failed formulas from passing as labels.
func (t *table) checkLabels() error {
	allFailed := func(labels []string) bool {
		return t.Labels == "" && labels != nil && !slices.ContainsFunc(labels, func(s string) bool { return !isFailedNumber(s) })
	}
	switch rows, cols := t.labels(); {
	case allFailed(rows):
		return notALabel(t.body[0], t.labelCol)
	case allFailed(cols):
		return notALabel(*t.header, t.from-t.shift)
	}
	return nil
}

func notALabel(row Row, column int) error {
	return fault.Inputf("%s; if it is a label, give --labels rows, columns or both", cellProblem(row, column))
}

// checkCells makes sure that the table is full.
func (t *table) checkCells() error {
	if t.header != nil {
		for c := t.from; c < t.to; c++ {
			if t.header.At(c-t.shift) == "" {
				return fault.Inputf("%s: the header is empty above a column of numbers; a pair goes into one cell, as (3, 1), and a decimal comma into quotes; or say with --labels which labels the table has", t.header.Place(c))
			}
		}
	}
	for _, row := range t.body {
		if !row.hasPayoff() && !slices.ContainsFunc(row.Cells, isFailedNumber) {
			return fault.Inputf("line %d: the payoffs of %s are missing; a file holds one table, with a number or a pair in each cell", row.Line, parse.Quote(row.Cells[row.first()]))
		}
		for c := t.from; c < t.to; c++ {
			if row.At(c) == "" {
				return fault.Inputf("%s", cellProblem(row, c))
			}
		}
	}
	return nil
}

// warnOfOtherLayouts speaks up where numbers that are read as payoffs may be meant otherwise.
func (t *table) warnOfOtherLayouts() {
	n := len(t.body)
	gaps := 0
	for _, row := range t.body[1:] {
		if row.AfterGap {
			gaps++
		}
	}
	if n >= 4 && n%2 == 0 && gaps == 1 && t.body[n/2].AfterGap {
		t.warn("the rows before and from line %d are read as one table; if they are one table for each player, write pairs such as (3, 1)", t.body[n/2].Line)
	}
	if at := slices.Index(column(t.body, t.labelCol), ""); t.labelCol >= 0 && at >= 0 {
		t.warn("line %d has no label, and is read as an action like the others", t.body[at].Line)
	}
	if t.Labels != "" {
		return
	}
	if top := t.body[0]; t.header == nil && t.labelCol >= 0 && n > 1 && len(top.Cells) >= t.to && counts(top.Cells[t.from:t.to]) {
		t.warn("line %d is read as payoffs (--labels rows); if it labels the columns, give --labels both", top.Line)
	}
	if t.header != nil && t.labelCol < 0 && t.to-t.from > 1 && counts(column(t.body, t.from)) {
		t.warn("column %d is read as payoffs (--labels columns); if it labels the rows, give --labels both", t.from+1)
	}
}

// counts reports whether cells rise as numbered actions do. Any two numbers may rise by chance.
func counts(cells []string) bool {
	if !rising(cells) {
		return false
	}
	first, _ := Number(cells[0])
	second, _ := Number(cells[1])
	return len(cells) > 2 || second.Float() == 2*first.Float() || first.Sign() == 0 && second.Float() == 1
}

// labels returns the names of both players' actions, or nil where the table has none.
func (t *table) labels() (rows, cols []string) {
	for i := 0; t.labelCol >= 0 && i < len(t.body); i++ {
		rows = append(rows, label(t.body[i].At(t.labelCol)))
	}
	for c := t.from; t.header != nil && c < t.to; c++ {
		cols = append(cols, label(t.header.At(c-t.shift)))
	}
	return rows, cols
}

// label copies the cell, so that the game does not keep the whole file alive.
func label(cell string) string {
	return strings.Clone(norm.NFC.String(text.FromCell(strings.TrimSpace(cell))))
}
