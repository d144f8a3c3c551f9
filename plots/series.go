package plots

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

const markerRadius = 2.4

// content is what charts and triangles have in common.
type content struct {
	sheet  *sheet
	series []Series
	marks  []Mark
}

func newContent(s *sheet, series []Series, marks []Mark) (content, error) {
	c := content{s, slices.Clone(series), slices.Clone(marks)}
	for i := range c.series {
		one := &c.series[i]
		n := len(one.X)
		if len(one.Y) != n {
			return c, fmt.Errorf("series %q has %d X and %d Y values", one.Name, n, len(one.Y))
		}
		if len(one.Low)+len(one.High) == 0 {
			one.Low, one.High = nil, nil
		} else if len(one.Low) != n || len(one.High) != n {
			return c, fmt.Errorf("series %q has %d points, %d Low and %d High values", one.Name, n, len(one.Low), len(one.High))
		}
		if one.Kind < Line || one.Kind > Path {
			return c, fmt.Errorf("series %q has unknown kind %d", one.Name, one.Kind)
		}
		if one.Kind != Dashed {
			one.Like = cmp.Or(one.Like, one.Name)
		}
		s.enter(*one)
	}
	for i, m := range c.marks {
		c.marks[i].Label = s.labels.Fit(m.Label, tickSize, 110, 2)
	}
	return c, nil
}

// An area is the part of a panel that holds the data.
type area struct {
	draw.Canvas
	place func(x, y float64) vg.Point
	inked []vg.Point // samples of what has been drawn, for labels to avoid
}

// draw works in layers, so that no band hides a line and no line a marker.
func (c content) draw(a *area, guides func()) {
	for _, s := range c.series {
		if s.Low != nil && s.Kind != Points {
			a.band(s, c.sheet.looks[s.Like])
		}
	}
	for _, s := range c.series {
		if s.Kind != Points {
			a.stroke(c.sheet.looks[s.Like].line(s.Kind), a.points(s, s.Y))
		}
	}
	guides()
	for i, s := range c.series {
		a.markers(s, c.sheet.looks[s.Like], (float64(i)+0.5)/float64(len(c.series)))
	}
	a.marks(c.marks, c.sheet.style(tickSize, draw.XCenter, draw.YCenter))
}

// points places ys against the series' X. A point with no place is NaN.
func (a *area) points(s Series, ys []float64) []vg.Point {
	points := make([]vg.Point, 0, len(ys))
	for i, y := range ys {
		if s.Kind == Steps && i > 0 {
			points = append(points, a.place(s.X[i], ys[i-1]))
		}
		points = append(points, a.place(s.X[i], y))
	}
	return points
}

func missing(p vg.Point) bool { return math.IsNaN(float64(p.X + p.Y)) }

func distance(p, q vg.Point) float64 { return math.Hypot(float64(p.X-q.X), float64(p.Y-q.Y)) }

// stretches calls f with the bounds of each unbroken stretch of 0 to n.
func stretches(n int, gap func(i int) bool, f func(from, to int)) {
	from := 0
	for i := range n + 1 {
		if i == n || gap(i) {
			if i > from {
				f(from, i)
			}
			from = i + 1
		}
	}
}

// thin drops points too close to the one before to be seen.
func thin(points []vg.Point) []vg.Point {
	kept := []vg.Point{points[0]}
	for _, p := range points[1:] {
		if distance(p, kept[len(kept)-1]) > 0.25 {
			kept = append(kept, p)
		}
	}
	return kept
}

func (a *area) stroke(style draw.LineStyle, points []vg.Point) {
	stretches(len(points), func(i int) bool { return missing(points[i]) }, func(from, to int) {
		line := thin(points[from:to])
		if len(line) == 1 && a.Contains(line[0]) { // would be invisible as a line
			fillShape(a.Canvas, markers[0], line[0], 1.2*style.Width, style.Color)
		}
		for _, visible := range a.ClipLinesXY(line) {
			a.StrokeLines(style, visible)
			a.remember(visible)
		}
	})
}

func (a *area) remember(line []vg.Point) {
	const spacing, enough = 3, 100_000
	for i := 1; i < len(line) && len(a.inked) < enough; i++ {
		length := distance(line[i-1], line[i])
		for d := 0.0; d < length; d += spacing {
			a.inked = append(a.inked, between(line[i-1], line[i], d/length))
		}
	}
}

func between(p, q vg.Point, share float64) vg.Point { return p.Add(q.Sub(p).Scale(vg.Length(share))) }

func (a *area) band(s Series, l look) {
	low, high := a.points(s, s.Low), a.points(s, s.High)
	stretches(len(low), func(i int) bool { return missing(low[i]) || missing(high[i]) }, func(from, to int) {
		if to-from == 1 {
			a.errorBar(low[from], high[from], l)
			return
		}
		back := thin(high[from:to])
		slices.Reverse(back)
		a.FillPolygon(l.shade(), a.ClipPolygonXY(append(thin(low[from:to]), back...)))
	})
}

func (a *area) errorBar(low, high vg.Point, l look) {
	if !(distance(low, high) > markerRadius) { // missing, or hidden by the marker
		return
	}
	style, half := draw.LineStyle{Color: l.colour(), Width: 0.8}, vg.Point{X: 2.2}
	a.stroke(style, []vg.Point{low, high})
	a.stroke(style, []vg.Point{low.Sub(half), low.Add(half)})
	a.stroke(style, []vg.Point{high.Sub(half), high.Add(half)})
}

// markers draws a series' markers. The phase, from 0 to 1, staggers those of
// different lines, so that lines that coincide can all be seen.
func (a *area) markers(s Series, l look, phase float64) {
	if s.Kind == Points {
		for i := range s.Low {
			a.errorBar(a.place(s.X[i], s.Low[i]), a.place(s.X[i], s.High[i]), l)
		}
	}
	points := slices.DeleteFunc(a.points(s, s.Y), missing)
	if len(points) == 0 {
		return
	}
	radius := vg.Length(markerRadius)
	switch s.Kind {
	case Line:
		points = spread(points, phase)
	case Path:
		if a.Contains(points[0]) {
			fillShape(a.Canvas, markers[0], points[0], 2.4, l.colour())
			fillShape(a.Canvas, markers[0], points[0], 1.5, white)
		}
		points, radius = points[len(points)-1:], 2.8
	case Points:
		points = thin(points)
	default:
		return
	}
	for _, p := range points {
		if a.Contains(p) {
			l.mark(a.Canvas, p, radius)
			a.inked = append(a.inked, p)
		}
	}
}

// spread picks a few of the points, evenly from left to right.
func spread(points []vg.Point, phase float64) []vg.Point {
	const few = 5
	if len(points) <= few+1 {
		return points
	}
	picked := make([]vg.Point, few)
	for i := range picked {
		x := between(points[0], points[len(points)-1], (float64(i)+phase)/few).X
		picked[i] = slices.MinFunc(points, func(p, q vg.Point) int {
			return cmp.Compare(math.Abs(float64(p.X-x)), math.Abs(float64(q.X-x)))
		})
	}
	return picked
}
