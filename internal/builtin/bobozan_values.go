package builtin

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/games/catalog"
	"github.com/nashlab/nashlab/internal/analysis"
	"github.com/nashlab/nashlab/internal/records"
	"github.com/nashlab/nashlab/internal/text"
	"github.com/nashlab/nashlab/learners"
	"github.com/nashlab/nashlab/plots"
)

// The heat maps need a game with enough states to look at; the paths, one with a closed form.
const (
	mapTarget         = 5
	mapLearner        = "cfr+"
	pathTarget        = 3
	bobozanIterations = 10_000
)

// bobozanLimits is how far from the equilibrium's probabilities each learner may end.
var bobozanLimits = []struct {
	learner string
	limit   float64
}{{"fp", 0.03}, {"rm", 0.03}, {"cfr+", 1e-3}, {"pcfr+", 1e-6}}

// pathStates are the energies at which the first player's path is drawn.
var pathStates = [][2]int{{1, 1}, {2, 1}}

func bobozanAt(target, mine, theirs int) string {
	return fmt.Sprintf("bobozan:target=%d,energy1=%d,energy2=%d", target, mine, theirs)
}

// energyDecision returns the index of the first player's decision in a state.
func energyDecision(game *games.Game, mine, theirs int) int {
	name := fmt.Sprintf("energy %d-%d", mine, theirs)
	return slices.IndexFunc(game.Decisions(), func(d games.Decision) bool { return d.Name == name })
}

// energyMaps are indexed by the other player's energy, and then the first player's.
type energyMaps struct {
	Exact   [][]trial
	Learned [][]float64 // what the first player's average strategy gets against a best response
	Small   [][]trial   // at pathTarget
}

func bobozanValues() *Study {
	maps := task[energyMaps]{"the value of each state", measureEnergies}
	var paths []task[[]route]
	for _, l := range bobozanLimits {
		paths = append(paths, task[[]route]{"the paths of " + l.learner, func(ctx context.Context, w Workshop) ([]route, error) {
			return followEnergies(ctx, w, l.learner)
		}})
	}
	return &Study{
		spec:  records.Spec{Name: "bobozan-values", Question: "What is each state of Bobozan worth, and how do learners find its mix of charge, attack and defend?"},
		Tasks: append(taskList(paths...), maps),
		Style: analysis.Style{Conclude: func(f *analysis.Findings) {
			showEnergyMaps(f, maps.result(f))
			var routes [][]route
			for _, p := range paths {
				routes = append(routes, p.result(f))
			}
			showEnergyPaths(f, routes)
		}},
	}
}

func playEnergies(ctx context.Context, w Workshop, target int) ([][]trial, error) {
	trials := make([][]trial, target)
	for theirs := range target {
		for mine := range target {
			t, err := w.trial(ctx, bobozanAt(target, mine, theirs))
			if err != nil {
				return nil, err
			}
			trials[theirs] = append(trials[theirs], t)
		}
	}
	return trials, nil
}

func measureEnergies(ctx context.Context, w Workshop) (m energyMaps, err error) {
	if m.Exact, err = playEnergies(ctx, w, mapTarget); err != nil {
		return m, err
	}
	if m.Small, err = playEnergies(ctx, w, pathTarget); err != nil {
		return m, err
	}
	game, err := w.Open(ctx, bobozanAt(mapTarget, 0, 0))
	if err != nil {
		return m, err
	}
	var learned games.Strategy
	err = w.follow(ctx, game, course{learner: mapLearner, iterations: bobozanIterations, growth: 2}, func(_ int64, l learners.Learner) { learned = l.Average() })
	if err != nil {
		return m, err
	}
	learned = learned.BestResponse(1)
	actionValues, _ := learned.ActionValues()
	stateValues := make([]float64, len(game.Decisions()))
	for d := range stateValues {
		for _, p := range learned.At(d) {
			stateValues[d], actionValues = stateValues[d]+float64(p*actionValues[0]), actionValues[1:]
		}
	}
	m.Learned = make([][]float64, mapTarget)
	for theirs := range mapTarget {
		for mine := range mapTarget {
			m.Learned[theirs] = append(m.Learned[theirs], stateValues[energyDecision(game, mine, theirs)])
		}
	}
	return m, nil
}

func followEnergies(ctx context.Context, w Workshop, learner string) ([]route, error) {
	game, err := w.Open(ctx, bobozanAt(pathTarget, 0, 0))
	if err != nil {
		return nil, err
	}
	routes := make([]route, len(pathStates))
	err = w.follow(ctx, game, course{learner: learner, iterations: bobozanIterations, growth: 1.02}, func(_ int64, l learners.Learner) {
		average := l.Average()
		for i, state := range pathStates {
			probs := average.At(energyDecision(game, state[0], state[1]))
			routes[i].add(probs[0], probs[1])
		}
	})
	return routes, err
}

