package normalform

import (
	"context"
	"errors"
	"math"
	"math/big"
	"slices"

	"github.com/nashlab/nashlab/games/exact/internal/rational"
	"github.com/nashlab/nashlab/games/exact/internal/simplex"
	"github.com/nashlab/nashlab/games/exact/internal/zerosum"
	"github.com/nashlab/nashlab/internal/num/ratio"
	"github.com/nashlab/nashlab/internal/num/vec"
)

// shortDigits is the length of numbers up to which a dominating mixture is the optimal one, found exactly.
const shortDigits = 200

// gains is the zero-sum game in which a mixture of an action's rivals tries to beat it:
//
//	G[rival][others] = u(rival, others) − u(action, others)
type gains struct {
	rows, cols int
	cells      []*big.Rat
}

// byMixture finds a mixture of rivals that dominates an action (Pearce 1984). The action is strictly dominated if the
// value of the game of gains is positive, and can be weakly dominated only if that is zero.
func (v *view) byMixture(ctx context.Context, action int, rivals []int, weakToo bool) (Removal, error) {
	step := Removal{Player: v.player, Action: action}
	rivals = slices.DeleteFunc(slices.Clone(rivals), func(a int) bool { return a == action })
	if len(rivals) == 0 {
		return step, nil
	}
	rivals, err := v.screen(ctx, action, rivals)
	if len(rivals) == 0 {
		return step, err
	}
	g := gains{rows: len(rivals), cols: len(v.others)}
	for _, rival := range rivals {
		for _, others := range v.others {
			gain := new(big.Rat).Sub(v.against(v.player, rival, others), v.against(v.player, action, others))
			g.cells = append(g.cells, gain)
		}
	}
	probs, sign, err := g.solve(ctx)
	switch {
	case err != nil:
		return step, err
	case sign > 0:
		step.Strength = Strict
	case sign == 0 && weakToo:
		probs, err = improvingMixture(ctx, g.rows, g.cols, g.cells)
		if probs == nil {
			return step, err
		}
		step.Strength = Weak
	default:
		return step, nil
	}
	for i, p := range probs {
		if p.Sign() > 0 {
			step.By = append(step.By, rivals[i])
			step.Probs = append(step.Probs, p)
		}
	}
	return step, nil
}

// screen solves the game of gains in floats, and returns the rivals that the exact search needs. If the value is
// positive beyond rounding error, they are the support of the mixture. If it is negative, there are none.
// Where rivals are many it starts with a few, and adds the best reply to each solution until that is among them.
func (v *view) screen(ctx context.Context, action int, rivals []int) ([]int, error) {
	largest := 0.0
	for _, a := range append(slices.Clip(rivals), action) {
		largest = max(largest, slices.Max(v.floats[a]), -slices.Min(v.floats[a]))
	}
	margin := 1e-9*largest + 1e-300
	var solver zerosum.Solver
	for working := slices.Clone(rivals[:min(len(rivals), 4*len(v.others))]); ; {
		var cells []float64
		for _, rival := range working {
			for i, own := range v.floats[action] {
				cells = append(cells, v.floats[rival][i]-own)
			}
		}
		found, err := solver.Float(ctx, len(working), len(v.others), cells)
		if err != nil {
			return nil, err
		}
		best, payoff := v.bestReply(rivals, found.Col)
		switch {
		case payoff-vec.DotInOrder(v.floats[action], found.Col) < -margin:
			return nil, nil
		case !slices.Contains(working, best):
			working = append(working, best)
		case found.Low > margin:
			var support []int
			for i, p := range found.Row {
				if p > 0 {
					support = append(support, working[i])
				}
			}
			return slices.Sorted(slices.Values(support)), nil
		default:
			return rivals, nil
		}
	}
}

// bestReply returns the one of some actions that pays most against a belief about the others, in floats.
func (v *view) bestReply(actions []int, belief []float64) (best int, payoff float64) {
	payoff = math.Inf(-1)
	for _, action := range actions {
		if x := vec.DotInOrder(v.floats[action], belief); x > payoff {
			best, payoff = action, x
		}
	}
	return best, payoff
}

// solve returns the sign of the game's value, and if that is positive a mixture of rows that gains in every column.
// Where the exact solution is long, a rounded one usually gains too, and is easier to read.
func (g gains) solve(ctx context.Context) (probs []*big.Rat, sign int, err error) {
	var solver zerosum.Solver
	solution, err := solver.Exact(ctx, g.rows, g.cols, g.cells, shortDigits)
	if errors.Is(err, zerosum.ErrDigits) {
		for _, denominator := range []int64{100, 10_000, 100_000_000} {
			if mix := roundMix(solution.Rounded.Row, denominator); g.alwaysGains(mix) {
				return mix, 1, nil
			}
		}
		solution, err = solver.Exact(ctx, g.rows, g.cols, g.cells, 0)
	}
	if err != nil {
		return nil, 0, err
	}
	return solution.Row, solution.Value.Sign(), nil
}

// alwaysGains reports whether a mixture of the rows has a positive gain in every column.
func (g gains) alwaysGains(mix []*big.Rat) bool {
	column := make([]*big.Rat, g.rows)
	for col := range g.cols {
		for row := range column {
			column[row] = g.cells[row*g.cols+col]
		}
		if ratio.Dot(mix, column).Sign() <= 0 {
			return false
		}
	}
	return true
}

// roundMix returns a distribution near probs, in multiples of 1/denominator. It rounds the cumulative sums.
func roundMix(probs []float64, denominator int64) []*big.Rat {
	mix := make([]*big.Rat, len(probs))
	total := vec.SumInOrder(probs)
	sum := 0.0
	var used int64
	for i, p := range probs {
		sum += p
		upTo := int64(math.Round(sum / total * float64(denominator)))
		mix[i] = big.NewRat(upTo-used, denominator)
		used = upTo
	}
	return mix
}

// improvingMixture finds a mixture x of the rows of a matrix of gains G that loses in no column and gains in some,
// or nil:
//
//	maximize Σ (xᵀ·G)[j]  subject to  xᵀ·G ≥ 0, Σx ≤ 1, x ≥ 0
func improvingMixture(ctx context.Context, rows, cols int, gains []*big.Rat) ([]*big.Rat, error) {
	integers, _ := rational.Integers(gains, 0)
	p := newProgram(cols, rows)
	for at, gain := range integers {
		row, col := at/cols, at%cols
		p.A[col*rows+row].Neg(gain)
		p.C[row].Add(&p.C[row], gain)
	}
	x, y, err := simplex.Maximize(ctx, p, simplex.Basis{})
	// Only Σx ≤ 1 has a nonzero right-hand side, so its dual variable equals the optimum.
	if err != nil || y.Num[cols].Sign() == 0 {
		return nil, err
	}
	return x.Over(x.Den), nil
}

// newProgram returns a program with constraints A·x ≤ 0 that are still to be filled in, and after them Σx ≤ 1.
func newProgram(constraints, variables int) simplex.Program {
	p := simplex.NewProgram(constraints+1, variables)
	p.B[constraints].SetInt64(1)
	for j := range variables {
		p.A[constraints*variables+j].SetInt64(1)
	}
	return p
}
