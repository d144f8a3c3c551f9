package analysis

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/nashlab/nashlab/internal/text"
	"github.com/nashlab/nashlab/learners/evolve"
	"github.com/nashlab/nashlab/plots"
)

// The captions of the panels below.
const (
	FlowCaption    = "Arrows show the flow. Filled rest points are stable, half-filled ones saddles, and empty ones unstable, unless they are labelled."
	SamplesCaption = "Pale lines are finite populations, and strong ones the infinite population under the same rule."
)

// maxDrawnActions is how many actions a chart of shares holds.
const maxDrawnActions = 12

// drawEvolution adds the figures that fit a result.
func (f *Findings) drawEvolution(game string, r *evolve.Result) {
	var palette []string
	for _, m := range membersOf(r) {
		palette = append(palette, m.name)
	}
	add := func(name, caption string, panel plots.Panel) {
		f.Figure(game+" "+name, plots.Figure{
			Title:   game + ": " + settingsText(r.Options),
			Caption: caption,
			Panels:  []plots.Panel{panel},
			Palette: []string{},
		})
	}
	if len(r.Flow) > 0 {
		add("flow", FlowCaption, FlowPanel("", r))
	}
	switch {
	case len(r.Samples) > 0:
		add("shares", SamplesCaption, SharesPanel("", r))
	case len(r.Path.Times) > 0:
		add("shares", "", SharesPanel("", r))
	}
	if len(r.Selections) > 0 && len(r.Fixation) > 0 {
		f.Figure(game+" fixation", plots.Figure{
			Title: fmt.Sprintf("%s: the chance that one mutant takes over, under %s dynamics among %s",
				game, r.Options.Dynamics, text.Count(r.Options.Population)),
			Caption: "Lines are exact. Points, if any, are trials, with bars of two standard errors.",
			Panels:  fixationPanels(r),
			Palette: palette,
		})
	}
}

// FlowPanel draws the flow and the rest points of a result that has a Flow: on a line, a triangle or a square.
func FlowPanel(title string, r *evolve.Result) plots.Panel {
	members := membersOf(r)
	if len(members) == 2 {
		return phaseLine(title, r)
	}
	x, y := members[0], members[len(members)-2]
	var arrows []plots.Arrow
	for _, v := range r.Flow {
		arrows = append(arrows, plots.Arrow{X: x.of(v.At), Y: y.of(v.At), DX: x.of(v.Change), DY: y.of(v.Change)})
	}
	var dots []plots.Dot
	for _, point := range r.RestPoints {
		dots = append(dots, restDot(point, x.of(point.Shares), y.of(point.Shares)))
	}
	path := []plots.Series{{Name: "from the start", Kind: plots.Path, X: x.along(r.Path), Y: y.along(r.Path)}}
	if len(members) == 3 {
		corners := [3]string(r.Populations[0].Actions)
		return plots.Triangle{Title: title, Corners: corners, Series: path, Dots: dots, Arrows: arrows}
	}
	return plots.Chart{
		Title: title, X: shareAxis("share of " + x.name), Y: shareAxis("share of " + y.name),
		Series: path, Dots: dots, Arrows: arrows, Square: true,
	}
}

// shareAxis leaves room for dots at 0 and 1.
func shareAxis(label string) plots.Axis { return plots.Axis{Label: label, Min: -0.04, Max: 1.04} }

// phaseLine draws the change of the first action's share against that share, with the flow along the axis.
func phaseLine(title string, r *evolve.Result) plots.Chart {
	first := membersOf(r)[0]
	chart := plots.Chart{
		Title:  title,
		X:      shareAxis("share of " + first.name),
		Y:      plots.Axis{Label: "its change in a unit of time"},
		Series: []plots.Series{{Like: first.name, Kind: plots.Curve}},
	}
	curve := &chart.Series[0]
	for i, v := range r.Flow {
		curve.X = append(curve.X, first.of(v.At))
		curve.Y = append(curve.Y, first.of(v.Change))
		if i%14 == 9 {
			chart.Arrows = append(chart.Arrows, plots.Arrow{X: first.of(v.At), DX: first.of(v.Change)})
		}
	}
	for _, point := range r.RestPoints {
		dot := restDot(point, first.of(point.Shares), 0)
		if dot.X > 0 && dot.X < 1 && dot.Label == "" {
			dot.Label = text.Digits(dot.X, 3)
		}
		chart.Dots = append(chart.Dots, dot)
	}
	return chart
}

