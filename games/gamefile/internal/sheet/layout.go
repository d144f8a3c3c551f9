package sheet

import (
	"slices"
	"strings"

	"github.com/nashlab/nashlab/internal/fault"
)

func isFull(cell string) bool { return cell != "" }

func (r Row) first() int      { return slices.IndexFunc(r.Cells, isFull) }
func (r Row) hasPayoff() bool { return slices.ContainsFunc(r.Cells, isPayoff) }

// hasTwo reports whether at least two cells pass a test.
func (r Row) hasTwo(test func(string) bool) bool {
	at := slices.IndexFunc(r.Cells, test)
	return at >= 0 && slices.ContainsFunc(r.Cells[at+1:], test)
}

// IsComment reports whether a row starts with # and holds no number.
func (r Row) IsComment() bool { return strings.HasPrefix(r.Cells[0], "#") && !r.hasPayoff() }

// extent returns the first column in which rows have anything, and the span of their payoffs.
func extent(rows []Row) (left, from, to int) {
	left, from = rows[0].first(), -1
	for _, row := range rows {
		left = min(left, row.first())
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

// layOut finds the payoffs and their labels among titles and notes.
func (t *table) layOut(rows []Row) error {
	above, err := t.findBody(rows)
	if err != nil {
		return err
	}
	if t.Labels != "none" && t.Labels != "rows" {
		if err := t.findHeader(above); err != nil {
			return err
		}
	}
	if len(t.body) == 0 || !slices.ContainsFunc(t.body, Row.hasPayoff) {
		return errNoPayoffs
	}
	t.dropIndex()
	if err := t.findColumns(); err != nil {
		return err
	}
	if err := t.checkLabels(); err != nil {
		return err
	}
	t.warnOfOtherLayouts()
	t.fillCorner()
	return t.checkCells()
}

var errNoPayoffs = fault.Inputf("the table has no payoffs; it needs a row of numbers for each of the first player's actions")

// explainNoPayoffs points at a cell of the last row that was probably meant for a payoff.
func explainNoPayoffs(rows []Row) error {
	if len(rows) > 0 {
		last := rows[len(rows)-1]
		if c := len(last.Cells) - 1; countDigits(last.Cells[c]) > 0 {
			return fault.Inputf("the table has no payoffs: %s", cellProblem(last, c))
		}
	}
	return errNoPayoffs
}

// dropComments leaves out lines that start with # and a space, unlike #REF! and the
// label #1. If every row of payoffs starts so, those are labels.
func (t *table) dropComments(rows []Row) []Row {
	marked := func(r Row) bool {
		return strings.HasPrefix(r.Cells[0], "# ") || r.Cells[0] == "#" && (t.separator == spaces || len(r.Cells) == 1)
	}
	first := slices.IndexFunc(rows, func(r Row) bool { return !marked(r) && r.hasPayoff() })
	return slices.DeleteFunc(rows, func(r Row) bool {
		switch {
		case !marked(r) || !r.hasPayoff():
			return marked(r)
		case first >= 0:
			t.warn("line %d is left out, as a comment", r.Line)
		}
		return first >= 0
	})
}

// findBody sets the body to the run of rows with payoffs, and returns the rows above it.
func (t *table) findBody(rows []Row) (above []Row, err error) {
	rows = t.dropComments(rows)
	start := slices.IndexFunc(rows, Row.hasPayoff)
	if start < 0 {
		return nil, explainNoPayoffs(rows)
	}
	// Details such as "Year, 2024" may stand above a header or a blank row.
	if wide := slices.IndexFunc(rows, func(r Row) bool { return r.hasTwo(isPayoff) }); wide > start {
		isHeader := func(r Row) bool { return !r.hasPayoff() && r.hasTwo(isFull) }
		if at := slices.IndexFunc(rows[start:wide], isHeader); at >= 0 {
			start += at + slices.IndexFunc(rows[start+at:], Row.hasPayoff)
		} else if rows[wide].AfterGap && start == 0 && !isPayoff(rows[0].Cells[0]) {
			t.warn("what stands above line %d is taken for a title", rows[wide].Line)
			rows, start = rows[wide:], 0
		}
	}
	end := len(rows)
	for !rows[end-1].hasPayoff() {
		end--
	}
	_, _, to := extent(rows[start:end])
	isAction := func(r Row) bool {
		return r.first() < to && (r.hasTwo(isFull) || !strings.ContainsAny(r.Cells[r.first()], ":："))
	}
	if end < len(rows) && (rows[end].AfterGap || !slices.ContainsFunc(rows[end:], isAction)) {
		t.warn("the text from line %d on has no payoffs, and is left out", rows[end].Line)
		rows = rows[:end]
	}
	t.body = rows[start:]
	return rows[:start], nil
}

// findHeader picks the row that labels the columns, if there is one.
func (t *table) findHeader(above []Row) error {
	_, from, to := extent(t.body)
	wide := func(r Row) bool { return r.hasTwo(isFull) || to-from == 1 && len(r.Cells) == to }
	at := len(above) - 1
	for at >= 0 && !wide(above[at]) {
		at--
	}
	if at < 0 {
		return t.findNumericHeader()
	}
	next := t.body[0]
	if at+1 < len(above) {
		next = above[at+1]
	}
	header := above[at]
	fits := len(header.Cells) == to || len(header.Cells) == to-1 && from > 0
	if next.AfterGap && !fits && header.Cells[0] != "" {
		return t.findNumericHeader() // that was a title which happens to hold a separator
	}
	labelsEach := len(header.Cells) >= to && distinct(header.Cells[from:to])
	if !labelsEach && from > 0 && len(t.body) > 1 && t.body[0].At(from-1) == "" && t.body[1].At(from-1) != "" {
		return t.findNumericHeader() // the empty corner is in the first row of numbers
	}
	// A row of one cell between the header and the payoffs is a row without payoffs.
	t.body = slices.Concat(above[at+1:], t.body)
	if at > 0 && len(above[at-1].Cells) == len(header.Cells) && len(header.Cells) >= to {
		upper := above[at-1]
		switch {
		case !distinct(upper.Cells[from:]): // names of groups of columns
		case header.At(from-1) == "" && !distinct(header.Cells[from:]):
			t.warn("line %d has no payoffs and is left out, as a row of units", header.Line)
			header = upper
		case from > 0 && header.At(from-1) != "" && upper.At(from-1) == "" || slices.ContainsFunc(header.Cells[from:], isFailedNumber):
			header, t.body = upper, slices.Concat([]Row{header}, t.body) // its cells are reported as they are read
		case !header.AfterGap:
			t.warn("lines %d and %d both hold only text; the second is taken for the header", upper.Line, header.Line)
		}
	}
	t.header = &header
	return nil
}

// distinct reports whether all cells are full and differ.
func distinct(cells []string) bool {
	sorted := slices.Sorted(slices.Values(cells))
	return !slices.Contains(cells, "") && len(slices.Compact(sorted)) == len(cells)
}

// isFailedNumber reports whether a cell holds what programs and people write for want of a number.
func isFailedNumber(cell string) bool {
	cell = strings.ToLower(strings.TrimLeft(tidy(cell), "+-"))
	return strings.HasPrefix(cell, "#") && strings.ContainsAny(cell, "!?/") ||
		slices.Contains([]string{"nan", "na", "n/a", "null", "inf", "infinity", "∞", "?", "tbd"}, cell)
}

// isCorner reports whether a cell names both players, as in Row\Column.
func isCorner(cell string) bool {
	divided := strings.ContainsAny(cell, `\↓→`) || strings.Contains(cell, " / ") || strings.Contains(strings.ToLower(cell), " vs")
	return divided && !isPayoff(cell)
}

// findNumericHeader decides whether the first row, which holds numbers, labels the columns.
func (t *table) findNumericHeader() error {
	top, rest := t.body[0], t.body[1:]
	isHeader := t.Labels != ""
	if !isHeader && slices.ContainsFunc(rest, Row.hasPayoff) {
		left, from, _ := extent(rest)
		switch corner := top.At(max(left, from-1)); {
		case from > left:
			hasSlash := func(cell string) bool { return strings.Contains(cell, "/") && !isPayoff(cell) && !isFailedNumber(cell) }
			isHeader = corner == "" || isCorner(corner) || hasSlash(corner) && !slices.ContainsFunc(column(rest, from-1), hasSlash)
		case isPayoff(corner):
		case isCorner(corner) || !isFailedNumber(corner) && t.looksLabelled(left):
			isHeader, t.Labels = true, "both"
		case corner == "" && !isPayoff(top.Cells[len(top.Cells)-1]):
			isHeader = true
		default:
			return fault.Inputf("%s; if the first row and column are labels, give --labels both", cellProblem(top, left))
		}
	}
	if isHeader {
		t.header, t.body = &top, rest
	}
	return nil
}

// looksLabelled reports whether the first row and the first column count up from the same
// number, or else both differ from the other cells in being pairs or in not being pairs.
func (t *table) looksLabelled(left int) bool {
	across := t.body[0].Cells[min(left+1, len(t.body[0].Cells)):]
	down := column(t.body[1:], left)
	if rising(across) && rising(down) && across[0] == down[0] {
		return true
	}
	pairs := isPair(t.body[1].At(left + 1))
	alike := func(cell string) bool { return isPair(cell) == pairs }
	return len(across) > 0 && !slices.ContainsFunc(across, alike) && !slices.ContainsFunc(down, alike)
}

func column(rows []Row, c int) []string {
	cells := make([]string, len(rows))
	for i, row := range rows {
		cells[i] = row.At(c)
	}
	return cells
}

// rising reports whether cells hold two or more numbers, each greater than the last.
func rising(cells []string) bool {
	last := 0.0
	for i, cell := range cells {
		x, err := Number(cell)
		if err != nil || i > 0 && x.Float() <= last {
			return false
		}
		last = x.Float()
	}
	return len(cells) > 1
}
