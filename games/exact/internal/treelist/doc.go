// Package treelist lists the equilibria of a game tree, one for each outcome, in exact arithmetic.
//
// An outcome is the play at the decisions that are reached. Many strategies share one, and they differ in what they
// threaten off the path. So the search first fixes an outcome, and then looks for play off the path that supports it
// (search.go): as a Nash equilibrium, and if possible as a subgame-perfect (Selten 1965) and a weak perfect Bayesian
// one (Mas-Colell, Whinston and Green 1995). All three ask that a player's further play be best at certain decisions,
// under certain beliefs (rational.go).
//
// Subgame-perfect outcomes are built from the leaves up (perfect.go), and mixed ones come from the extreme equilibria
// of the reduced normal form (mixed.go). Work is counted in nodes visited, so every machine lists the same.
package treelist
