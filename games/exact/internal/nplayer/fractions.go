package nplayer

import (
	"context"
	"math/big"
	"slices"

	"github.com/nashlab/nashlab/games/exact/internal/rational"
	"github.com/nashlab/nashlab/internal/num/ratio"
)

// Exact is a game in rationals.
type Exact struct {
	Shape  []int                              // by player, the number of actions
	Payoff func(player, profile int) *big.Rat // its results are never changed
}

// Fractions returns an equilibrium in rationals near one in floats, or nil if it finds none or the context ends.
// What it returns has passed an exact check.
func (e Exact) Fractions(ctx context.Context, x []float64) []*big.Rat {
	l := newLayout(e.Shape)
	for _, r := range roundings {
		if exact := l.round(x, r); exact != nil && e.isEquilibrium(ctx, exact) {
			return exact
		}
	}
	if exact := e.solveLinear(ctx, x); exact != nil && e.isEquilibrium(ctx, exact) {
		return exact
	}
	return nil
}

// A rounding takes a float to the simplest fraction within a tolerance, if its denominator has at most so many bits.
type rounding struct {
	tolerance float64
	bits      int
}

// roundings has one for a regular root, and one for a singular root, where Newton's method gets half the digits.
var roundings = []rounding{{1e-13, 20}, {1e-6, 8}}

func (r rounding) of(x float64) *big.Rat {
	return ratio.Simplest(new(big.Rat).SetFloat64(max(0, x-r.tolerance)), new(big.Rat).SetFloat64(x+r.tolerance))
}

// round returns a strategy in simple fractions, or nil if there are none that sum to 1.
func (l layout) round(x []float64, r rounding) (exact []*big.Rat) {
	for player := range l.shape {
		sum := new(big.Rat)
		for _, prob := range l.of(player, x) {
			fraction := r.of(prob)
			if fraction.Denom().BitLen() > r.bits {
				return nil
			}
			sum.Add(sum, fraction)
			exact = append(exact, fraction)
		}
		if sum.Cmp(big.NewRat(1, 1)) != 0 {
			return nil
		}
	}
	return exact
}

// isEquilibrium reports whether a strategy uses only best responses.
func (e Exact) isEquilibrium(ctx context.Context, x []*big.Rat) bool {
	return e.areBestResponses(ctx, newLayout(e.Shape).exactSupport(x), x)
}

func (l layout) exactSupport(x []*big.Rat) support {
	return l.supportWhere(func(i int) bool { return x[i].Sign() != 0 })
}

// areBestResponses reports whether all the actions of a support are best responses to a strategy.
func (e Exact) areBestResponses(ctx context.Context, s support, x []*big.Rat) bool {
	for player, actions := range s {
		values := e.earnings(ctx, player, x)
		best := slices.MaxFunc(values, rational.Compare)
		if slices.ContainsFunc(actions, func(a int) bool { return values[a].Cmp(best) != 0 }) {
			return false
		}
	}
	return ctx.Err() == nil
}

// earnings returns what each of a player's actions earns against a strategy, unless the context ends.
func (e Exact) earnings(ctx context.Context, player int, x []*big.Rat) []*big.Rat {
	l := newLayout(e.Shape)
	var average func(mover, profile, action int) *big.Rat
	average = func(mover, profile, action int) *big.Rat {
		switch mover {
		case len(e.Shape):
			return e.Payoff(player, profile)
		case player:
			return average(mover+1, profile*e.Shape[mover]+action, action)
		}
		var sum, term big.Rat
		for a, prob := range x[l.first[mover]:][:e.Shape[mover]] {
			if prob.Sign() != 0 && ctx.Err() == nil {
				sum.Add(&sum, term.Mul(prob, average(mover+1, profile*e.Shape[mover]+a, action)))
			}
		}
		return &sum
	}
	values := make([]*big.Rat, e.Shape[player])
	for action := range values {
		values[action] = average(0, 0, action)
	}
	return values
}

// solveLinear solves the equations of a strategy's support if at most two players mix, which makes them linear.
// Where they leave a probability free, it is a simple fraction near the float. The result may be nil.
func (e Exact) solveLinear(ctx context.Context, x []float64) []*big.Rat {
	const maxActions = 40
	l := newLayout(e.Shape)
	used := l.supportWhere(func(i int) bool { return x[i] > 0 })
	var mixers []int
	for player, actions := range used {
		if len(actions) > 1 {
			mixers = append(mixers, player)
		}
	}
	if len(mixers) == 0 || len(mixers) > 2 || slices.Max(used.shape()) > maxActions {
		return nil
	}
	near := make([]*big.Rat, len(x))
	for i, prob := range x {
		near[i] = rounding{tolerance: prob / 1000}.of(prob)
	}
	exact := slices.Clone(near)
	for _, player := range mixers {
		var guess []*big.Rat
		for _, action := range used[player] {
			guess = append(guess, near[l.first[player]+action])
		}
		mix, _ := rational.Solve(e.linearEquations(ctx, player, used, near), guess)
		if mix == nil || slices.ContainsFunc(mix, func(prob *big.Rat) bool { return prob.Sign() < 0 }) {
			return nil
		}
		for i, action := range used[player] {
			exact[l.first[player]+action] = mix[i]
		}
	}
	return exact
}

// linearEquations returns the conditions on a player's mix: it sums to 1, and leaves the one other player who mixes
// indifferent. The remaining players play as in x.
func (e Exact) linearEquations(ctx context.Context, player int, used support, x []*big.Rat) [][]*big.Rat {
	one := big.NewRat(1, 1)
	first := newLayout(e.Shape).first[player]
	equations := [][]*big.Rat{slices.Repeat([]*big.Rat{one}, len(used[player])+1)}
	for other, actions := range used {
		if other == player || len(actions) == 1 {
			continue
		}
		rows := make([][]*big.Rat, len(actions)-1)
		for _, action := range used[player] {
			pure := slices.Clone(x)
			copy(pure[first:], slices.Repeat([]*big.Rat{new(big.Rat)}, e.Shape[player]))
			pure[first+action] = one
			values := e.earnings(ctx, other, pure)
			for i, a := range actions[1:] {
				rows[i] = append(rows[i], new(big.Rat).Sub(values[a], values[actions[0]]))
			}
		}
		for _, row := range rows {
			equations = append(equations, append(row, new(big.Rat)))
		}
	}
	return equations
}
