// Package sheet reads payoff tables as spreadsheets save them and as people type them.
//
// It settles three things in turn: what separates the cells, where the payoffs lie among
// titles and labels, and how their numbers are spelled. Each is judged by the whole
// table. Where two readings remain, it refuses and names the option that chooses.
package sheet

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/internal/fault"
	"github.com/nashlab/nashlab/internal/parse"
)

// The values of Options.Cells and Options.Labels.
var (
	cellChoices  = []string{"pairs", "numbers", "decimal-point", "decimal-comma"}
	labelChoices = []string{"both", "rows", "columns", "none"}
)

// Options settle what a table leaves open, and limit its size.
type Options struct {
	games.Options
	Cells, Labels string
}

// cellBytes is the memory that a cell takes while it is read and compiled, and rowBytes that of a row.
const cellBytes, rowBytes = 96, 160

// twoReadings marks the refusal of a table that is sound in more than one way.
type twoReadings struct{ error }

func (e twoReadings) Unwrap() error { return e.error }

// table is a file on its way to a game.
type table struct {
	Options
	separator rune
	warnings  []string

	header   *Row  // nil if the columns have no labels
	body     []Row // one for each of the first player's actions
	labelCol int   // negative if the rows have no labels
	from, to int   // the columns of payoffs
	shift    int   // 1 if the header has no cell above the labels of the rows

	payoffs     grid
	emptyCorner bool // where a row and a column of summaries meet
}

func (t *table) warn(format string, args ...any) {
	t.warnings = append(t.warnings, fmt.Sprintf(format, args...))
}

// Read compiles a payoff table. Rows are the first player's actions.
func Read(ctx context.Context, text string, options Options, warn func(string)) (*games.Game, error) {
	options.Cells, options.Labels = strings.ToLower(options.Cells), strings.ToLower(options.Labels)
	if options.Cells != "" && !slices.Contains(cellChoices, options.Cells) {
		return nil, parse.Unknown("--cells value", options.Cells, cellChoices)
	}
	if options.Labels != "" && !slices.Contains(labelChoices, options.Labels) {
		return nil, parse.Unknown("--labels value", options.Labels, labelChoices)
	}
	t, err := readTable(ctx, text, options)
	if err != nil {
		return nil, err
	}
	for _, warning := range t.warnings {
		warn(warning)
	}
	rows, cols := t.labels()
	return games.NewTable(ctx, games.Table{Rows: rows, Columns: cols, First: t.payoffs[0], Second: t.payoffs[1]}, options.Options)
}

func readTable(ctx context.Context, text string, options Options) (*table, error) {
	t, err := trySeparators(ctx, unnest(text), options)
	if err != nil && !errors.As(err, new(twoReadings)) {
		if lines, ok := unquoteLines(text); ok {
			if t, errLines := trySeparators(ctx, lines, options); errLines == nil {
				return t, nil
			}
		}
	}
	return t, err
}

// trySeparators tries each that is as good as the best.
func trySeparators(ctx context.Context, text string, options Options) (*table, error) {
	var found *table
	var failure error
	for _, separator := range bestSeparators(text) {
		t := &table{Options: options, separator: separator}
		err := t.read(ctx, text)
		switch {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case errors.As(err, new(twoReadings)):
			return nil, err
		case err != nil && failure == nil:
			failure = err
		case err == nil && found == nil:
			found = t
		case err == nil && !t.payoffs.equal(found.payoffs):
			return nil, fault.Inputf("the cells may be separated by %s (and hold %s) or by %s (and hold %s); say which with --cells pairs or --cells numbers, or a first line such as sep=;",
				separatorName(found.separator), found.payoffs.kind(), separatorName(separator), t.payoffs.kind())
		}
	}
	if found == nil {
		return nil, failure
	}
	return found, nil
}

// bestSeparators returns those under which the most digits fall into payoffs. One that
// splits nothing is no candidate, and spaces are one only where nothing else does as well.
func bestSeparators(text string) []rune {
	candidates := Separators(text)
	var best []rune
	most := -1
	for _, separator := range candidates {
		digits, splits := 0, false
		for _, row := range Sample(text, separator) {
			splits = splits || len(row.Cells) > 1
			if separator == spaces && !row.splitsAtSpaces() {
				continue
			}
			for _, cell := range row.Cells {
				if isPayoff(cell) && (isSingle(cell) || !spacedPair.MatchString(cell)) { // 3 1 is rather two cells
					digits += countDigits(cell)
				}
			}
		}
		switch {
		case !splits:
		case digits > most:
			best, most = []rune{separator}, digits
		case digits == most && separator != spaces:
			best = append(best, separator)
		}
	}
	if best == nil {
		return candidates[:1]
	}
	return best
}

// splitsAtSpaces reports whether spaces can be a row's separator: any other mark in it must be part of one of its pairs.
func (r Row) splitsAtSpaces() bool {
	hasMark := func(cell string) bool { return strings.ContainsAny(cell, ",;|\t") }
	isStray := func(cell string) bool { return !isPair(cell) && (hasMark(cell) || isSingle(cell)) }
	return !slices.ContainsFunc(r.Cells, hasMark) || r.hasTwo(isPair) && !slices.ContainsFunc(r.Cells, isStray)
}

func countDigits(cell string) (n int) {
	for _, r := range cell {
		if unicode.IsDigit(r) {
			n++
		}
	}
	return n
}

// Fits refuses a text whose rows and cells would take more than the limit on memory.
func Fits(text string, separator rune, options games.Options) error {
	return options.Fits(cellBytes*float64(strings.Count(text, string(separator))) + rowBytes*float64(strings.Count(text, "\n")))
}

func (t *table) read(ctx context.Context, text string) error {
	if err := Fits(text, t.separator, t.Options.Options); err != nil {
		return err
	}
	rows, err := Split(text, t.separator)
	if err != nil {
		return err
	}
	if err := t.layOut(rows); err != nil {
		return err
	}
	if err := t.readPayoffs(ctx); err != nil {
		return err
	}
	if err := t.checkShape(); err != nil {
		return err
	}
	t.warnOfHiddenPairs(text)
	if err := t.dropSummaries(); err != nil {
		return err
	}
	t.warnOfStrayRows()
	return nil
}
