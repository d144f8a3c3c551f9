package sheet

import (
	"fmt"
	"slices"
	"strings"

	"github.com/nashlab/nashlab/internal/parse"
)

// grid is a file cut into cells, none of which has a meaning yet.
type grid struct {
	rows []Row

	// How the cells were written hints at their notation. A source without separators leaves these two empty.
	separator rune
	sample    string // the start of the text
}

// Row is a line of a file that is not blank.
type Row struct {
	Line     int
	Cells    []string // without the spaces around them, except inside quotes; the last is not blank
	AfterGap bool     // a blank row comes before it
}

// At returns the cell in a column, which is empty outside the row.
func (r Row) At(column int) string {
	if column < 0 || column >= len(r.Cells) {
		return ""
	}
	return r.Cells[column]
}

// IsComment reports whether a row starts with # and holds no number.
func (r Row) IsComment() bool { return strings.HasPrefix(r.Cells[0], "#") && !r.hasPayoff() }

// place names a cell in a message.
func (r Row) place(column int) string { return fmt.Sprintf("line %d, column %d", r.Line, column+1) }

// describe gives a cell's place and its text, to start a message.
func (r Row) describe(column int) string { return r.place(column) + ": " + parse.Quote(r.At(column)) }

func (r Row) firstFilled() int { return slices.IndexFunc(r.Cells, isFilled) }
func (r Row) hasPayoff() bool  { return slices.ContainsFunc(r.Cells, isPayoff) }
func (r Row) followsGap() bool { return r.AfterGap }

// hasTwo reports whether at least two cells pass a test.
func (r Row) hasTwo(test func(string) bool) bool {
	at := slices.IndexFunc(r.Cells, test)
	return at >= 0 && slices.ContainsFunc(r.Cells[at+1:], test)
}

func isFilled(cell string) bool { return cell != "" }

// column returns each row's cell in column c.
func column(rows []Row, c int) []string {
	cells := make([]string, len(rows))
	for i, row := range rows {
		cells[i] = row.At(c)
	}
	return cells
}

// extent returns the first column in which rows have anything, and the columns [from, to) that span their payoffs.
func extent(rows []Row) (left, from, to int) {
	left = rows[0].firstFilled()
	from = -1
	for _, row := range rows {
		left = min(left, row.firstFilled())
		if at := slices.IndexFunc(row.Cells, isPayoff); at >= 0 && (from < 0 || at < from) {
			from = at
		}
		for c := len(row.Cells); c > to; c-- {
			if isPayoff(row.Cells[c-1]) {
				to = c
			}
		}
	}
	return left, from, to
}

// all reports whether every cell passes a test.
func all(cells []string, test func(string) bool) bool {
	return !slices.ContainsFunc(cells, func(cell string) bool { return !test(cell) })
}
