// Package gambit reads and writes the game formats of the Gambit project:
// .nfg for the normal form and .efg for trees.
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

// Is reports whether text starts as a Gambit file does.
func Is(text string) bool {
	s := newScanner(text)
	if !s.isWord("NFG") && !s.isWord("EFG") {
		return false
	}
	s.next()
	s.next()
	return s.isWord("R") || s.isWord("D")
}

// Read compiles a file of either format. The file names the players.
func Read(ctx context.Context, text string, options games.Options, warn func(string)) (*games.Game, error) {
	s := newScanner(text)
	s.limits = options
	isTree, version := s.isWord("EFG"), "1"
	if isTree {
		version = "2"
	} else if !s.isWord("NFG") {
		s.expected("NFG or EFG, with which a Gambit file starts")
	}
	s.next()
	if !s.isWord(version) {
		s.expected("the format version " + version)
	}
	s.next()
	if !s.isWord("R") && !s.isWord("D") {
		s.expected("R or D")
	}
	s.next()
	s.quoted("the title in quotes")
	at := s.at
	if options.Players = s.names("the players"); len(options.Players) == 0 {
		s.failAt(at, "the game has no players")
	}
	switch {
	case s.err != nil:
		return nil, s.err
	case isTree:
		return readTree(ctx, s, options, warn)
	}
	return readNormal(ctx, s, options)
}

// The memory that each part of a file takes while it is read and compiled.
const (
	numberBytes  = 28
	nameBytes    = 32
	nodeBytes    = 96
	setBytes     = 320
	outcomeBytes = 96
)

type tokenKind uint8

const (
	end tokenKind = iota
	word
	quoted
	openBrace
	closeBrace
)

// scanner stands on one token. After the first error it stands on the end for good,
// so that every loop stops and a reader checks for failure only where it matters.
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
		s.kind, s.at = end, s.rest // messages point just past the last token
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
		if size = strings.IndexFunc(tail, endsWord); size < 0 {
			size = len(tail)
		}
	}
	s.text, s.rest = tail[:size], s.at+size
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
			s.kind, s.text, s.rest = quoted, tail[1:i], s.at+i+1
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
		s.stop(fault.Inputf("%s: %s", s.place(at), fmt.Sprintf(format, args...)))
	}
}

// stop ends the scan if err is not nil.
func (s *scanner) stop(err error) {
	if s.err == nil && err != nil {
		s.kind, s.err = end, err
	}
}

// charge accounts for memory that is about to be taken.
func (s *scanner) charge(bytes int) {
	s.bytes += bytes
	s.stop(s.limits.Fits(float64(s.bytes)))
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
		s.failAt(s.at, "%v", err)
	}
	s.next()
	return x
}

// payoffs reads one number a player and the closing brace.
func (s *scanner) payoffs(players int) []games.Number {
	at, payoffs := s.at, make([]games.Number, 0, players)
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
