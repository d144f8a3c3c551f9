package strategyfile

import (
	"fmt"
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

// entry is a line of a CSV file.
type entry struct {
	line                     int
	player, decision, action string
	probability              *big.Rat
}

// columns says where a file has what; -1 stands for nowhere.
type columns struct{ player, decision, action, probability, format, width int }

// headerColumns reads a row as the header, and reports whether it is one.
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
	known := 2 // the action and the probability
	if c.player >= 0 {
		known++
	}
	return c, c.action >= 0 && c.probability >= 0 && (c.decision >= 0 || c.width == known) && !row.IsComment()
}

// looksLikeEntry reports whether a row has three or more cells, and ends in a number.
func looksLikeEntry(row sheet.Row) bool {
	n := len(row.Cells)
	return n >= 3 && isProbability(row.Cells[n-1])
}

// bestSeparator is the one that gives a header, or else the most rows that end in a number.
func bestSeparator(source string) (best rune) {
	most := -1
	for _, separator := range sheet.Separators(source) {
		count := 0
		for _, row := range sheet.Sample(source, separator) {
			if _, ok := headerColumns(row); ok && (separator != ' ' || most <= 0) {
				return separator
			}
			if looksLikeEntry(row) {
				count++
			}
		}
		if count > most {
			best = separator
			most = count
		}
	}
	return best
}

// findColumns returns the layout of a file and its rows below any titles and header.
func findColumns(rows []sheet.Row) (columns, []sheet.Row, error) {
	for i, row := range rows {
		if c, ok := headerColumns(row); ok {
			return c, rows[i+1:], nil
		}
		if !looksLikeEntry(row) {
			continue
		}
		n := len(row.Cells)
		if n > 4 {
			break
		}
		c := columns{player: n - 4, decision: n - 3, action: n - 2, probability: n - 1, format: -1, width: n}
		return c, rows[i:], nil
	}
	return columns{}, nil, fault.Inputf("a strategy has the columns decision, action and probability, and may have player before them")
}

func readEntries(source string) ([]entry, error) {
	rows, err := sheet.Split(source, bestSeparator(source), games.Options{})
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
		saved, hasVersion := strings.CutPrefix(loosen(row.At(c.format)), formatName)
		if hasVersion && saved != strconv.Itoa(version) {
			return nil, fmt.Errorf("line %d: %w", row.Line, errNewerVersion(parse.Quote(saved)))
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
	name := func(column int) string { return labelOf(row.At(column)) }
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
	e.probability, err = parseProbability(row.At(c.probability))
	if err != nil {
		return e, fmt.Errorf("the probability of %s: %w", parse.Quote(e.action), err)
	}
	if p, _ := e.probability.Float64(); e.probability.Sign() < 0 || p > 1+tolerance {
		return e, fault.Inputf("the probability of %s at %s is %s, which is not between 0 and 1; those of a decision must sum to 1",
			parse.Quote(e.action), parse.Quote(e.decision), text.Number(p))
	}
	return e, nil
}
