package engine

import (
	"context"
	"math"
	"slices"

	"github.com/nashlab/nashlab/internal/num/mdp"
	"github.com/nashlab/nashlab/internal/num/vec"
)

// valueBounds is the first player's payoff in a markov game if both follow a strategy,
// if the first responds best to it, and if the second does.
type valueBounds struct{ played, high, low float64 }

func (m *Markov) evaluate(ctx context.Context, strategy, payoffs, best []float64) {
	b := m.bounds(ctx, strategy)
	payoffs[0] = b.played
	payoffs[1] = 0 - b.played // unlike negation, subtraction never gives -0
	best[0] = b.high
	best[1] = 0 - b.low
}

func (m *Markov) bounds(ctx context.Context, strategy []float64) valueBounds {
	if !m.game.Cyclic {
		return m.boundsBackwards(strategy)
	}
	played, _ := m.Play(ctx, strategy).Values()
	high, _ := m.respond(ctx, strategy, 0)
	low, _ := m.respond(ctx, strategy, 1)
	return valueBounds{played, m.QValue(0, high), m.QValue(0, low)}
}

func (m *Markov) actionValues(ctx context.Context, strategy, values, weights []float64) {
	_, states := m.Play(ctx, strategy).Values()
	var own, scratch []float64
	for i, d := range m.game.Decisions {
		own, scratch = m.stageValues(int32(i%len(states)), d.Player, strategy, states, own, scratch)
		vec.AddScaled(d.Of(values), float64(1-2*d.Player), own)
	}
	fill(weights, 1)
}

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
