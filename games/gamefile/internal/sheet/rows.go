package sheet

import (
	"slices"
	"strings"
)

// The rules in this file find the rows of a table among comments, titles and notes, in any layout.

func (r *reader) isMarkedAsComment(row Row) bool {
	first := row.Cells[0]
	return strings.HasPrefix(first, "# ") || first == "#" && (r.separator == spaces || len(row.Cells) == 1)
}

// dropComments leaves out lines that start with # and a space, unlike #REF! and the label #1.
// If every row of payoffs starts so, those are labels.
func (r *reader) dropComments(rows []Row) []Row {
	isMarked := r.isMarkedAsComment
	marksAreLabels := !slices.ContainsFunc(rows, func(row Row) bool { return !isMarked(row) && row.hasPayoff() })
	kept := make([]Row, 0, len(rows))
	for _, row := range rows {
		switch {
		case !isMarked(row) || marksAreLabels && row.hasPayoff():
			kept = append(kept, row)
		case row.hasPayoff():
			r.warn("line %d is left out, as a comment", row.Line)
		}
	}
	return kept
}

// skipDetails cuts the rows where the payoffs start. That is at the first number, unless that is a detail such as
// "Year, 2024", which a header or a blank row parts from the first row with two numbers.
func (r *reader) skipDetails(rows []Row) (above, body []Row) {
	start := slices.IndexFunc(rows, Row.hasPayoff)
	wide := slices.IndexFunc(rows, func(row Row) bool { return row.hasTwo(isPayoff) })
	if wide <= start {
		return rows[:start], rows[start:]
	}
	isHeader := func(row Row) bool { return !row.hasPayoff() && row.hasTwo(isFilled) }
	if at := slices.IndexFunc(rows[start:wide], isHeader); at >= 0 {
		header := start + at
		start = header + slices.IndexFunc(rows[header:], Row.hasPayoff)
	} else if rows[wide].AfterGap && start == 0 && !isPayoff(rows[0].Cells[0]) {
		r.warn("what stands above line %d is taken for a title", rows[wide].Line)
		return nil, rows[wide:]
	}
	return rows[:start], rows[start:]
}

// dropNotes leaves out the text below the last payoffs. Text that follows them at once, and looks like an action,
// is kept so that its missing payoffs are reported.
func (r *reader) dropNotes(rows []Row) []Row {
	end := len(rows)
	for !rows[end-1].hasPayoff() {
		end--
	}
	body, notes := rows[:end], rows[end:]
	if len(notes) == 0 {
		return body
	}
	_, _, to := extent(body)
	looksLikeAction := func(row Row) bool {
		first := row.firstFilled()
		return first < to && (row.hasTwo(isFilled) || !strings.ContainsAny(row.Cells[first], ":："))
	}
	if !notes[0].AfterGap && slices.ContainsFunc(notes, looksLikeAction) {
		return rows
	}
	r.warn("the text from line %d on has no payoffs, and is left out", notes[0].Line)
	return body
}
