package plots

import (
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

const dataMargin = 0.04

func (ch Chart) prepare(s *sheet) (panel, error) {
	content, err := newContent(s, ch.Series, ch.Marks)
	if err != nil {
		return panel{}, err
	}
	var xs, ys []float64
	for _, series := range ch.Series {
		for i, x := range series.X {
			if drawable(x) && drawable(series.Y[i]) {
				xs, ys = append(xs, x), append(ys, series.Y[i])
			}
		}
		ys = slices.Concat(ys, series.Low, series.High)
	}
	for _, m := range ch.Marks {
		xs, ys = append(xs, m.X), append(ys, m.Y)
	}
	for _, g := range ch.Guides {
		s.enter(Series{Name: g.Name, Like: g.Like, Kind: Dashed})
		if g.Vertical {
			xs = append(xs, g.At)
		} else {
			ys = append(ys, g.At)
		}
	}
	x, y := newScale(ch.X, xs, dataMargin), newScale(ch.Y, ys, dataMargin)
	xTicks, yTicks := s.spacedTicks(x, min(s.cell.X, 340)-70), y.ticks(5)

	p := s.newPlot(ch.Title, ch.X.Label, ch.Y.Label, func(c draw.Canvas) {
		drawGrid(c, xTicks, yTicks, x.floored, y.floored)
		if x.empty && !x.floored || y.empty && !y.floored {
			c.FillText(s.style(labelSize, draw.XCenter, draw.YCenter), c.Center(), "no data")
			return
		}
		a := area{Canvas: c, place: func(u, v float64) vg.Point { return vg.Point{X: c.X(x.at(u)), Y: c.Y(y.at(v))} }}
		content.draw(&a, func() {
			for _, g := range ch.Guides {
				line := across(c, y.at(g.At), false)
				if g.Vertical {
					line = across(c, x.at(g.At), true)
				}
				a.stroke(s.looks[g.Like].line(Dashed), line)
			}
		})
	})
	p.X.Tick.Marker, p.Y.Tick.Marker = xTicks, yTicks
	return panel{plot: p, square: ch.Square}, nil
}

// spacedTicks returns as many ticks as leave room between their labels.
func (s *sheet) spacedTicks(x scale, width vg.Length) plot.ConstantTicks {
	for n := 6; ; n-- {
		ticks := x.ticks(n)
		var labels, widest vg.Length
		for _, t := range ticks {
			if !t.IsMinor() {
				labels, widest = labels+1, max(widest, s.labels.Fonts.Width(t.Label, tickSize))
			}
		}
		if labels*(widest+4) <= width || n == 2 {
			return ticks
		}
	}
}

// across returns the line from side to side of c at a position from 0 to 1.
func across(c draw.Canvas, at float64, vertical bool) []vg.Point {
	if vertical {
		return []vg.Point{{X: c.X(at), Y: c.Min.Y}, {X: c.X(at), Y: c.Max.Y}}
	}
	return []vg.Point{{X: c.Min.X, Y: c.Y(at)}, {X: c.Max.X, Y: c.Y(at)}}
}

// drawGrid also shades the row of a log axis's floor, which is off the scale.
func drawGrid(c draw.Canvas, xTicks, yTicks []plot.Tick, xFloor, yFloor bool) {
	shade := gridGrey
	shade.A = 0x90
	if xFloor {
		fillBox(c, shade, c.Min.X, c.Min.Y, c.X(breakAt), c.Max.Y)
	}
	if yFloor {
		fillBox(c, shade, c.Min.X, c.Min.Y, c.Max.X, c.Y(breakAt))
	}
	for axis, ticks := range [][]plot.Tick{xTicks, yTicks} {
		for _, t := range ticks {
			if !t.IsMinor() && math.Abs(t.Value) > 1e-3 {
				c.StrokeLines(draw.LineStyle{Color: gridGrey, Width: 0.5}, across(c, t.Value, axis == 0))
			}
		}
	}
}
