package engine

import "github.com/nashlab/nashlab/internal/vec"

func (g *Game) normalGradient() gradient {
	n := g.Normal
	payoff := func(player, profile int) float64 { return g.Numbers.Float[n.Payoff[player][profile]] / g.Unit }
	if len(n.Shape) == 2 {
		rows, cols := n.Shape[0], n.Shape[1]
		matrices := [2]*vec.Dense{
			vec.NewDense(cols, rows, func(b, a int) float64 { return payoff(0, a*cols+b) }),
			vec.NewDense(rows, cols, func(a, b int) float64 { return payoff(1, a*cols+b) }),
		}
		return func(player int, plans [][]float64, value []float64) {
			clear(value[:FirstSequence])
			matrices[player].Combine(value[FirstSequence:], plans[1-player][FirstSequence:])
		}
	}
	return func(player int, plans [][]float64, value []float64) {
		clear(value[:len(plans[player])])
		for a := range n.Shape[player] {
			value[FirstSequence+a] = g.contract(player, a, plans, 0, 0) / g.Unit
		}
	}
}

// contract returns a player's payoff for an action, averaged over the moves of the
// players from seat on, given that those before chose the partial profile.
func (g *Game) contract(player, action int, plans [][]float64, seat, profile int) (sum float64) {
	n := g.Normal
	if seat == len(n.Shape) {
		return g.Numbers.Float[n.Payoff[player][profile]]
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
	var matrices [2]*vec.Sparse
	for p := range matrices {
		matrices[p] = vec.NewSparse(q.Plex[p].Size, func(add func(row, col int32, x float64)) {
			q.game.EachEnd(func(outcome int32, chance float64, last []int32) {
				add(sequence(p, last[p]), sequence(1-p, last[1-p]), chance*payoff(p, outcome))
			})
		})
	}
	return func(player int, plans [][]float64, value []float64) {
		matrices[player].Multiply(value, plans[1-player])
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
	return func(player int, plans [][]float64, value []float64) {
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

// kinship gives the same number to decisions whose actions end the game against the
// same sequence of another player. In a card game those are one public history under
// different private cards; laid side by side, their payoffs form small dense blocks.
func (g *Game) kinship() []int32 {
	kin := make([]int32, len(g.Decisions))
	owner := make([]int32, g.Size)
	for i, d := range g.Decisions {
		kin[i] = int32(i)
		for a := range d.Actions {
			owner[d.Offset+a] = int32(i)
		}
	}
	if len(g.Players) != 2 {
		return kin
	}
	find := func(i int32) int32 {
		for kin[i] != i {
			kin[i] = kin[kin[i]]
			i = kin[i]
		}
		return i
	}
	// A sequence can end the game against several public histories; the number of actions tells most apart.
	type meeting struct{ other, actions, action int32 }
	met := map[meeting]int32{}
	g.EachEnd(func(_ int32, _ float64, last []int32) {
		for p, own := range last {
			if own < 0 {
				continue
			}
			d := &g.Decisions[owner[own]]
			key := meeting{last[1-p], int32(len(d.Actions)), own - int32(d.Offset)}
			if last[1-p] < 0 {
				key.other = int32(-1 - p)
			}
			if first, ok := met[key]; ok {
				a, b := find(first), find(owner[own])
				kin[max(a, b)] = min(a, b)
			} else {
				met[key] = owner[own]
			}
		}
	})
	for i := range kin {
		kin[i] = find(int32(i))
	}
	return kin
}
