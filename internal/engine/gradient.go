package engine

import "github.com/nashlab/nashlab/internal/vec"

func (q *Sequences) normalGradient() gradient {
	g, n := q.game, q.game.Normal
	payoff := func(player, profile int) float64 { return g.Lead(player, n.Payoff[player][profile]) }
	if len(n.Shape) == 2 {
		rows, cols := n.Shape[0], n.Shape[1]
		q.dense = []*vec.Dense{
			vec.NewDense(cols, rows, func(b, a int) float64 { return payoff(0, a*cols+b) }),
			vec.NewDense(rows, cols, func(a, b int) float64 { return payoff(1, a*cols+b) }),
		}
		return func(player, _ int, plans [][]float64, value []float64) {
			clear(value[:FirstSequence])
			q.dense[player].Combine(value[FirstSequence:], plans[1-player][FirstSequence:], 0, q.dense[player].Tiles())
		}
	}
	return func(player, _ int, plans [][]float64, value []float64) {
		clear(value[:len(plans[player])])
		for a := range n.Shape[player] {
			value[FirstSequence+a] = g.contract(player, a, plans, 0, 0)
		}
	}
}

// contract returns a player's lead for an action, averaged over the moves of the
// players from seat on, given that those before chose the partial profile.
func (g *Game) contract(player, action int, plans [][]float64, seat, profile int) (sum float64) {
	n := g.Normal
	if seat == len(n.Shape) {
		return g.Lead(player, n.Payoff[player][profile])
	}
	profile *= n.Shape[seat]
	if seat == player {
		return g.contract(player, action, plans, seat+1, profile+action)
	}
	for a, x := range plans[seat][FirstSequence:][:n.Shape[seat]] {
		if x != 0 {
			sum += float64(x * g.contract(player, action, plans, seat+1, profile+a))
		}
	}
	return sum
}

// sequenceFinder returns a function from a player's last action, as EachEnd gives it, to its sequence.
func (q *Sequences) sequenceFinder() func(player int, last int32) int32 {
	starts := make([]int, len(q.Plex))
	for p := range starts {
		starts[p], _ = q.game.Span(p)
	}
	return func(player int, last int32) int32 {
		if last < 0 {
			return 0
		}
		return q.Plex[player].Slot[int(last)-starts[player]]
	}
}

func (q *Sequences) treeGradient(payoff func(player int, outcome int32) float64) gradient {
	if len(q.Plex) != 2 {
		return q.terminalGradient(payoff)
	}
	sequence := q.sequenceFinder()
	var matrices [2][]*vec.Sparse
	for p, x := range q.Plex {
		var bounds [][2]int
		for _, part := range x.Parts {
			bounds = append(bounds, [2]int{part.Start, part.End})
		}
		matrices[p] = vec.NewSparse(bounds, func(add func(row, col int32, x float64)) {
			q.game.EachEnd(func(outcome int32, chance float64, last []int32) {
				add(sequence(p, last[p]), sequence(1-p, last[1-p]), chance*payoff(p, outcome))
			})
		})
	}
	return func(player, part int, plans [][]float64, value []float64) {
		start := q.Plex[player].Parts[part].Start
		clear(value[max(start-vec.Width, 0):start]) // where its padding lanes send their worth
		matrices[player][part].Multiply(value[start:], plans[1-player])
	}
}

// terminalGradient serves any number of players, from a list of the terminals.
func (q *Sequences) terminalGradient(payoff func(player int, outcome int32) float64) gradient {
	players, sequence := len(q.Plex), q.sequenceFinder()
	var sequences []int32
	weights := make([][]float64, players)
	q.game.EachEnd(func(outcome int32, chance float64, last []int32) {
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
