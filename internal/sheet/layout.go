package sheet

import (
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/nashlab/nashlab/internal/fault"
	"github.com/nashlab/nashlab/internal/parse"
	"github.com/nashlab/nashlab/internal/text"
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
	if err := t.findColumns(); err != nil {
		return err
	}
	t.warnOfOtherLayouts()
	return t.checkCells()
}

var errNoPayoffs = fault.Inputf("the table has no payoffs; it needs a row of numbers for each of the first player's actions")

// findBody sets the body to the run of rows with payoffs, and returns the rows above it.
func (t *table) findBody(rows []Row) (above []Row, err error) {
	// A comment has a space after its #, unlike #REF! and the label #1.
	rows = slices.DeleteFunc(rows, func(r Row) bool { return r.IsComment() && strings.HasPrefix(r.Cells[0]+" ", "# ") })
	start := slices.IndexFunc(rows, Row.hasPayoff)
	if start < 0 {
		return nil, errNoPayoffs
	}
	// Details such as "Year, 2024" may stand above a header or a blank row.
	if wide := slices.IndexFunc(rows, func(r Row) bool { return r.hasTwo(isPayoff) }); wide > start {
		isHeader := func(r Row) bool { return !r.hasPayoff() && r.hasTwo(isFull) }
		if at := slices.IndexFunc(rows[start:wide], isHeader); at >= 0 {
			start += at + slices.IndexFunc(rows[start+at:], Row.hasPayoff)
		} else if rows[wide].AfterGap && start == 0 && !isPayoff(rows[0].Cells[0]) && rows[0].first() == rows[wide].first() {
			t.warn("what stands above line %d is taken for a title", rows[wide].Line)
			start = wide
		}
	}
	end := len(rows)
	for !rows[end-1].hasPayoff() {
		end--
	}
	if end < len(rows) && rows[end].AfterGap {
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
	if n := len(above[at].Cells); next.AfterGap && n != to && (n != to-1 || from == 0) && above[at].first() < from+1 && above[at].Cells[0] != "" {
		return t.findNumericHeader() // a title that happens to hold a separator
	}
	header := above[at]
	// A row of one cell between the header and the payoffs is a row without payoffs.
	t.body = slices.Concat(above[at+1:], t.body)
	if at > 0 && !header.AfterGap && len(above[at-1].Cells) == len(header.Cells) && len(header.Cells) >= to {
		upper := above[at-1]
		switch {
		case !distinct(upper.Cells[from:]): // names of groups of columns
		case header.At(from-1) == "" && !distinct(header.Cells[from:]):
			t.warn("line %d has no payoffs and is left out, as a row of units", header.Line)
			header = upper
		case from > 0 && header.At(from-1) != "" && upper.At(from-1) == "" || slices.ContainsFunc(header.Cells[from:], isFailedNumber):
			header, t.body = upper, slices.Concat([]Row{header}, t.body) // its cells are reported as they are read
		default:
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
	return strings.HasPrefix(cell, "#") && strings.ContainsAny(cell, "!?/") || strings.HasPrefix(cell, "=") ||
		slices.Contains([]string{"nan", "na", "n/a", "null", "inf", "infinity", "∞", "?", "tbd"}, cell)
}

// isCorner reports whether a cell names both players, as in Row\Column.
func isCorner(cell string) bool {
	return strings.ContainsAny(cell, `\↓→`) || strings.Contains(cell, " / ") || strings.Contains(strings.ToLower(cell), " vs")
}

// findNumericHeader decides whether the first row, which holds numbers, labels the columns.
func (t *table) findNumericHeader() error {
	top, rest := t.body[0], t.body[1:]
	isHeader := t.Labels != ""
	if !isHeader && slices.ContainsFunc(rest, Row.hasPayoff) {
		left, from, _ := extent(rest)
		switch corner := top.At(max(left, from-1)); {
		case from > left:
			isHeader = corner == "" || isCorner(corner)
		case isPayoff(corner):
		case isCorner(corner) || t.labelsAgree(left) || isPair(rest[0].At(left+1)) && !isPair(top.At(left+1)) && !isPair(rest[0].At(left)):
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

// labelsAgree reports whether the first row and the first column count up from the same number.
func (t *table) labelsAgree(left int) bool {
	across := t.body[0].Cells[min(left+1, len(t.body[0].Cells)):]
	down := column(t.body[1:], left)
	return rising(across) && rising(down) && across[0] == down[0]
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
	}
	t.from, t.to, t.labelCol = from, to, from-1
	for t.labelCol >= 0 && !slices.ContainsFunc(column(t.body, t.labelCol), isFull) {
		t.labelCol--
	}
	// Further left only the player's name may stand. Labels there mean that this column is spoilt payoffs.
	if t.labelCol > left && len(t.body) > 1 && distinct(column(t.body, t.labelCol-1)) {
		t.from, t.labelCol = t.labelCol, t.labelCol-1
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
			if cell := row.Cells[c]; isFailedNumber(cell) || strings.IndexAny(tidy(cell), "0123456789-") == 0 {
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
	if t.Labels != "" {
		return
	}
	if top := t.body[0]; t.header == nil && t.labelCol >= 0 && n > 1 && len(top.Cells) >= t.to && rising(top.Cells[t.from:t.to]) {
		t.warn("line %d is read as payoffs (--labels rows); if it labels the columns, give --labels both", top.Line)
	}
	if t.header != nil && t.labelCol < 0 && t.to-t.from > 1 && rising(column(t.body, t.from)) {
		t.warn("column %d is read as payoffs (--labels columns); if it labels the rows, give --labels both", t.from+1)
	}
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
