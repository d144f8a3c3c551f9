package strategyfile

import (
	"fmt"
	"io"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/games/gamefile/internal/sheet"
	"github.com/nashlab/nashlab/internal/fault"
	"github.com/nashlab/nashlab/internal/parse"
	"github.com/nashlab/nashlab/internal/text"
)

// WriteCSV writes a strategy with one action a line. The format's version has
// a column of its own, so that the file stays a plain table.
func WriteCSV(w io.Writer, s games.Strategy, separator string) error {
	players, format := s.Game().Players(), fmt.Sprint(formatName, " ", version)
	lines := [][]string{{"player", "decision", "action", "probability", "format"}}
	for _, row := range s.Rows() {
		for a, action := range row.Actions {
			probability := strconv.FormatFloat(row.Probs[a], 'g', -1, 64)
			if row.ExactProbs != nil {
				probability = row.ExactProbs[a]
			}
			lines = append(lines, []string{cell(players[row.Player]), cell(row.Decision), cell(action), probability, format})
			format = ""
		}
	}
	// Without the mark, Excel takes UTF-8 for the local code page.
	if slices.ContainsFunc(lines, func(line []string) bool { return !isASCII(strings.Join(line, "")) }) {
		lines[0][0] = "\ufeff" + lines[0][0]
	}
	for _, line := range lines {
		if _, err := fmt.Fprintln(w, strings.Join(line, separator)); err != nil {
			return err
		}
	}
	return nil
}

func isASCII(s string) bool { return !strings.ContainsFunc(s, func(r rune) bool { return r > 127 }) }

// cell quotes more than encoding/csv does: whatever the reader would trim, join or take for a separator.
func cell(label string) string {
	label = text.Cell(label)
	if strings.ContainsAny(label, "\",;|\t\n\r([`") || !isASCII(label) || strings.TrimSpace(label) != label {
		return `"` + strings.ReplaceAll(label, `"`, `""`) + `"`
	}
	return label
}

// entry is a line of a CSV file.
type entry struct {
	line                     int
	player, decision, action string
	probability              *big.Rat
}

// columns says where a file has what; -1 stands for nowhere.
type columns struct{ player, decision, action, probability, format, width int }

func headerColumns(row sheet.Row) (c columns, ok bool) {
	find := func(names ...string) int {
		return slices.IndexFunc(row.Cells, func(cell string) bool { return slices.Contains(names, loosen(cell)) })
	}
	c = columns{
		player:      find("player", "players", "seat"),
		decision:    find("decision", "decisions", "state", "infoset", "informationset"),
		action:      find("action", "actions", "move"),
		probability: find("probability", "probabilities", "prob", "probs", "p", "chance"),
		format:      find("format"),
		width:       len(row.Cells),
	}
	if c.player < 0 && c.decision == 1 && c.action > 0 && c.probability > 0 && c.format != 0 && row.Cells[0] != "" {
		c.player = 0 // under whatever name
	}
	// Decisions may be left out, but not stand in a column of a name that is unknown here.
	known := 2 + min(c.player+1, 1)
	return c, c.action >= 0 && c.probability >= 0 && (c.decision >= 0 || c.width == known)
}

func isProbability(cell string) bool {
	_, err := probability(cell)
	return err == nil
}

// probability reads what people type, and also the long fractions and tiny floats that are saved.
func probability(cell string) (*big.Rat, error) {
	x, err := sheet.Number(cell)
	if err == nil {
		return x.Rat(), nil
	}
	if p, ok := longFraction(cell); ok {
		return p, nil
	}
	if f, floatErr := strconv.ParseFloat(cell, 64); floatErr == nil && math.Abs(f) < 1e-300 {
		return new(big.Rat).SetFloat64(f), nil
	}
	return nil, err
}

// bestSeparator is the one that gives a header, or else the most rows that end in a number.
func bestSeparator(text string) (best rune) {
	most := -1
	for _, separator := range sheet.Separators(text) {
		count := 0
		for _, row := range sheet.Sample(text, separator) {
			if _, ok := headerColumns(row); ok && !row.IsComment() && (separator != ' ' || most <= 0) {
				return separator
			}
			if n := len(row.Cells); n >= 3 && isProbability(row.Cells[n-1]) {
				count++
			}
		}
		if count > most {
			best, most = separator, count
		}
	}
	return best
}

// findColumns returns the layout of a file and its rows below any titles and header.
func findColumns(rows []sheet.Row) (columns, []sheet.Row, error) {
	for i, row := range rows {
		if c, ok := headerColumns(row); ok && !row.IsComment() {
			return c, rows[i+1:], nil
		}
		if n := len(row.Cells); n < 3 || !isProbability(row.Cells[n-1]) {
			continue
		} else if n <= 4 {
			return columns{n - 4, n - 3, n - 2, n - 1, -1, n}, rows[i:], nil
		}
		break
	}
	return columns{}, nil, fault.Inputf("a strategy has the columns decision, action and probability, and may have player before them")
}

func readEntries(source string) ([]entry, error) {
	separator := bestSeparator(source)
	if err := sheet.Fits(source, separator, games.Options{}); err != nil {
		return nil, err
	}
	rows, err := sheet.Split(source, separator)
	if err != nil {
		return nil, err
	}
	c, rows, err := findColumns(rows)
	if err != nil {
		return nil, err
	}
	var entries []entry
	for _, row := range rows {
		if row.IsComment() {
			continue
		}
		if format, ok := strings.CutPrefix(loosen(row.At(c.format)), formatName); ok && format != strconv.Itoa(version) {
			return nil, fault.Inputf("line %d: the file has format version %s, but this nashlab reads only version %d; use a newer nashlab", row.Line, parse.Quote(format), version)
		}
		e, err := c.entry(row)
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", row.Line, err)
		}
		entries = append(entries, e)
	}
	return entries, nil
}

func (c columns) entry(row sheet.Row) (e entry, err error) {
	name := func(column int) string { return text.FromCell(row.At(column)) }
	e = entry{line: row.Line, player: name(c.player), decision: name(c.decision), action: name(c.action)}
	if c.decision < 0 {
		e.decision = wildcard
	}
	switch {
	case len(row.Cells) > c.width || c.format >= 0 && isProbability(row.At(c.format)):
		return e, fault.Inputf("there are too many cells; put a name or a number that holds a comma into quotes")
	case row.At(c.probability) == "":
		return e, fault.Inputf("the probability of %s is empty", parse.Quote(e.action))
	}
	if e.probability, err = probability(row.At(c.probability)); err != nil {
		return e, fmt.Errorf("the probability of %s: %w", parse.Quote(e.action), err)
	}
	if p, _ := e.probability.Float64(); e.probability.Sign() < 0 || p > 1+tolerance {
		return e, fault.Inputf("the probability of %s at %s is %s, which is not between 0 and 1; those of a decision must sum to 1",
			parse.Quote(e.action), parse.Quote(e.decision), text.Number(p))
	}
	return e, nil
}
