package plots

import (
	"math"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// labelSides are the directions in which a label may lie from its mark, in order of preference.
var labelSides = []vg.Point{
	{X: 1}, {X: 1, Y: 1}, {X: -1}, {Y: 1}, {Y: -1}, {X: 1, Y: -1}, {X: -1, Y: 1}, {X: -1, Y: -1},
}

func (f Fill) draw(c draw.Canvas, at vg.Point) {
	if f == starred {
		fillShape(c, star, at, 6, white)
		fillShape(c, star, at, 4.6, ink)
		return
	}
	circle := polygon(0.25, 32, 1)
	fillShape(c, circle, at, 4.8, white)
	fillShape(c, circle, at, 4, ink)
	switch f {
	case Empty:
		fillShape(c, circle, at, 3, white)
	case HalfFull:
		fillShape(c, circle[:len(circle)/2+1], at, 3, white)
	case Full, starred:
	}
}

// marks draws the marks, and each one's label on its emptiest side.
func (a *area) marks(marks []Dot, style draw.TextStyle) {
	var taken []vg.Rectangle
	for _, m := range marks {
		if p := a.place(m.X, m.Y); a.Contains(p) {
			m.Fill.draw(a.Canvas, p)
			taken = append(taken, around(p, vg.Point{X: 4, Y: 4}))
		}
	}
	backing := white
	backing.A = 0xc8
	for _, m := range marks {
		p := a.place(m.X, m.Y)
		if m.Label == "" || !a.Contains(p) {
			continue
		}
		half := vg.Point{X: style.Width(m.Label)/2 + 1, Y: style.Height(m.Label) / 2}
		best := p
		least := math.Inf(1)
		for _, side := range labelSides {
			gap := 6.5 / vg.Length(distance(side, vg.Point{}))
			centre := p.Add(vg.Point{X: side.X * (half.X + gap), Y: side.Y * (half.Y + gap)})
			if cost := a.placementCost(around(centre, half), taken); cost < least {
				best = centre
				least = cost
			}
		}
		box := around(best, half)
		fillBox(a.Canvas, backing, box.Min.X, box.Min.Y, box.Max.X, box.Max.Y)
		a.FillText(style, best, m.Label)
		taken = append(taken, box)
	}
}

func around(centre, half vg.Point) vg.Rectangle {
	return vg.Rectangle{Min: centre.Sub(half), Max: centre.Add(half)}
}

func overlap(a, b vg.Rectangle) bool {
	return a.Min.X < b.Max.X && b.Min.X < a.Max.X && a.Min.Y < b.Max.Y && b.Min.Y < a.Max.Y
}

// placementCost is how bad a place a box is for a label: leaving the area is worst,
// then covering another label, then covering data.
func (a *area) placementCost(box vg.Rectangle, taken []vg.Rectangle) float64 {
	cost := 0.0
	if !a.Contains(box.Min) || !a.Contains(box.Max) {
		cost += 1e9
	}
	for _, other := range taken {
		if overlap(box, other) {
			cost += 1e6
		}
	}
	for _, p := range a.occupied {
		if overlap(box, around(p, vg.Point{X: 1, Y: 1})) {
			cost++
		}
	}
	return cost
}
