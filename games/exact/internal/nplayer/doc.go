// Package nplayer finds mixed equilibria of payoff tables with any number of players. It needs no compiled game.
//
// A strategy is one flat slice with each player's probabilities in turn. Profiles are numbered with the last player's
// action changing fastest.
//
// With three or more players the equations of an equilibrium are polynomial, and their roots may be irrational. So the
// search is in floats. [Table.Equilibrium] follows the logit quantal response equilibria (McKelvey and Palfrey, 1995)
// from even play towards best responses, in the logarithms of the probabilities (Turocy, 2005). Now and then it guesses
// the support of the limit, and solves that support's equations by Newton's method. The first guess that proves to be
// an equilibrium ends the search. Ties can make the path singular, and some paths are very long; a path from a random
// prior is then tried. [Exact.Fractions] looks for the same equilibrium in rationals.
//
// [Exact.Mixed] lists equilibria support by support, from the smallest. Dominance rules out most supports (Porter,
// Nudelman and Shoham, 2008). Each other one is subdivided into boxes with bounds that allow for rounding, which
// proves the list complete. Where that does not finish, Newton's method runs from many starts.
//
// [Symmetric] does the same for the one mix that all players of a symmetric game use, on a table by counts of
// opponents, and tests it for evolutionary stability.
package nplayer
