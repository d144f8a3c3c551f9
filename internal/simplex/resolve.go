package simplex

import "context"

// Resolve is Solve from the basis that the last one reached, for a program of the
// same shape. Where that basis is still optimal, it stays.
func (f *Float) Resolve(ctx context.Context, a, b, c []float64) error {
	return f.solveFrom(ctx, a, b, c, f.Basis())
}
