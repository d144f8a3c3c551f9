package certify

import (
	"context"

	"github.com/nashlab/nashlab/internal/engine"
)

// gradient sums the gradient of one player's payoff in their own plan: what each sequence earns, against the others'
// plans, at the outcomes where it is the last.
type gradient[T number[T]] struct {
	ctx            context.Context
	game           *engine.Game
	player         int
	plans          [][]T
	chance, payoff func(id int32) T // by index in the game's numbers, where index 1 is the number 1
	values         []T              // by sequence
	visits         int
	err            error
}

// newGradient returns a gradient of zeros.
func newGradient[T number[T]](
	ctx context.Context, g *engine.Game, player int, plans [][]T, chance, payoff func(int32) T,
) *gradient[T] {
	values := make([]T, len(plans[player]))
	return &gradient[T]{ctx: ctx, game: g, player: player, plans: plans, chance: chance, payoff: payoff, values: values}
}

// sumProfiles fills in the gradient of a normal-form game.
func sumProfiles[T number[T]](grad *gradient[T]) { grad.visitProfiles(0, 0, grad.chance(1)) }

// sumLeaves fills in the gradient of a tree.
func sumLeaves[T number[T]](grad *gradient[T]) {
	grad.visitNode(grad.game.Tree().Nodes[0], make([]int, len(grad.plans)), grad.chance(1))
}

func (grad *gradient[T]) stopped() bool {
	if grad.visits%64 == 0 {
		grad.err = grad.ctx.Err()
	}
	grad.visits++
	return grad.err != nil
}

// visitProfiles goes through the actions of the players from mover on, skipping those of probability 0.
func (grad *gradient[T]) visitProfiles(mover, profile int, weight T) {
	n := grad.game.Normal()
	switch {
	case grad.stopped():
	case mover == len(n.Shape):
		stride := n.Stride(grad.player)
		for a := range n.Shape[grad.player] {
			grad.values[a+1] = grad.values[a+1].add(weight.mul(grad.payoff(n.Payoff[grad.player][profile+a*stride])))
		}
	case mover == grad.player:
		grad.visitProfiles(mover+1, profile*n.Shape[mover], weight)
	default:
		for a, x := range grad.plans[mover][1:] {
			if !x.isZero() {
				grad.visitProfiles(mover+1, profile*n.Shape[mover]+a, weight.mul(x))
			}
		}
	}
}

// visitNode goes through a subtree, given each player's sequence so far and the probability of chance's moves.
func (grad *gradient[T]) visitNode(n engine.Node, sequences []int, chance T) {
	tree := grad.game.Tree()
	switch {
	case grad.stopped():
	case n.Player == engine.TerminalNode:
		term := chance.mul(grad.payoff(tree.Payoff[grad.player][n.Ref]))
		for p, sequence := range sequences {
			if p != grad.player {
				term = grad.plans[p][sequence].mul(term)
			}
		}
		own := sequences[grad.player]
		grad.values[own] = grad.values[own].add(term)
	case n.Player == engine.ChanceNode:
		for i := range n.Count {
			grad.visitNode(tree.Nodes[n.First+i], sequences, chance.mul(grad.chance(tree.Chance[n.Ref+i])))
		}
	default:
		mover := int(n.Player)
		start, _ := grad.game.Span(mover)
		before := sequences[mover]
		for i := range n.Count {
			sequences[mover] = grad.game.Decisions[n.Ref].Offset - start + 1 + int(i)
			if mover == grad.player || !grad.plans[mover][sequences[mover]].isZero() {
				grad.visitNode(tree.Nodes[n.First+i], sequences, chance)
			}
		}
		sequences[mover] = before
	}
}
