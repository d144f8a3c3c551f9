package fonts

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/rivo/uniseg"
	"golang.org/x/text/unicode/norm"
	"gonum.org/v1/plot/vg"

	"github.com/nashlab/nashlab/internal/text"
)

// Labels prepares the labels of one figure.
type Labels struct {
	Fonts *Fonts
	// KeepAll is for formats whose viewer brings the fonts: nothing is numbered.
	KeepAll bool

	numbered []string
}

// maxLabel, in terminal columns, is more than any figure has room for.
const maxLabel = 1000

// Fit makes a label drawable and wraps it to a width. A label that needs more
// than the given number of lines loses its middle, since names that are alike
// tend to differ at the end.
func (l *Labels) Fit(label string, size, width vg.Length, lines int) string {
	label = norm.NFC.String(text.Truncate(text.Visible(label), maxLabel))
	if !l.KeepAll {
		label = l.number(label)
	}
	var wrapped []string
	for len(wrapped) < lines-1 && l.Fonts.Width(label, size) > width {
		end := l.lineEnd(label, size, width)
		wrapped = append(wrapped, strings.TrimRight(label[:end], " "))
		label = strings.TrimLeft(label[end:], " ")
	}
	return strings.Join(append(wrapped, l.shorten(label, size, width)), "\n")
}

// lineEnd returns where to break s: after a word if possible, else after a character.
func (l *Labels) lineEnd(s string, size, width vg.Length) int {
	var used vg.Length
	var word, character int // the ends of the last ones that fit
	for g := uniseg.NewGraphemes(s); g.Next(); {
		used += l.Fonts.Width(g.Str(), size)
		if used > width && character > 0 {
			break
		}
		_, character = g.Positions()
		if g.LineBreak() != uniseg.LineDontBreak || g.Str() == "," || g.Str() == ":" {
			word = character
		}
	}
	if word > character/3 {
		return word
	}
	return character
}

// shorten replaces the middle of s by an ellipsis, if it does not fit.
func (l *Labels) shorten(s string, size, width vg.Length) string {
	if l.Fonts.Width(s, size) <= width {
		return s
	}
	var characters []string
	for g := uniseg.NewGraphemes(s); g.Next(); {
		characters = append(characters, g.Str())
	}
	head, tail := "", ""
	for i := range len(characters) / 2 {
		h := head + characters[i]
		t := characters[len(characters)-1-i] + tail
		if l.Fonts.Width(h+"…"+t, size) > width {
			break
		}
		head, tail = h, t
	}
	return head + "…" + tail
}

// number replaces each stretch of characters that cannot be drawn by its number.
func (l *Labels) number(label string) string {
	missing := func(r rune) bool { return !slices.Contains(superscripts, r) && l.Fonts.glyph(r) == nil }
	var b strings.Builder
	for {
		start := strings.IndexFunc(label, missing)
		if start < 0 {
			return b.String() + label
		}
		stretch := label[start:]
		end := strings.IndexFunc(stretch, func(r rune) bool {
			return !missing(r) && !unicode.In(r, unicode.Space, unicode.Mark, unicode.Cf)
		})
		if end >= 0 {
			stretch = stretch[:end]
		}
		stretch = strings.TrimRight(stretch, " ")
		if !slices.Contains(l.numbered, stretch) {
			l.numbered = append(l.numbered, stretch)
		}
		fmt.Fprintf(&b, "%s[%d]", label[:start], slices.Index(l.numbered, stretch)+1)
		label = label[start+len(stretch):]
	}
}

// Notes says what each number stands for.
func (l *Labels) Notes() []string {
	var notes []string
	for i, label := range l.numbered {
		notes = append(notes, fmt.Sprintf(
			`[%d] stands for "%s", which could not be drawn with the fonts here; an SVG figure keeps it`, i+1, label))
	}
	return notes
}
