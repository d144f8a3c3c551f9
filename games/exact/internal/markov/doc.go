// Package markov solves two-player zero-sum Markov games that pay the sum of their rewards, where play that never
// ends pays nothing more. It proves nothing: that is left to package certify.
//
// The values v of the states satisfy the equations of Shapley (1953), in which val is the value of a matrix game:
//
//	v(s) = val [ Σ P(s′ | s, a, b)·(r(s, a, b, s′) + v(s′)) ]
//
// The solver takes the strongly connected components of the states in turn, successors first. A state on no cycle is
// one matrix game (state.go). A component with cycles is solved in floats by Newton's method (newton.go), at ever
// smaller discount rates if play can stall there (search.go). Its policies are then simplified (simplify.go) and
// rounded to fractions, which are kept if they pass an exact check (rational.go).
//
// The solver works in rationals for as long as every component allows it, and from then on in floats.
package markov
