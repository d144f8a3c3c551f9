package nplayer

import (
	"context"
	"math"
	"math/big"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/nashlab/nashlab/games/exact/internal/rational"
)

// The limits of the test of stability: on the actions in use, and on the unused ones that are best responses too.
const (
	maxStableSupport = 60
	maxStableTies    = 10
)

// Stable reports whether a symmetric equilibrium x is evolutionarily stable, and whether that could be decided.
//
// It is stable if, once any other mix y has a small share of the population, x earns more than y (Maynard Smith and
// Price, 1973). Only a y made of best responses can threaten it. With d = y − x and the derivatives B of the actions'
// values, x is stable if dᵀ·B·d < 0 for all such d, and unstable if it is above 0 for one. With two players, 0 means
// unstable too. With more it leaves the answer to higher derivatives, which are taken if there are two best responses.
func (g *Symmetric) Stable(ctx context.Context, found Found) (stable, decided bool) {
	if found.Exact == nil {
		return g.stableInFloats(ctx, found.Probs)
	}
	x := found.Exact
	used := g.exactSupport(x)[0]
	tied := slices.DeleteFunc(g.bestResponses(x), func(a int) bool { return x[a].Sign() > 0 })
	actions := slices.Concat(used, tied)
	switch {
	case len(actions) == 1:
		return true, true
	case len(actions) == 2:
		return g.repels(x, actions[0], actions[1]), true
	case len(used) > maxStableSupport:
		return false, false
	}
	// A test of fewer invaders can still show that x is unstable.
	tested := actions[:min(len(actions), len(used)+maxStableTies)]
	slopes := g.exactDerivatives(x)
	form := invasionForm(tested, func(a, b int) *big.Rat { return &slopes[b][a] }, 0)
	sign := rational.LeastSign(ctx, form, len(used)-1)
	switch {
	case sign > 0:
		return true, len(tested) == len(actions)
	case sign < 0 || g.opponents() <= 1:
		return false, true
	}
	return false, len(used) == 1 && slices.ContainsFunc(tied, func(b int) bool { return !g.repels(x, used[0], b) })
}

// repels reports whether a mix of the actions a and b, where a is in use, is stable against others of the two.
// That goes by the first derivative of b's advantage that is not 0.
func (g *Symmetric) repels(x []*big.Rat, a, b int) bool {
	p := g.advantage(a, b)
	for order := 0; len(p) > 0; order++ {
		if sign := p.At(x[b]).Sign(); sign != 0 {
			return sign < 0 && (order%2 == 1 || x[b].Sign() == 0)
		}
		p = p.Derivative()
	}
	return false
}

// stableInFloats decides an irrational equilibrium if the test holds by a margin far above the error of its floats.
func (g *Symmetric) stableInFloats(ctx context.Context, x []float64) (stable, decided bool) {
	const margin = 1e-5
	short, gap := shortfalls(g, x)
	used := g.supportWhere(func(a int) bool { return x[a] > 0 })[0]
	best := g.supportWhere(func(a int) bool { return short[a] < margin })[0]
	if gap > solvedGap || len(used) > maxStableSupport {
		return false, false
	}
	slopes := mat.NewDense(g.size, g.size, nil)
	g.derivatives(slopes, x, false)
	largest := 0.0
	for _, a := range used {
		for _, b := range used {
			largest = max(largest, math.Abs(slopes.At(a, b)))
		}
	}
	signWith := func(shift float64) int {
		slope := func(a, b int) *big.Rat { return new(big.Rat).SetFloat64(slopes.At(a, b)) }
		return rational.LeastSign(ctx, invasionForm(used, slope, shift), len(used)-1)
	}
	if signWith(margin*largest) < 0 {
		return false, true
	}
	return true, slices.Equal(used, best) && signWith(-margin*largest) > 0
}

// exactDerivatives returns ∂values[a]/∂x[b], by b and then a.
func (g *Symmetric) exactDerivatives(x []*big.Rat) [][]big.Rat {
	slopes := slices.Collect(slices.Chunk(make([]big.Rat, g.size*g.size), g.size))
	for i, c := range g.crowds {
		for opponent, b := range c.actions {
			g.addPayoffs(slopes[b], c.exactWeight(x, opponent), i)
		}
	}
	return slopes
}

// invasionForm returns the symmetric matrix of −2·dᵀ·B·d, with a shift added to its diagonal. A coordinate of d moves
// weight from the first of some actions to one of the others.
func invasionForm(actions []int, slope func(a, b int) *big.Rat, shift float64) [][]*big.Rat {
	first := actions[0]
	entry := func(a, b int) *big.Rat {
		sum := new(big.Rat).Add(slope(a, first), slope(first, b))
		return sum.Sub(sum.Sub(sum, slope(a, b)), slope(first, first))
	}
	form := make([][]*big.Rat, len(actions)-1)
	for i, a := range actions[1:] {
		for _, b := range actions[1:] {
			form[i] = append(form[i], new(big.Rat).Add(entry(a, b), entry(b, a)))
		}
		form[i][i].Add(form[i][i], new(big.Rat).SetFloat64(shift))
	}
	return form
}
