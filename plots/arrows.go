package plots

import (
	"image/color"
	"math"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// An Arrow shows a flow at X, Y, where the two change at the rates DX and DY. The axes must be linear.
// The fastest arrow of a panel is the longest, and the slowest are still long enough to show their direction.
type Arrow struct{ X, Y, DX, DY float64 }

var arrowGrey = color.NRGBA{0x8c, 0x8c, 0x8c, 0xff}

const (
	shortestArrow = 4.5
	longestArrow  = 13
)

// arrows draws each arrow centred on its place.
func (a *area) arrows(arrows []Arrow) {
	largest := 0.0
	for _, arrow := range arrows {
		if rate := math.Hypot(arrow.DX, arrow.DY); drawable(rate) {
			largest = max(largest, rate)
		}
	}
	velocities := make([]vg.Point, len(arrows))
	fastest := 0.0
	for i, arrow := range arrows {
		const moment = 1e-3
		later := a.place(arrow.X+moment*arrow.DX/largest, arrow.Y+moment*arrow.DY/largest)
		velocities[i] = later.Sub(a.place(arrow.X, arrow.Y))
		if !missing(velocities[i]) {
			fastest = max(fastest, distance(velocities[i], vg.Point{}))
		}
	}
	for i, arrow := range arrows {
		at := a.place(arrow.X, arrow.Y)
		speed := distance(velocities[i], vg.Point{})
		if !(speed > 1e-9*fastest) || !a.Contains(at) {
			continue
		}
		along := velocities[i].Scale(vg.Length(1 / speed))
		half := along.Scale(vg.Length(shortestArrow+(longestArrow-shortestArrow)*speed/fastest) / 2)
		tip := at.Add(half)
		neck := tip.Sub(along.Scale(3.6))
		barb := vg.Point{X: -along.Y, Y: along.X}.Scale(1.6)
		a.StrokeLines(draw.LineStyle{Color: arrowGrey, Width: 0.7}, []vg.Point{at.Sub(half), neck})
		a.FillPolygon(arrowGrey, []vg.Point{tip, neck.Add(barb), neck.Sub(barb)})
		a.occupied = append(a.occupied, at)
	}
}
