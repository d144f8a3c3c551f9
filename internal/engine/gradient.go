package engine

import "github.com/nashlab/nashlab/internal/num/vec"

// normalGradient gives each player a matrix with a row for each profile of the others.
func (q *Sequences) normalGradient() gradient {
	g, n := q.game, q.game.Normal
	for p, actions := range n.Shape {
		stride := n.Stride(p)
		q.dense = append(q.dense, vec.NewDense(n.Profiles()/actions, actions, func(others, a int) float64 {
			return g.ScaledPayoff(p, n.Payoff[p][(others/stride*actions+a)*stride+others%stride])
		}))
	}
	return func(player, _ int, plans [][]float64, value []float64) {
		clear(value[:FirstSequence])
		q.dense[player].Combine(value[FirstSequence:], q.others(player, plans, value), 0, q.dense[player].Tiles())
	}
}

// others returns the chance of each profile of all but one player of a normal-form
// game. It is kept at the end of a vector made by valueVector.
func (q *Sequences) others(player int, plans [][]float64, value []float64) []float64 {
	n := q.game.Normal
	if len(plans) == 2 {
		return plans[1-player][FirstSequence:]
	}
	var buffer [16][]float64
	mixes := buffer[:0]
	for p, plan := range plans {
		if p != player {
			mixes = append(mixes, plan[FirstSequence:][:n.Shape[p]])
		}
	}
	return Product(value[len(value)-n.Profiles()/n.Shape[player]:], 1, mixes...)
}

// sequenceFinder returns a function from a player's last action, as EachTerminal gives it, to its sequence.
func (q *Sequences) sequenceFinder() func(player int, last int32) int32 {
	starts := make([]int, len(q.Treeplex))
	for p := range starts {
		starts[p], _ = q.game.Span(p)
	}
	return func(player int, last int32) int32 {
		if last < 0 {
			return 0
		}
		return q.Treeplex[player].Slot[int(last)-starts[player]]
	}
}

func (q *Sequences) treeGradient(payoff func(player int, outcome int32) float64) gradient {
	if len(q.Treeplex) != 2 {
		return q.terminalGradient(payoff)
	}
	sequence := q.sequenceFinder()
	var matrices [2][]*vec.Sparse
	for p, x := range q.Treeplex {
		var bounds [][2]int
		for _, part := range x.Parts {
			bounds = append(bounds, [2]int{part.Start, part.End})
		}
		matrices[p] = vec.NewSparse(bounds, func(add func(row, col int32, x float64)) {
			q.game.Tree.EachTerminal(func(outcome int32, chance float64, last []int32) {
				add(sequence(p, last[p]), sequence(1-p, last[1-p]), chance*payoff(p, outcome))
			})
		})
	}
	return func(player, part int, plans [][]float64, value []float64) {
		start := q.Treeplex[player].Parts[part].Start
		clear(value[max(start-vec.Width, 0):start]) // where its padding lanes send their worth
		matrices[player][part].Multiply(value[start:], plans[1-player])
	}
}

// terminalGradient serves any number of players, from a list of the terminals.
func (q *Sequences) terminalGradient(payoff func(player int, outcome int32) float64) gradient {
	players, sequence := len(q.Treeplex), q.sequenceFinder()
	var sequences []int32
	weights := make([][]float64, players)
	q.game.Tree.EachTerminal(func(outcome int32, chance float64, last []int32) {
		for p := range players {
			sequences = append(sequences, sequence(p, last[p]))
			weights[p] = append(weights[p], chance*payoff(p, outcome))
		}
	})
	return func(player, _ int, plans [][]float64, value []float64) {
		clear(value[:len(plans[player])])
		for end, weight := range weights[player] {
			last := sequences[end*players:][:players]
			for p, s := range last {
				if p != player {
					weight *= plans[p][s]
				}
			}
			value[last[player]] += float64(weight)
		}
	}
}