func restDot(point evolve.RestPoint, x, y float64) plots.Dot {
	dot := plots.Dot{Mark: plots.Mark{X: x, Y: y}}
	switch point.Stability {
	case evolve.Stable:
		dot.Fill = plots.Full
	case evolve.Saddle:
		dot.Fill = plots.HalfFull
	case evolve.Centre, evolve.Undecided:
		dot.Label = string(point.Stability)
	case evolve.Unstable:
	}
	return dot
}

func (m member) along(path evolve.Path) (shares []float64) {
	for _, all := range path.Shares {
		shares = append(shares, m.of(all))
	}
	return shares
}

// SharesPanel draws the shares over time, of the actions that reach the largest.
func SharesPanel(title string, r *evolve.Result) plots.Chart {
	chart := plots.Chart{Title: title, X: plots.Axis{Label: "time"}, Y: shareAxis("share")}
	if r.Options.Dynamics.Finite() {
		chart.X.Label = "generations"
	}
	members := membersOf(r)
	if len(members) > maxDrawnActions {
		slices.SortStableFunc(members, func(a, b member) int {
			return cmp.Compare(slices.Max(b.along(r.Path)), slices.Max(a.along(r.Path)))
		})
		chart.Y.Label = "share, of the " + text.Plural(maxDrawnActions, "action") + " that reach the most"
		members = members[:maxDrawnActions]
	}
	for _, sample := range r.Samples {
		for _, m := range members {
			series := plots.Series{Like: m.name, Kind: plots.Faint, X: sample.Times, Y: m.along(sample)}
			chart.Series = append(chart.Series, series)
		}
	}
	for _, m := range members {
		series := plots.Series{Name: m.name, Kind: plots.Curve, X: r.Path.Times, Y: m.along(r.Path)}
		chart.Series = append(chart.Series, series)
	}
	return chart
}

// fixationPanels draws each chance of fixation against the strength of selection, with a panel for each pure state.
func fixationPanels(r *evolve.Result) (panels []plots.Panel) {
	neutral := 1 / float64(r.Options.Population)
	// What lies below the axis runs off it. A zero would get a row of its own.
	bottom := neutral / 1000
	offAxis := func(chances ...float64) (raised []float64) {
		for _, chance := range chances {
			raised = append(raised, max(chance, bottom/1e6))
		}
		return raised
	}
	var states []string
	series := map[string][]plots.Series{}
	highest, lowest := neutral, neutral
	for _, x := range r.Fixation {
		state := residentsOf(x)
		if series[state] == nil {
			states = append(states, state)
		}
		name := qualified(r.Populations[x.Population], x.Mutant)
		exact := plots.Series{Name: name, Kind: plots.Curve, X: r.Selections, Y: offAxis(x.BySelection...)}
		series[state] = append(series[state], exact)
		if x.Runs > 0 && *x.Estimate > 0 {
			series[state] = append(series[state], plots.Series{
				Like: name, Kind: plots.Points, X: []float64{r.Options.Selection}, Y: []float64{*x.Estimate},
				Low: offAxis(*x.Estimate - 2**x.Stderr), High: []float64{*x.Estimate + 2**x.Stderr},
			})
		}
		highest = max(highest, slices.Max(x.BySelection))
		lowest = min(lowest, slices.Min(x.BySelection))
	}
	slices.Sort(states)
	for _, state := range states {
		panels = append(panels, plots.Chart{
			Title:  "Among " + state,
			X:      plots.Axis{Label: "selection", Log: true},
			Y:      plots.Axis{Label: "chance", Log: true, Min: max(lowest, bottom) / 1.5, Max: 1.5 * highest},
			Series: series[state],
			Guides: []plots.Guide{{Name: "a neutral mutant", At: neutral}},
		})
	}
	return panels
}

// residentsOf names the pure state that a mutant arises in.
func residentsOf(x evolve.Fixation) string {
	return strings.Join(slices.Insert(slices.Clone(x.Against), x.Population, x.Resident), ", ")
}
