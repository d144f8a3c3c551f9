package sheet

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/internal/fault"
	"github.com/nashlab/nashlab/internal/parse"
)

// Number reads a cell that holds one number without thousands separators, whichever its decimal mark.
func Number(cell string) (games.Number, error) {
	n, ok := scanNumber(strings.ReplaceAll(normalize(cell), ",", "."), '.')
	if !ok {
		return games.Number{}, fault.Inputf("%s is not a number", parse.Quote(cell))
	}
	return n.value()
}

var (
	vulgarFractions = strings.NewReplacer("½", " 1/2", "⅓", " 1/3", "⅔", " 2/3", "¼", " 1/4", "¾", " 3/4")
	spacedPair      = regexp.MustCompile(`^-?[\d.]+ +-?(0|0?\.\d*|[1-9][\d.]*)$`) // but not 1 000 or 1 1/2
	numpyNumber     = regexp.MustCompile(`np\.(?:int|float)\d+\(([^()]*)\)`)
)

// plainRune returns the ASCII character for a typographic one, or -1 for one to leave out.
func plainRune(r rune) rune {
	switch {
	case r == '−' || unicode.Is(unicode.Pd, r):
		return '-'
	case r == '⁄':
		return '/'
	case r == '’':
		return '\''
	case unicode.IsSpace(r):
		return ' '
	case invisible(r) || r == '“' || r == '”':
		return -1
	}
	return r
}

// normalize puts plain characters for typographic and full-width ones, and takes off what programs wrap numbers in.
func normalize(cell string) string {
	if strings.IndexFunc(cell, func(r rune) bool { return r >= utf8.RuneSelf }) >= 0 {
		cell = strings.Map(plainRune, vulgarFractions.Replace(width.Fold.String(cell)))
	}
	if strings.Contains(cell, "np.") {
		cell = numpyNumber.ReplaceAllString(cell, "$1")
	}
	if inside, ok := strings.CutPrefix(cell, `="`); ok { // as exports keep a spreadsheet from changing a cell
		cell = strings.TrimSuffix(inside, `"`)
	}
	// An apostrophe keeps a spreadsheet from taking 1/3 for a date.
	return strings.TrimPrefix(strings.TrimSpace(cell), "'")
}

// numeral is a number whose spelling is understood, but whose value is not yet worked out.
type numeral struct {
	plain             string // as games.ParseNumber reads it
	whole             string // the 1 of 1 1/2
	negative, percent bool
}

func (n numeral) value() (games.Number, error) {
	x, err := games.ParseNumber(n.plain)
	if n.whole != "" && err == nil {
		var whole games.Number
		whole, err = games.ParseNumber(n.whole)
		x = x.Add(whole)
	}
	if n.negative {
		x = x.Neg()
	}
	if n.percent {
		x = x.Quo(games.Int(100))
	}
	return x, err
}

// isDecoration is true of currencies, and of the stars that mark best responses.
func isDecoration(r rune) bool {
	return r == ' ' || r == '*' || r == '$' || r >= utf8.RuneSelf && unicode.Is(unicode.Sc, r)
}

// scanNumber takes the sign, currency and percent off a normalized cell, and checks what is left.
func scanNumber(s string, mark byte) (n numeral, ok bool) {
	typed := s
	s = strings.TrimFunc(s, isDecoration)
	switch last := len(s) - 1; {
	case s == "":
		return n, false
	case s == "-" && strings.ContainsAny(typed, "$€£¥"): // as accountants write zero
		return numeral{plain: "0"}, true
	case s[0] == '-' || s[0] == '+':
		n.negative = s[0] == '-'
		s = s[1:]
	case s[0] == '(' && s[last] == ')': // as accountants write a loss
		n.negative = true
		s = s[1:last]
	case s[last] == '-':
		n.negative = true
		s = s[:last]
	}
	s, n.percent = strings.CutSuffix(s, "%")
	s = strings.TrimFunc(s, isDecoration)
	top, bottom, isFraction := strings.Cut(s, "/")
	if !isFraction {
		n.plain, ok = scanDecimal(s, mark)
		return n, ok
	}
	top = strings.TrimSpace(top)
	if whole, part, mixed := strings.Cut(top, " "); mixed && isDigits(whole) {
		n.whole = whole
		top = strings.TrimSpace(part)
	}
	top, topOK := scanDecimal(top, mark)
	bottom, bottomOK := scanDecimal(strings.TrimSpace(bottom), mark)
	n.plain = top + "/" + bottom
	return n, topOK && bottomOK
}

// scanDecimal respells an unsigned decimal with a point and without thousands separators.
func scanDecimal(s string, mark byte) (plain string, ok bool) {
	if isDigits(s) {
		return s, true
	}
	mantissa, exponent := s, ""
	if e := strings.IndexAny(s, "eE"); e >= 0 {
		mantissa = s[:e]
		exponent = s[e:]
		if !isDigits(strings.TrimPrefix(strings.TrimPrefix(exponent[1:], "+"), "-")) {
			return "", false
		}
	}
	whole, part, _ := strings.Cut(mantissa, string(mark))
	endsInComma := mark == ',' && part == "" && whole != mantissa // 3. is a number, but 3, is half a pair
	if part != "" && !isDigits(part) || part == "" && whole == "" || endsInComma {
		return "", false
	}
	if whole == "" || isDigits(whole) {
		return strings.Replace(s, ",", ".", 1), whole != "" || mark == '.'
	}
	whole, ok = ungroup(whole)
	return whole + "." + part + exponent, ok
}

// ungroup takes the separators out of 1,234,567 or 1 234 567.
func ungroup(s string) (digits string, ok bool) {
	at := strings.IndexAny(s, ",. '_")
	if at < 1 || at > 3 || s[0] == '0' {
		return "", false
	}
	groups := strings.Split(s, s[at:at+1])
	for _, group := range groups[1:] {
		if len(group) != 3 {
			return "", false
		}
	}
	digits = strings.Join(groups, "")
	return digits, isDigits(digits)
}

func isDigits(s string) bool {
	for i := range len(s) {
		if s[i] < '0' || s[i] > '9' {
			return false
		}
	}
	return s != ""
}

// unbracket takes off the brackets around a normalized cell.
func unbracket(s string) (inside string, had bool) {
	if last := len(s) - 1; last > 0 && (s[0] == '(' && s[last] == ')' || s[0] == '[' && s[last] == ']') {
		return s[1:last], true
	}
	return s, false
}

// scanPair reads a normalized cell as two numbers. Only the first of the separators that it holds is tried.
func scanPair(s string, mark byte) (pair [2]numeral, ok bool) {
	s, _ = unbracket(s)
	s = strings.TrimSpace(s)
	for _, separator := range [...]string{";", "|", ", ", ",", " "} {
		first, second, found := strings.Cut(s, separator)
		if !found {
			continue
		}
		// Nobody writes the pair of 1 and 5 as 1,05, and 1,2,3 is no pair at all.
		leadingZero := len(second) > 1 && second[0] == '0' && isDigits(second[1:2])
		if separator == "," && (leadingZero || strings.Contains(second, ",")) {
			return pair, false
		}
		if separator == " " && !spacedPair.MatchString(s) {
			return pair, false
		}
		var firstOK, secondOK bool
		pair[0], firstOK = scanNumber(first, mark)
		pair[1], secondOK = scanNumber(second, mark)
		return pair, firstOK && secondOK
	}
	return pair, false
}
