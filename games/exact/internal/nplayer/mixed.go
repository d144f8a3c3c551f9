package nplayer

import (
	"context"
	"math/big"
	"slices"
)

// Mixed searches the supports of a game for the equilibria in which someone mixes. The only error is the context's.
func (e Exact) Mixed(ctx context.Context, limits Limits) (*Listing, error) {
	g := rankedTable{Exact: e}
	var regrets [][]float64
	for player, actions := range e.Shape {
		payoffs := ownActionLast(e.Shape, player, func(profile int) *big.Rat { return e.Payoff(player, profile) })
		g.players = append(g.players, newRanked(payoffs, actions))
		regrets = append(regrets, g.players[player].regrets)
		if err := ctx.Err(); err != nil {
			return nil, err
		}
	}
	g.Table = newTable(e.Shape, regrets)
	l := newLister(g, limits)
	l.run(ctx, len(e.Shape)+1, l.searchSupport)
	return &l.Listing, ctx.Err()
}

// rankedTable is a [listable] table.
type rankedTable struct {
	*Table
	Exact
	players []ranked
}

func (g rankedTable) fractions(ctx context.Context, x []float64) []*big.Rat {
	return g.Fractions(ctx, x)
}

func (g rankedTable) hasDominated(s support) (dominated bool, work int) {
	for player, payoffs := range g.players {
		rows := g.rows(player, s)
		work += 200*len(s) + 10*(len(rows)+len(s[player])*payoffs.actions)
		if payoffs.anyDominated(s[player], rows) {
			return true, work
		}
	}
	return false, work
}

func (g rankedTable) expansions(s support) (expansions []*expansion) {
	unknowns, _ := unknownsOf(s)
	for player, payoffs := range g.players {
		rows := g.rows(player, s)
		if len(rows)*payoffs.actions > maxTerms {
			return nil
		}
		var axes [][]int
		for other, own := range unknowns {
			if other != player && len(own) > 0 {
				axes = append(axes, own)
			}
		}
		expansions = append(expansions, newExpansion(payoffs, rows, s[player], axes))
	}
	return expansions
}

// Profiles returns the number of profiles.
func (e Exact) Profiles() int { return product(e.Shape) }

// Restrict returns the game in which each player has only some actions.
func (e Exact) Restrict(actions [][]int) Exact {
	return Exact{support(actions).shape(), func(player, profile int) *big.Rat {
		whole := 0
		stride := 1
		for mover, own := range slices.Backward(actions) {
			whole += own[profile%len(own)] * stride
			profile /= len(own)
			stride *= e.Shape[mover]
		}
		return e.Payoff(player, whole)
	}}
}
