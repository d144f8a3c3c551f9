// Package evolve follows populations whose members play a one-move game, and in which actions that pay more spread.
// A symmetric game has one population, and any other has one for each player.
//
// An infinite population follows the replicator equation (Taylor and Jonker, 1978) or the logit dynamics. [Run]
// integrates it by the adaptive method of Dormand and Prince (1980), and lists its rest points with their stability.
//
// A finite population changes by one individual a step, in the Moran process (Nowak et al., 2004) or by Fermi's rule
// of imitation (Traulsen et al., 2006). An individual's payoff is its mean against the others, itself left out. Run
// works out the chance that one mutant takes over, and the long-run shares under mutation, and simulates both.
// Small chances are kept as logarithms, so no selection is too strong for them.
//
// The same options give the same bits on any number of workers.
package evolve
