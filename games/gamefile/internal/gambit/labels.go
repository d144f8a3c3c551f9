package gambit

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/nashlab/nashlab/internal/engine"
	"github.com/nashlab/nashlab/internal/parse"
)

// label returns the nearest label that both Gambit and OpenSpiel take. Gambit refuses control characters, any space but
// a single inner one, and a final backslash. OpenSpiel ends a label at any quotation mark.
func (w *writer) label(name string) string {
	isGap := func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }
	spaced := strings.Join(strings.FieldsFunc(name, isGap), " ")
	label := strings.ReplaceAll(spaced, `"`, "'")
	if stem, ok := strings.CutSuffix(label, `\`); ok {
		label = stem + "/"
	}
	if label != spaced {
		w.warnOfChange(name, label)
	}
	if !strings.ContainsFunc(label, func(r rune) bool { return r > unicode.MaxASCII }) {
		return label
	}
	if w.Portable {
		return spellInASCII(label)
	}
	w.warnOnce("Gambit 16.7 refuses labels that are not ASCII, such as %s; %s spells them in ASCII",
		parse.Quote(name), portableOption)
	return label
}

func (w *writer) warnOfChange(name, label string) {
	w.warnOnce("some labels are changed so that Gambit and OpenSpiel take them, such as %s to %s",
		parse.Quote(name), parse.Quote(label))
}

// spellInASCII writes each other character as its code point, such as <U+77F3>.
func spellInASCII(label string) string {
	var b strings.Builder
	for _, r := range label {
		if r > unicode.MaxASCII {
			fmt.Fprintf(&b, "<%U>", r)
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

// labels returns a distinct label for each name. A blank name becomes its position, from 1.
// OpenSpiel tells the branches of a node apart by their labels alone.
func (w *writer) labels(names []string) []string {
	labels := make([]string, len(names))
	for i, name := range names {
		labels[i] = cmp.Or(w.label(name), strconv.Itoa(i+1))
	}
	return parse.Unique(labels)
}

// playerLabels is labels for the list of players, which OpenSpiel ends at a closing brace even if that is in quotes.
func (w *writer) playerLabels(names []string) []string {
	labels := w.labels(names)
	if i := slices.Index(labels, "}"); i >= 0 {
		labels[i] = "(})"
		w.warnOfChange(names[i], labels[i])
	}
	return parse.Unique(labels)
}

// setLabels returns a label for each decision of a game. Gambit needs those of one player to differ.
func (w *writer) setLabels(g *engine.Game) []string {
	var labels []string
	for player := range g.Players {
		var own []string
		for _, d := range g.DecisionsOf(player) {
			own = append(own, w.label(d.Name))
		}
		labels = append(labels, parse.Unique(own)...)
	}
	return labels
}

// quote doubles a backslash only where this package's reader would take it for an escape.
func quote(label string) string {
	var b strings.Builder
	b.WriteByte('"')
	for i := range len(label) {
		if strings.HasPrefix(label[i:], `\\`) {
			b.WriteByte('\\')
		}
		b.WriteByte(label[i])
	}
	b.WriteByte('"')
	return b.String()
}

func list(labels []string) string {
	var b strings.Builder
	b.WriteString("{ ")
	for _, label := range labels {
		b.WriteString(quote(label) + " ")
	}
	return b.String() + "}"
}
