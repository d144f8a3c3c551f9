// Package treelogit follows the agent logit equilibria of a game tree (McKelvey and Palfrey 1998) from even play, as
// the precision λ grows. At each decision, an action's probability is in proportion to exp(λ·Q), where Q is what the
// action earns once the decision is reached. In the limit that is a Nash equilibrium, for any number of players
// (Turocy 2010).
//
// The path (path.go) is in the logarithms of the odds, which keeps beliefs defined however rare a decision becomes.
// It comes within about 1/λ of its limit. Newton's method on the equilibrium conditions of the sequence form
// (polish.go) goes the rest of the way. Nothing here is proved: that is left to package certify.
package treelogit
