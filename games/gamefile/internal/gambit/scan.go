package gambit

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/internal/fault"
	"github.com/nashlab/nashlab/internal/parse"
)

type tokenKind uint8

const (
	end tokenKind = iota
	word
	quoted
	openBrace
	closeBrace
)

// scanner holds the current token. After the first error every token is the end of the file,
// so that every loop stops and a parser checks for failure only where it matters.
type scanner struct {
	source string
	kind   tokenKind
	text   string
	at     int // where the token starts
	rest   int // where it ends
	err    error

	limits games.Options
	bytes  int // taken so far
}

func newScanner(source string) *scanner {
	s := &scanner{source: source}
	s.next()
	return s
}

// separates reports whether r only stands between tokens. Commas are optional everywhere.
func separates(r rune) bool { return r == ',' || unicode.IsSpace(r) }

func endsWord(r rune) bool { return separates(r) || r == '{' || r == '}' || r == '"' }

func (s *scanner) next() {
	if s.err != nil {
		return
	}
	tail := strings.TrimLeftFunc(s.source[s.rest:], separates)
	if tail == "" {
		s.kind = end
		s.at = s.rest // messages point just past the last token
		return
	}
	s.at = len(s.source) - len(tail)
	size := 1
	switch tail[0] {
	case '{':
		s.kind = openBrace
	case '}':
		s.kind = closeBrace
	case '"':
		s.scanString(tail)
		return
	default:
		s.kind = word
		size = strings.IndexFunc(tail, endsWord)
		if size < 0 {
			size = len(tail)
		}
	}
	s.text = tail[:size]
	s.rest = s.at + size
}

var unescape = strings.NewReplacer(`\"`, `"`, `\\`, `\`)

func (s *scanner) scanString(tail string) {
	escaped := false
	for i := 1; i < len(tail); i++ {
		switch tail[i] {
		case '\\':
			escaped = true
			i++
		case '"':
			s.kind = quoted
			s.text = tail[1:i]
			s.rest = s.at + i + 1
			if escaped {
				s.text = unescape.Replace(s.text)
			}
			return
		}
	}
	s.failAt(s.at, "this quotation mark is never closed")
}

// place names a position for a person. It takes time in proportion to at.
func (s *scanner) place(at int) string {
	before := s.source[:at]
	column := utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:])
	return fmt.Sprintf("line %d, column %d", 1+strings.Count(before, "\n"), 1+column)
}

func (s *scanner) failAt(at int, format string, args ...any) {
	if s.err == nil {
		s.stop(fault.Inputf("%s: %w", s.place(at), fault.Inputf(format, args...)))
	}
}

// stop ends the scan if err is not nil.
func (s *scanner) stop(err error) {
	if s.err == nil && err != nil {
		s.kind = end
		s.err = err
	}
}

// charge accounts for memory that is about to be taken.
func (s *scanner) charge(bytes int) {
	s.bytes += bytes
	s.stop(s.limits.Fits(float64(s.bytes)))
}

// capacity returns how many items to allocate for a list: at most as many as the rest of the file could hold.
func (s *scanner) capacity(items int) int { return min(items, (len(s.source)-s.at)/2+1) }

// checkInterrupt ends the scan if ctx is done. It looks only at every few thousandth step.
func (s *scanner) checkInterrupt(ctx context.Context, step int) {
	if step%4096 == 0 {
		s.stop(ctx.Err())
	}
}

func (s *scanner) expected(what string) {
	found := parse.Quote(s.text)
	switch {
	case s.kind == end:
		found = "the end of the file"
	case s.kind == quoted:
		found = "the text " + found
	case strings.ContainsAny(s.text, "“”„"):
		found += ` (use straight quotation marks: ")`
	}
	s.failAt(s.at, "expected %s, but found %s", what, found)
}

func (s *scanner) isWord(text string) bool { return s.kind == word && strings.EqualFold(s.text, text) }

// accept steps over the token if it is of a kind.
func (s *scanner) accept(kind tokenKind) bool {
	found := s.kind == kind
	if found {
		s.next()
	}
	return found
}

func (s *scanner) expect(kind tokenKind, what string) {
	if !s.accept(kind) {
		s.expected(what)
	}
}

func (s *scanner) quoted(what string) string {
	text := s.text
	s.expect(quoted, what)
	return text
}

// names reads texts between braces.
func (s *scanner) names(what string) (names []string) {
	s.expect(openBrace, "{ and "+what)
	for s.kind == quoted {
		s.charge(nameBytes)
		names = append(names, s.quoted(""))
	}
	s.expect(closeBrace, "a name in quotes or }")
	return names
}

// count reads a whole number that is not negative.
func (s *scanner) count(what string) int {
	n, err := strconv.Atoi(s.text)
	if s.kind != word || err != nil || n < 0 {
		s.expected(what)
		return 0
	}
	s.next()
	return n
}

func (s *scanner) number(what string) games.Number {
	if s.kind != word {
		s.expected(what)
		return games.Number{}
	}
	s.charge(numberBytes + parse.ExtraBytes(s.text))
	x, err := games.ParseNumber(s.text)
	if err != nil {
		s.failAt(s.at, "%w", err)
	}
	s.next()
	return x
}

// payoffs reads one number a player and the closing brace.
func (s *scanner) payoffs(players int) []games.Number {
	at := s.at
	payoffs := make([]games.Number, 0, players)
	for s.kind == word && len(payoffs) <= players {
		payoffs = append(payoffs, s.number("a payoff"))
	}
	if len(payoffs) > players {
		s.failAt(at, "the outcome has more than one payoff for each of the %d players (decimals take a point, not a comma)", players)
	}
	s.expect(closeBrace, "a payoff or }")
	if len(payoffs) < players {
		s.failAt(at, "the outcome has payoffs for only %d of the %d players", len(payoffs), players)
	}
	return payoffs
}
