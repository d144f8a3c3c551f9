package engine

// manyPlayers is the number from which walking the tree is quicker than multiplying all plans at each terminal.
const manyPlayers = 16

// walkGradient serves many players. It carries the product of the others' plans down the tree, where each move
// replaces one factor. A gradient then costs the same for any number of players, and needs no copy of the payoffs.
func (t *Tree) walkGradient(treeplexes []*Treeplex, payoff outcomePayoff) gradientFunc {
	sequences := make([]int32, 0, t.game.Size)
	for _, x := range treeplexes {
		sequences = append(sequences, x.Slot...)
	}
	return func(player, _ int, plans [][]float64, value []float64) {
		clear(value[:len(plans[player])])
		reach := factored{nonzero: 1}
		for p, plan := range plans {
			if p != player {
				reach = reach.replace(1, plan[0])
			}
		}
		w := gradientWalk{tree: t, sequences: sequences, payoff: payoff, player: player, plans: plans, value: value}
		w.visit(t.Nodes[0], reach, 0)
	}
}

// gradientWalk is one call of a walkGradient.
type gradientWalk struct {
	tree      *Tree
	sequences []int32 // by place in a strategy
	payoff    outcomePayoff
	player    int
	plans     [][]float64
	value     []float64
}

// visit adds the terminals below a node, given its counterfactual reach and the player's last sequence before it.
func (w *gradientWalk) visit(n Node, reach factored, last int32) {
	t := w.tree
	children := t.Nodes[n.First:][:n.Count]
	switch mover := int(n.Player); mover {
	case TerminalNode:
		if reach.zeros == 0 {
			w.value[last] += float64(reach.nonzero * w.payoff(w.player, n.Ref))
		}
	case ChanceNode:
		for i, child := range children {
			w.visit(child, reach.replace(1, t.BranchProb(n, int32(i), nil)), last)
		}
	case w.player:
		sequences := w.sequences[t.game.Decisions[n.Ref].Offset:]
		for i, child := range children {
			w.visit(child, reach, sequences[i])
		}
	default:
		sequences := w.sequences[t.game.Decisions[n.Ref].Offset:]
		plan := w.plans[mover]
		before := plan[0]
		if parent := t.Parent[n.Ref]; parent >= 0 {
			before = plan[w.sequences[parent]]
		}
		for i, child := range children {
			w.visit(child, reach.replace(before, plan[sequences[i]]), last)
		}
	}
}

// factored is a product that counts its zero factors apart, so that any factor can be taken out again.
type factored struct {
	nonzero float64 // the product of the other factors
	zeros   int
}

func (f factored) replace(before, after float64) factored {
	if before == 0 {
		f.zeros--
		before = 1
	}
	if after == 0 {
		f.zeros++
		return factored{f.nonzero / before, f.zeros}
	}
	return factored{f.nonzero * (after / before), f.zeros}
}
