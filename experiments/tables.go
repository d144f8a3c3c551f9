package experiments

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/nashlab/nashlab/internal/text"
)

// nearEnough is the largest difference of a probability at which a run is said to be near an equilibrium.
const nearEnough = 0.05

// showGame adds a game's section.
func (f *findings) showGame(g *gameResults, skipped []string) {
	section := f.section(g.name)
	section.Details = g.equilibriumTables()
	if len(g.learners) > 0 {
		f.table(g.resultsTable())
	}
	if len(f.manifest.Games) == 1 {
		for _, table := range []text.Table{g.actionsTable(), g.matchesTable()} {
			if len(table.Rows) > 0 {
				f.table(table)
			}
		}
	}
	if !g.HasValue && len(g.Equilibria) > 0 && len(g.learners) > 0 {
		f.table(g.endingsTable())
	}
	if !g.HasValue || len(g.Equilibria) == 0 {
		for _, note := range g.Notes {
			f.note("%s", note)
		}
	}
	for _, reason := range skipped {
		f.note("Left out: %s.", reason)
	}
	f.noteRuns(g)
	if !f.builtin.plain && len(g.learners) > 0 {
		f.drawGame(g)
	}
}

func (f *findings) noteRuns(g *gameResults) {
	var warnings, short []string
	warned := map[string][]string{}
	for _, l := range g.learners {
		for _, run := range l.runs {
			for _, warning := range run.Warnings {
				if warned[warning] == nil {
					warnings = append(warnings, warning)
				}
				warned[warning] = slices.Compact(append(warned[warning], l.label))
			}
		}
		if l.tally.skipped > 0 {
			f.note("%s played no matches at %s: %s.", l.label, plural(l.tally.skipped, "checkpoint"), l.tally.whySkipped)
		}
		if l.tally.runs > len(l.runs) {
			f.note("Medians and bands are of the first %s seeds; the checks and CSV files cover all.", text.Count(len(l.runs)))
		}
		if f.manifest.Spec.Until > 0 && l.tally.worstGap > f.manifest.Spec.Until {
			short = append(short, l.label)
		}
		if !f.builtin.timed && slices.ContainsFunc(l.runs, func(run *jobRecord) bool { return run.StoppedBy == "budget" }) {
			f.note("The clock stopped some runs. To repeat one bit for bit, give its iterations from summary.csv in place of the budget.")
		}
	}
	for _, warning := range warnings {
		if len(warned[warning]) < len(g.learners) {
			warning = strings.Join(warned[warning], ", ") + ": " + warning
		}
		f.note("%s", warning)
	}
	if len(short) > 0 {
		f.note("NashConv %s was not reached by %s.", text.Number(f.manifest.Spec.Until), strings.Join(short, ", "))
	}
}

// resultsTable has a row for each learner, and only the columns that apply.
func (g *gameResults) resultsTable() text.Table {
	gapOf := func(of measure) func(*learnerResults) string {
		return func(l *learnerResults) string { return gap(l.final(of)) }
	}
	columns := []struct {
		name string
		cell func(*learnerResults) string
	}{
		{"learner", func(l *learnerResults) string { return l.label }},
		{"seeds", func(l *learnerResults) string { return unless(!g.seeded(), text.Count(l.tally.runs)) }},
		{"iterations", func(l *learnerResults) string { return text.Count(int64(l.final(iterationOf))) }},
		{"NashConv", gapOf(nashConvOf)},
		{"rate", func(l *learnerResults) string {
			rate := l.median(func(run *jobRecord) float64 { return orNaN(fittedRate(run.Curve, g.Range)) })
			return unless(math.IsNaN(rate), fmt.Sprintf("%.2f", rate))
		}},
		{"last iterate", gapOf(lastNashConvOf)},
		{"value error", gapOf(valueErrorOf)},
		{"distance", gapOf(distanceOf)},
		{"CE gap", func(l *learnerResults) string { return unless(g.HasValue, gapOf(correlatedOf)(l)) }},
		{"CCE gap", func(l *learnerResults) string { return unless(g.HasValue, gapOf(coarseOf)(l)) }},
		{"payoff", g.payoffCell},
		{"time", func(l *learnerResults) string { return text.Seconds(l.final(secondsOf)) }},
	}
	table := text.Table{Title: g.headline(), Rows: make([][]string, len(g.learners)), Align: "l" + strings.Repeat("r", len(columns))}
	for _, column := range columns {
		if slices.ContainsFunc(g.learners, func(l *learnerResults) bool { return column.cell(l) != "" }) {
			table.Header = append(table.Header, column.name)
			for i, l := range g.learners {
				table.Rows[i] = append(table.Rows[i], column.cell(l))
			}
		}
	}
	return table
}

