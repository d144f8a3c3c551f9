package certify

import (
	"context"
	"errors"
	"math"
	"math/big"
	"slices"

	"github.com/nashlab/nashlab/internal/engine"
)

// Proof is what holds exactly of a rational strategy. Its numbers may be shared: do not change them.
type Proof struct {
	Payoffs  []*big.Rat
	Best     []*big.Rat // what each player's best response earns
	NashConv *big.Rat

	// Equilibrium is set if NashConv is 0, and in a markov game from every state.
	Equilibrium bool

	// StateValues are the first player's values of the states of a markov game,
	// if the strategy is an equilibrium from every one of them.
	StateValues []*big.Rat
	// PlayerStateValues are those of every player, unless the game is zero-sum for two.
	PlayerStateValues [][]*big.Rat
}

// Bounds is what is certain of a strategy in floats.
type Bounds struct {
	Payoffs  []float64 // up to rounding
	Best     []float64 // no player's best response earns more
	NashConv float64   // an upper bound
	Value    []float64 // low and high on the first player's value; nil unless two players share a constant sum

	// In a markov game, the first player's payoff from each state, up to rounding,
	// and a bound on NashConv from whichever state play starts.
	StateValues   []float64
	StateNashConv float64
	// PlayerStateValues are every player's payoffs from each state, unless the game is zero-sum for two.
	PlayerStateValues [][]float64
}

var errOverflow = errors.New("the payoffs add up to more than can be bounded in floating point")

// A certifier computes best responses in one form of game.
type certifier interface {
	exact(ctx context.Context, strategy []*big.Rat) (*Proof, error)
	float(ctx context.Context, strategy []float64) (*Bounds, error)
}

// certifierFor is the one place where this package picks among the forms.
func certifierFor(g *engine.Game) certifier {
	switch form := g.Form.(type) {
	case *engine.Normal:
		noParents := slices.Repeat([]int32{-1}, len(g.Decisions))
		return sequenceForm{g, noParents, form.Payoff, sumProfiles[fraction], sumProfiles[interval]}
	case *engine.Tree:
		return sequenceForm{g, form.Parent, form.Payoff, sumLeaves[fraction], sumLeaves[interval]}
	case *engine.Markov:
		if form.Rewards != nil {
			return generalSumMarkov{g}
		}
		return zeroSumMarkov{g}
	}
	panic("certify: no certifier for the form " + g.Form.Name())
}

// Exact evaluates a strategy whose probabilities sum to exactly 1 at each decision.
func Exact(ctx context.Context, g *engine.Game, strategy []*big.Rat) (*Proof, error) {
	return certifierFor(g).exact(ctx, strategy)
}

// Float evaluates a strategy as the exact numbers that it holds, with those of each
// decision divided by their sum. They must be finite and not negative, and not all 0.
func Float(ctx context.Context, g *engine.Game, strategy []float64) (*Bounds, error) {
	bounds, err := certifierFor(g).float(ctx, strategy)
	if err == nil && !(bounds.NashConv <= math.MaxFloat64) {
		return nil, errOverflow
	}
	return bounds, err
}

// enclosures returns an interval around each of the game's numbers, less origin unless that is nil.
func enclosures(g *engine.Game, origin *big.Rat) []interval {
	numbers := make([]interval, len(g.Numbers.Exact))
	var difference big.Rat
	for id, x := range g.Numbers.Exact {
		switch nearest := g.Numbers.Float[id]; {
		case origin != nil:
			numbers[id] = enclose(difference.Sub(x, origin))
		case isShortDyadic(x):
			numbers[id] = point(nearest)
		default:
			numbers[id] = interval{below(nearest), above(nearest)}
		}
	}
	return numbers
}

// isShortDyadic is a quick, sufficient test that x is a float: 53 bits at most, over a small power of two.
func isShortDyadic(x *big.Rat) bool {
	if x.Num().BitLen() > 53 {
		return false
	}
	return x.IsInt() || x.Denom().IsInt64() && x.Denom().TrailingZeroBits() == uint(x.Denom().BitLen()-1)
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
