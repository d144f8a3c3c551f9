package zerosum

import (
	"context"
	"errors"
	"math/big"
	"slices"

	"github.com/nashlab/nashlab/games/exact/internal/rational"
	"github.com/nashlab/nashlab/games/exact/internal/simplex"
	"github.com/nashlab/nashlab/internal/num/vec"
)

// ErrDigits says that the exact answer is past the budget of digits.
var ErrDigits = simplex.ErrDigits

// A Solution is a pair of optimal strategies and the value. The caller owns all of it.
type Solution struct {
	Row, Col []*big.Rat
	Value    *big.Rat
	// Rounded is set, and nothing else, when Exact returns ErrDigits.
	Rounded Approximate
}

// Exact solves a game in rational arithmetic. If that takes numbers of more than
// maxDigits digits (0 for no limit), it returns ErrDigits and the answer in floats.
// The strategies do not change when the payoffs are shifted or scaled.
func (s *Solver) Exact(ctx context.Context, rows, cols int, a []*big.Rat, maxDigits int) (Solution, error) {
	a = a[:rows*cols]
	if i, j, ok := saddle(rows, cols, a); ok {
		return Solution{Row: pure(rows, i), Col: pure(cols, j), Value: new(big.Rat).Set(a[i*cols+j])}, nil
	}
	maxBits := rational.Bits(maxDigits)
	game, ok := standardize(rows, cols, a, maxBits)
	if !ok {
		return s.solveRounded(ctx, rows, cols, a)
	}
	if solution, ok := s.solveClamped(ctx, game, maxBits); ok {
		return solution, nil
	}
	s.scaled = vec.Zeros(s.scaled, len(a))
	for i := range s.scaled {
		s.scaled[i] = rational.Quotient(&game.A[i], game.span)
	}
	if err := s.solveScaled(ctx, rows, cols); err != nil {
		return Solution{}, err
	}
	solution, err := game.solve(ctx, s.program.Basis(), maxBits)
	if !errors.Is(err, ErrDigits) {
		return solution, err
	}
	low, high := s.bounds(s.scaled)
	if !(high-low <= largeGap) {
		return s.solveRounded(ctx, rows, cols, a)
	}
	low = game.payoffNear(low)
	high = game.payoffNear(high)
	return Solution{Rounded: Approximate{s.row, s.col, float64(low/2) + float64(high/2), low, high}}, ErrDigits
}

// solveRounded solves the game in floats and returns that with ErrDigits. The payoffs are taken relative to the
// first, so that a large shift does not round their differences away.
func (s *Solver) solveRounded(ctx context.Context, rows, cols int, a []*big.Rat) (Solution, error) {
	cells := make([]float64, len(a))
	var difference big.Rat
	for i, v := range a {
		if err := ctx.Err(); err != nil {
			return Solution{}, err
		}
		cells[i], _ = difference.Sub(v, a[0]).Float64()
	}
	answer, err := s.Float(ctx, rows, cols, cells)
	if err != nil {
		return Solution{}, err
	}
	origin, _ := a[0].Float64()
	answer.Value += origin
	answer.Low += origin
	answer.High += origin
	return Solution{Rounded: answer}, ErrDigits
}

// integerGame is a game as a linear program in integers. Its payoffs are offset + unit·A, with A in [span, 2·span].
type integerGame struct {
	simplex.Program
	span         *big.Int
	offset, unit *big.Rat
}

// standardize is false if the payoffs' common denominator is longer than maxBits (0 for no limit).
func standardize(rows, cols int, a []*big.Rat, maxBits int) (integerGame, bool) {
	cells, offset, unit := rational.Standardize(a, maxBits)
	if cells == nil {
		return integerGame{}, false
	}
	span := big.NewInt(1)
	for i := range cells {
		if cells[i].Cmp(span) > 0 {
			span.Set(&cells[i])
		}
	}
	for i := range cells {
		cells[i].Add(&cells[i], span)
	}
	shift := new(big.Rat).SetInt(span)
	offset.Sub(offset, shift.Mul(shift, unit))
	ones := slices.Repeat([]big.Int{*big.NewInt(1)}, max(rows, cols))
	return integerGame{simplex.Program{A: cells, B: ones[:rows], C: ones[:cols]}, span, offset, unit}, true
}

func (g integerGame) solve(ctx context.Context, guess simplex.Basis, maxBits int) (Solution, error) {
	x, y, err := simplex.Exact(ctx, g.Program, guess, maxBits)
	if err != nil {
		return Solution{}, err
	}
	return g.solution(x, y), nil
}

func (g integerGame) solution(x, y simplex.Vector) Solution {
	value := new(big.Rat).SetFrac(x.Den, x.Sum())
	return Solution{Row: y.Over(y.Sum()), Col: x.Over(x.Sum()), Value: g.payoff(value)}
}

// payoff turns v from the units of A to the game's own, in place.
func (g integerGame) payoff(v *big.Rat) *big.Rat { return v.Add(v.Mul(v, g.unit), g.offset) }

// payoffNear converts a value of the game in floats, whose cells are A/span, to the game's own units.
func (g integerGame) payoffNear(multiple float64) float64 {
	v := new(big.Rat).SetFloat64(multiple)
	near, _ := g.payoff(v.Mul(v, new(big.Rat).SetInt(g.span))).Float64()
	return near
}

func pure(n, action int) []*big.Rat {
	probs := make([]*big.Rat, n)
	cells := make([]big.Rat, n)
	for i := range probs {
		probs[i] = &cells[i]
	}
	probs[action].SetInt64(1)
	return probs
}
