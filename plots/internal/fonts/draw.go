package fonts

import (
	"slices"
	"strconv"
	"strings"

	"golang.org/x/image/font/sfnt"
	"gonum.org/v1/plot/font"
	plottext "gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/nashlab/nashlab/internal/text"
)

// Proportions of a line, as fractions of the font size.
const (
	LineHeight = 1.3
	baseline   = 0.3
	superSize  = 0.74
	superRise  = 0.38
)

// A Run is text of one size on one baseline.
type Run struct {
	Text string
	Size vg.Length
	At   vg.Point // the left end of its baseline

	fonts *Fonts
}

// A Canvas has its own way to put text on the page.
type Canvas interface {
	FillRun(Run)
}

// Face returns the built-in font at the run's size.
func (r Run) Face() font.Face {
	face := builtIn()
	face.Font.Size = r.Size
	return face
}

// Width is the length of the run's baseline.
func (r Run) Width() vg.Length {
	var width vg.Length
	for _, c := range r.Text {
		if g := r.fonts.glyph(c); g != nil {
			width += vg.Length(g.advance) / vg.Length(em)
		} else { // left to the viewer's fonts
			width += 0.55 * vg.Length(text.Width(string(c)))
		}
	}
	return width * r.Size
}

// BuiltIn reports whether the built-in font has all of the run.
func (r Run) BuiltIn() bool {
	return !strings.ContainsFunc(r.Text, func(c rune) bool {
		g := r.fonts.glyph(c)
		return g == nil || !g.builtIn
	})
}

// Outline returns the shape of the run, to be filled by the non-zero rule.
func (r Run) Outline() vg.Path {
	var path vg.Path
	pen := r.At
	scale := r.Size / vg.Length(em)
	for _, c := range r.Text {
		g := r.fonts.glyph(c)
		if g == nil {
			continue
		}
		for _, segment := range g.outline {
			var p [3]vg.Point
			for i, arg := range segment.Args {
				p[i] = pen.Add(vg.Point{X: vg.Length(arg.X), Y: -vg.Length(arg.Y)}.Scale(scale))
			}
			switch segment.Op {
			case sfnt.SegmentOpMoveTo:
				path.Move(p[0])
			case sfnt.SegmentOpLineTo:
				path.Line(p[0])
			case sfnt.SegmentOpQuadTo:
				path.QuadTo(p[0], p[1])
			case sfnt.SegmentOpCubeTo:
				path.CubeTo(p[0], p[1], p[2])
			}
		}
		pen.X += vg.Length(g.advance) * scale
	}
	return path
}

// Few fonts have all the superscripts, so they are set as small raised digits.
var (
	superscripts = []rune("⁰¹²³⁴⁵⁶⁷⁸⁹⁻")
	ordinary     = []rune("0123456789−")
)

// Superscript writes n in superscript characters.
func Superscript(n int) string {
	return strings.Map(func(r rune) rune {
		if r == '-' {
			return '⁻'
		}
		return superscripts[r-'0']
	}, strconv.Itoa(n))
}

// runs sets one line, starting at the origin, and returns its width too.
func (f *Fonts) runs(line string, size vg.Length) (runs []Run, width vg.Length) {
	for rest := []rune(line); len(rest) > 0; {
		raised := slices.Contains(superscripts, rest[0])
		n := 0
		for ; n < len(rest) && slices.Contains(superscripts, rest[n]) == raised; n++ {
			if raised {
				rest[n] = ordinary[slices.Index(superscripts, rest[n])]
			}
		}
		run := Run{Text: string(rest[:n]), Size: size, At: vg.Point{X: width}, fonts: f}
		if raised {
			run.Size = superSize * size
			run.At.Y = superRise * size
		}
		runs = append(runs, run)
		rest = rest[n:]
		width += run.Width()
	}
	return runs, width
}

// Width measures one line.
func (f *Fonts) Width(line string, size vg.Length) vg.Length {
	_, width := f.runs(line, size)
	return width
}

// Handler returns what gonum/plot needs to set text in these fonts, on a [Canvas].
func (f *Fonts) Handler() plottext.Handler { return handler{f} }

type handler struct{ fonts *Fonts }

func (handler) Cache() *font.Cache      { return font.DefaultCache }
func (handler) Lines(s string) []string { return strings.Split(s, "\n") }

// Extents counts the whole line as ascent, which leaves gonum/plot no descent to
// shift labels by: a label's box is exactly where it is aligned.
func (handler) Extents(f font.Font) font.Extents {
	return font.Extents{Ascent: LineHeight * f.Size, Height: LineHeight * f.Size}
}

func (h handler) Box(line string, f font.Font) (width, height, depth vg.Length) {
	return h.fonts.Width(line, f.Size), LineHeight * f.Size, 0
}

func (h handler) Draw(c vg.Canvas, s string, style plottext.Style, at vg.Point) {
	for wrapper, ok := unwrap(c); ok; wrapper, ok = unwrap(c) {
		c = wrapper
	}
	c.SetColor(style.Color)
	if style.Rotation != 0 {
		c.Push()
		defer c.Pop()
		c.Translate(at)
		c.Rotate(style.Rotation)
		at = vg.Point{}
	}
	size := style.Font.Size
	lines := h.Lines(s)
	top := at.Y + vg.Length(1+style.YAlign)*vg.Length(len(lines))*LineHeight*size
	for i, line := range lines {
		runs, width := h.fonts.runs(line, size)
		start := vg.Point{
			X: at.X + vg.Length(style.XAlign)*width,
			Y: top - (vg.Length(i+1)*LineHeight-baseline)*size,
		}
		for _, run := range runs {
			run.At = run.At.Add(start)
			c.(Canvas).FillRun(run)
		}
	}
}

// unwrap returns the canvas of which c is a part.
func unwrap(c vg.Canvas) (vg.Canvas, bool) {
	switch part := c.(type) {
	case draw.Canvas:
		return part.Canvas, true
	case *draw.Canvas:
		return part.Canvas, true
	}
	return nil, false
}