func (g *gameResults) seeded() bool {
	return slices.ContainsFunc(g.learners, func(l *learnerResults) bool { return len(l.runs) > 1 })
}

func (g *gameResults) headline() string {
	line := g.name
	if _, known := g.value(); known {
		line += ": the exact value is " + g.Equilibria[0].Shown[0] + " for " + g.Players[0]
	}
	return line + unless(!g.seeded(), " (medians over seeds)")
}

func (g *gameResults) payoffCell(l *learnerResults) string {
	players := len(g.Players)
	if g.HasValue {
		players = 1
	}
	return joined(players, func(p int) string {
		return text.Number(g.tidy(l.final(func(c *checkpoint) float64 { return c.Payoffs[p] })))
	})
}

// actionsTable shows the watched probabilities, if the learners fit side by side.
func (g *gameResults) actionsTable() text.Table {
	table := text.Table{Title: "Some probabilities of the average strategies", Header: []string{"decision", "action"}, Align: "ll"}
	if len(g.learners) == 0 || len(g.learners) > 8 || !g.HasValue && g.seeded() { // a median of different equilibria means nothing
		return table
	}
	exact := len(g.Equilibria) == 1
	if exact {
		table.Header = append(table.Header, "equilibrium")
		table.Title += unless(!g.mayDiffer(), " (other equilibria may differ)")
	}
	for _, l := range g.learners {
		table.Header = append(table.Header, l.label)
	}
	for i, w := range g.Watched {
		row := []string{w.place(), w.Action}
		if exact {
			row = append(row, fmt.Sprintf("%.5f", g.Equilibria[0].Probs[w.Index]))
		}
		for _, l := range g.learners {
			row = append(row, fmt.Sprintf("%.5f", l.final(func(c *checkpoint) float64 { return c.Watched[i] })))
		}
		table.Add(row...)
	}
	return table
}

// matchesTable shows the matches of the last checkpoint.
func (g *gameResults) matchesTable() text.Table {
	table := text.Table{Title: "Matches between the final strategies, for " + g.Players[0] + unless(!g.seeded(), " (first seed)"),
		Header: []string{"learner", "matches", "mean", "95%", "exact payoff", "won", "drawn", "lost"}, Align: "lrrlrrrr"}
	percent := func(rate float64) string { return fmt.Sprintf("%.1f%%", 100*rate) }
	for _, l := range g.learners {
		if c := l.runs[0].final(); c.Trail != nil {
			table.Add(l.label, text.Count(c.Matches), text.Number(g.tidy(c.Mean[0])), "± "+gap(1.96*c.Stderr[0]), text.Number(g.tidy(c.Payoffs[0])),
				percent(c.Trail.Win), percent(c.Trail.Draw), percent(c.Trail.Loss))
		}
	}
	return table
}

// nearest names the equilibrium that a checkpoint's Distance is from, in a game without a value.
func (r *gameRecord) nearest(c *checkpoint) string {
	if r.HasValue || c.Distance == nil || c.Nearest >= len(r.Equilibria) {
		return ""
	}
	return r.Equilibria[c.Nearest].Name
}

// ending says where a run ended in a game without a value.
func (r *gameRecord) ending(c *checkpoint) string {
	if orNaN(c.Distance) <= nearEnough {
		return r.nearest(c)
	}
	return "no listed equilibrium; the nearest is " + r.nearest(c)
}

func (g *gameResults) endingsTable() text.Table {
	table := text.Table{Title: fmt.Sprintf("Where the runs ended (near: every probability within %v)", nearEnough), Header: []string{"learner", "runs", "near"}, Align: "lrl"}
	for _, l := range g.learners {
		counts := map[string]int{}
		for _, run := range l.runs {
			counts[g.ending(run.final())]++
		}
		for _, ending := range slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) }) {
			table.Add(l.label, text.Count(counts[ending]), ending)
		}
	}
	return table
}

// gap shows an error or a NashConv to two digits, and nothing for NaN.
func gap(x float64) string {
	if x > 0 && x < 0.01 {
		return strings.Replace(fmt.Sprintf("%.1e", x), "e-0", "e-", 1)
	}
	return unless(math.IsNaN(x), text.Digits(x, 2))
}

func unless(omit bool, s string) string {
	if omit {
		return ""
	}
	return s
}

func joined(n int, item func(i int) string) string {
	items := make([]string, n)
	for i := range items {
		items[i] = item(i)
	}
	return strings.Join(items, ", ")
}

func numbers(xs []float64) string {
	return "(" + joined(len(xs), func(i int) string { return text.Number(xs[i]) }) + ")"
}
