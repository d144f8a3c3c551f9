package experiments

import (
	"fmt"
	"math"
	"slices"

	"github.com/nashlab/nashlab/internal/text"
	"github.com/nashlab/nashlab/plots"
)

var iterationAxis = plots.Axis{Label: "Iteration", Log: true}

// drawGame draws the figures that every game gets.
func (f *findings) drawGame(g *gameResults) {
	f.figure(g.name+" gaps", g.gapFigure())
	if g.iterationsDiffer() {
		f.figure(g.name+" work", g.workFigure())
	}
	f.figure(g.name+" payoff", g.payoffFigure())
	if len(g.Watched) > 0 {
		f.figure(g.name+" actions", g.actionFigure())
	}
	if figure := g.matchFigure(); len(figure.Panels) > 0 {
		f.figure(g.name+" matches", figure)
	}
}

// chart has a series for each learner that has the measure.
func (g *gameResults) chart(title string, x, y plots.Axis, xOf, yOf measure) plots.Chart {
	chart := plots.Chart{Title: title, X: x, Y: y}
	for _, l := range g.learners {
		if !math.IsNaN(l.final(xOf) + l.final(yOf)) {
			chart.Series = append(chart.Series, l.series(xOf, yOf))
		}
	}
	return chart
}

func (g *gameResults) gapAxis(label string) plots.Axis {
	return plots.Axis{Label: label, Log: true, Floor: noiseFloor * g.Range}
}

// gapChart shows a gap against iterations, log-log.
func (g *gameResults) gapChart(title, label string, of measure) plots.Chart {
	return g.chart(title, iterationAxis, g.gapAxis(label), iterationOf, of)
}

// bandCaption explains the bands, if there are any.
func (g *gameResults) bandCaption() string {
	seeds := 0
	for _, l := range g.learners {
		seeds = max(seeds, len(l.runs))
	}
	return unless(seeds < 2, fmt.Sprintf("Learners that draw random numbers: the median of %d seeds, in a band from 10%% to 90%%. ", seeds))
}

func (g *gameResults) gapFigure() plots.Figure {
	figure := plots.Figure{Title: g.name + ": how far from an equilibrium", Columns: 2,
		Caption: g.bandCaption() + "NashConv is the sum over players of what a best response would gain."}
	charts := []plots.Chart{g.gapChart("Average strategy", "NashConv", nashConvOf), g.gapChart("Last iterate", "NashConv", lastNashConvOf)}
	if !g.HasValue {
		charts = append(charts, g.gapChart("Joint play: correlated", "Gap", correlatedOf), g.gapChart("Joint play: coarse correlated", "Gap", coarseOf))
	}
	for _, chart := range charts {
		if len(chart.Series) > 0 {
			figure.Panels = append(figure.Panels, chart)
		}
	}
	return figure
}

// iterationsDiffer reports whether one learner's iteration is several times another's, as a sweep is beside a sample.
func (g *gameResults) iterationsDiffer() bool {
	least, most := math.Inf(1), 0.0
	for _, l := range g.learners {
		if nodes := l.final(nodesOf) / l.final(iterationOf); nodes > 0 {
			least, most = min(least, nodes), max(most, nodes)
		}
	}
	return most > 4*least
}

func (g *gameResults) workFigure() plots.Figure {
	chart := g.chart("", plots.Axis{Label: "Nodes touched", Log: true}, g.gapAxis("NashConv"), nodesOf, nashConvOf)
	return plots.Figure{Title: g.name + ": NashConv against work", Panels: []plots.Panel{chart},
		Caption: g.bandCaption() + "These learners' iterations differ in size, so this is the fairer comparison."}
}

// guides draws a line for each equilibrium that some run ended nearest to.
func (g *gameResults) guides(name string, of func(equilibrium) float64) (guides []plots.Guide) {
	const most = 6
	for i, e := range g.Equilibria {
		wanted := slices.ContainsFunc(g.learners, func(l *learnerResults) bool {
			return slices.ContainsFunc(l.runs, func(run *jobRecord) bool { return run.final().Nearest == i })
		})
		if guide := (plots.Guide{Name: name, At: of(e)}); wanted && len(guides) < most && !slices.Contains(guides, guide) {
			guides = append(guides, guide)
		}
	}
	return guides
}

