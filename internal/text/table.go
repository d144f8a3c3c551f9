package text

import (
	"io"
	"slices"
	"strings"
	"unicode"
)

// A Table is plain text in rows and columns, for a terminal or a web page.
// Rows may differ in length. Cells hold raw text; whoever renders them escapes it.
type Table struct {
	Title  string     `json:"title,omitempty"`
	Header []string   `json:"header,omitempty"`
	Rows   [][]string `json:"rows"`
	// Align has one letter a column: 'l' for left, 'r' for right. Any other
	// column is aligned right if it holds numbers, except for the first.
	Align string `json:"align,omitempty"`
}

// Add appends a row.
func (t *Table) Add(cells ...string) { t.Rows = append(t.Rows, cells) }

// RightAligned reports whether a column, counted from 0, is aligned right.
func (t Table) RightAligned(column int) bool {
	if column < len(t.Align) && (t.Align[column] == 'l' || t.Align[column] == 'r') {
		return t.Align[column] == 'r'
	}
	numbers, words := 0, 0
	for _, row := range t.Rows {
		switch {
		case column >= len(row) || strings.Trim(row[column], " -–—") == "":
		case looksNumeric(row[column]):
			numbers++
		default:
			words++
		}
	}
	return column > 0 && numbers > 0 && numbers >= words
}

func looksNumeric(cell string) bool {
	cell = strings.TrimLeft(cell, " +-−±<>≤≥~≈.([")
	return cell != "" && unicode.IsDigit(rune(cell[0]))
}

// String lays the table out for a terminal. Every line ends in a newline.
func (t Table) String() string {
	rows := t.Rows
	if len(t.Header) > 0 {
		rows = slices.Concat([][]string{t.Header}, rows)
	}
	var widths []int
	var right []bool
	for _, row := range rows {
		for c, cell := range row {
			if c == len(widths) {
				widths = append(widths, 0)
				right = append(right, t.RightAligned(c))
			}
			widths[c] = max(widths[c], Width(Visible(cell)))
		}
	}
	var b strings.Builder
	if t.Title != "" {
		b.WriteString(Visible(t.Title) + "\n")
	}
	for _, row := range rows {
		cells := make([]string, len(row))
		for c, cell := range row {
			cell = Visible(cell)
			padding := strings.Repeat(" ", widths[c]-Width(cell))
			if right[c] {
				cells[c] = padding + cell
			} else {
				cells[c] = cell + padding
			}
		}
		b.WriteString(strings.TrimRight(strings.Join(cells, "  "), " ") + "\n")
	}
	return b.String()
}

// Write prints the table as [Table.String] lays it out.
func (t Table) Write(w io.Writer) error {
	_, err := io.WriteString(w, t.String())
	return err
}

// Indented is String with the rows set in below the title.
func (t Table) Indented() string {
	var b strings.Builder
	if t.Title != "" {
		b.WriteString(Visible(t.Title) + "\n")
	}
	t.Title = ""
	for line := range strings.Lines(t.String()) {
		b.WriteString("  " + line)
	}
	return b.String()
}
