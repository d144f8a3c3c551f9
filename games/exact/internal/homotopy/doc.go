// Package homotopy follows the curve of solutions of n equations H(x) = 0 in n+1 unknowns. The last unknown is the
// homotopy's parameter. Each form of game supplies its own [System].
//
// The method is the Euler–Newton predictor and corrector of Allgower and Georg (Numerical Continuation Methods, 1990).
// The curve is parametrized by arc length, so it can be followed where the parameter turns back. From a point x with
// the unit tangent t, the predictor is x + h·t. There the Jacobian, with t as a last row, is factored once. The
// corrector takes chord steps with those factors, in the hyperplane normal to t. The same factors give the next
// tangent. The step h grows while the corrector contracts quickly and the tangent turns little.
//
// The determinant of that bordered matrix keeps its sign along a regular curve. A change of sign means either a jump
// to another curve, which a shorter step avoids, or a bifurcation, which persists and is crossed straight on.
package homotopy
