// Package fonts sets labels in any script on gonum/plot canvases, from a
// built-in font and the system's, and numbers the labels that it cannot set.
//
// The system's fonts are scanned only when a character is met that the built-in font lacks.
package fonts

import (
	"sync"
	"unicode"

	"github.com/go-text/typesetting/fontscan"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/font/liberation"
)

// builtIn is Liberation Sans, which gonum/plot carries.
var builtIn = sync.OnceValue(func() font.Face {
	return font.NewCache(liberation.Collection()).Lookup(font.Font{Typeface: "Liberation", Variant: "Sans"}, 0)
})

// em is the size at which outlines are loaded, large enough to hide rounding.
const em = fixed.Int26_6(2048)

type glyph struct {
	outline sfnt.Segments
	advance fixed.Int26_6
	builtIn bool
}

// newGlyph returns nil if a visible character has no outline.
func newGlyph(r rune, outline sfnt.Segments, advance fixed.Int26_6) *glyph {
	if len(outline) == 0 && !unicode.IsSpace(r) {
		return nil
	}
	return &glyph{outline: outline, advance: advance}
}

// Fonts finds a glyph for each character. It is safe for concurrent use.
type Fonts struct {
	mu     sync.Mutex
	others func() *fontscan.FontMap // the fonts behind the built-in one
	glyphs map[rune]*glyph          // nil where no font has one
}

// System has the built-in font and those installed on this machine.
var System = newFonts(scanSystem)

// BuiltInOnly returns fonts that do not depend on what is installed.
func BuiltInOnly() *Fonts { return newFonts(emptyFontMap) }

func newFonts(others func() *fontscan.FontMap) *Fonts {
	return &Fonts{others: sync.OnceValue(others), glyphs: map[rune]*glyph{}}
}

// unshapedScripts lists the scripts that read correctly when glyphs are simply put one
// after another, from left to right.
var unshapedScripts = []*unicode.RangeTable{
	unicode.Latin, unicode.Common, unicode.Inherited, unicode.Han, unicode.Greek, unicode.Cyrillic,
	unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Bopomofo, unicode.Yi,
	unicode.Armenian, unicode.Georgian, unicode.Ethiopic, unicode.Cherokee, unicode.Canadian_Aboriginal,
}

// glyph returns nil if r cannot be drawn.
func (f *Fonts) glyph(r rune) *glyph {
	f.mu.Lock()
	defer f.mu.Unlock()
	g, known := f.glyphs[r]
	if !known {
		g = f.search(r)
		f.glyphs[r] = g
	}
	return g
}

func (f *Fonts) search(r rune) *glyph {
	if unicode.In(r, unicode.Variation_Selector, unicode.Cf) {
		return &glyph{}
	}
	if !unicode.In(r, unshapedScripts...) {
		return nil
	}
	if g := loadGlyph(builtIn().Face, r); g != nil {
		g.builtIn = true
		return g
	}
	return systemGlyph(f.others(), r)
}

// loadGlyph returns nil if the face has no outline for r.
func loadGlyph(face *sfnt.Font, r rune) *glyph {
	index, err := face.GlyphIndex(nil, r)
	if err != nil || index == 0 {
		return nil
	}
	outline, err := face.LoadGlyph(nil, index, em, nil)
	if err != nil {
		return nil
	}
	advance, err := face.GlyphAdvance(nil, index, em, 0)
	if err != nil {
		return nil
	}
	return newGlyph(r, outline, advance)
}
