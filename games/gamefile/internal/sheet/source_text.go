package sheet

import (
	"iter"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/nashlab/nashlab/games"
)

// delimitedText is the source for lines of cells between separators: CSV, TSV, Markdown and aligned columns.
func delimitedText(text string, options Options) iter.Seq2[grid, error] {
	return splitGrids(text, options.Options)
}

// quotedLines is the source for a file whose separator a spreadsheet did not know, so that it saved each line as
// one cell in quotes.
func quotedLines(text string, options Options) iter.Seq2[grid, error] {
	lines, ok := unquoteLines(text)
	if !ok {
		return noGrids
	}
	return splitGrids(lines, options.Options)
}

const pastedNumber = `[-−–+]?\$?[\d.]+(?:/\d+)?[%*]?`

var (
	pastedPair = regexp.MustCompile(`(` + pastedNumber + `)\pZ*[,，]\pZ*(` + pastedNumber + `)`)
	pastedRow  = regexp.MustCompile(`(?m)^(?:[^,\n]*\pZ)?(?:` + pastedPair.String() + `\pZ+)+` + pastedPair.String() +
		`\pZ*$`)
	anySpace = regexp.MustCompile(`[\pZ\t]`)
)

// pastedPairs is the source for a table copied from a PDF or a web page, in which spaces stand both between the
// cells and inside them: 6 , 0 0 , 3.
func pastedPairs(text string, options Options) iter.Seq2[grid, error] {
	if !pastedRow.MatchString(anySpace.ReplaceAllString(sampleOf(text), " ")) {
		return noGrids
	}
	text = pastedPair.ReplaceAllString(anySpace.ReplaceAllString(text, " "), "[$1, $2]")
	rows, err := Split(text, spaces, options.Options)
	return oneGrid(grid{rows: rows, separator: spaces}, err)
}

// splitGrids yields a grid for each of the best separators.
func splitGrids(text string, limits games.Options) iter.Seq2[grid, error] {
	return func(yield func(grid, error) bool) {
		for _, separator := range bestSeparators(text) {
			rows, err := Split(text, separator, limits)
			if !yield(grid{rows: rows, separator: separator, sample: sampleOf(text)}, err) {
				return
			}
		}
	}
}

// unquoteLines takes the quotes off each line, if each is one quoted cell.
func unquoteLines(text string) (lines string, ok bool) {
	var b strings.Builder
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		inside, opens := strings.CutPrefix(line, `"`)
		inside, closes := strings.CutSuffix(inside, `"`)
		hasLoneQuote := strings.Contains(strings.ReplaceAll(inside, `""`, ""), `"`)
		if line != "" && (!opens || !closes || hasLoneQuote) {
			return "", false
		}
		b.WriteString(strings.ReplaceAll(inside, `""`, `"`) + "\n")
	}
	return b.String(), true
}

// bestSeparators returns those under which the most digits fall into payoffs. One that splits no row is no
// candidate, and spaces are one only where nothing else does as well.
func bestSeparators(text string) []rune {
	candidates := Separators(text)
	best := []rune{candidates[0]}
	most := -1
	for _, separator := range candidates {
		rows := Sample(text, separator)
		if !slices.ContainsFunc(rows, func(r Row) bool { return len(r.Cells) > 1 }) {
			continue
		}
		switch digits := payoffDigits(rows, separator); {
		case digits > most:
			best = []rune{separator}
			most = digits
		case digits == most && separator != spaces:
			best = append(best, separator)
		}
	}
	return best
}

// payoffDigits counts the digits in the cells that are payoffs.
func payoffDigits(rows []Row, separator rune) (digits int) {
	for _, row := range rows {
		if separator == spaces && !row.splitsAtSpaces() {
			continue
		}
		for _, cell := range row.Cells {
			if isSingle(cell) || isPair(cell) && !spacedPair.MatchString(cell) { // 3 1 is more likely two cells
				digits += countDigits(cell)
			}
		}
	}
	return digits
}

// splitsAtSpaces reports whether spaces can be a row's separator: any other separator in it must be inside a pair.
func (r Row) splitsAtSpaces() bool {
	hasSeparator := func(cell string) bool { return strings.ContainsAny(cell, ",;|\t") }
	if !slices.ContainsFunc(r.Cells, hasSeparator) {
		return true
	}
	isPairOrLabel := func(cell string) bool { return isPair(cell) || !hasSeparator(cell) && !isSingle(cell) }
	return r.hasTwo(isPair) && all(r.Cells, isPairOrLabel)
}

func countDigits(cell string) (n int) {
	for _, r := range cell {
		if unicode.IsDigit(r) {
			n++
		}
	}
	return n
}
