package runner

import (
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/nashlab/nashlab/games/exact"
	"github.com/nashlab/nashlab/internal/engine"
	"github.com/nashlab/nashlab/internal/records"
)

// uniqueDecisions finds decisions of a two-player constant-sum game at which all equilibria
// agree: all of them if the solver proved that, or else the states whose stage matrix has one solution.
func uniqueDecisions(solution *exact.Solution) (spans []records.Span) {
	found := solution.Equilibria[0]
	g, probs := engine.Unwrap(found.Strategy.Game()), found.Strategy.Probs()
	if g.Normal != nil && solution.Complete && len(solution.Equilibria) == 1 {
		return []records.Span{{Start: 0, End: g.Size}}
	}
	if g.Markov == nil || len(found.StateValues) != g.Markov.States() {
		return nil
	}
	var stage []float64
	for s := range int32(g.Markov.States()) {
		first, second := g.Markov.StateDecisions(s)
		stage = g.Markov.Stage(s, found.StateValues, stage)
		for i := range stage {
			stage[i] = (stage[i] - found.StateValues[s]) / g.Range
		}
		if len(stage) > 1 && soleSolution(stage, first.Of(probs), second.Of(probs)) {
			for _, d := range []*engine.Decision{first, second} {
				spans = append(spans, records.Span{Start: d.Offset, End: d.Offset + len(d.Actions)})
			}
		}
	}
	slices.SortFunc(spans, func(a, b records.Span) int { return a.Start - b.Start })
	return spans
}

// soleSolution reports whether x and y are the only optimal strategies of a matrix of value 0.
// They are if every unused action is strictly worse, and indifference fixes the used ones' weights.
func soleSolution(matrix, x, y []float64) bool {
	at := func(row, col int) float64 { return matrix[row*len(y)+col] }
	rows, strictRows := support(x, y, at)
	cols, strictCols := support(y, x, func(col, row int) float64 { return -at(row, col) })
	n := len(rows)
	if !strictRows || !strictCols || n != len(cols) {
		return false
	}
	system := mat.NewDense(n+1, n+1, nil)
	for i, row := range rows {
		for k, col := range cols {
			system.Set(i, k, at(row, col))
		}
		system.Set(i, n, 1)
		system.Set(n, i, 1)
	}
	return mat.Cond(system, 1) < 1e6
}

// support returns the actions that own uses, and whether all the rest pay clearly less than 0.
func support(own, other []float64, payoff func(own, other int) float64) (used []int, strict bool) {
	const clearly = 1e-6
	for a, p := range own {
		worth := 0.0
		for b, q := range other {
			worth += float64(q * payoff(a, b))
		}
		if p > clearly {
			used = append(used, a)
		} else if worth > -clearly {
			return nil, false
		}
	}
	return used, true
}
