// Package complementary follows a path of complementary pivots: first in floating point, and if that fails, in
// integers. Lemke–Howson and Lemke's algorithm differ only in their rule for which variable enters next, which is
// the caller's.
//
// A path in floats is fast, but rounding can lead it astray. So the vertex at its end is solved in integers and
// checked against every constraint. The basis is complementary, so a vertex that is feasible is a solution, whatever
// the path to it. A path in integers breaks ties lexicographically, and so never meets a basis twice.
package complementary

import (
	"context"
	"errors"

	"github.com/nashlab/nashlab/games/exact/internal/simplex"
	"github.com/nashlab/nashlab/games/exact/internal/tableau"
)

// Errors that end a path.
var (
	ErrLost = errors.New("the path in floating point did not reach a solution")
	ErrRay  = errors.New("the path ended on a ray")
	ErrWork = errors.New("the path is past its budget of pivots")
)

// A Polyhedron is the set A·x ≤ B, x ≥ 0 of a program, whose origin is feasible.
type Polyhedron struct {
	simplex.Program

	// FloatA and FloatB are A and B scaled to about 1, in a way that keeps the feasible bases.
	// If they are nil, no path is followed in floats.
	FloatA, FloatB []float64

	FloatMeter, ExactMeter *tableau.Meter // each may be nil
}

// A Walker moves along the edges of a polyhedron, starting at the origin.
// Variable j is x[j], and variable n+i is the slack of constraint i.
type Walker interface {
	// Restart goes back to the origin.
	Restart()
	// Enter raises a variable from zero until another falls to zero, and returns that one.
	Enter(ctx context.Context, variable int) (left int, err error)
	// Positive reports whether a variable is above zero.
	Positive(variable int) bool
	// Vertex returns the exact x of the current basis.
	Vertex(ctx context.Context) (simplex.Vector, error)
}

// Follow calls path with a walker in floats for each polyhedron. If that returns ErrLost, it calls path again with
// exact walkers.
func Follow[T any](polyhedra []Polyhedron, path func(walkers []Walker, exact bool) (T, error)) (T, error) {
	var walkers []Walker
	for _, p := range polyhedra {
		if p.FloatA != nil {
			w := floatWalker{p, new(simplex.Float)}
			w.Restart()
			walkers = append(walkers, w)
		}
	}
	if len(walkers) == len(polyhedra) {
		if end, err := path(walkers, false); !errors.Is(err, ErrLost) {
			return end, err
		}
	}
	walkers = nil
	for _, p := range polyhedra {
		walkers = append(walkers, exactWalker{p, p.Tableau()})
	}
	return path(walkers, true)
}

// A floatWalker fails with ErrLost, whatever the cause, unless the context ends.
type floatWalker struct {
	Polyhedron
	current *simplex.Float
}

func (w floatWalker) Restart() { w.current.Start(w.FloatA, w.FloatB) }

// Positive takes every basic variable to be positive, as it is in the perturbed polyhedron.
func (w floatWalker) Positive(variable int) bool { return w.current.IsBasic(variable) }

func (w floatWalker) Enter(ctx context.Context, variable int) (int, error) {
	if !w.FloatMeter.ChargeFloats(len(w.A)) {
		return 0, ErrLost
	}
	left := w.current.Enter(variable)
	if left < 0 {
		return 0, ErrLost
	}
	return left, ctx.Err()
}

func (w floatWalker) Vertex(ctx context.Context) (simplex.Vector, error) {
	x, feasible, err := w.Program.Vertex(ctx, w.current.Basis())
	if err == nil && !feasible {
		return x, ErrLost
	}
	return x, err
}

type exactWalker struct {
	Polyhedron
	current *tableau.Tableau
}

func (w exactWalker) Restart() { w.current.Load(w.A, w.B) }

func (w exactWalker) Positive(variable int) bool {
	row := w.current.Row(variable)
	return row >= 0 && w.current.RHS(row).Sign() > 0
}

func (w exactWalker) Enter(ctx context.Context, variable int) (int, error) {
	col := w.current.Col(variable)
	row := w.current.Leaving(col)
	if row < 0 {
		return 0, ErrRay
	}
	if !w.ExactMeter.Charge(len(w.A), w.current.At(row, col)) {
		return 0, ErrWork
	}
	left := w.current.Basic(row)
	return left, w.current.Pivot(ctx, row, col)
}

func (w exactWalker) Vertex(context.Context) (simplex.Vector, error) {
	return simplex.BasicSolution(w.current, len(w.C)), nil
}
