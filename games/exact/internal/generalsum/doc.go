// Package generalsum finds a stationary equilibrium, one that holds from every state, of a Markov game with any number
// of players and any payoffs. It proves nothing: that is left to package certify.
//
// It takes the strongly connected components of the states in turn, successors first. A state on no cycle is one
// stage game (state.go). A component with cycles in which one player moves is a decision process. In any other, play
// must end with probability 1 whatever the players do, and then an equilibrium exists (Fink 1964, for a discount).
// Two methods look for it, in floats:
//
//   - Value iteration in which each state keeps its stage equilibrium for as long as that lasts (iterate.go and
//     support.go). A sweep takes time in proportion to the cells, but the sweeps need not converge.
//   - A tracing procedure with a logarithmic barrier, after Herings and Peeters (2004). Its equations are in
//     tracing.go, their Jacobian in jacobian.go, and the path in trace.go. From almost every prior the path leads to an
//     equilibrium, but it can be long.
//
// Both end in Newton's method. The result is rounded to fractions, which are kept if they pass an exact check.
// The solver works in rationals for as long as every component allows it, and from then on in floats.
package generalsum
