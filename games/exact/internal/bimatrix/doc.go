// Package bimatrix finds exact equilibria of two-player games in normal form.
//
// With positive payoff matrices A and B, the players' best-response polytopes are
//
//	P = {x ≥ 0 : Bᵀ·x ≤ 1},  Q = {y ≥ 0 : A·y ≤ 1}
//
// Every action of either player is a label, rows first. A point has a label if that action of its own is unused, or
// that action of the opponent is a best response. Two points other than the origins that have all labels between
// them are, once normalized, an equilibrium, and it is extreme if both are vertices (von Stengel 2002).
//
// [Game.One] follows a path of edges to one such pair, and [Game.All] finds every pair by branching on labels.
package bimatrix
