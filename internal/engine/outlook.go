package engine

import (
	"math"
	"slices"

	"github.com/nashlab/nashlab/internal/num/mdp"
	"github.com/nashlab/nashlab/internal/num/vec"
)

// outlook is the first player's payoff in a markov game if both follow a strategy,
// if the first responds best to it, and if the second does.
type outlook struct{ played, high, low float64 }

func (g *Game) markovOutlook(strategy []float64) outlook {
	if !g.Markov.Cyclic {
		return g.outlookBackwards(strategy)
	}
	played, _ := g.Play(strategy).Values()
	high, _ := g.MarkovResponse(strategy, 0)
	low, _ := g.MarkovResponse(strategy, 1)
	return outlook{played, g.QValue(0, high), g.QValue(0, low)}
}

// outlookBackwards finds all three in one pass over a game without cycles.
func (g *Game) outlookBackwards(strategy []float64) outlook {
	m := g.Markov
	states := make([]outlook, m.States()+1) // of the end, then of each state, in the game's Unit
	lotteries, columns := make([]outlook, 0, 32), make([]float64, 0, 32)
	for _, s := range m.Parts.Order {
		first, second := g.StateDecisions(s)
		from, cells, xs, ys := m.Choices[s], m.Cells(s), first.Of(strategy), second.Of(strategy)
		lotteries, columns = g.lotteryOutlooks(lotteries, from, m.Choices[s+1], states), vec.Zeros(columns, len(ys))
		mean, best := 0.0, math.Inf(-1)
		for a, x := range xs {
			played, high := 0.0, 0.0
			for b, lottery := range cells[a*len(ys):][:len(ys)] {
				cell := &lotteries[lottery-from]
				played, high = played+float64(ys[b]*cell.played), high+float64(ys[b]*cell.high)
				columns[b] += float64(x * cell.low)
			}
			mean, best = mean+float64(x*played), max(best, high)
		}
		// Probabilities may sum to a little more or less than 1, which would add up over a long game.
		x, y := vec.SumInOrder(xs), vec.SumInOrder(ys)
		states[s-mdp.End] = outlook{mean / (x * y), best / y, slices.Min(columns) / x}
	}
	start := g.lotteryOutlooks(lotteries, 0, 1, states)[0]
	return outlook{start.played * g.Unit, start.high * g.Unit, start.low * g.Unit}
}

// lotteryOutlooks appends to buffer[:0] the outlook of each lottery from first up to end.
func (g *Game) lotteryOutlooks(buffer []outlook, first, end int32, states []outlook) []outlook {
	m, buffer := g.Markov, buffer[:0]
	for lottery := first; lottery < end; lottery++ {
		var o outlook
		for e := m.Edges[lottery]; e < m.Edges[lottery+1]; e++ {
			chance, reward, next := g.Numbers.Float[m.Chance[e]], g.ScaledPayoff(0, m.Reward[e]), &states[m.Next[e]-mdp.End]
			o.played += float64(chance * (reward + next.played))
			o.high += float64(chance * (reward + next.high))
			o.low += float64(chance * (reward + next.low))
		}
		buffer = append(buffer, o)
	}
	return buffer
}
