package engine

import (
	"slices"

	"github.com/nashlab/nashlab/internal/num/vec"
)

// newSequences returns the sequence form of a table, where a plan is a mixed strategy.
// A player's action a is the sequence FirstSequence + a.
func (n *Normal) newSequences() *Sequences {
	players := len(n.Shape)
	q := n.game.layOutSequences(slices.Repeat([]int32{-1}, players), newUnionFind(players))
	q.dense = n.newDenseGradient()
	q.payoff = q.dense.gradient
	q.reach = func() gradientFunc { return n.reachGradient }
	return q
}

// reachGradient gives each action the total probability of the others' profiles.
func (n *Normal) reachGradient(player, _ int, plans [][]float64, value []float64) {
	total := 1.0
	for p, actions := range n.Shape {
		if p != player {
			total *= vec.SumInOrder(plans[p][FirstSequence:][:actions])
		}
	}
	clear(value[:FirstSequence])
	fill(value[FirstSequence:][:n.Shape[player]], total)
}

// denseGradient computes the gradients of a table. Each player has a matrix with a row for each profile of the
// others and a column for each own action. The gradient is the sum of its rows, weighted by their probabilities.
type denseGradient struct {
	table    *Normal
	matrices []*vec.Dense // by player
}

func (n *Normal) newDenseGradient() *denseGradient {
	d := &denseGradient{table: n}
	for p, actions := range n.Shape {
		stride := n.Stride(p)
		d.matrices = append(d.matrices, vec.NewDense(n.Profiles()/actions, actions, func(row, a int) float64 {
			profile := (row/stride*actions+a)*stride + row%stride
			return n.game.ScaledPayoff(p, n.Payoff[p][profile])
		}))
	}
	return d
}

// gradient is a [gradientFunc].
func (d *denseGradient) gradient(player, _ int, plans [][]float64, value []float64) {
	clear(value[:FirstSequence])
	m := d.matrices[player]
	m.Combine(value[FirstSequence:], d.rowWeights(player, plans, value), 0, m.Tiles())
}

// maxRows returns the most rows that any player's matrix has.
func (d *denseGradient) maxRows() int { return d.table.Profiles() / slices.Min(d.table.Shape) }

// rowWeights returns the probability of each profile of the other players.
// With more than one other player it is kept at the end of value.
func (d *denseGradient) rowWeights(player int, plans [][]float64, value []float64) []float64 {
	if len(plans) == 2 {
		return plans[1-player][FirstSequence:]
	}
	shape := d.table.Shape
	var buffer [16][]float64 // keeps the list off the heap
	mixes := buffer[:0]
	for p, plan := range plans {
		if mix := plan[FirstSequence:][:shape[p]]; p != player && !isForced(mix) {
			mixes = append(mixes, mix)
		}
	}
	rows := d.table.Profiles() / shape[player]
	return Product(value[len(value)-rows:], 1, mixes...)
}

const (
	// cellsPerDenseTask is about how many cells of a dense matrix make a task worth handing to another worker.
	cellsPerDenseTask = 100_000
	// maxDenseTasks bounds what claiming the tasks costs.
	maxDenseTasks = 16
)

// tasks returns how many tasks a player's gradient is cut into, each a run of columns.
func (d *denseGradient) tasks(player int) int {
	return max(1, min(d.table.Profiles()/cellsPerDenseTask/2*2, d.matrices[player].Tiles(), maxDenseTasks))
}
