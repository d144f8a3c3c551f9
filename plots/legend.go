package plots

import (
	"fmt"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

const (
	maxEntries   = 60
	swatchWidth  = 24
	swatchGap    = 5
	entryGap     = 2.5
	columnGap    = 10
	maxNameWidth = 150
)

// An entry of the legend stands for all series of one name.
type entry struct {
	name  string
	like  string // empty if its series differ in colour
	kinds []Kind
	band  bool
	at    vg.Point // its top left corner, from the legend's
}

// enter makes sure that the series has a look and, if it has a name, an entry.
func (s *sheet) enter(series Series) {
	s.names = append(s.names, series.Like)
	if series.Name == "" {
		return
	}
	i := slices.IndexFunc(s.legend, func(e entry) bool { return e.name == series.Name })
	if i < 0 {
		i = len(s.legend)
		s.legend = append(s.legend, entry{name: series.Name, like: series.Like})
	}
	e := &s.legend[i]
	if e.like != series.Like {
		e.like = ""
	}
	if !slices.Contains(e.kinds, series.Kind) {
		e.kinds = append(e.kinds, series.Kind)
	}
	e.band = e.band || series.Low != nil && series.Kind != Points
}

// arrangeLegend fills columns of the given height, and returns their width.
func (s *sheet) arrangeLegend(height vg.Length) (width vg.Length) {
	// References come last, wherever they first appear.
	slices.SortStableFunc(s.legend, func(a, b entry) int { return a.order() - b.order() })
	if extra := len(s.legend) - maxEntries; extra > 1 {
		s.legend = append(s.legend[:maxEntries], entry{name: fmt.Sprintf("and %d more", extra)})
	}
	style := s.style(labelSize, draw.XLeft, draw.YTop)
	var at vg.Point
	for i := range s.legend {
		e := &s.legend[i]
		e.name = s.labels.Fit(e.name, labelSize, maxNameWidth, 3)
		if style.Height(e.name)-at.Y > height {
			at = vg.Point{X: width + columnGap}
		}
		e.at = at
		at.Y -= style.Height(e.name) + entryGap
		width = max(width, at.X+swatchWidth+swatchGap+style.Width(e.name))
	}
	return width
}

func (e entry) order() int {
	if e.like == "" {
		return 1
	}
	return 0
}

func (s *sheet) drawLegend(c draw.Canvas, topLeft vg.Point) {
	style := s.style(labelSize, draw.XLeft, draw.YTop)
	for _, e := range s.legend {
		at, l := topLeft.Add(e.at), s.looks[e.like]
		c.FillText(style, at.Add(vg.Point{X: swatchWidth + swatchGap}), e.name)
		left, right, y := at.X, at.X+swatchWidth, at.Y-style.Height("")/2
		if e.band {
			fillBox(c, l.shade(), left, y-4, right, y+4)
		}
		if i := slices.IndexFunc(e.kinds, func(k Kind) bool { return k != Points }); i >= 0 {
			c.StrokeLine2(l.line(e.kinds[i]), left, y, right, y)
		}
		if slices.ContainsFunc(e.kinds, func(k Kind) bool { return k == Line || k == Points || k == Path }) {
			l.mark(c, vg.Point{X: (left + right) / 2, Y: y}, markerRadius)
		}
	}
}
