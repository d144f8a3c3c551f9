package plots

import (
	"errors"
	"fmt"
	"image/color"
	"math"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/nashlab/nashlab/plots/internal/fonts"
)

// Sizes in points. A figure of one panel is about as wide as a page's text.
const (
	titleSize = 12
	panelSize = 10.5
	labelSize = 9.5
	tickSize  = 8.5

	pageMargin = 10
	panelGap   = 14
	minWidth   = 380
	maxPanels  = 64
)

// A panel is ready to be drawn.
type panel struct {
	plot   *plot.Plot
	square bool      // its data area
	right  vg.Length // room it needs right of its data area
}

// A sheet is one drawing of a figure. All text is prepared before the page is
// sized, because legends, captions and numbered labels take room.
type sheet struct {
	labels fonts.Labels
	names  []string // those that need a look
	looks  map[string]look
	legend []entry

	title, caption string
	panels         []panel
	rows, columns  int
	cell           vg.Point // the size of a panel
	legendWidth    vg.Length
}

// installed is a variable so that tests do not depend on what is installed.
var installed = fonts.System

func layOut(f Figure, viewerHasFonts bool) (*sheet, error) {
	n := len(f.Panels)
	if n == 0 || n > maxPanels {
		return nil, fmt.Errorf("%d panels, but a figure holds 1 to %d", n, maxPanels)
	}
	s := &sheet{labels: fonts.Labels{Fonts: installed, KeepAll: viewerHasFonts}, columns: min(f.Columns, n)}
	if s.columns <= 0 {
		s.columns = int(math.Ceil(math.Sqrt(float64(n))))
		if n == 3 {
			s.columns = 3
		}
	}
	s.rows = (n + s.columns - 1) / s.columns
	s.cell = vg.Point{X: max(240, 460-85*vg.Length(s.columns)), Y: 215}
	if n == 1 {
		s.cell.Y = 255
	}
	for _, p := range f.Panels {
		if h, ok := p.(HeatMap); ok {
			need := h.room(s)
			s.cell = vg.Point{X: max(s.cell.X, need.X), Y: max(s.cell.Y, need.Y)}
		}
	}
	allSquare := true
	for _, p := range f.Panels {
		if p == nil {
			return nil, errors.New("a panel is nil")
		}
		prepared, err := p.prepare(s)
		if err != nil {
			return nil, err
		}
		s.panels = append(s.panels, prepared)
		allSquare = allSquare && prepared.square
	}
	if allSquare {
		s.cell.X = min(s.cell.X, 310)
		s.cell.Y = s.cell.X - 10
	}
	s.looks = assignLooks(s.names, f.Palette)
	if len(s.legend) > 0 {
		s.legendWidth = panelGap + s.arrangeLegend(s.body().Y-s.legendDrop())
	}
	room := s.width() - 2*pageMargin
	s.title = s.labels.Fit(f.Title, titleSize, room, 2)
	s.caption = s.labels.Fit(f.Caption, tickSize, room, 6)
	if len(s.labels.Notes()) > 0 {
		if s.caption != "" {
			s.caption += "\n"
		}
		s.caption += "Numbers in brackets stand for labels that the installed fonts could not draw."
	}
	return s, nil
}

// body is the size of all panels together.
func (s *sheet) body() vg.Point {
	return vg.Point{
		X: vg.Length(s.columns)*(s.cell.X+panelGap) - panelGap,
		Y: vg.Length(s.rows)*(s.cell.Y+panelGap) - panelGap,
	}
}

// legendDrop brings the legend level with the data of a titled panel.
func (s *sheet) legendDrop() vg.Length { return s.textHeight(s.panels[0].plot.Title.Text, panelSize) }

func (s *sheet) width() vg.Length { return max(minWidth, s.body().X+s.legendWidth+2*pageMargin) }

func (s *sheet) size() (width, height vg.Length) {
	height = s.body().Y + s.textHeight(s.title, titleSize) + s.textHeight(s.caption, tickSize) + 2*pageMargin
	return vg.Length(math.Ceil(s.width().Points())), vg.Length(math.Ceil(height.Points()))
}

// textHeight includes the space that sets the text off.
func (s *sheet) textHeight(text string, size vg.Length) vg.Length {
	if text == "" {
		return 0
	}
	return s.style(size, 0, 0).Height(text) + 6
}

