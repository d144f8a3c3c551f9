package analysis

import (
	"fmt"
	"math"
	"slices"

	"github.com/nashlab/nashlab/experiments/internal/records"
	"github.com/nashlab/nashlab/internal/text"
	"github.com/nashlab/nashlab/plots"
)

// In a game without a value, seeds may end at different equilibria, and a median over them may be a strategy or a
// payoff that no run had. This file shows the runs by where they ended instead.

const (
	// nearEnough is the largest difference of a probability at which a run is said to be near an equilibrium.
	nearEnough = 0.05

	// These are shares of the payoff range.
	settledNashConv = 1e-3 // up to which a strategy counts as an equilibrium
	samePayoff      = 0.02 // within which two runs count as paying the same

	maxEndpoints = 12 // that are shown for a game; the rest are pooled
)

// An endpoint is a place where some runs ended.
type endpoint struct {
	name     string
	unlisted []float64               // the payoffs of an equilibrium that the solver did not list, or nil
	finals   [][]*records.Checkpoint // by learner
	runs     int
}

// seedsMayPart reports whether the runs of one learner can end with different payoffs, however long they are.
func (g *Game) seedsMayPart() bool { return !g.HasValue && g.seeded() }

// samePayoffs reports whether two lists of payoffs are close for every player.
func (g *Game) samePayoffs(a, b []float64) bool {
	return slices.EqualFunc(a, b, func(x, y float64) bool { return math.Abs(x-y) <= samePayoff*g.Range })
}

// endpointOf describes the place of a run's last checkpoint.
func (g *Game) endpointOf(c *records.Checkpoint) *endpoint {
	switch {
	case OrNaN(c.Distance) <= nearEnough:
		return &endpoint{name: g.Nearest(c)}
	case c.NashConv > settledNashConv*g.Range && g.Nearest(c) == "":
		return &endpoint{name: "no equilibrium"}
	case c.NashConv > settledNashConv*g.Range:
		return &endpoint{name: "no equilibrium; the nearest listed is " + g.Nearest(c)}
	}
	name := "an unlisted equilibrium"
	for _, e := range g.Equilibria {
		if g.samePayoffs(e.Payoffs, c.Payoffs) {
			name += " that pays as " + e.Name
			break
		}
	}
	return &endpoint{name: name, unlisted: c.Payoffs}
}

// endpoints groups the runs by where they ended, the commonest place first.
func (g *Game) endpoints() (all []*endpoint) {
	for i, l := range g.Learners {
		for _, run := range l.Runs {
			own := g.endpointOf(run.Final())
			at := slices.IndexFunc(all, func(e *endpoint) bool {
				return e.name == own.name && g.samePayoffs(e.unlisted, own.unlisted)
			})
			if at < 0 {
				at = len(all)
				own.finals = make([][]*records.Checkpoint, len(g.Learners))
				all = append(all, own)
			}
			all[at].finals[i] = append(all[at].finals[i], run.Final())
			all[at].runs++
		}
	}
	slices.SortStableFunc(all, func(a, b *endpoint) int { return b.runs - a.runs })
	if len(all) <= maxEndpoints {
		return all
	}
	rest := &endpoint{finals: make([][]*records.Checkpoint, len(g.Learners))}
	rest.name = text.Plural(len(all)-maxEndpoints+1, "other place")
	for _, e := range all[maxEndpoints-1:] {
		for i, finals := range e.finals {
			rest.finals[i] = append(rest.finals[i], finals...)
		}
	}
	return append(all[:maxEndpoints-1], rest)
}

func (g *Game) endpointsTable() text.Table {
	table := text.Table{
		Title:  fmt.Sprintf("Where the runs ended (near: every probability within %v)", nearEnough),
		Header: []string{"learner", "runs", "payoff", "near"},
		Align:  "lrrl",
	}
	endpoints := g.endpoints()
	for i, l := range g.Learners {
		slices.SortStableFunc(endpoints, func(a, b *endpoint) int { return len(b.finals[i]) - len(a.finals[i]) })
		for _, e := range endpoints {
			if finals := e.finals[i]; len(finals) > 0 {
				table.Add(l.Label, text.Count(len(finals)), g.payoffsText(finals, 3), e.name)
			}
		}
	}
	return table
}