func (g *gameResults) payoffFigure() plots.Figure {
	figure := plots.Figure{Title: g.name + ": the payoff of the average strategies", Caption: g.bandCaption()}
	players, guide := g.Players[:min(len(g.Players), 2)], "equilibrium"
	if g.HasValue {
		players, guide = players[:1], "exact value"
	}
	for p, player := range players {
		chart := g.chart(player, iterationAxis, plots.Axis{Label: "Expected payoff", MinSpan: 1e-3 * g.Range}, iterationOf, func(c *checkpoint) float64 { return c.Payoffs[p] })
		chart.Guides = g.guides(guide, func(e equilibrium) float64 { return e.Payoffs[p] })
		figure.Panels = append(figure.Panels, chart)
	}
	if _, known := g.value(); known {
		figure.Panels = append(figure.Panels, g.gapChart("Value error", "|Payoff − exact value|", valueErrorOf))
	}
	return figure
}

func (g *gameResults) actionFigure() plots.Figure {
	figure := plots.Figure{Title: g.name + ": action probabilities of the average strategies", Caption: g.bandCaption()}
	for i, w := range g.Watched {
		chart := g.chart(w.place(), iterationAxis, plots.Axis{Label: "P(" + w.Action + ")", MinSpan: 0.01}, iterationOf, func(c *checkpoint) float64 { return c.Watched[i] })
		chart.Guides = g.guides("equilibrium", func(e equilibrium) float64 { return e.Probs[w.Index] })
		figure.Panels = append(figure.Panels, chart)
	}
	if g.mayDiffer() {
		figure.Caption += "The game may have other equilibria than the one marked, and a learner may approach any."
	}
	return figure
}

// matchFigure shows the mean of the last checkpoint's matches as they added up.
func (g *gameResults) matchFigure() plots.Figure {
	const mostPanels, fewestMatches = 6, 30
	figure := plots.Figure{Title: g.name + ": matches between the final strategies",
		Caption: "The running mean payoff of " + g.Players[0] + " with its 95% interval, for the first seed."}
	unseen := false
	for _, l := range g.learners {
		last := l.runs[0].final()
		if last.Trail == nil || len(figure.Panels) == mostPanels {
			continue
		}
		mean := plots.Series{Name: l.label}
		for i, n := range last.Trail.Matches {
			if reach := 1.96 * last.Trail.Stderr[i]; n >= min(fewestMatches, float64(last.Matches)) {
				mean.X, mean.Y = append(mean.X, n), append(mean.Y, last.Trail.Mean[i])
				mean.Low, mean.High = append(mean.Low, last.Trail.Mean[i]-reach), append(mean.High, last.Trail.Mean[i]+reach)
			}
		}
		unseen = unseen || len(mean.X) > 0 && mean.High[0]-mean.Low[0] <= noiseFloor*g.Range
		figure.Panels = append(figure.Panels, plots.Chart{Title: l.label, X: plots.Axis{Label: "Matches", Log: true}, Y: plots.Axis{Label: "Mean payoff", MinSpan: 1e-3 * g.Range},
			Series: []plots.Series{mean}, Guides: []plots.Guide{{Name: "exact payoff", At: last.Payoffs[0]}}})
	}
	figure.Caption += unless(!unseen, " Until a rare outcome has come up, the mean is flat and has no interval.")
	return figure
}

func (f *findings) addOverviewRow(g *gameResults) {
	row := slices.Repeat([]float64{math.NaN()}, len(f.labels))
	for _, l := range g.learners {
		row[slices.Index(f.labels, l.label)] = l.final(nashConvOf) / g.Range
	}
	f.overview.Rows, f.overview.Values = append(f.overview.Rows, text.Truncate(g.name, 48)), append(f.overview.Values, row)
}

// overviewFigure shows every game and learner at once.
func (f *findings) overviewFigure() plots.Figure {
	grid := f.overview
	slices.Reverse(grid.Rows)
	slices.Reverse(grid.Values)
	grid.Columns, grid.Scale = f.labels, plots.Axis{Label: "NashConv / payoff range", Log: true, Floor: noiseFloor}
	return plots.Figure{Title: f.manifest.Spec.Name + ": NashConv at the end", Panels: []plots.Panel{grid},
		Caption: "Of the average strategy, as a share of the payoff range; the median where there are several seeds."}
}
