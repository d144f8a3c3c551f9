package sheet

import (
	"regexp"
	"slices"
	"strings"

	"github.com/nashlab/nashlab/internal/fault"
)

var errNoPayoffs = fault.Inputf("the table has no payoffs; it needs a row of numbers for each of the first player's actions")

// explainNoPayoffs points at the last cell of the rows, if that was probably meant for a payoff.
func explainNoPayoffs(rows []Row) error {
	if len(rows) > 0 {
		last := rows[len(rows)-1]
		if c := len(last.Cells) - 1; countDigits(last.Cells[c]) > 0 {
			return fault.Inputf("the table has no payoffs: %s", cellProblem(last, c))
		}
	}
	return errNoPayoffs
}

// explainMisfit says why cell i does not fit the notation of the cells before it. Given is Options.Cells.
func (b block) explainMisfit(i int, n notation, given string) error {
	row, column := b.locate(i)
	mayBeLabel := b.firstRowMayLabel && i < b.width() || b.firstColumnMayLabel && column == b.from
	switch cell := b.cell(i); {
	case !isPayoff(cell) && mayBeLabel:
		return notPayoffOrLabel(row, column)
	case !isPayoff(cell):
		return fault.Inputf("%s", cellProblem(row, column))
	case given == cellsPairs && !isPair(cell) || (given == cellsNumbers || given == cellsSymmetric) && !isSingle(cell):
		return fault.Inputf("%s does not fit %s %s", b.describe(i), cellsOption, given)
	case n.pairs && !isPair(cell):
		return fault.Inputf("%s is one number, but the cells before it hold pairs", b.describe(i))
	case !n.pairs && !isSingle(cell):
		return fault.Inputf("%s is a pair, but the cells before it hold single numbers; if those are labels, give %s",
			b.describe(i), labelsOption)
	}
	return fault.Inputf("%s has another decimal mark than the cells before it or %s; use points or commas throughout",
		b.describe(i), cellsOption)
}

// notPayoffOrLabel refuses a cell that is no payoff, and that stands where a label may.
func notPayoffOrLabel(row Row, column int) error {
	return fault.Inputf("%s; if it is a label, give %s rows, columns or both", cellProblem(row, column), labelsOption)
}

var datePattern = regexp.MustCompile(`^(\d+[-/.]\d+[-/.]\d+|\d+[-.][-. ]*\pL{3}|\pL{3}[- ]\d+|\d+月\d+日)$`)

// cellProblem says what is wrong with a cell that is no payoff.
func cellProblem(row Row, column int) string {
	problem := "is not a number, or a pair such as (3, 1)"
	switch cell := row.At(column); {
	case cell == "":
		return emptyCell(row, column)
	case strings.Count(cell, ",") > 1 && all(strings.Split(strings.Trim(cell, "()[]"), ","), isSingle):
		problem = "holds more than two numbers; for more players, write a line for each outcome, with a column for each action and for each payoff"
	case datePattern.MatchString(cell):
		problem = "is not a number; if the spreadsheet made a date of a fraction, format the cells as text"
	}
	return row.describe(column) + " " + problem
}

func emptyCell(row Row, column int) string {
	return row.place(column) + ": the cell is empty; write 0 if nothing is paid"
}

var placeholders = []string{"nan", "na", "n/a", "null", "inf", "infinity", "∞", "?", "tbd"}

// isFailedNumber reports whether a cell holds what programs and people write for want of a number, such as #REF!.
func isFailedNumber(cell string) bool {
	cell = strings.ToLower(strings.TrimLeft(normalize(cell), "+-"))
	return strings.HasPrefix(cell, "#") && strings.ContainsAny(cell, "!?/") || slices.Contains(placeholders, cell)
}
