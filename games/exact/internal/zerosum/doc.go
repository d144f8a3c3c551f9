// Package zerosum solves zero-sum matrix games, in floats or exactly.
//
// A matrix is stored row by row and holds the payoffs of the row player, who maximizes. It has at least one cell,
// and every cell is finite.
//
// A saddle point is taken if there is one. Otherwise the payoffs are shifted and scaled to be positive, and the game
// is the linear program (Dantzig 1951)
//
//	maximize Σx  subject to  A·x ≤ 1, x ≥ 0
//
// The value is 1/Σx. The column player's strategy is x normalized, and the row player's is the dual solution
// normalized.
package zerosum
