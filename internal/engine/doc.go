// Package engine holds compiled games as flat arrays, and the passes over them.
//
// A [Game] has players, decisions and a [Form]. A strategy is one flat slice of probabilities for all players:
// decision after decision as in [Game.Decisions], action after action. A compiled game never changes, so any number
// of goroutines may share it.
//
// # Numbers
//
// Few of a game's payoffs and probabilities are distinct, so the arrays hold indexes into [Numbers], which keeps each
// as a rational for the solver and as a float for speed. Passes in floats work on [Game.ScaledPayoff], which is near 1
// whatever the scale and offset of the payoffs.
//
// # Trees and tables
//
// Both are evaluated in the sequence form (von Stengel, 1996), where a player's payoff is linear in that player's
// realization plan. One sparse product gives its gradient. A pass from the leaves of the player's treeplex to its root
// then gives a best response, or the counterfactual values that a learner needs. See [Sequences].
//
// # Markov games
//
// A markov game is a stochastic game (Shapley, 1953) without a discount: chance ends it instead. Fixing all strategies
// leaves a Markov chain, and fixing all but one a Markov decision process, whose optimal policy is a best response.
// Without cycles both take one pass in reverse topological order; package mdp solves the rest. See [Markov].
//
// # Learning
//
// A [Sweep] visits every decision once an iteration, and hands blocks of them to a learner's local rule.
package engine
