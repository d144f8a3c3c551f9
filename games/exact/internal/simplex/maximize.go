package simplex

import (
	"context"
	"math/big"

	"github.com/nashlab/nashlab/games/exact/internal/rational"
)

// Maximize is Exact, guided by Float on a copy with each row scaled to about 1.
// The search begins at a basis, feasible or not; the empty one is the origin.
func Maximize(ctx context.Context, p Program, start Basis) (x, y Vector, err error) {
	n := len(p.C)
	a := make([]float64, len(p.A))
	b := make([]float64, len(p.B))
	c := make([]float64, n)
	for i := range b {
		b[i] = rational.Quotient(&p.B[i], scaleDown(a[i*n:][:n], p.A[i*n:][:n]))
	}
	scaleDown(c, p.C)
	var f Float
	if err := f.solveFrom(ctx, a, b, c, start); err != nil {
		return x, y, err
	}
	return Exact(ctx, p, f.Basis(), 0)
}

// scaleDown divides a row by its largest magnitude, and returns that.
func scaleDown(dst []float64, row []big.Int) *big.Int {
	largest := big.NewInt(1)
	for j := range row {
		if row[j].CmpAbs(largest) > 0 {
			largest.Abs(&row[j])
		}
	}
	for j := range row {
		dst[j] = rational.Quotient(&row[j], largest)
	}
	return largest
}
