package homotopy

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// The reasons for which a path is given up.
var (
	ErrStalled = errors.New("the path has a singular point that cannot be passed")
	ErrBudget  = errors.New("the path is longer than the budget")
)

// A step is accepted within these limits, and the next one aims at half of each.
const (
	maxContraction = 0.5 // the ratio of one correction to the one before
	maxCorrection  = 0.6 // the length of the first correction
	maxAngle       = 0.5 // between successive tangents, in radians
)

const (
	firstStep      = 0.1
	shortestStep   = 1e-10 // relative to the size of the point, as are the next three
	bifurcationGap = 1e-5  // a change of orientation within so short a step is a bifurcation
	looseTolerance = 1e-8  // of points on the way
	tightTolerance = 1e-13 // of the point that AdvanceTo ends at
	maxCorrections = 25
)

// Path is a point that moves along a curve.
type Path struct {
	X       []float64 // the point, whose last entry is the parameter
	Tangent []float64 // of length 1, in the direction of travel
	Budget  int       // how many more factorizations may be spent

	// crossing is the longest step, relative to the size of the point, in which a change of orientation is taken for
	// a bifurcation. Where many branches meet, rounding error stalls a path before it has come as near as the default.
	crossing float64

	system      System
	step        float64
	tolerance   float64 // of points on the way, relative to their size
	orientation int     // the sign of the bordered Jacobian's determinant

	next, nextTangent, correction []float64
}

// Start returns the path that leaves a solution x in the direction of a growing parameter.
// The Jacobian in the other unknowns must be regular there.
func Start(system System, x []float64, budget int) (*Path, error) {
	p := &Path{
		X:           slices.Clone(x),
		Tangent:     parameterAxis(len(x)),
		Budget:      budget,
		crossing:    bifurcationGap,
		system:      system,
		step:        firstStep,
		tolerance:   looseTolerance,
		next:        make([]float64, len(x)),
		nextTangent: make([]float64, len(x)),
		correction:  make([]float64, len(x)),
	}
	p.orientation = p.refreshTangent()
	if p.orientation == 0 {
		return nil, ErrStalled
	}
	return p, nil
}

// Parameter returns the last entry of X.
func (p *Path) Parameter() float64 { return p.X[len(p.X)-1] }

// Advance takes one step, of the longest length that it trusts.
func (p *Path) Advance(ctx context.Context) error {
	for tries := 0; ; tries++ {
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case p.Budget <= 0:
			return ErrBudget
		case p.step < shortestStep*magnitude(p.X):
			return ErrStalled
		}
		if strain, ok := p.tryStep(); ok {
			p.X, p.next = p.next, p.X
			p.Tangent, p.nextTangent = p.nextTangent, p.Tangent
			p.step /= max(2*strain, 0.5)
			return nil
		}
		p.step /= 2
		if tries == 1 { // the tangent was taken at the predictor, and its error does not shrink with the step
			p.refreshTangent()
		}
	}
}

// AdvanceTo goes on until the parameter first has a given value, which must be above its present one.
// The point is then accurate to rounding error.
func (p *Path) AdvanceTo(ctx context.Context, parameter float64) error {
	x := make([]float64, len(p.X))
	tangent := make([]float64, len(p.X))
	for {
		copy(x, p.X)
		copy(tangent, p.Tangent)
		orientation := p.orientation
		if err := p.Advance(ctx); err != nil {
			return err
		}
		if p.Parameter() < parameter {
			continue
		}
		length := floats.Distance(x, p.X, 2)
		if p.landBetween(x, parameter, length) {
			return nil
		}
		copy(p.X, x)
		copy(p.Tangent, tangent)
		p.orientation = orientation
		p.step = length / 4
	}
}

// retries are the settings under which [Path.Reach] follows a path again. Longer crossings pass the points where many
// branches fork at once. Far along a path, a tolerance relative to the point's size can be too coarse for its small
// entries.
var retries = []struct{ crossing, tolerance float64 }{
	{1e-4, looseTolerance}, {1e-3, looseTolerance}, {1e-2, looseTolerance}, {1e-1, looseTolerance},
	{bifurcationGap, 1e-10}, {bifurcationGap, 1e-12},
}

