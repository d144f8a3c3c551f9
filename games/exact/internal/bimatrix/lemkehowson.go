package bimatrix

import (
	"context"
	"math/big"
	"slices"

	"github.com/nashlab/nashlab/games/exact/internal/complementary"
	"github.com/nashlab/nashlab/games/exact/internal/rational"
	"github.com/nashlab/nashlab/games/exact/internal/simplex"
)

// minFloatCells is the size of game from which a path is first followed in floats.
const minFloatCells = 400

// One finds an equilibrium by the method of Lemke and Howson (1964).
//
// The pair of origins has all labels. The method drops one, by leaving the facet that has it. The edge ends at a
// vertex that picks up a label which the other point has too, so that point drops it next. The path ends when the
// missing label is picked up again.
func (g *Game) One(ctx context.Context) (Equilibrium, error) {
	polyhedra := make([]complementary.Polyhedron, 2)
	for player, p := range g.polytopes {
		polyhedra[player].Program = p
		if len(p.A) >= minFloatCells {
			polyhedra[player].FloatA, polyhedra[player].FloatB = inFloats(p)
		}
	}
	return complementary.Follow(polyhedra, func(walkers []complementary.Walker, exact bool) (Equilibrium, error) {
		return g.tryLabels(ctx, walkers, exact)
	})
}

// inFloats scales and shifts a polytope's cells into (1, 2]. That changes no basis, and keeps them far from zero.
func inFloats(p simplex.Program) (a, b []float64) {
	largest := slices.MaxFunc(p.A, func(a, b big.Int) int { return a.Cmp(&b) })
	a = make([]float64, len(p.A))
	for i := range a {
		a[i] = 1 + rational.Quotient(&p.A[i], &largest)
	}
	return a, slices.Repeat([]float64{1}, len(p.B))
}

// tryLabels follows the path of each missing label for a few steps, then for more. The lengths of the paths differ
// so much that this is faster than following one to its end (Codenotti, De Rossi and Pagan 2008).
// A path in floats may cycle, so there the steps have a limit.
func (g *Game) tryLabels(ctx context.Context, walkers []complementary.Walker, exact bool) (Equilibrium, error) {
	for steps := 24; exact || steps <= 50*g.labels(); steps *= 4 {
		for missing := range g.labels() {
			ended, err := g.followPath(ctx, walkers, missing, steps)
			if err != nil {
				return Equilibrium{}, err
			}
			if ended {
				return g.equilibriumAt(ctx, walkers)
			}
			for _, w := range walkers {
				w.Restart()
			}
		}
	}
	return Equilibrium{}, complementary.ErrLost
}

// followPath drops a label at the origins, and reports whether the path ends within so many steps.
func (g *Game) followPath(ctx context.Context, walkers []complementary.Walker, missing, steps int) (bool, error) {
	player := 0
	if missing >= len(g.kept[0]) {
		player = 1
	}
	label := missing
	for range steps {
		left, err := walkers[player].Enter(ctx, g.variable(player, label))
		if err != nil {
			return false, err
		}
		label = g.label(player, left)
		if label == missing {
			return true, nil
		}
		player = 1 - player
	}
	return false, nil
}

// equilibriumAt normalizes the vertices at the end of a path.
func (g *Game) equilibriumAt(ctx context.Context, walkers []complementary.Walker) (e Equilibrium, err error) {
	for player, w := range walkers {
		z, err := w.Vertex(ctx)
		if err != nil {
			return e, err
		}
		if z.Sum().Sign() == 0 { // rounding has led back to the origin
			return e, complementary.ErrLost
		}
		e[player] = g.strategy(player, z)
	}
	return e, nil
}