// noteUnlisted says what the table of endpoints means by an unlisted equilibrium, if it has one.
func (f *Findings) noteUnlisted(g *Game) {
	if slices.ContainsFunc(g.endpoints(), func(e *endpoint) bool { return e.unlisted != nil }) {
		f.Note("A run ended at an unlisted equilibrium if its NashConv is at most %v of the payoff range, and it is near none that the solver lists.",
			settledNashConv)
	}
}

// payoffsText gives each player's median payoff over some runs, or the least and the most where the runs differ.
func (g *Game) payoffsText(finals []*records.Checkpoint, digits int) string {
	return joined(len(g.Players), func(p int) string {
		payoffs := make([]float64, len(finals))
		for i, c := range finals {
			payoffs[i] = g.ZeroIfNoise(c.Payoffs[p])
		}
		spread := quantiles(payoffs, 0, 0.5, 1)
		if spread[2]-spread[0] > samePayoff*g.Range {
			return g.payoffText(spread[0], 3) + " to " + g.payoffText(spread[2], 3)
		}
		return g.payoffText(spread[1], digits)
	})
}

// payoffText writes a payoff with so many digits, and more if the payoffs lie far from 0 for their range.
func (g *Game) payoffText(payoff float64, digits int) string {
	for size := math.Abs(payoff) / g.Range; size >= 10 && digits < 15; size /= 10 {
		digits++
	}
	return text.Digits(payoff, digits)
}

// endpointFigure shows how many runs of each learner ended at each place.
func (g *Game) endpointFigure() plots.Figure {
	grid := plots.HeatMap{Scale: plots.Axis{Label: "Share of the learner's runs", Max: 1}}
	for _, l := range g.Learners {
		grid.Columns = append(grid.Columns, l.Label)
	}
	for _, e := range slices.Backward(g.endpoints()) {
		name := e.name
		if e.unlisted != nil {
			name = "unlisted, paying " + g.payoffsText(slices.Concat(e.finals...), 3)
		}
		var shares []float64
		var counts []string
		for i, l := range g.Learners {
			shares = append(shares, float64(len(e.finals[i]))/float64(len(l.Runs)))
			counts = append(counts, text.Count(len(e.finals[i])))
		}
		grid.Rows = append(grid.Rows, text.Truncate(name, 64))
		grid.Values = append(grid.Values, shares)
		grid.Cells = append(grid.Cells, counts)
	}
	return plots.Figure{Title: g.Name + ": where the runs ended", Panels: []plots.Panel{grid},
		Caption: fmt.Sprintf("Runs by where their average strategy ended. At a listed equilibrium, every probability is within %v of it.",
			nearEnough)}
}

// maxDrawnRuns is the most runs of one learner that a chart draws one by one.
const maxDrawnRuns = 30

// runChart shows a payoff or a probability against iterations: run by run if seeds may part, and else as medians.
func (g *Game) runChart(title string, y plots.Axis, of measure) plots.Chart {
	if !g.seedsMayPart() {
		return g.chart(title, IterationAxis, y, IterationOf, of)
	}
	chart := plots.Chart{Title: title, X: IterationAxis, Y: y}
	for i := range maxDrawnRuns { // seed by seed, so that no learner covers the others
		for _, l := range g.Learners {
			if i < len(l.Runs) {
				one := Learner{Label: l.Label, Runs: l.Runs[i : i+1]}
				series := one.Series(IterationOf, of)
				series.Kind = plots.Path
				chart.Series = append(chart.Series, series)
			}
		}
	}
	return chart
}

// runCaption explains the lines of a runChart.
func (g *Game) runCaption() string {
	if g.seedsMayPart() {
		return fmt.Sprintf("A line for each run, up to %d of each learner. ", maxDrawnRuns)
	}
	return g.BandCaption()
}
