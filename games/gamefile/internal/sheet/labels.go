package sheet

import (
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/nashlab/nashlab/internal/text"
)

// The tests in this file tell labels from payoffs, in any layout.

// label returns the name of an action. It copies the cell, so that the game does not keep the whole file alive.
func label(cell string) string {
	return strings.Clone(norm.NFC.String(text.FromCell(strings.TrimSpace(cell))))
}

// distinct reports whether all cells are filled and differ.
func distinct(cells []string) bool {
	sorted := slices.Sorted(slices.Values(cells))
	return all(cells, isFilled) && len(slices.Compact(sorted)) == len(cells)
}

// namesBothPlayers reports whether a cell is a corner such as Row\Column.
func namesBothPlayers(cell string) bool {
	divided := strings.ContainsAny(cell, `\↓→`) ||
		strings.Contains(cell, " / ") ||
		strings.Contains(strings.ToLower(cell), " vs")
	return divided && !isPayoff(cell)
}

var labelHeadings = []string{
	"#", "action", "actions", "index", "label", "move", "name", "row", "strategy", "strategies", "unnamed: 0", "策略",
}

// isLabelHeading reports whether a cell of the header is what people write above the rows' labels.
func isLabelHeading(cell string) bool { return slices.Contains(labelHeadings, strings.ToLower(cell)) }

// isIndex reports whether cells are 0, 1, 2, … or 1, 2, 3, …, as programs number rows and columns.
func isIndex(cells []string) bool {
	if len(cells) < 2 || cells[0] != "0" && cells[0] != "1" {
		return false
	}
	first := int(cells[0][0] - '0')
	for i, cell := range cells {
		if cell != strconv.Itoa(first+i) {
			return false
		}
	}
	return true
}

// isIncreasing reports whether cells hold two or more numbers, each greater than the last.
func isIncreasing(cells []string) bool {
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

// looksLikeNumberedActions reports whether cells increase as bids or quantities do.
// Any two numbers may increase by chance, so two count only as 0, 1 or as x, 2x.
func looksLikeNumberedActions(cells []string) bool {
	if !isIncreasing(cells) {
		return false
	}
	first, _ := Number(cells[0])
	second, _ := Number(cells[1])
	return len(cells) > 2 || second.Float() == 2*first.Float() || first.Sign() == 0 && second.Float() == 1
}

// repeatsForEachPlayer reports whether labels run as they do when each player's payoffs have rows or columns of
// their own: a a b b c c, or a b c a b c, or a b a b a b.
func repeatsForEachPlayer(labels []string) bool {
	n := len(labels)
	if n < 4 || n%2 != 0 || !all(labels, isFilled) {
		return false
	}
	var even, odd []string
	for i := 0; i < n; i += 2 {
		even = append(even, labels[i])
		odd = append(odd, labels[i+1])
	}
	doubled := slices.Equal(even, odd) && distinct(even)
	inHalves := slices.Equal(labels[:n/2], labels[n/2:]) && distinct(labels[:n/2])
	alternating := labels[0] != labels[1] && slices.Equal(labels[2:], labels[:n-2])
	return doubled || inHalves || alternating
}