func showEnergyMaps(f *analysis.Findings, m energyMaps) {
	off := 0.0
	for _, t := range slices.Concat(m.Small...) {
		off = max(off, math.Abs(t.Value-knownFigure(t.Game, "value")))
	}
	f.CheckAtMost(fmt.Sprintf("target %d: the solver's state values are the closed form", pathTarget), off, 1e-8)
	checkTrials(f, "from every state", slices.Concat(slices.Concat(m.Exact...), slices.Concat(m.Small...)))

	table := text.Table{Title: fmt.Sprintf("The score (wins plus half the draws) at target %d", mapTarget), Header: []string{"their energy"}}
	var solved, learned, shortfalls [][]float64
	lopsided := 0.0
	for theirs, trials := range m.Exact {
		table.Header = append(table.Header, fmt.Sprint("mine ", theirs))
		row, want, got := []string{fmt.Sprint(theirs)}, make([]float64, mapTarget), make([]float64, mapTarget)
		for mine, t := range trials {
			want[mine], got[mine] = score(t.Value), score(m.Learned[theirs][mine])
			lopsided = max(lopsided, math.Abs(t.Value+m.Exact[mine][theirs].Value))
			row = append(row, fmt.Sprintf("%.6f", want[mine]))
		}
		table.Add(row...)
		solved, learned = append(solved, want), append(learned, got)
		shortfalls = append(shortfalls, floats.SubTo(make([]float64, mapTarget), want, got))
	}
	f.Table(table)
	f.CheckAtMost(fmt.Sprintf("target %d: swapping the energies negates the value", mapTarget), lopsided, 1e-8)
	all := slices.Concat(shortfalls...)
	f.Check(fmt.Sprintf("target %d: in every state %s guarantees the exact score to 2e-3, and no more", mapTarget, mapLearner),
		slices.Min(all) >= -1e-8 && slices.Max(all) <= 2e-3, "it falls short by %s to %s", text.Gap(slices.Min(all)), text.Gap(slices.Max(all)))

	heat := func(title, format string, values [][]float64, scale plots.Axis) plots.HeatMap {
		grid := plots.HeatMap{Title: title, XLabel: "My energy", YLabel: "Their energy", Values: values, Scale: scale, Diverging: scale.Max > 0}
		for _, row := range values {
			var cells []string
			for _, v := range row {
				cells = append(cells, fmt.Sprintf(format, v))
			}
			grid.Cells = append(grid.Cells, cells)
		}
		return grid
	}
	scores := plots.Axis{Label: "Score", Max: 1}
	f.Figure("bobozan values", plots.Figure{Title: fmt.Sprintf("Bobozan to %d: what each state is worth", mapTarget),
		Caption: "The score is wins plus half the draws. The learned one is what the average strategy after " + text.Count(bobozanIterations) +
			" iterations gets against a best response.",
		Panels: []plots.Panel{heat("Exact", "%.4f", solved, scores), heat("Learned by "+mapLearner, "%.4f", learned, scores),
			heat("Shortfall", "%.5f", shortfalls, plots.Axis{Label: "Exact − learned"})}})
}

func showEnergyPaths(f *analysis.Findings, routes [][]route) {
	table := text.Table{Title: fmt.Sprintf("The equilibrium at target %d, and how far from it each learner ends", pathTarget),
		Header: []string{"energies", "charge", "attack", "defend"}}
	figure := plots.Figure{Title: fmt.Sprintf("Bobozan to %d: the paths of the average strategies", pathTarget), Columns: len(bobozanLimits),
		Caption: routeCaption + " Each is " + text.Count(bobozanIterations) + " iterations long. The star is the equilibrium."}
	misses := make([]float64, len(routes))
	for i, state := range pathStates {
		mix := map[string]float64{}
		if known, err := catalog.Known(bobozanAt(pathTarget, state[0], state[1])); err == nil && known.Opening != nil {
			mix = known.Opening[0]
		}
		row := []string{fmt.Sprintf("%d–%d", state[0], state[1]), text.Digits(mix["charge"], 4), text.Digits(mix["attack"], 4), text.Digits(mix["defend"], 4)}
		for k, l := range bobozanLimits {
			miss := routes[k][i].miss(mix["charge"], mix["attack"])
			row, misses[k] = append(row, text.Gap(miss)), max(misses[k], miss)
			figure.Panels = append(figure.Panels, plots.Triangle{
				Title:   fmt.Sprintf("%s: my energy %d, theirs %d", l.learner, state[0], state[1]),
				Corners: [3]string{"charge", "attack", "defend"},
				Series:  []plots.Series{routes[k][i].series(l.learner)},
				Marks:   []plots.Mark{{X: mix["charge"], Y: mix["attack"]}},
			})
		}
		table.Add(row...)
	}
	for k, l := range bobozanLimits {
		table.Header = append(table.Header, l.learner)
		f.CheckAtMost(l.learner+": the paths end at the closed form's probabilities", misses[k], l.limit)
	}
	f.Table(table)
	f.Figure("bobozan paths", figure)
}
