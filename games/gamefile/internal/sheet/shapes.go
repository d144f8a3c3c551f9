package sheet

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/nashlab/nashlab/internal/fault"
	"github.com/nashlab/nashlab/internal/parse"
)

var rowBreak = regexp.MustCompile(`\][ ,]*(\n*)\s*\[`)

// unnest turns a matrix as Python prints it, [[3, -1], [-2, 1]], into lines.
func unnest(text string) string {
	inside, opens := strings.CutPrefix(strings.TrimSpace(text), "[[")
	inside, closes := strings.CutSuffix(inside, "]]")
	if !opens || !closes || strings.Contains(inside, "[[") {
		return text
	}
	return rowBreak.ReplaceAllLiteralString(inside, "\n")
}

// unquoteLines undoes what a spreadsheet does to a file whose separator it did not
// know: it saves each line as one cell.
func unquoteLines(text string) (lines string, ok bool) {
	var b strings.Builder
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		inside, opens := strings.CutPrefix(line, `"`)
		inside, closes := strings.CutSuffix(inside, `"`)
		if line != "" && (!opens || !closes || strings.Contains(strings.ReplaceAll(inside, `""`, ""), `"`)) {
			return "", false
		}
		b.WriteString(strings.ReplaceAll(inside, `""`, `"`) + "\n")
	}
	return b.String(), true
}

// numbers reports whether cells are 0, 1, 2, … or 1, 2, 3, …, as programs number rows and columns.
func numbers(cells []string) bool {
	if len(cells) < 2 || cells[0] != "0" && cells[0] != "1" {
		return false
	}
	for i, cell := range cells {
		if cell != strconv.Itoa(i+int(cells[0][0]-'0')) {
			return false
		}
	}
	return true
}

// dropIndex empties a first column that only numbers the rows, left of their labels.
func (t *table) dropIndex() {
	if t.header == nil || t.header.At(0) != "" && t.header.At(0) != "#" {
		return
	}
	labels := column(t.body, 1)
	isSpoilt := func(cell string) bool { return isPayoff(cell) || isFailedNumber(cell) }
	if numbers(column(t.body, 0)) && distinct(labels) && !slices.ContainsFunc(labels, isSpoilt) && namesLabels(t.header.At(1)) {
		for _, row := range t.body {
			row.Cells[0] = ""
		}
	}
}

// namesLabels reports whether a cell of the header is what people write above the rows' labels.
func namesLabels(cell string) bool {
	return slices.Contains([]string{"#", "action", "actions", "index", "label", "move", "name", "row", "strategy", "strategies", "unnamed: 0", "策略"}, strings.ToLower(cell))
}

// twice reports whether there are two or more labels and each stands twice, as a a b b or a b a b.
// That is how each player's payoffs get rows or columns of their own.
func twice(labels []string) bool {
	n := len(labels)
	if n < 4 || n%2 != 0 || slices.Contains(labels, "") {
		return false
	}
	var even, odd []string
	for i := 0; i < n; i += 2 {
		even, odd = append(even, labels[i]), append(odd, labels[i+1])
	}
	alternate := labels[0] != labels[1] && slices.Equal(labels[2:], labels[:n-2])
	return alternate || slices.Equal(even, odd) && distinct(even) || slices.Equal(labels[:n/2], labels[n/2:]) && distinct(labels[:n/2])
}

// checkShape refuses what is a full table of numbers, but most likely not one of rows against columns.
func (t *table) checkShape() error {
	rows, cols := t.labels()
	if t.Labels == "" && rows != nil && !distinct(rows) && !slices.Contains(rows, "") {
		if left := column(t.body, t.labelCol-1); !slices.Contains(left, "") && len(slices.Compact(left)) > 1 {
			return twoReadings{fault.Inputf("line %d: each line seems to list one action of each player; give the second player's actions a column each, as a pivot table does, or give --labels both if %s and the others are repeated labels",
				t.body[0].Line, parse.Quote(rows[0]))}
		}
		if t.separator == spaces && len(slices.Compact(slices.Clone(rows))) == 1 {
			return twoReadings{fault.Inputf("%s may be a payoff or part of the label %s; put labels with spaces into quotes, or give --labels rows", spot{&t.body[0], t.from}, parse.Quote(rows[0]))}
		}
	}
	if t.Cells != "" || t.payoffs[1] != nil {
		return nil
	}
	const advice = "if the numbers are one for each player, write each pair into one cell, as (3, 1); if the game is zero-sum, give --cells numbers"
	switch {
	case twice(cols):
		return twoReadings{fault.Inputf("line %d: the labels of the columns repeat; %s", t.header.Line, advice)}
	case twice(rows):
		return twoReadings{fault.Inputf("line %d: the labels of the rows repeat; %s", t.body[0].Line, advice)}
	}
	return nil
}

// warnOfStrayRows speaks up where a first or last row of numbers may be no action.
func (t *table) warnOfStrayRows() {
	n, width := len(t.body), t.to-t.from
	top, last := t.body[0], t.body[n-1]
	if n > 2 && last.AfterGap && !slices.ContainsFunc(t.body[1:n-1], func(r Row) bool { return r.AfterGap }) {
		t.warn("line %d stands apart, but is read as an action like the others", last.Line)
	}
	if t.Labels != "" || t.header != nil || t.labelCol >= 0 {
		return
	}
	sizes := func(rows int) bool { return top.At(t.from) == strconv.Itoa(rows) && top.At(t.from+1) == "2" }
	switch {
	case n == width+1 && numbers(top.Cells[t.from:t.to]):
		t.warn("line %d is read as payoffs (--labels none); if it numbers the columns, give --labels columns", top.Line)
	case t.separator == spaces && width == 2 && (sizes(n-1) || n%2 == 1 && sizes(n/2)):
		t.warn("line %d is read as payoffs (--labels none); if it gives the size of the table, remove it", top.Line)
	case width == 1 && n > 1 && t.payoffs[1] != nil:
		t.warn("each line is read as one pair, so the second player has one action; if they are rows of two numbers, remove the brackets or quotes")
	}
}
