package simplex

import (
	"context"
	"errors"
	"slices"
)

// walkPerturbation is large beside rounding and small beside the gaps in ordinary data.
const walkPerturbation = 1e-9

// Start puts f at the origin of the polytope A·x ≤ b, x ≥ 0, for a caller that chooses
// the path itself. The right-hand side is perturbed, so that the path meets no ties.
func (f *Float) Start(a, b []float64) {
	f.load(a, b, make([]float64, len(a)/len(b)))
	for i := range b {
		f.row(i)[f.n+1] = b[i] + float64(walkPerturbation*jitter(i))
	}
}

// Enter raises a variable (j for x[j], n+i for the slack of constraint i) from zero until another falls to zero, and
// returns that one. It is -1 if the variable is already basic or no pivot is large enough.
func (f *Float) Enter(variable int) int {
	col := slices.Index(f.nonbasic, variable)
	if col < 0 {
		return -1
	}
	rates, slack := f.column(col)
	r := ratioTest(rates, slack, 0)
	if r < 0 {
		return -1
	}
	f.pivot(r, col, false)
	return f.nonbasic[col]
}

// IsBasic reports whether a variable, numbered as for Enter, is in the basis.
func (f *Float) IsBasic(variable int) bool { return slices.Contains(f.basic, variable) }

// Vertex is the exact x of a basis, and whether there is one that meets all constraints.
func (p Program) Vertex(ctx context.Context, basis Basis) (x Vector, ok bool, err error) {
	primal, _, err := p.systems(ctx, basis)
	if errors.Is(err, errSingular) {
		return x, false, nil
	}
	if err != nil {
		return x, false, err
	}
	x, err = primal.lift(ctx, 0)
	if err != nil {
		return x, false, err
	}
	x = x.scatter(basis.Cols, len(p.C))
	return x, nonNegative(x.Num, p.primalSlacks(x)), nil
}
