// Package certify proves how far a strategy is from an equilibrium.
//
// It works out every player's best response from the compiled game alone, and takes
// nothing on trust from the solver that found the strategy. Rational strategies are
// judged in rationals, and floats in intervals that are rounded outward.
package certify

import (
	"context"
	"errors"
	"math"
	"math/big"

	"github.com/nashlab/nashlab/internal/engine"
)

// Proof is what holds exactly of a rational strategy. Its numbers may be shared: do not change them.
type Proof struct {
	Payoffs  []*big.Rat
	Best     []*big.Rat // what each player's best response earns
	NashConv *big.Rat

	// StateValues are the first player's values of the states of a markov game,
	// if the strategy is an equilibrium from every one of them.
	StateValues []*big.Rat
}

// Bounds is what is certain of a strategy in floats.
type Bounds struct {
	Payoffs  []float64 // up to rounding
	Best     []float64 // no player's best response earns more
	NashConv float64   // is not more
	Value    []float64 // low and high on the first player's value; nil unless two players share a constant sum

	// In a markov game, the first player's payoff from each state, up to rounding,
	// and a bound on NashConv from whichever state play starts.
	StateValues   []float64
	StateNashConv float64
}

var errOverflow = errors.New("the payoffs add up to more than can be bounded in floating point")

// Exact judges a strategy whose probabilities sum to exactly 1 at each decision.
func Exact(ctx context.Context, g *engine.Game, strategy []*big.Rat) (*Proof, error) {
	if g.Markov != nil {
		return exactMarkov(ctx, g, strategy)
	}
	proof := new(Proof)
	plans, scale := wholePlans(g, strategy)
	number := func(id int32) fraction { return fraction{g.Numbers.Exact[id]} }
	var gap fraction
	for p := range g.Players {
		payoff, best, err := respond(ctx, g, p, plans, number, number)
		if err != nil {
			return nil, err
		}
		payoff, best = payoff.quo(scale), best.mul(plans[p][0]).quo(scale)
		proof.Payoffs, proof.Best = append(proof.Payoffs, payoff.rat()), append(proof.Best, best.rat())
		gap = gap.add(best.add(payoff.neg()))
	}
	proof.NashConv = gap.rat()
	return proof, nil
}

// Float judges a strategy as the exact numbers that it holds, with those of each
// decision divided by their sum. They must be finite and not negative, and not all 0.
func Float(ctx context.Context, g *engine.Game, strategy []float64) (*Bounds, error) {
	judge := floatSequences
	if g.Markov != nil {
		judge = floatMarkov
	}
	bounds, err := judge(ctx, g, strategy)
	if err == nil && !(bounds.NashConv <= math.MaxFloat64) {
		return nil, errOverflow
	}
	return bounds, err
}

func floatSequences(ctx context.Context, g *engine.Game, strategy []float64) (*Bounds, error) {
	bounds := new(Bounds)
	probs, numbers := normalized(g, strategy), enclosures(g, nil)
	plans := make([][]interval, len(g.Players))
	for p := range plans {
		plans[p] = plan(g, p, probs, point(1))
	}
	var gap interval
	for p := range g.Players {
		origin, payoffs := largeOffset(g, p), numbers
		if origin != nil {
			payoffs = enclosures(g, origin)
		}
		payoff, best, err := respond(ctx, g, p, plans, lookup(numbers), lookup(payoffs))
		if err != nil {
			return nil, err
		}
		gap = gap.add(best.add(payoff.neg()))
		if origin != nil {
			payoff, best = payoff.add(enclose(origin)), best.add(enclose(origin))
		}
		bounds.Payoffs, bounds.Best = append(bounds.Payoffs, payoff.middle()), append(bounds.Best, best.high)
	}
	bounds.NashConv = gap.high
	if g.TwoPlayerConstantSum() {
		bounds.Value = []float64{enclose(g.Sum).add(point(-bounds.Best[1])).low, bounds.Best[0]}
	}
	return bounds, nil
}

// largeOffset returns one of a player's payoffs if they lie so far from 0 that
// rounding would hide their differences, and otherwise nil.
func largeOffset(g *engine.Game, player int) *big.Rat {
	var id int32
	if g.Normal != nil {
		id = g.Normal.Payoff[player][0]
	} else {
		id = g.Tree.Payoff[player][0]
	}
	if math.Abs(g.Numbers.Float[id]) > 8*g.Range {
		return g.Numbers.Exact[id]
	}
	return nil
}

// enclosures returns the game's numbers, less origin unless that is nil.
func enclosures(g *engine.Game, origin *big.Rat) []interval {
	numbers := make([]interval, len(g.Numbers.Exact))
	var difference big.Rat
	for id, x := range g.Numbers.Exact {
		switch nearest := g.Numbers.Float[id]; {
		case origin != nil:
			numbers[id] = enclose(difference.Sub(x, origin))
		case x.Num().BitLen() <= 53 && (x.IsInt() || x.Denom().IsInt64() && x.Denom().TrailingZeroBits() == uint(x.Denom().BitLen()-1)):
			numbers[id] = point(nearest)
		default:
			numbers[id] = interval{below(nearest), above(nearest)}
		}
	}
	return numbers
}

func lookup(numbers []interval) func(int32) interval {
	return func(id int32) interval { return numbers[id] }
}

// normalized divides the weights of each decision by their sum.
func normalized(g *engine.Game, strategy []float64) []interval {
	probs := make([]interval, len(strategy))
	for i := range g.Decisions {
		d := &g.Decisions[i]
		var total interval
		for _, x := range d.Of(strategy) {
			total = total.add(point(x))
		}
		for a, x := range d.Of(strategy) {
			switch {
			case total == point(1) || x == 0:
				probs[d.Offset+a] = point(x)
			default:
				probs[d.Offset+a] = point(x).quo(total)
			}
		}
	}
	return probs
}
