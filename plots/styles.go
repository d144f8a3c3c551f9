package plots

import (
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

var (
	ink      = color.NRGBA{0x22, 0x22, 0x22, 0xff}
	darkGrey = color.NRGBA{0x44, 0x44, 0x44, 0xff}
	gridGrey = color.NRGBA{0xe6, 0xe6, 0xe6, 0xff}
	white    = color.NRGBA{0xff, 0xff, 0xff, 0xff}
)

// colours are Okabe and Ito's (2008), safe for colour-blind readers, without the yellow
// that vanishes on white, and with Tol's indigo and wine.
var colours = []color.NRGBA{
	{0x00, 0x72, 0xb2, 0xff}, {0xe6, 0x9f, 0x00, 0xff}, {0x00, 0x9e, 0x73, 0xff}, {0xd5, 0x5e, 0x00, 0xff},
	{0xcc, 0x79, 0xa7, 0xff}, {0x33, 0x22, 0x88, 0xff}, {0x56, 0xb4, 0xe9, 0xff}, {0x88, 0x22, 0x55, 0xff},
}

// dashes tell apart the lines of one colour. Even dashes are kept for references.
var (
	dashes          = [][]vg.Length{nil, {7, 1.6, 1.4, 1.6}, {1.4, 1.6}}
	referenceDashes = []vg.Length{4, 3}
)

// markers are a disc, a square, two triangles and a diamond. Their number has no
// factor in common with that of the colours or the dashes, so 120 styles differ.
var markers = [][]vg.Point{
	polygon(0, 16, 1), polygon(0.125, 4, 1.25), polygon(0.25, 3, 1.4), polygon(0, 4, 1.3), polygon(0.75, 3, 1.4),
}

var star = polygon(0.25, 10, 1, 0.45)

// polygon returns corners around the origin. The first lies at a fraction of a full turn, and the radii repeat.
func polygon(turn float64, corners int, radii ...vg.Length) []vg.Point {
	points := make([]vg.Point, corners)
	for i := range points {
		sin, cos := math.Sincos(2 * math.Pi * (turn + float64(i)/float64(corners)))
		points[i] = vg.Point{X: vg.Length(cos), Y: vg.Length(sin)}.Scale(radii[i%len(radii)])
	}
	return points
}

// A seriesStyle is an index into the palette, which decides a colour, a dash and a marker.
type seriesStyle int

// unnamed is the style of a series without a name.
const unnamed seriesStyle = -1

func (s seriesStyle) colour() color.NRGBA {
	if s == unnamed {
		return darkGrey
	}
	return colours[int(s)%len(colours)]
}

func (s seriesStyle) line(kind Kind) draw.LineStyle {
	pattern := dashes[max(0, int(s))/len(colours)%len(dashes)]
	style := draw.LineStyle{Color: s.colour(), Width: 1.4, Dashes: pattern}
	switch kind {
	case Line, Points:
	case Dashed:
		style.Width = 0.9
		style.Dashes = referenceDashes
	case Path:
		style.Width = 0.9
	case Faint:
		pale := s.colour()
		pale.A = 0x58
		style.Color = pale
		style.Width = 0.6
	case Curve, Steps:
		style.Width = 1.2
	}
	return style
}

func (s seriesStyle) shade() color.NRGBA {
	shade := s.colour()
	shade.A = 0x30
	return shade
}

func (s seriesStyle) mark(c draw.Canvas, at vg.Point, radius vg.Length) {
	shape := markers[max(0, int(s))%len(markers)]
	fillShape(c, shape, at, radius+0.5, white)
	fillShape(c, shape, at, radius, s.colour())
}

func fillShape(c draw.Canvas, shape []vg.Point, at vg.Point, radius vg.Length, colour color.Color) {
	points := make([]vg.Point, len(shape))
	for i, p := range shape {
		points[i] = at.Add(p.Scale(radius))
	}
	c.FillPolygon(colour, points)
}

// assignStyles gives each name its place in the palette, or else a free one, of
// an unused colour while there are any.
func assignStyles(names, palette []string) map[string]seriesStyle {
	styles := map[string]seriesStyle{"": unnamed}
	taken := map[seriesStyle]bool{}
	colourTaken := map[color.NRGBA]bool{}
	give := func(name string, style seriesStyle) {
		styles[name] = style
		taken[style] = true
		colourTaken[style.colour()] = true
	}
	for _, name := range names {
		if i := slices.Index(palette, name); i >= 0 && name != "" {
			give(name, seriesStyle(i))
		}
	}
	var next seriesStyle
	for _, name := range names {
		if _, ok := styles[name]; ok {
			continue
		}
		for taken[next] || colourTaken[next.colour()] && len(colourTaken) < len(colours) {
			next++
		}
		give(name, next)
	}
	return styles
}
