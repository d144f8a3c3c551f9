package sheet

import (
	"slices"
	"strings"

	"github.com/nashlab/nashlab/internal/fault"
)

// findRows sets the body and the header.
func (m *matrix) findRows() error {
	rows := m.dropComments(m.rows)
	if !slices.ContainsFunc(rows, Row.hasPayoff) {
		return explainNoPayoffs(rows)
	}
	above, body := m.skipDetails(rows)
	m.body = m.dropNotes(body)
	if m.labelled == labelsNone || m.labelled == labelsRows {
		return nil
	}
	if at := textHeader(above, m.body); at >= 0 {
		m.chooseHeader(above, at)
		return nil
	}
	isHeader, err := m.startsWithHeader()
	if isHeader {
		m.header = new(m.body[0])
		m.body = m.body[1:]
	}
	return err
}

// textHeader returns the index of the row above the body that labels the columns, or -1.
func textHeader(above, body []Row) int {
	_, from, to := extent(body)
	mayBeHeader := func(r Row) bool { return r.hasTwo(isFilled) || to-from == 1 && len(r.Cells) == to }
	at := len(above) - 1
	for at >= 0 && !mayBeHeader(above[at]) {
		at--
	}
	if at < 0 {
		return -1
	}
	header := above[at]
	next := body[0]
	if at+1 < len(above) {
		next = above[at+1]
	}

	// A title may happen to hold a separator.
	fitsBody := len(header.Cells) == to || len(header.Cells) == to-1 && from > 0
	if next.AfterGap && !fitsBody && header.Cells[0] != "" {
		return -1
	}
	// A title or a player's name may stand above a header of numbers, which shows by its empty corner.
	labelsEachColumn := len(header.Cells) >= to && distinct(header.Cells[from:to])
	bodyHasCorner := from > 0 && len(body) > 1 && body[0].At(from-1) == "" && body[1].At(from-1) != ""
	if !labelsEachColumn && bodyHasCorner {
		return -1
	}
	return at
}

// chooseHeader takes above[at] for the header, or the row before it if that is as long and the better one.
// Rows of text that end up below the header join the body, so that their missing payoffs are reported.
func (m *matrix) chooseHeader(above []Row, at int) {
	_, from, to := extent(m.body)
	lower := above[at]
	m.header = &lower
	m.body = slices.Concat(above[at+1:], m.body)
	if at == 0 || len(above[at-1].Cells) != len(lower.Cells) || len(lower.Cells) < to {
		return
	}
	upper := above[at-1]
	if !distinct(upper.Cells[from:]) { // it names a player, or groups of columns
		return
	}
	hasRowLabel := lower.At(from-1) != ""
	switch {
	case !hasRowLabel && !distinct(lower.Cells[from:]):
		m.warn("line %d has no payoffs and is left out, as a row of units", lower.Line)
		m.header = &upper
	case hasRowLabel && upper.At(from-1) == "" || slices.ContainsFunc(lower.Cells[from:], isFailedNumber):
		m.header = &upper
		m.body = slices.Concat([]Row{lower}, m.body)
	case !lower.AfterGap:
		m.warn("lines %d and %d both hold only text; the second is taken for the header", upper.Line, lower.Line)
	}
}

// startsWithHeader decides whether the first row of the body, which holds numbers, labels the columns.
// If it finds that the first column labels the rows with numbers too, it records that in m.labelled.
func (m *matrix) startsWithHeader() (bool, error) {
	if m.labelled != "" {
		return true, nil
	}
	top, rest := m.body[0], m.body[1:]
	if !slices.ContainsFunc(rest, Row.hasPayoff) {
		return false, nil
	}
	left, from, _ := extent(rest)
	if from > left { // the rows have labels of text
		return isCornerAbove(top.At(from-1), column(rest, from-1)), nil
	}
	switch corner := top.At(left); {
	case isPayoff(corner):
		return false, nil
	case namesBothPlayers(corner) || !isFailedNumber(corner) && m.hasNumericLabels(left):
		m.labelled = labelsBoth
		return true, nil
	case corner == "" && !isPayoff(top.Cells[len(top.Cells)-1]):
		return true, nil
	}
	return false, fault.Inputf("%s; if the first row and column are labels, give %s both",
		cellProblem(top, left), labelsOption)
}

// isCornerAbove reports whether a cell above the rows' labels is a corner, and not one more label.
func isCornerAbove(cell string, labels []string) bool {
	hasSlash := func(s string) bool { return strings.Contains(s, "/") && !isPayoff(s) && !isFailedNumber(s) }
	return cell == "" || namesBothPlayers(cell) || hasSlash(cell) && !slices.ContainsFunc(labels, hasSlash)
}

// hasNumericLabels reports whether the first row and the first column, which is left, increase from the same number,
// or else both differ from the other cells in being pairs or in not being pairs.
func (m *matrix) hasNumericLabels(left int) bool {
	top := m.body[0].Cells
	across := top[min(left+1, len(top)):]
	down := column(m.body[1:], left)
	if isIncreasing(across) && isIncreasing(down) && across[0] == down[0] {
		return true
	}
	holdsPairs := isPair(m.body[1].At(left + 1))
	differs := func(cell string) bool { return isPair(cell) != holdsPairs }
	return len(across) > 0 && all(across, differs) && all(down, differs)
}
