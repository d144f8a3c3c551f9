package certify

import (
	"context"
	"math/big"

	"github.com/nashlab/nashlab/games/exact/internal/rational"
	"github.com/nashlab/nashlab/internal/engine"
)

// A player's sequences are numbered from 1 as their last actions lie in a strategy; 0 is the empty one.
// A plan gives the chance that the player's own moves follow each. A normal-form
// game is a tree with one decision a player.

// parent returns the sequence that leads to a decision, where start is its player's offset.
func parent(g *engine.Game, decision, start int) int {
	if g.Tree == nil || g.Tree.Parent[decision] < 0 {
		return 0
	}
	return int(g.Tree.Parent[decision]) - start + 1
}

func plan[T number[T]](g *engine.Game, player int, probs []T, root T) []T {
	start, end := g.Span(player)
	x := make([]T, 1+end-start)
	x[0] = root
	for i := g.First[player]; i < g.First[player+1]; i++ {
		d, reach := &g.Decisions[i], x[parent(g, i, start)]
		for at := d.Offset; at < d.Offset+len(d.Actions); at++ {
			x[at-start+1] = reach.mul(probs[at])
		}
	}
	return x
}

// wholePlans scales each player's plan to integers, since sums of fractions with
// long denominators are slow. It also returns the product of the scales.
func wholePlans(g *engine.Game, strategy []*big.Rat) (plans [][]fraction, scale fraction) {
	probs := fractions(strategy)
	scale = one
	for p := range g.Players {
		x := whole(plan(g, p, probs, one))
		plans, scale = append(plans, x), scale.mul(x[0])
	}
	return plans, scale
}

// whole multiplies numbers by their common denominator, in place.
func whole(x []fraction) []fraction {
	var rats []*big.Rat
	for _, v := range x {
		if !v.isZero() {
			rats = append(rats, v.value)
		}
	}
	integers, _ := rational.Integers(rats, 0)
	for i, v := range x {
		if !v.isZero() {
			x[i], integers = fraction{new(big.Rat).SetInt(integers[0])}, integers[1:]
		}
	}
	return x
}

func fractions(rats []*big.Rat) []fraction {
	x := make([]fraction, len(rats))
	for i, v := range rats {
		x[i] = fraction{v}
	}
	return x
}

// responder sums what each sequence of one player earns against the others' plans.
type responder[T number[T]] struct {
	ctx            context.Context
	game           *engine.Game
	player         int
	plans          [][]T
	chance, payoff func(id int32) T
	earns          []T
	visits         int
	err            error
}

// respond returns what a player's plan earns, and what the best plan of weight 1 would.
func respond[T number[T]](ctx context.Context, g *engine.Game, player int, plans [][]T, chance, payoff func(int32) T) (own, best T, err error) {
	r := responder[T]{ctx: ctx, game: g, player: player, plans: plans, chance: chance, payoff: payoff, earns: make([]T, len(plans[player]))}
	if g.Normal != nil {
		r.visitProfiles(0, 0, chance(1))
	} else {
		r.visitNode(g.Tree.Nodes[0], make([]int, len(plans)), chance(1))
	}
	for sequence, x := range plans[player] {
		own = own.add(x.mul(r.earns[sequence]))
	}
	start, _ := g.Span(player)
	for i := g.First[player+1] - 1; i >= g.First[player]; i-- {
		d := &g.Decisions[i]
		before := parent(g, i, start)
		r.earns[before] = r.earns[before].add(greatest(r.earns[d.Offset-start+1:][:len(d.Actions)]))
	}
	return own, r.earns[0], r.err
}

func greatest[T number[T]](values []T) T {
	most := values[0]
	for _, v := range values[1:] {
		most = most.max(v)
	}
	return most
}

func (r *responder[T]) stopped() bool {
	if r.visits%64 == 0 {
		r.err = r.ctx.Err()
	}
	r.visits++
	return r.err != nil
}

// visitProfiles goes through what the players from mover on may do, skipping what they never do.
func (r *responder[T]) visitProfiles(mover, profile int, weight T) {
	n := r.game.Normal
	switch {
	case r.stopped():
	case mover == len(n.Shape):
		stride := n.Stride(r.player)
		for a := range n.Shape[r.player] {
			r.earns[a+1] = r.earns[a+1].add(weight.mul(r.payoff(n.Payoff[r.player][profile+a*stride])))
		}
	case mover == r.player:
		r.visitProfiles(mover+1, profile*n.Shape[mover], weight)
	default:
		for a, x := range r.plans[mover][1:] {
			if !x.isZero() {
				r.visitProfiles(mover+1, profile*n.Shape[mover]+a, weight.mul(x))
			}
		}
	}
}

// visitNode goes through a subtree, given each player's sequence so far and the chance of chance's moves.
func (r *responder[T]) visitNode(n engine.Node, sequences []int, chance T) {
	tree := r.game.Tree
	switch {
	case r.stopped():
	case n.Player == engine.TerminalNode:
		worth := chance.mul(r.payoff(tree.Payoff[r.player][n.Ref]))
		for p, sequence := range sequences {
			if p != r.player {
				worth = r.plans[p][sequence].mul(worth)
			}
		}
		own := sequences[r.player]
		r.earns[own] = r.earns[own].add(worth)
	case n.Player == engine.ChanceNode:
		for i := range n.Count {
			r.visitNode(tree.Nodes[n.First+i], sequences, chance.mul(r.chance(tree.Chance[n.Ref+i])))
		}
	default:
		mover := int(n.Player)
		start, _ := r.game.Span(mover)
		before := sequences[mover]
		for i := range n.Count {
			sequences[mover] = r.game.Decisions[n.Ref].Offset - start + 1 + int(i)
			if mover == r.player || !r.plans[mover][sequences[mover]].isZero() {
				r.visitNode(tree.Nodes[n.First+i], sequences, chance)
			}
		}
		sequences[mover] = before
	}
}
