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

// colours are Okabe and Ito's, safe for colour-blind readers, without the yellow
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
// factor in common with that of the colours or the dashes, so 120 looks differ.
var markers = [][]vg.Point{
	polygon(0, 16, 1), polygon(0.125, 4, 1.25), polygon(0.25, 3, 1.4), polygon(0, 4, 1.3), polygon(0.75, 3, 1.4),
}

var star = polygon(0.25, 10, 1, 0.45)

// polygon starts at a fraction of a turn, and takes the radii in rotation.
func polygon(turn float64, corners int, radii ...vg.Length) []vg.Point {
	points := make([]vg.Point, corners)
	for i := range points {
		sin, cos := math.Sincos(2 * math.Pi * (turn + float64(i)/float64(corners)))
		points[i] = vg.Point{X: vg.Length(cos), Y: vg.Length(sin)}.Scale(radii[i%len(radii)])
	}
	return points
}

// A look is a place in the palette.
type look int

const plain look = -1

func (l look) colour() color.NRGBA {
	if l == plain {
		return darkGrey
	}
	return colours[int(l)%len(colours)]
}

func (l look) line(kind Kind) draw.LineStyle {
	style := draw.LineStyle{Color: l.colour(), Width: 1.4, Dashes: dashes[max(0, int(l))/len(colours)%len(dashes)]}
	switch kind {
	case Dashed:
		style.Width, style.Dashes = 0.9, referenceDashes
	case Path:
		style.Width = 0.9
	case Curve, Steps:
		style.Width = 1.2
	}
	return style
}

func (l look) shade() color.NRGBA {
	shade := l.colour()
	shade.A = 0x30
	return shade
}

func (l look) mark(c draw.Canvas, at vg.Point, radius vg.Length) {
	shape := markers[max(0, int(l))%len(markers)]
	fillShape(c, shape, at, radius+0.5, white)
	fillShape(c, shape, at, radius, l.colour())
}

func fillShape(c draw.Canvas, shape []vg.Point, at vg.Point, radius vg.Length, colour color.Color) {
	points := make([]vg.Point, len(shape))
	for i, p := range shape {
		points[i] = at.Add(p.Scale(radius))
	}
	c.FillPolygon(colour, points)
}

// assignLooks gives each name its place in the palette, or else a free one, of
// an unused colour while there are any.
func assignLooks(names, palette []string) map[string]look {
	looks := map[string]look{"": plain}
	taken, colourTaken := map[look]bool{}, map[color.NRGBA]bool{}
	give := func(name string, l look) { looks[name], taken[l], colourTaken[l.colour()] = l, true, true }
	for _, name := range names {
		if i := slices.Index(palette, name); i >= 0 && name != "" {
			give(name, look(i))
		}
	}
	var next look
	for _, name := range names {
		if _, ok := looks[name]; ok {
			continue
		}
		for taken[next] || colourTaken[next.colour()] && len(colourTaken) < len(colours) {
			next++
		}
		give(name, next)
	}
	return looks
}
