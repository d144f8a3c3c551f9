package certify

import (
	"context"
	"math"
	"math/big"

	"github.com/nashlab/nashlab/games/exact/internal/rational"
	"github.com/nashlab/nashlab/internal/engine"
)

// sequenceForm certifies a tree, or a normal-form game as a tree with one decision a player.
//
// A player's sequences are numbered from 1 as their last actions lie in a strategy; 0 is the empty one.
// A realization plan gives the probability that the player's own actions follow each.
type sequenceForm struct {
	*engine.Game
	parents   []int32   // by decision: the place in a strategy of the player's last action before it, or -1
	payoffIDs [][]int32 // by player and outcome

	// The form's pass over its outcomes, in each arithmetic.
	sumExact func(*gradient[fraction])
	sumFloat func(*gradient[interval])
}

func (f sequenceForm) exact(ctx context.Context, strategy []*big.Rat) (*Proof, error) {
	proof := new(Proof)
	plans, scale := f.integerPlans(strategy)
	number := exactNumbers(f.Game)
	var nashConv fraction
	for p := range f.Players {
		grad := newGradient(ctx, f.Game, p, plans, number, number)
		f.sumExact(grad)
		if grad.err != nil {
			return nil, grad.err
		}
		payoff, best := respond(f, grad)
		payoff = payoff.quo(scale)
		best = best.mul(plans[p][0]).quo(scale)
		proof.Payoffs = append(proof.Payoffs, payoff.rat())
		proof.Best = append(proof.Best, best.rat())
		nashConv = nashConv.add(best.add(payoff.neg()))
	}
	proof.NashConv = nashConv.rat()
	proof.Equilibrium = nashConv.isZero()
	return proof, nil
}

func (f sequenceForm) float(ctx context.Context, strategy []float64) (*Bounds, error) {
	bounds := new(Bounds)
	probs := normalized(f.Game, strategy)
	numbers := enclosures(f.Game, nil)
	plans := make([][]interval, len(f.Players))
	for p := range plans {
		plans[p] = realizationPlan(f, p, probs, point(1))
	}
	var nashConv interval
	for p := range f.Players {
		payoffs := numbers
		origin := f.largeOffset(p)
		if origin != nil {
			payoffs = enclosures(f.Game, origin)
		}
		grad := newGradient(ctx, f.Game, p, plans, lookup(numbers), lookup(payoffs))
		f.sumFloat(grad)
		if grad.err != nil {
			return nil, grad.err
		}
		payoff, best := respond(f, grad)
		nashConv = nashConv.add(best.add(payoff.neg()))
		if origin != nil {
			payoff = payoff.add(enclose(origin))
			best = best.add(enclose(origin))
		}
		bounds.Payoffs = append(bounds.Payoffs, payoff.middle())
		bounds.Best = append(bounds.Best, best.high)
	}
	bounds.NashConv = nashConv.high
	if f.TwoPlayerConstantSum() {
		bounds.Value = []float64{enclose(f.Sum).add(point(-bounds.Best[1])).low, bounds.Best[0]}
	}
	return bounds, nil
}

// largeOffset returns one of a player's payoffs if they lie so far from 0 that
// rounding would hide their differences, and otherwise nil.
func (f sequenceForm) largeOffset(player int) *big.Rat {
	if id := f.payoffIDs[player][0]; math.Abs(f.Numbers.Float[id]) > 8*f.Range {
		return f.Numbers.Exact[id]
	}
	return nil
}

// parent returns the sequence that leads to a decision, where start is its player's offset.
func (f sequenceForm) parent(decision, start int) int {
	if f.parents[decision] < 0 {
		return 0
	}
	return int(f.parents[decision]) - start + 1
}

// realizationPlan returns a player's plan, with root as the weight of the empty sequence.
func realizationPlan[T number[T]](f sequenceForm, player int, probs []T, root T) []T {
	start, end := f.Span(player)
	x := make([]T, 1+end-start)
	x[0] = root
	for i := f.First[player]; i < f.First[player+1]; i++ {
		d := &f.Decisions[i]
		reach := x[f.parent(i, start)]
		for at := d.Offset; at < d.Offset+len(d.Actions); at++ {
			x[at-start+1] = reach.mul(probs[at])
		}
	}
	return x
}

// respond returns what a player's plan earns, which is its inner product with the gradient, and what the best plan
// of weight 1 would, by backward induction over the player's decisions. It overwrites the gradient.
func respond[T number[T]](f sequenceForm, grad *gradient[T]) (own, best T) {
	player := grad.player
	values := grad.values
	for sequence, x := range grad.plans[player] {
		own = own.add(x.mul(values[sequence]))
	}
	start, _ := f.Span(player)
	for i := f.First[player+1] - 1; i >= f.First[player]; i-- {
		d := &f.Decisions[i]
		parent := f.parent(i, start)
		values[parent] = values[parent].add(greatest(values[d.Offset-start+1:][:len(d.Actions)]))
	}
	return own, values[0]
}

// integerPlans scales each player's plan to integers, since sums of fractions with
// long denominators are slow. It also returns the product of the scales.
func (f sequenceForm) integerPlans(strategy []*big.Rat) (plans [][]fraction, scale fraction) {
	probs := fractions(strategy)
	scale = one
	for p := range f.Players {
		x := clearDenominators(realizationPlan(f, p, probs, one))
		plans = append(plans, x)
		scale = scale.mul(x[0])
	}
	return plans, scale
}

// clearDenominators multiplies numbers by their common denominator, in place.
func clearDenominators(x []fraction) []fraction {
	var rats []*big.Rat
	for _, v := range x {
		if !v.isZero() {
			rats = append(rats, v.value)
		}
	}
	integers, _ := rational.Integers(rats, 0)
	for i, v := range x {
		if !v.isZero() {
			x[i] = fraction{new(big.Rat).SetInt(integers[0])}
			integers = integers[1:]
		}
	}
	return x
}
