package strategyfile

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/nashlab/nashlab/internal/engine"
	"github.com/nashlab/nashlab/internal/text"
)

// cell writes a label so that [labelOf] gets it back. It quotes more than encoding/csv does:
// whatever the reader would trim, join or take for a separator.
func cell(label string) string {
	if needsLiteral(label) {
		label = strconv.Quote(label)
	}
	label = text.Cell(label)
	if strings.ContainsAny(label, "\",;|\t\n([`") || !isASCII(label) || strings.TrimSpace(label) != label {
		return `"` + strings.ReplaceAll(label, `"`, `""`) + `"`
	}
	return label
}

// labelOf returns the label that a cell holds.
func labelOf(cell string) string {
	cell = text.FromCell(cell)
	if label, ok := literalOf(cell); ok {
		return label
	}
	return cell
}

// needsLiteral reports whether a label is written as a string literal with escapes, such as " " or "a\r", because
// reading would lose it: it is blank, starts as a comment does, or has bytes that are not kept as text.
// A label that is itself such a literal needs one too.
func needsLiteral(label string) bool {
	isVisible := func(r rune) bool { return !unicode.IsSpace(r) && !unicode.Is(unicode.Cf, r) }
	isLost := func(r rune) bool { return unicode.IsControl(r) && r != '\t' && r != '\n' || r == '\ufeff' }
	_, isLiteral := literalOf(label)
	return isLiteral || !utf8.ValidString(label) || strings.ContainsFunc(label, isLost) ||
		!strings.ContainsFunc(label, isVisible) || strings.HasPrefix(strings.TrimSpace(label), "#")
}

// literalOf reads a string literal of a label that needs one. Other text in quotation marks is a label as it stands.
func literalOf(written string) (label string, ok bool) {
	if !strings.HasPrefix(written, `"`) {
		return "", false
	}
	label, err := strconv.Unquote(written)
	return label, err == nil && needsLiteral(label)
}

func isASCII(s string) bool {
	return !strings.ContainsFunc(s, func(r rune) bool { return r > unicode.MaxASCII })
}

func hasASCIILabels(g *engine.Game) bool {
	notASCII := func(label string) bool { return !isASCII(label) }
	return !slices.ContainsFunc(g.Players, notASCII) && !slices.ContainsFunc(g.Decisions, func(d engine.Decision) bool {
		return notASCII(d.Name) || slices.ContainsFunc(d.Actions, notASCII)
	})
}
