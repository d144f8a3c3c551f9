package simplex

import (
	"context"
	"math"
	"slices"

	"github.com/nashlab/nashlab/internal/num/vec"
)

const (
	feasibleTol     = 1e-14 // a value or a reduced cost this far below zero counts as zero
	pivotTol        = 1e-9  // a cell this small beside its line's largest is never a pivot
	residualTol     = 1e-12 // a solution with a larger residual is computed again from its basis
	uncheckedPivots = 16    // up to so many pivots, the rounding error is too small to be worth a check
)

// perturbations are the sizes of the perturbations that keep degenerate programs from
// stalling. Each round starts from the basis that the one before it reached.
var perturbations = [...]float64{1e-7, 1e-9, 1e-11, 1e-12, 1e-13}

// Float is the workspace of the floating-point method: steepest-edge primal and dual
// simplex on a condensed tableau. The zero value is ready, and once grown it
// allocates nothing. The data should be scaled to about 1.
type Float struct {
	// X and Y are the primal and dual solutions, valid until the next Solve.
	X, Y []float64

	m, n int
	// Beside the m×n body, column n is the right-hand side and row m the reduced
	// costs; column n+1 and row m+1 are perturbed copies of those.
	cells    []float64
	basic    []int // by row: j for x[j], n+i for the slack of constraint i
	nonbasic []int
	weights  []float64 // squared lengths of the edges
	products []float64 // scratch: inner products of columns
	line     []float64 // scratch: the input of a ratio test
	pivots   int
}

// Solve looks for an optimum, and fails only if ctx ends. In an ill-conditioned program X and Y may be far from
// optimal, so the caller must check them.
func (f *Float) Solve(ctx context.Context, a, b, c []float64) error {
	return f.solveFrom(ctx, a, b, c, Basis{})
}

// Resolve is Solve from the basis that the last one reached, for a program of the
// same shape. Where that basis is still optimal, it stays.
func (f *Float) Resolve(ctx context.Context, a, b, c []float64) error {
	return f.solveFrom(ctx, a, b, c, f.Basis())
}

// solveFrom optimizes from a basis, and up to twice more from the basis reached if the residual is large.
func (f *Float) solveFrom(ctx context.Context, a, b, c []float64, start Basis) error {
	for attempt := 0; ; attempt++ {
		if err := f.factorize(ctx, a, b, c, start); err != nil {
			return err
		}
		if err := f.optimize(ctx); err != nil {
			return err
		}
		f.read()
		if f.pivots <= uncheckedPivots || attempt == 2 || f.residual(a, b, c) <= residualTol {
			return nil
		}
		start = f.Basis()
	}
}

// Basis is where the last Solve ended.
func (f *Float) Basis() Basis {
	var basis Basis
	for _, v := range f.nonbasic {
		if v >= f.n {
			basis.Rows = append(basis.Rows, v-f.n)
		}
	}
	for _, v := range f.basic {
		if v < f.n {
			basis.Cols = append(basis.Cols, v)
		}
	}
	slices.Sort(basis.Rows)
	slices.Sort(basis.Cols)
	return basis
}

func (f *Float) row(i int) []float64 { return f.cells[i*(f.n+2):][:f.n+2] }

// load sets up the tableau at the origin.
func (f *Float) load(a, b, c []float64) {
	m, n := len(b), len(c)
	f.m = m
	f.n = n
	f.pivots = 0
	f.cells = vec.Zeros(f.cells, (m+2)*(n+2))
	f.basic = vec.Zeros(f.basic, m)
	f.nonbasic = vec.Zeros(f.nonbasic, n)
	f.weights = vec.Zeros(f.weights, n)
	f.products = vec.Zeros(f.products, n)
	f.line = vec.Zeros(f.line, 2*max(m, n))
	for i := range m {
		row := f.row(i)
		copy(row, a[i*n:][:n])
		row[n] = b[i]
		f.basic[i] = n + i
	}
	costs := f.row(m)
	for j := range n {
		costs[j] = -c[j]
		f.nonbasic[j] = j
	}
}

// read copies the basic solution to X and Y.
func (f *Float) read() {
	f.X = vec.Zeros(f.X, f.n)
	f.Y = vec.Zeros(f.Y, f.m)
	for i, v := range f.basic {
		if x := f.row(i)[f.n]; v < f.n && x > feasibleTol {
			f.X[v] = x
		}
	}
	for j, v := range f.nonbasic {
		if y := f.row(f.m)[j]; v >= f.n && y > feasibleTol {
			f.Y[v-f.n] = y
		}
	}
}

// residual is the largest violation by X and Y of primal feasibility, dual feasibility or a zero duality gap.
func (f *Float) residual(a, b, c []float64) float64 {
	worst := 0.0
	gap := 0.0
	clear(f.products)
	for i, y := range f.Y {
		row := a[i*f.n:][:f.n]
		worst = max(worst, vec.Dot(row, f.X)-b[i])
		gap += float64(y * b[i])
		vec.AddScaled(f.products, y, row)
	}
	for j, x := range f.X {
		worst = max(worst, c[j]-f.products[j])
		gap -= float64(x * c[j])
	}
	return max(worst, math.Abs(gap))
}

// factorize pivots from the data straight to a basis, by elimination with partial pivoting. That discards the rounding
// error which a longer sequence of pivots has accumulated.
func (f *Float) factorize(ctx context.Context, a, b, c []float64, basis Basis) error {
	f.load(a, b, c)
	for _, col := range basis.Cols {
		if err := ctx.Err(); err != nil {
			return err
		}
		best := -1
		largest := pivotTol
		for _, i := range basis.Rows {
			if size := math.Abs(f.row(i)[col]); f.basic[i] >= f.n && size > largest {
				best = i
				largest = size
			}
		}
		if best >= 0 {
			f.pivot(best, col, false)
		}
	}
	return nil
}
