package fonts

import (
	"io"
	"log"
	"math"
	"os"
	"strings"

	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype"
	"github.com/go-text/typesetting/fontscan"
	"github.com/go-text/typesetting/language"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
)

// preferredFamilies are plain fonts that go well with the built-in one.
// Chinese ones come first, as other fonts have only part of that script.
var preferredFamilies = []string{
	"Noto Sans CJK SC", "Noto Sans SC", "Source Han Sans SC",
	"WenQuanYi Micro Hei", "WenQuanYi Zen Hei", "Droid Sans Fallback",
	"PingFang SC", "Hiragino Sans GB", "Heiti SC", "Microsoft YaHei", "SimHei", "SimSun", "Malgun Gothic",
	"DejaVu Sans", "Arial Unicode MS", "Segoe UI", "Segoe UI Symbol", fontscan.SansSerif,
}

func emptyFontMap() *fontscan.FontMap {
	fonts := fontscan.NewFontMap(log.New(io.Discard, "", 0))
	fonts.SetQuery(fontscan.Query{Families: preferredFamilies})
	return fonts
}

// scanSystem returns the installed fonts. If the scan fails there are none, and labels that need one are numbered.
//
// fontscan finds no font unless it can write its index. That goes to a temporary folder and not to the user's cache,
// which on a cluster may be read-only, or shared by many jobs at once.
func scanSystem() *fontscan.FontMap {
	fonts := emptyFontMap()
	if dir, err := os.MkdirTemp("", "nashlab-fonts-"); err == nil {
		_ = fonts.UseSystemFonts(dir)
		_ = os.RemoveAll(dir)
	}
	return fonts
}

// systemGlyph returns r from the best of the fonts that have it, or nil.
func systemGlyph(fonts *fontscan.FontMap, r rune) *glyph {
	fonts.SetScript(language.LookupScript(r))
	face := fonts.ResolveFace(r) // any face, if none has r
	if face == nil {
		return nil
	}
	family, _ := fonts.FontMetadata(face.Font)
	id, ok := face.NominalGlyph(r)
	if !ok || strings.Contains(family, "lastresort") { // that font has a box for every character
		return nil
	}
	scale := float64(em) / float64(face.Upem())
	outline, _ := face.GlyphDataOutline(id) // empty in a bitmap font
	return newGlyph(r, toSegments(outline, scale), toFixed(face.HorizontalAdvance(id), scale))
}

var segmentOps = map[opentype.SegmentOp]sfnt.SegmentOp{
	opentype.SegmentOpMoveTo: sfnt.SegmentOpMoveTo,
	opentype.SegmentOpLineTo: sfnt.SegmentOpLineTo,
	opentype.SegmentOpQuadTo: sfnt.SegmentOpQuadTo,
	opentype.SegmentOpCubeTo: sfnt.SegmentOpCubeTo,
}

// toSegments scales an outline, and gives it the form of the built-in font's, in which Y points down.
func toSegments(outline font.GlyphOutline, scale float64) sfnt.Segments {
	segments := make(sfnt.Segments, len(outline.Segments))
	for i, segment := range outline.Segments {
		segments[i].Op = segmentOps[segment.Op]
		for j, p := range segment.Args {
			segments[i].Args[j] = fixed.Point26_6{X: toFixed(p.X, scale), Y: toFixed(-p.Y, scale)}
		}
	}
	return segments
}

func toFixed(fontUnits float32, scale float64) fixed.Int26_6 {
	return fixed.Int26_6(math.Round(float64(fontUnits) * scale))
}
