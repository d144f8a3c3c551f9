// Package exact finds equilibria and proves them.
//
// Every answer of [Solve] carries a certificate computed by best responses, apart from the solver that found it:
// NashConv exactly 0 in rationals, or bounds on the value.
//
// [Quantal] finds the logit quantal response equilibrium of a table or a tree. For a normal-form game there are also
// [Commit], [Correlated], [IteratedDominance] and [ParetoImprovement], all in rationals.
package exact
