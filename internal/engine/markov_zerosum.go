package engine

import (
	"math"
	"slices"

	"github.com/nashlab/nashlab/internal/num/mdp"
	"github.com/nashlab/nashlab/internal/num/vec"
)

// valueBounds is the first player's payoff in a two-player zero-sum game if both follow a strategy,
// if the first responds best to it, and if the second does.
type valueBounds struct{ played, high, low float64 }

// boundsBackwards finds all three in one pass over a game without cycles.
func (m *Markov) boundsBackwards(strategy []float64) valueBounds {
	g := m.game
	states := make([]valueBounds, m.States()+1) // of the end, then of each state, in the game's Unit
	lotteries := make([]valueBounds, 0, 32)
	columns := make([]float64, 0, 32)
	for _, s := range m.Parts.Order {
		first, second := m.StateDecisions(s)
		from := m.Choices[s]
		cells := m.Cells(s)
		xs := first.Of(strategy)
		ys := second.Of(strategy)
		lotteries = m.lotteryBounds(lotteries, from, m.Choices[s+1], states)
		columns = vec.Zeros(columns, len(ys))
		mean, best := 0.0, math.Inf(-1)
		for a, x := range xs {
			played, high := 0.0, 0.0
			for b, lottery := range cells[a*len(ys):][:len(ys)] {
				cell := &lotteries[lottery-from]
				played += float64(ys[b] * cell.played)
				high += float64(ys[b] * cell.high)
				columns[b] += float64(x * cell.low)
			}
			mean += float64(x * played)
			best = max(best, high)
		}
		// Probabilities may sum to a little more or less than 1, which would add up over a long game.
		x, y := vec.SumInOrder(xs), vec.SumInOrder(ys)
		states[s-mdp.End] = valueBounds{mean / (x * y), best / y, slices.Min(columns) / x}
	}
	start := m.lotteryBounds(lotteries, 0, 1, states)[0]
	return valueBounds{start.played * g.Unit, start.high * g.Unit, start.low * g.Unit}
}

// lotteryBounds appends to buffer[:0] the valueBounds of each lottery from first up to end.
func (m *Markov) lotteryBounds(buffer []valueBounds, first, end int32, states []valueBounds) []valueBounds {
	buffer = buffer[:0]
	for lottery := first; lottery < end; lottery++ {
		var o valueBounds
		for e := m.Edges[lottery]; e < m.Edges[lottery+1]; e++ {
			chance := m.game.Numbers.Float[m.Chance[e]]
			reward := m.game.ScaledPayoff(0, m.Reward[e])
			next := &states[m.Next[e]-mdp.End]
			o.played += float64(chance * (reward + next.played))
			o.high += float64(chance * (reward + next.high))
			o.low += float64(chance * (reward + next.low))
		}
		buffer = append(buffer, o)
	}
	return buffer
}
