package nplayer

import (
	"context"
	"math/big"
	"slices"

	"github.com/nashlab/nashlab/games/exact/internal/rational"
	"github.com/nashlab/nashlab/internal/num/ratio"
)

// Pure returns the actions that are an equilibrium when all take them.
func (g *Symmetric) Pure() (found []Found) {
	for action := range g.size {
		row := g.index(slices.Repeat([]int{action}, g.opponents())) * g.size
		if ranks := g.ranked.ranks[row:][:g.size]; ranks[action] == slices.Max(ranks) {
			x := g.scatter(support{{action}}, []float64{1})
			found = append(found, Found{x, ratio.FromFloats(x)})
		}
	}
	return found
}

// Mixed searches supports for the symmetric equilibria that are not pure. The only error is the context's.
func (g *Symmetric) Mixed(ctx context.Context, limits Limits) (*Listing, error) {
	l := newLister(g, limits)
	l.run(ctx, 2, func(ctx context.Context, s support) {
		if len(s[0]) > 2 || !g.searchPair(ctx, l, s[0]) {
			l.searchSupport(ctx, s)
		}
	})
	return &l.Listing, ctx.Err()
}

// Equilibrium is [Table.Equilibrium] for a symmetric equilibrium, with fractions if they pass the exact check.
func (g *Symmetric) Equilibrium(ctx context.Context) (Found, error) {
	x, _, err := equilibrium(ctx, g.population)
	exact := g.fractions(ctx, x)
	if exact != nil {
		x = ratio.Floats(exact)
	}
	return Found{x, exact}, err
}

// searchPair lists the equilibria that mix two actions. They are roots of one polynomial, which are isolated exactly.
// It reports false if the polynomial is 0.
func (g *Symmetric) searchPair(ctx context.Context, l *lister, pair []int) bool {
	const tie = 1e-9
	advantage := g.advantage(pair[0], pair[1])
	if len(advantage) == 0 {
		return false
	}
	for _, root := range advantage.UnitRoots(ctx) {
		l.work += 2_000_000 * len(advantage)
		x := slices.Repeat([]*big.Rat{new(big.Rat)}, g.size)
		x[pair[0]] = new(big.Rat).Sub(big.NewRat(1, 1), root)
		x[pair[1]] = root
		found := Found{Probs: ratio.Floats(x)}
		short, gap := shortfalls(g, found.Probs)
		tied := len(g.supportWhere(func(a int) bool { return short[a] < 2*tie })[0]) > 2
		isRational := advantage.At(root).Sign() == 0
		if isRational {
			found.Exact = x
		}
		switch {
		case gap > tie, isRational && !g.areBestResponses(ctx, support{pair}, x):
		case !tied:
			l.addIsolated(found)
		case isRational:
			l.addEquilibrium(ctx, found)
		default:
			l.Unproved++
			l.addCandidate(ctx, found.Probs)
		}
	}
	return true
}

// advantage returns what action b earns beyond action a, as a polynomial in the share of b when the rest play a.
func (g *Symmetric) advantage(a, b int) rational.Polynomial {
	var differences []*big.Rat // by how many opponents play b
	for count := range g.opponents() + 1 {
		actions := slices.Concat(slices.Repeat([]int{a}, g.opponents()-count), slices.Repeat([]int{b}, count))
		slices.Sort(actions)
		row := g.index(actions) * g.size
		differences = append(differences, new(big.Rat).Sub(g.payoffs[row+b], g.payoffs[row+a]))
	}
	return rational.FromBernstein(differences)
}
