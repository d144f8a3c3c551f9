package bimatrix

import (
	"context"
	"errors"
	"math/big"
	"slices"

	"github.com/nashlab/nashlab/games/exact/internal/simplex"
	"github.com/nashlab/nashlab/games/exact/internal/tableau"
)

// floatFrom is the number of cells from which a path is first followed in floats.
const floatFrom = 400

var errLost = errors.New("rounding lost the path")

// One finds an equilibrium by the method of Lemke and Howson. A large game is tried in
// floats first, and the vertices that the path ends at are proved exactly.
func (g *Game) One(ctx context.Context) (Equilibrium, error) {
	if len(g.kept[0])*len(g.kept[1]) >= floatFrom {
		e, err := g.follow(ctx, [2]walker{g.newFloatWalker(0), g.newFloatWalker(1)}, 50*g.labels())
		if !errors.Is(err, errLost) {
			return e, err
		}
	}
	return g.follow(ctx, [2]walker{g.newExactWalker(0), g.newExactWalker(1)}, 0)
}

// A walker moves along the edges of one polytope.
type walker interface {
	restart()
	// enter raises a variable until another is zero, and returns that one.
	enter(ctx context.Context, variable int) (int, error)
	vertex(ctx context.Context) (simplex.Vector, error)
}

// follow tries the path of each label for a few steps, then for more. Their lengths
// differ so much that this beats staying with one (Codenotti, De Rossi and Pagan 2008).
// Past maxSteps (0 for no limit), the path counts as lost.
func (g *Game) follow(ctx context.Context, walkers [2]walker, maxSteps int) (Equilibrium, error) {
	for steps := 24; maxSteps == 0 || steps <= maxSteps; steps *= 4 {
		for missing := range g.labels() {
			arrived, err := g.path(ctx, walkers, missing, steps)
			if err != nil {
				return Equilibrium{}, err
			}
			if arrived {
				return g.arrival(ctx, walkers)
			}
		}
	}
	return Equilibrium{}, errLost
}

// path gives up one label at the origins. Each step then picks up a label that the
// other point has, and that one gives it up next, until the missing one comes back.
func (g *Game) path(ctx context.Context, walkers [2]walker, missing, steps int) (arrived bool, err error) {
	walkers[0].restart()
	walkers[1].restart()
	player, label := 0, missing
	if missing >= len(g.kept[0]) {
		player = 1
	}
	for range steps {
		left, err := walkers[player].enter(ctx, g.variable(player, label))
		if err != nil {
			return false, err
		}
		if label = g.label(player, left); label == missing {
			return true, nil
		}
		player = 1 - player
	}
	return false, nil
}

func (g *Game) arrival(ctx context.Context, walkers [2]walker) (e Equilibrium, err error) {
	for player, w := range walkers {
		z, err := w.vertex(ctx)
		if err != nil {
			return e, err
		}
		e[player] = g.strategy(player, z)
	}
	return e, nil
}

// An exactWalker breaks ties lexicographically, so its paths always end.
type exactWalker struct {
	game        *Game
	player      int
	origin, now *tableau.Tableau
}

func (g *Game) newExactWalker(player int) walker {
	return exactWalker{g, player, g.origin(player), new(tableau.Tableau)}
}

func (w exactWalker) restart() { w.now.Set(w.origin) }

func (w exactWalker) enter(ctx context.Context, variable int) (int, error) {
	col := w.now.Col(variable)
	err := w.now.Pivot(ctx, w.now.Leaving(col), col)
	return w.now.Nonbasic(col), err
}

func (w exactWalker) vertex(context.Context) (simplex.Vector, error) {
	return w.game.point(w.player, w.now), nil
}

type floatWalker struct {
	polytope simplex.Program
	a, b     []float64
	now      *simplex.Float
}

func (g *Game) newFloatWalker(player int) walker {
	p := g.polytopes[player]
	largest := slices.MaxFunc(p.A, func(a, b big.Int) int { return a.Cmp(&b) })
	w := floatWalker{p, make([]float64, len(p.A)), slices.Repeat([]float64{1}, len(p.B)), new(simplex.Float)}
	for i := range w.a {
		// A shift changes no basis, and this one keeps every cell far from zero.
		w.a[i] = 1 + simplex.Ratio(&p.A[i], &largest)
	}
	return w
}

func (w floatWalker) restart() { w.now.Start(w.a, w.b) }

func (w floatWalker) enter(ctx context.Context, variable int) (int, error) {
	if left := w.now.Enter(variable); left >= 0 {
		return left, ctx.Err()
	}
	return 0, errLost
}

func (w floatWalker) vertex(ctx context.Context) (simplex.Vector, error) {
	z, ok, err := w.polytope.Vertex(ctx, w.now.Basis())
	if err == nil && (!ok || z.Sum().Sign() == 0) {
		err = errLost
	}
	return z, err
}
