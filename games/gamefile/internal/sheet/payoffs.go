package sheet

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/internal/fault"
	"github.com/nashlab/nashlab/internal/parse"
)

// grid holds payoffs by player, row and column. The second player's are nil in a zero-sum table.
type grid [2][][]games.Number

func (g grid) kind() string {
	if g[1] != nil {
		return "pairs"
	}
	return "numbers"
}

func (g grid) equal(other grid) bool {
	sameRow := func(a, b []games.Number) bool {
		return slices.EqualFunc(a, b, func(x, y games.Number) bool { return x.Cmp(y) == 0 })
	}
	return slices.EqualFunc(g[0], other[0], sameRow) && slices.EqualFunc(g[1], other[1], sameRow)
}

// spot is a cell of the body.
type spot struct {
	row    *Row
	column int
}

func (s spot) text() string   { return s.row.Cells[s.column] }
func (s spot) String() string { return s.row.Place(s.column) + ": " + parse.Quote(s.text()) }

// find returns the first payoff cell that passes a test, and how many come before it.
func (t *table) find(test func(cell string) bool) (s spot, before int, found bool) {
	for i := range t.body {
		if c := slices.IndexFunc(t.body[i].Cells[t.from:t.to], test); c >= 0 {
			return spot{&t.body[i], t.from + c}, i*(t.to-t.from) + c, true
		}
	}
	return spot{}, 0, false
}

func (t *table) has(test func(cell string) bool) bool {
	_, _, found := t.find(test)
	return found
}

func (t *table) readPayoffs(ctx context.Context) error {
	r, err := t.chooseReading()
	if err != nil {
		return err
	}
	players := 1
	if r.pairs {
		players = 2
	}
	bytes := 0
	for _, row := range t.body {
		for _, cell := range row.Cells[t.from:t.to] {
			bytes += cellBytes + players*parse.ExtraBytes(cell)
		}
	}
	if err := t.Fits(float64(bytes)); err != nil {
		return err
	}
	for _, row := range t.body {
		if err := ctx.Err(); err != nil {
			return err
		}
		for p := range players {
			t.payoffs[p] = append(t.payoffs[p], make([]games.Number, t.to-t.from))
		}
		for c, cell := range row.Cells[t.from:t.to] {
			numerals, _ := r.scan(cell) // the reading fits every cell
			for p, rows := range t.payoffs[:players] {
				if rows[len(rows)-1][c], err = numerals[p].value(); err != nil {
					return fmt.Errorf("%s: %w", row.Place(t.from+c), err)
				}
			}
		}
	}
	return nil
}

// allowed returns the readings that the options leave open.
func (t *table) allowed() []reading {
	switch t.Cells {
	case "pairs":
		return []reading{pointPairs, commaPairs}
	case "numbers":
		return []reading{pointNumbers, commaNumbers}
	case "decimal-point":
		return []reading{pointNumbers, pointPairs}
	case "decimal-comma":
		return []reading{commaNumbers, commaPairs}
	}
	return []reading{pointPairs, commaPairs, pointNumbers, commaNumbers}
}

// chooseReading returns the one reading that fits every cell.
func (t *table) chooseReading() (reading, error) {
	var fit []reading
	var misfit spot // where the reading that got furthest failed
	var furthest reading
	reached := -1
	for _, r := range t.allowed() {
		if s, before, found := t.find(func(cell string) bool { return !r.fits(cell) }); !found {
			fit = append(fit, r)
		} else if before > reached {
			misfit, furthest, reached = s, r, before
		}
	}
	if len(fit) == 0 {
		return reading{}, t.explain(misfit, furthest)
	}
	if strings.HasPrefix(t.Cells, "decimal") {
		return fit[0], nil
	}
	if last := fit[len(fit)-1]; fit[0].pairs && !last.pairs {
		// In brackets, or in quotes between commas, 3,1 is the usual way to write a pair. But 3,100 may be one number.
		bracketed := !t.has(func(cell string) bool { _, had := unbracket(tidy(cell)); return !had })
		if !bracketed && (t.separator != ',' || slices.Contains(fit, pointNumbers)) {
			return reading{}, twoReadings{fault.Inputf("%s may be a pair of payoffs or one number; say which with --cells pairs or --cells numbers", spot{&t.body[0], t.from})}
		}
		if slices.Contains(fit, pointNumbers) {
			t.warn("%s is read as a pair, not as an accountant's loss; to be sure, give --cells pairs or --cells numbers", spot{&t.body[0], t.from})
		}
		fit = slices.DeleteFunc(fit, func(r reading) bool { return !r.pairs })
	}
	if len(fit) == 2 {
		return t.chooseMark(fit[0], fit[1])
	}
	if fit[0] == commaNumbers && t.Cells == "" {
		return fit[0], t.checkDecimalCommas()
	}
	return fit[0], nil
}

