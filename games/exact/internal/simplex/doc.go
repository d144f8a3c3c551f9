// Package simplex solves dense linear programs whose origin is feasible:
//
//	maximize c·x  subject to  A·x ≤ b, x ≥ 0,  where b ≥ 0.
//
// Matrices are stored row by row. Pivoting in big integers is slow, so an exact answer is reached in three steps:
//
// First, [Float] finds a basis that is optimal up to rounding, by the steepest-edge simplex method (float.go,
// steps.go).
//
// Second, [Exact] solves the equations of that basis by p-adic lifting (lift.go), and checks the primal solution x
// and the dual solution y against every constraint. They are complementary by construction, so if both are feasible,
// both are optimal.
//
// Third, if rounding chose a wrong basis, [Exact] repairs it by pivoting in integers (repair.go), on only the rows
// and columns that have been basic or violated so far.
package simplex
