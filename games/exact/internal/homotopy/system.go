package homotopy

import (
	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/lapack/lapack64"
	"gonum.org/v1/gonum/mat"
)

// System is a smooth map H from n+1 unknowns to n residuals, with a way to solve its linearization.
// A system whose Jacobian has no structure to exploit is made by [Dense].
type System interface {
	// Residual sets h to H(x).
	Residual(h, x []float64)
	// Factor prepares [System.Solve] for the square matrix that is the Jacobian at x with border as its last row.
	// It returns the sign of the determinant, or 0 if the matrix is singular.
	Factor(x, border []float64) (sign int)
	// Solve replaces a right-hand side of n+1 numbers by the solution.
	Solve(rhs []float64)
}

// Equations are a smooth map H from n+1 unknowns to n residuals.
type Equations interface {
	// Residual sets h to H(x).
	Residual(h, x []float64)
	// Jacobian fills in ∂Hᵢ/∂xⱼ in the first n rows of a matrix of n+1 columns, which is zero on entry.
	Jacobian(jacobian *mat.Dense, x []float64)
}

// Dense returns the system that solves the linearization of n equations by LU factorization.
func Dense(equations Equations, n int) System { return &denseSystem{equations, NewLU(n + 1)} }

type denseSystem struct {
	Equations
	lu *LU
}

func (s *denseSystem) Factor(x, border []float64) int {
	s.lu.Matrix.Zero()
	s.Jacobian(s.lu.Matrix, x)
	s.lu.Matrix.SetRow(len(x)-1, border)
	return s.lu.Factor()
}

func (s *denseSystem) Solve(rhs []float64) { s.lu.Solve(rhs, 1) }

// LU is a square matrix that is factored in place. Unlike mat.LU it neither copies the matrix nor estimates its
// condition, which would cost more than the factorization at the sizes of most games.
type LU struct {
	Matrix *mat.Dense
	pivots []int
}

// NewLU returns an n×n matrix of zeros.
func NewLU(n int) *LU { return &LU{mat.NewDense(n, n, nil), make([]int, n)} }

// Factor replaces Matrix by its factors, and returns the sign of its determinant, or 0 if it is singular.
func (lu *LU) Factor() (sign int) {
	if !lapack64.Getrf(lu.Matrix.RawMatrix(), lu.pivots) {
		return 0
	}
	sign = 1
	for i, pivot := range lu.pivots {
		if (pivot != i) != (lu.Matrix.At(i, i) < 0) {
			sign = -sign
		}
	}
	return sign
}

// Solve replaces right-hand sides, laid out row by row in so many columns, by the solutions.
func (lu *LU) Solve(rhs []float64, columns int) {
	b := blas64.General{Rows: len(lu.pivots), Cols: columns, Stride: columns, Data: rhs}
	lapack64.Getrs(blas.NoTrans, lu.Matrix.RawMatrix(), b, lu.pivots)
}