// Reach is [Path.AdvanceTo] for a path that ties may stall. It then goes back to where it began, and tries again.
func (p *Path) Reach(ctx context.Context, parameter float64) error {
	x := slices.Clone(p.X)
	tangent := slices.Clone(p.Tangent)
	orientation, step := p.orientation, p.step
	err := p.AdvanceTo(ctx, parameter)
	for _, retry := range retries {
		if !errors.Is(err, ErrStalled) {
			break
		}
		copy(p.X, x)
		copy(p.Tangent, tangent)
		p.orientation = orientation
		p.step = step
		p.crossing = retry.crossing
		p.tolerance = retry.tolerance
		err = p.AdvanceTo(ctx, parameter)
	}
	return err
}

// landBetween moves X back along the last step to a value of the parameter, by Newton's method with that held fixed.
// It reports whether that converged near the chord of the step.
func (p *Path) landBetween(from []float64, parameter, length float64) bool {
	last := len(p.X) - 1
	share := (parameter - from[last]) / (p.X[last] - from[last])
	for i, x := range from {
		p.next[i] = x + float64(share*(p.X[i]-x))
	}
	p.next[last] = parameter
	axis := parameterAxis(len(p.X))
	moved, previous := 0.0, math.Inf(1)
	for range maxCorrections {
		if p.factor(p.next, axis) == 0 {
			return false
		}
		size := p.correct()
		p.next[last] = parameter
		moved += size
		if !(moved < length/4+looseTolerance*magnitude(p.X)) {
			return false
		}
		// In an ill-conditioned system the corrections stop shrinking above the tight tolerance.
		if size <= tightTolerance*magnitude(p.X) || size <= looseTolerance*magnitude(p.X) && size > previous/2 {
			copy(p.X, p.next)
			return true
		}
		previous = size
	}
	return false
}

// tryStep sets next and nextTangent. The strain is the step's length as a share of the longest that would be accepted.
func (p *Path) tryStep() (strain float64, ok bool) {
	floats.AddScaledTo(p.next, p.X, p.step, p.Tangent)
	orientation := p.factor(p.next, p.Tangent)
	scale := magnitude(p.X)
	if orientation == 0 || orientation != p.orientation && p.step > p.crossing*scale {
		return 0, false
	}
	p.solveTangent(p.nextTangent)
	// The angle is about the distance between the unit tangents, and grows in proportion to the step.
	// The corrections grow with its square.
	strain = floats.Distance(p.Tangent, p.nextTangent, 2) / maxAngle
	size := p.correct()
	strain = max(strain, math.Sqrt(size/maxCorrection))
	for i := 0; !(size <= p.tolerance*scale); i++ {
		previous := size
		size = p.correct()
		strain = max(strain, math.Sqrt(size/previous/maxContraction))
		if !(strain <= 1) || i == maxCorrections {
			return 0, false
		}
	}
	if !(strain <= 1) {
		return 0, false
	}
	p.orientation = orientation
	return strain, true
}

// correct takes one chord step from next, normal to the border of the last factorization, and returns its length.
func (p *Path) correct() float64 {
	last := len(p.X) - 1
	p.system.Residual(p.correction[:last], p.next)
	p.correction[last] = 0
	p.system.Solve(p.correction)
	floats.Sub(p.next, p.correction)
	return floats.Norm(p.correction, 2)
}

// refreshTangent computes the tangent at X itself, and returns the orientation there.
func (p *Path) refreshTangent() int {
	orientation := p.factor(p.X, p.Tangent)
	if orientation != 0 {
		p.solveTangent(p.Tangent)
	}
	return orientation
}

// solveTangent sets tangent to the unit vector in the Jacobian's kernel that makes an acute angle with the border.
func (p *Path) solveTangent(tangent []float64) {
	clear(tangent)
	tangent[len(tangent)-1] = 1
	p.system.Solve(tangent)
	floats.Scale(1/floats.Norm(tangent, 2), tangent)
}

func (p *Path) factor(x, border []float64) int {
	p.Budget--
	return p.system.Factor(x, border)
}

func parameterAxis(size int) []float64 {
	axis := make([]float64, size)
	axis[size-1] = 1
	return axis
}

func magnitude(x []float64) float64 { return max(1, floats.Norm(x, math.Inf(1))) }
