// Package tableau is exact pivoting on integer tableaux, which the exact simplex method, Lemke–Howson and Lemke's
// algorithm share.
//
// Pivoting is fraction-free (Edmonds 1967, Bareiss 1968). All cells are integers over one denominator, the
// determinant d of the basis. A pivot on the cell p in row r and column c replaces each cell outside that row and
// column by
//
//	a[i][j] ← (a[i][j]·p − a[i][c]·a[r][j]) / d
//
// and then d by p. Every cell is a minor of the first tableau, so the division is exact and no fraction is ever
// reduced.
//
// Ties in the ratio test are broken by the lexicographic rule (Dantzig, Orden and Wolfe 1955), so a degenerate
// problem cannot cycle.
package tableau
