// Package certify proves how far a strategy is from an equilibrium. It computes
//
//	NashConv = Σ (best-response payoff − payoff)
//
// over the players, from the compiled game alone, and takes nothing on trust from the solver that found the
// strategy.
//
// The same code runs in two arithmetics (numbers.go): rationals for a rational strategy, and for one in floats,
// intervals that are rounded outward (Moore 1966).
//
// In a table or a tree, a best response is one pass over the outcomes and one over the player's sequences
// (sequences.go). In a markov game it is a Markov decision process, solved by backward induction over the strongly
// connected components (markov.go). On a component with cycles the proof is a value for each state on which no
// action gains (cycle.go, markov_exact.go). Unless the game is zero-sum for two, the payoffs need a bound from below
// as well, which is the same proof for a player who follows the strategy and pays the rewards (markov_general.go).
package certify
