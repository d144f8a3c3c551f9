package engine

import "math/bits"

// manyPlayers is the number from which a product tree is quicker than multiplying all plans at each terminal.
const manyPlayers = 16

// walkGradient serves many players. It walks the tree, and keeps the product of the others' plans in a productTree.
// A gradient then costs nodes × log(players), and needs no copy of the payoffs.
func (t *Tree) walkGradient(treeplexes []*Treeplex, payoff outcomePayoff) gradientFunc {
	sequences := make([]int32, 0, t.game.Size) // by place in a strategy
	for _, x := range treeplexes {
		sequences = append(sequences, x.Slot...)
	}
	return func(player, _ int, plans [][]float64, value []float64) {
		clear(value[:len(plans[player])])
		w := gradientWalk{tree: t, sequences: sequences, payoff: payoff, player: player, plans: plans, value: value}
		w.others = value[len(value)-productTreeSize(len(plans)):]
		fill(w.others, 1)
		for p, plan := range plans {
			if p != player {
				w.others.set(p, plan[0])
			}
		}
		w.visit(t.Nodes[0], 1, 0)
	}
}

// gradientWalk is one call of a walkGradient.
type gradientWalk struct {
	tree      *Tree
	sequences []int32
	payoff    outcomePayoff
	player    int
	plans     [][]float64
	value     []float64
	others    productTree // of each other player's plan at their last sequence so far
}

// visit adds the terminals below a node, given its chance and the player's last sequence on the way to it.
func (w *gradientWalk) visit(n Node, chance float64, last int32) {
	t := w.tree
	children := t.Nodes[n.First:][:n.Count]
	switch mover := int(n.Player); mover {
	case TerminalNode:
		w.value[last] += float64(chance * w.payoff(w.player, n.Ref) * w.others.product())
	case ChanceNode:
		for i, child := range children {
			w.visit(child, chance*t.BranchProb(n, int32(i), nil), last)
		}
	case w.player:
		sequences := w.sequences[t.game.Decisions[n.Ref].Offset:]
		for i, child := range children {
			w.visit(child, chance, sequences[i])
		}
	default:
		sequences := w.sequences[t.game.Decisions[n.Ref].Offset:]
		before := w.others.factor(mover)
		for i, child := range children {
			w.others.set(mover, w.plans[mover][sequences[i]])
			w.visit(child, chance, last)
		}
		w.others.set(mover, before)
	}
}

// productTree keeps a product up to date without dividing, since a factor may be 0.
// Its second half holds the factors, and each entry i before it is the product of the entries 2i and 2i+1.
type productTree []float64

func productTreeSize(factors int) int { return 2 << bits.Len(uint(factors-1)) }

func (t productTree) product() float64     { return t[1] }
func (t productTree) factor(i int) float64 { return t[len(t)/2+i] }

func (t productTree) set(i int, factor float64) {
	at := len(t)/2 + i
	if t[at] == factor {
		return
	}
	t[at] = factor
	for product := factor; at > 1; at /= 2 {
		product *= t[at^1]
		t[at/2] = product
	}
}
