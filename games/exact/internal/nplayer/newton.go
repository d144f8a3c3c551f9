package nplayer

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/nashlab/nashlab/games/exact/internal/homotopy"

	"github.com/nashlab/nashlab/internal/num/vec"
)

const (
	solvedGap  = 1e-12 // the relative gain from a best response at which a strategy counts as an equilibrium
	tinyChance = 1e-14 // a smaller probability is taken for the rounding error of 0
)

// indifference is the system that makes all of a game's actions equally good. A player's first equation makes the
// probabilities sum to 1, and each other one ties an action with the first.
type indifference struct {
	layout
	game     game
	lu       *homotopy.LU
	residual []float64
	work     int // multiplications so far, roughly
}

func newIndifference(g game) *indifference {
	l := g.strategies()
	return &indifference{layout: l, game: g, lu: homotopy.NewLU(l.size), residual: make([]float64, l.size)}
}

// evaluate sets the residual, and returns its largest entry.
func (s *indifference) evaluate(x []float64) float64 {
	s.game.values(s.residual, x)
	for player := range s.shape {
		rows := s.of(player, s.residual)
		floats.AddConst(-rows[0], rows)
		rows[0] = vec.SumInOrder(s.of(player, x)) - 1
	}
	return floats.Norm(s.residual, math.Inf(1))
}

// linearize returns the Jacobian, in the matrix of lu.
func (s *indifference) linearize(x []float64) *mat.Dense {
	jacobian := s.lu.Matrix
	jacobian.Zero()
	s.game.derivatives(jacobian, x, false)
	for player, first := range s.first {
		firstRow := jacobian.RawRowView(first)
		for a := 1; a < s.shape[player]; a++ {
			floats.Sub(jacobian.RawRowView(first+a), firstRow)
		}
		clear(firstRow)
		floats.AddConst(1, s.of(player, firstRow))
	}
	return jacobian
}

// solve moves x to a root, which may have negative entries, and reports whether it got there.
//
// It takes Newton steps. Where the Jacobian is nearly singular, as on a continuum of roots, it takes those of Levenberg
// and Marquardt, which lead to a root nearby.
func (s *indifference) solve(ctx context.Context, x []float64) bool {
	const (
		maxSteps   = 60
		maxSetback = 4 // steps that fail to shrink the residual by a tenth
		tolerance  = 1e-14
	)
	least := math.Inf(1)
	setbacks := 0
	for range maxSteps {
		s.work += stepCost(s.game)
		size := s.evaluate(x)
		if !(size < 0.9*least) {
			setbacks++
		}
		if size == 0 || size < tolerance && size > least/4 {
			return true
		}
		if setbacks > maxSetback || !(size < 1e3) || ctx.Err() != nil {
			return false
		}
		least = min(least, size)
		step := s.newtonStep(x, min(2, 1e7*size))
		if step == nil {
			step = s.dampedStep(x, float64(0.1*size*size)+1e-15)
		}
		floats.Sub(x, step)
	}
	return s.evaluate(x) < tolerance
}

// newtonStep returns nil if the step would be too long to trust.
func (s *indifference) newtonStep(x []float64, longest float64) []float64 {
	const leastPivot = 1e-13
	factors := s.linearize(x)
	s.lu.Factor()
	for i := range s.size {
		if math.Abs(factors.At(i, i)) < leastPivot {
			return nil
		}
	}
	step := slices.Clone(s.residual)
	s.lu.Solve(step, 1)
	if !(floats.Norm(step, math.Inf(1)) <= longest) {
		return nil
	}
	return step
}

// dampedStep solves (JᵀJ + damping·I)·step = Jᵀ·residual.
func (s *indifference) dampedStep(x []float64, damping float64) []float64 {
	jacobian := mat.DenseCopyOf(s.linearize(x))
	step := make([]float64, s.size)
	for i, residual := range s.residual {
		floats.AddScaled(step, residual, jacobian.RawRowView(i))
	}
	if !factorNormalEquations(s.lu, jacobian, damping) {
		return make([]float64, s.size)
	}
	s.lu.Solve(step, 1)
	return step
}

// factorNormalEquations factors JᵀJ + damping·I, and reports whether that is regular.
func factorNormalEquations(lu *homotopy.LU, jacobian *mat.Dense, damping float64) bool {
	lu.Matrix.Mul(jacobian.T(), jacobian)
	size, _ := jacobian.Dims()
	for i := range size {
		lu.Matrix.RawRowView(i)[i] += damping
	}
	return lu.Factor() != 0
}

// polish returns an equilibrium near x, or nil. It solves the equations of the actions whose probability outweighs
// their shortfall, then drops those that come out negative or adds the one that earns most, a few times over.
func polish(ctx context.Context, g game, x []float64) []float64 {
	const maxRounds = 6
	l := g.strategies()
	short, _ := shortfalls(g, x)
	used := l.supportWhere(func(i int) bool { return x[i] > short[i] })
	for range maxRounds {
		if slices.Contains(used.shape(), 0) {
			return nil
		}
		system := newIndifference(g.restrict(used))
		part := l.gather(used, x)
		if !system.solve(ctx, part) {
			return nil
		}
		x = l.scatter(used, part)
		next := l.supportWhere(func(i int) bool { return x[i] > tinyChance })
		if next.equal(used) {
			l.normalize(x)
			short, gap := shortfalls(g, x)
			if gap <= solvedGap {
				return x
			}
			next = l.supportWhere(func(i int) bool { return x[i] > 0 || short[i] == 0 })
		}
		if next.equal(used) {
			return nil
		}
		used = next
	}
	return nil
}
