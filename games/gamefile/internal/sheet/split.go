package sheet

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/nashlab/nashlab/internal/fault"
)

// Row is a line of a file that is not blank.
type Row struct {
	Line     int
	Cells    []string // without the spaces around them, except inside quotes; the last is not blank
	AfterGap bool     // a blank row comes before it
}

// At returns the cell in a column, which is empty past the row's end.
func (r Row) At(column int) string {
	if column < 0 || column >= len(r.Cells) {
		return ""
	}
	return r.Cells[column]
}

// Place names a cell for a person.
func (r Row) Place(column int) string { return fmt.Sprintf("line %d, column %d", r.Line, column+1) }

// spaces as a separator stands for any run of them.
const spaces = ' '

// Separators returns the separator that the text declares in Excel's way, or
// else those that occur in it, the most telling first. There is at least one.
func Separators(text string) (found []rune) {
	first, _, _ := strings.Cut(text, "\n")
	if r, ok := declared(first); ok {
		return []rune{r}
	}
	for _, r := range "\t;,|，；" {
		if strings.ContainsRune(text, r) {
			found = append(found, r)
		}
	}
	return append(found, spaces)
}

func declared(line string) (separator rune, ok bool) {
	line = strings.TrimPrefix(line, `"`)
	if len(line) <= 4 || !strings.EqualFold(line[:4], "sep=") {
		return 0, false
	}
	separator, _ = utf8.DecodeRuneInString(line[4:])
	return separator, separator != '"'
}

const sampleSize = 32 << 10

// Sample returns the first rows, by which to judge a separator.
func Sample(text string, separator rune) []Row {
	rows, _ := Split(text[:min(len(text), sampleSize)], separator) // the cut may fall inside quotes
	return rows
}

// Split cuts text into rows and cells. It differs from encoding/csv in what people
// type: spaces may stand around quotes, and (3, 1) is one cell without any.
// With an error it returns the rows before it.
func Split(text string, separator rune) (rows []Row, err error) {
	s := splitter{rest: text, line: 1, separator: separator, stops: "\n" + string(separator)}
	gap, width := false, 0
	for s.rest != "" {
		row := Row{Line: s.line, AfterGap: gap}
		if s.skipMarkup() {
			continue
		}
		if row.Cells, err = s.row(width); err != nil {
			return rows, err
		}
		if gap = len(row.Cells) == 0; !gap {
			rows = append(rows, row)
		}
		width = len(row.Cells)
	}
	return rows, nil
}

type splitter struct {
	rest      string
	line      int
	separator rune
	stops     string // what ends a cell
}

// skipMarkup steps over a line that is no row: Excel's sep=, or a fence or rule of Markdown.
func (s *splitter) skipMarkup() bool {
	line, after, _ := strings.Cut(s.rest, "\n")
	_, declares := declared(line)
	rule := strings.Contains(line, "--") && strings.Trim(line, "|-:+ ") == "" || strings.HasPrefix(line, "+==") && strings.Trim(line, "+= ") == ""
	skip := declares && s.line == 1 || rule || strings.HasPrefix(line, "```")
	if skip {
		s.rest, s.line = after, s.line+1
	}
	return skip
}

func (s *splitter) row(likelyWidth int) (cells []string, err error) {
	empty := 0 // empty cells count only once a full one follows
	for more := true; more; {
		cell, err := s.cell()
		if err != nil {
			return nil, err
		}
		if isBlank(cell) {
			empty++
		} else {
			if cells == nil {
				cells = make([]string, 0, likelyWidth)
			}
			cells, empty = append(append(cells, make([]string, empty)...), cell), 0
		}
		r, size := utf8.DecodeRuneInString(s.rest)
		more, s.rest = size > 0 && r != '\n', s.rest[size:]
	}
	s.line++
	return cells, nil
}

// invisible reports whether r is a space, or a mark that pasted text brings along unseen.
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
	end := enclosed(s.rest)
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
		if end += next + 1; !strings.HasPrefix(s.rest[end:], `"`) {
			break
		}
		end++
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
	s.rest, s.line = after, s.line+strings.Count(cell, "\n")
	return strings.ReplaceAll(cell, `""`, `"`), true, nil
}

// brackets are what people put around a pair.
var brackets = [][2]string{{"(", ")"}, {"[", "]"}, {"（", "）"}, {"“", "”"}}

// enclosed returns the length of the bracketed part that text starts with, or 0.
func enclosed(text string) int {
	if text == "" || text[0] < utf8.RuneSelf && text[0] != '(' && text[0] != '[' {
		return 0
	}
	for _, b := range brackets {
		if inside, ok := strings.CutPrefix(text, b[0]); ok {
			if end := strings.IndexAny(inside, b[0]+b[1]+"\n\t"); end >= 0 && strings.HasPrefix(inside[end:], b[1]) {
				return len(b[0]) + end + len(b[1])
			}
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