// chooseMark settles a table in which every point or comma may as well separate thousands.
func (t *table) chooseMark(point, comma reading) (reading, error) {
	const advice = "--cells decimal-point or --cells decimal-comma"
	s, _, differ := t.find(func(cell string) bool {
		a, _ := point.scan(cell)
		b, _ := comma.scan(cell)
		return a != b
	})
	if !differ {
		return point, nil
	}
	hasPoint := strings.Contains(tidy(s.text()), ".")
	if t.separator != ';' && hasPoint {
		return point, nil
	}
	if t.separator != ';' {
		return point, twoReadings{fault.Inputf("%s may have a decimal comma or a comma between thousands; say which mark decimals have with %s", s, advice)}
	}
	t.warn("%s is read as a decimal, not as thousands; to be sure, give %s", s, advice)
	if hasPoint {
		return point, nil
	}
	return comma, nil
}

// checkDecimalCommas keeps a table of pairs in which a cell has lost a half from passing as decimals.
func (t *table) checkDecimalCommas() error {
	singles := 0
	for _, row := range t.body {
		for _, cell := range row.Cells[t.from:t.to] {
			if !strings.Contains(tidy(cell), ",") {
				singles++
			} else if !isPair(cell) {
				return nil
			}
		}
	}
	single, _, found := t.find(func(cell string) bool { return !isPair(cell) })
	pair, _, _ := t.find(isPair)
	if !found || pair.row == nil {
		return nil
	}
	if t.separator == ',' && singles == 1 || t.has(func(cell string) bool { return strings.HasSuffix(tidy(cell), ",0") }) {
		return fault.Inputf("%s is one number, but others such as %s look like pairs; complete the pair, or give --cells numbers if the commas are decimal", single, parse.Quote(pair.text()))
	}
	if t.separator == ',' {
		t.warn("%s is read as one number with a decimal comma, as other cells are not pairs; to be sure, give --cells numbers", pair)
	}
	return nil
}

var (
	spacedPairs = regexp.MustCompile(`(?m)\d,-?[\d.]+, +-?[\d.]+,-?[\d.]+ *$`)
	slashedPair = regexp.MustCompile(`^-?\d+ */ *-?\d+$`)
)

// warnOfHiddenPairs speaks up where single numbers are spaced or spelled as some people write pairs.
func (t *table) warnOfHiddenPairs(text string) {
	if t.payoffs[1] != nil || t.Cells != "" {
		return
	}
	const advice = "write pairs as (3, 1), or give --cells numbers"
	if t.separator == ',' && len(spacedPairs.FindAllStringIndex(text[:min(len(text), sampleSize)], -1)) >= len(t.body) {
		t.warn("each row is read as %d single numbers, though they are spaced like pairs; %s", t.to-t.from, advice)
	}
	if !t.has(func(cell string) bool { return !slashedPair.MatchString(cell) }) {
		s, _, found := t.find(func(cell string) bool {
			x, err := Number(cell)
			return err == nil && x.Rat().IsInt()
		})
		if found {
			t.warn("%s is read as a fraction, not as a pair; %s", s, advice)
		}
	}
}

// explain says why a cell does not fit the reading that suits those before it.
func (t *table) explain(s spot, r reading) error {
	switch cell := s.text(); {
	case !isPayoff(cell) && (s.row == &t.body[0] && t.header == nil || s.column == t.from && t.labelCol < 0):
		return notALabel(*s.row, s.column)
	case !isPayoff(cell):
		return fault.Inputf("%s", cellProblem(*s.row, s.column))
	case t.Cells == "pairs" && !isPair(cell) || t.Cells == "numbers" && !isSingle(cell):
		return fault.Inputf("%s does not fit --cells %s", s, t.Cells)
	case r.pairs && !isPair(cell):
		return fault.Inputf("%s is one number, but the cells before it hold pairs", s)
	case !r.pairs && !isSingle(cell):
		return fault.Inputf("%s is a pair, but the cells before it hold single numbers; if those are labels, give --labels", s)
	}
	return fault.Inputf("%s has another decimal mark than the cells before it or --cells; use points or commas throughout", s)
}

var datePattern = regexp.MustCompile(`^(\d+[-/.]\d+[-/.]\d+|\d+[-.][-. ]*\pL{3}|\pL{3}[- ]\d+|\d+月\d+日)$`)

// cellProblem says what is wrong with a cell that is no payoff.
func cellProblem(row Row, column int) string {
	switch cell := row.At(column); {
	case cell == "":
		return row.Place(column) + ": the cell is empty; write 0 if nothing is paid"
	case strings.Count(cell, ",") > 1 && !slices.ContainsFunc(strings.Split(strings.Trim(cell, "()[]"), ","), func(s string) bool { return !isSingle(s) }):
		return fmt.Sprintf("%s holds more than two numbers; a table is for two players, and an .nfg file or a rules script for more", spot{&row, column})
	case datePattern.MatchString(cell):
		return fmt.Sprintf("%s is not a number; if the spreadsheet made a date of a fraction, format the cells as text", spot{&row, column})
	}
	return fmt.Sprintf("%s is not a number, or a pair such as (3, 1)", spot{&row, column})
}