func (s *sheet) style(size vg.Length, x draw.XAlignment, y draw.YAlignment) draw.TextStyle {
	return draw.TextStyle{Color: ink, Font: font.Font{Size: size}, XAlign: x, YAlign: y, Handler: s.labels.Fonts.Handler()}
}

func (s *sheet) draw(page canvas) {
	c := draw.New(page)
	if _, blank := page.(pngCanvas); !blank {
		fillBox(c, white, 0, 0, c.Max.X, c.Max.Y)
	}
	c = draw.Crop(c, pageMargin, -pageMargin, pageMargin, -pageMargin)
	c.FillText(s.style(titleSize, draw.XCenter, draw.YTop), vg.Point{X: c.Center().X, Y: c.Max.Y}, s.title)
	small := s.style(tickSize, draw.XLeft, draw.YBottom)
	small.Color = darkGrey
	c.FillText(small, c.Min, s.caption)

	c = draw.Crop(c, 0, -s.legendWidth, s.textHeight(s.caption, tickSize), -s.textHeight(s.title, titleSize))
	s.drawLegend(c, vg.Point{X: c.Max.X + panelGap, Y: c.Max.Y - s.legendDrop()})

	grid := make([][]*plot.Plot, s.rows)
	for row := range grid {
		grid[row] = make([]*plot.Plot, s.columns)
	}
	for i, p := range s.panels {
		grid[i/s.columns][i%s.columns] = p.plot
	}
	cells := plot.Align(grid, draw.Tiles{Rows: s.rows, Cols: s.columns, PadX: panelGap, PadY: panelGap}, c)
	for i, p := range s.panels {
		row := cells[i/s.columns]
		top := row[0].Max.Y
		for _, cell := range row[:min(s.columns, len(s.panels)-i/s.columns*s.columns)] {
			top = max(top, cell.Max.Y)
		}
		p.draw(row[i%s.columns], top)
	}
}

// draw sets the title itself, at the top of the row and over the middle of the
// data. gonum/plot would let tick labels push it up and aside.
func (p panel) draw(cell draw.Canvas, top vg.Length) {
	c := draw.Crop(cell, 0, -p.right, 0, 0)
	title := p.plot.Title
	if title.Text != "" {
		c.Max.Y -= title.TextStyle.Height(title.Text) + title.Padding
		p.plot.Title.Text = ""
	}
	data := p.plot.DataCanvas(c)
	if size := data.Size(); p.square {
		dx, dy := max(0, size.X-size.Y)/2, max(0, size.Y-size.X)
		c = draw.Crop(c, dx, -dx, dy, 0)
	}
	p.plot.Draw(c)
	x := min(data.Center().X, cell.Max.X+pageMargin/2-title.TextStyle.Width(title.Text)/2)
	c.FillText(title.TextStyle, vg.Point{X: x, Y: top}, title.Text)
}

// newPlot returns a plot of the unit square, in the house style, whose data area
// is drawn by paint.
func (s *sheet) newPlot(title, xLabel, yLabel string, paint painter) *plot.Plot {
	p := plot.New()
	p.BackgroundColor = nil
	p.Title.Text = s.labels.Fit(title, panelSize, min(s.cell.X, 300)-10, 2)
	p.Title.TextStyle, p.Title.Padding = s.style(panelSize, draw.XCenter, draw.YTop), 4
	p.X.Label.Text = s.labels.Fit(xLabel, labelSize, min(s.cell.X, 300)-60, 2)
	p.Y.Label.Text = s.labels.Fit(yLabel, labelSize, s.cell.Y-45, 2)
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		axis.Min, axis.Max, axis.Padding = 0, 1, -axis.Width/2
		axis.Color, axis.Tick.Color, axis.Tick.Length = darkGrey, darkGrey, 4
		axis.Label.TextStyle, axis.Label.Padding = s.style(labelSize, draw.XCenter, draw.YBottom), 3
	}
	p.X.Tick.Label = s.style(tickSize, draw.XCenter, draw.YTop)
	p.Y.Tick.Label = s.style(tickSize, draw.XRight, draw.YCenter)
	p.Add(paint)
	return p
}

type painter func(draw.Canvas)

func (paint painter) Plot(c draw.Canvas, _ *plot.Plot) { paint(c) }

func fillBox(c draw.Canvas, colour color.Color, left, bottom, right, top vg.Length) {
	c.FillPolygon(colour, []vg.Point{{X: left, Y: bottom}, {X: right, Y: bottom}, {X: right, Y: top}, {X: left, Y: top}})
}
