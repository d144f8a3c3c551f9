package sheet

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/internal/fault"
)

// spaces as a separator stands for any run of them.
const spaces = ' '

// Separators returns the separator that the text declares in Excel's way, or
// else those that occur in it, those that are rarest in ordinary text first. There is at least one.
func Separators(text string) (found []rune) {
	first, _, _ := strings.Cut(text, "\n")
	if r, ok := declaredSeparator(first); ok {
		return []rune{r}
	}
	for _, r := range "\t;,|，；" {
		if strings.ContainsRune(text, r) {
			found = append(found, r)
		}
	}
	return append(found, spaces)
}

// declaredSeparator reads a line such as sep=;.
func declaredSeparator(line string) (separator rune, ok bool) {
	line = strings.TrimPrefix(line, `"`)
	if len(line) <= 4 || !strings.EqualFold(line[:4], "sep=") {
		return 0, false
	}
	separator, _ = utf8.DecodeRuneInString(line[4:])
	return separator, separator != '"'
}

// sampleOf returns the start of a text, by which its separator and its spacing are judged.
func sampleOf(text string) string { return text[:min(len(text), 32<<10)] }

// Sample returns the first rows, by which to judge a separator.
func Sample(text string, separator rune) []Row {
	rows, _ := splitRows(sampleOf(text), separator) // the cut may fall inside quotes
	return rows
}

// The memory that a cell and a row take while they are read and compiled.
const (
	cellBytes = 96
	rowBytes  = 160
)

// Split cuts text into rows and cells, unless those would take more than the limit on memory. It differs from
// encoding/csv in what people type: spaces may stand around quotes, and (3, 1) is one cell without any.
func Split(text string, separator rune, limits games.Options) ([]Row, error) {
	cells := float64(strings.Count(text, string(separator)))
	lines := float64(strings.Count(text, "\n"))
	if err := limits.Fits(cellBytes*cells + rowBytes*lines); err != nil {
		return nil, err
	}
	return splitRows(text, separator)
}

// splitRows is [Split] without a limit. With an error it returns the rows before it.
func splitRows(text string, separator rune) (rows []Row, err error) {
	s := splitter{rest: text, line: 1, separator: separator, stops: "\n" + string(separator)}
	var previous []string
	afterGap := false
	for s.rest != "" {
		if s.skipMarkup() {
			continue
		}
		row := Row{Line: s.line, AfterGap: afterGap}
		row.Cells, err = s.row(len(previous))
		if err != nil {
			return rows, err
		}
		previous = row.Cells
		afterGap = len(row.Cells) == 0
		if !afterGap {
			rows = append(rows, row)
		}
	}
	return rows, nil
}

// splitter takes cells off the front of a text.
type splitter struct {
	rest      string
	line      int // the number of the line on which rest starts
	separator rune
	stops     string // what ends a cell
}

// skipMarkup steps over a line that is no row: Excel's sep=, or a fence or rule of Markdown.
func (s *splitter) skipMarkup() bool {
	line, after, _ := strings.Cut(s.rest, "\n")
	_, declares := declaredSeparator(line)
	skip := declares && s.line == 1 || isRule(line) || strings.HasPrefix(line, "```")
	if skip {
		s.rest = after
		s.line++
	}
	return skip
}

// isRule reports whether a line is drawn between rows, as |---|--:| or +===+===+.
func isRule(line string) bool {
	return strings.Contains(line, "--") && strings.Trim(line, "|-:+ ") == "" ||
		strings.HasPrefix(line, "+==") && strings.Trim(line, "+= ") == ""
}

// row reads a line's cells, up to the last that is not blank.
func (s *splitter) row(likelyWidth int) (cells []string, err error) {
	blanks := 0 // since the last filled cell
	for more := true; more; {
		cell, err := s.cell()
		if err != nil {
			return nil, err
		}
		if isBlank(cell) {
			blanks++
		} else {
			if cells == nil {
				cells = make([]string, 0, likelyWidth)
			}
			cells = append(cells, make([]string, blanks)...)
			cells = append(cells, cell)
			blanks = 0
		}
		stop, size := utf8.DecodeRuneInString(s.rest)
		s.rest = s.rest[size:]
		more = size > 0 && stop != '\n'
	}
	s.line++
	return cells, nil
}

// invisible reports whether r is a space, or a format character such as the zero-width space of pasted text.
func invisible(r rune) bool {
	return unicode.IsSpace(r) || r > unicode.MaxLatin1 && unicode.Is(unicode.Cf, r)
}

func isBlank(cell string) bool { return strings.TrimLeftFunc(cell, invisible) == "" }

func (s *splitter) isPadding(r rune) bool {
	return invisible(r) && r != '\n' && (r != s.separator || r == spaces)
}

// cell reads up to the next separator or line end.
func (s *splitter) cell() (string, error) {
	s.rest = strings.TrimLeftFunc(s.rest, s.isPadding)
	if strings.HasPrefix(s.rest, `"`) {
		if cell, ok, err := s.quoted(); ok || err != nil {
			return cell, err
		}
	}
	end := bracketedLength(s.rest)
	if more := strings.IndexAny(s.rest[end:], s.stops); more >= 0 {
		end += more
	} else {
		end = len(s.rest)
	}
	cell := strings.TrimRightFunc(s.rest[:end], invisible)
	s.rest = s.rest[end:]
	return cell, nil
}

// quoted reads a cell in quotes, unless the quotes are only a part of it, as in: "big" bet.
func (s *splitter) quoted() (cell string, ok bool, err error) {
	end := 1
	for {
		next := strings.IndexByte(s.rest[end:], '"')
		if next < 0 {
			return "", false, fault.Inputf("line %d: a quotation mark is never closed", s.line)
		}
		end += next + 1
		if !strings.HasPrefix(s.rest[end:], `"`) {
			break
		}
		end++ // two quotation marks stand for one
	}
	after := s.rest[end:]
	if s.separator != spaces {
		after = strings.TrimLeftFunc(after, s.isPadding)
	}
	cell = s.rest[1 : end-1]
	if r, size := utf8.DecodeRuneInString(after); size > 0 && r != '\n' && r != s.separator {
		if strings.Contains(cell, "\n") {
			return "", false, fault.Inputf("line %d: a quotation mark is not closed in its cell", s.line)
		}
		return "", false, nil
	}
	s.rest = after
	s.line += strings.Count(cell, "\n")
	return strings.ReplaceAll(cell, `""`, `"`), true, nil
}

// brackets are what people put around a pair.
var brackets = [][2]string{{"(", ")"}, {"[", "]"}, {"（", "）"}, {"“", "”"}}

// bracketedLength returns the length of the bracketed part that text starts with, or 0.
func bracketedLength(text string) int {
	if text == "" || text[0] < utf8.RuneSelf && text[0] != '(' && text[0] != '[' {
		return 0
	}
	for _, b := range brackets {
		opening, closing := b[0], b[1]
		inside, ok := strings.CutPrefix(text, opening)
		if !ok {
			continue
		}
		end := strings.IndexAny(inside, opening+closing+"\n\t")
		if end >= 0 && strings.HasPrefix(inside[end:], closing) {
			return len(opening) + end + len(closing)
		}
	}
	return 0
}

func separatorName(r rune) string {
	if r == '\t' {
		return "tabs"
	}
	return strconv.Quote(string(r))
}
