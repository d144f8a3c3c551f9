// Package learners finds equilibria by repeated play: fictitious play, the regret
// family around CFR, multiplicative weights, and learners that see only played matches.
//
// A learner is named as "name" or "name:key=value,…" and made through [Parse].
// The same seed gives the same bits with any number of workers, however the
// iterations are split into steps, and across saving and restoring.
//
// A name such as "cfr+ vs fp" or "cfr vs uniform" puts a learner or a fixed strategy in each seat.
//
// To add one, write a [Rule] for a single block of decisions and call [Local], or
// implement [Learner] for the whole game, perhaps on a [games.SequenceForm].
//
// # Learners that sweep
//
// A player's regret over a whole tree is at most the sum of the positive regrets at the single decisions, when each
// decision is paid counterfactual values (Zinkevich, Johanson, Bowling and Piccione, 2007). So any method for one
// decision becomes a method for the game. [Local] computes those values exactly in each iteration, and a [Rule] turns
// them into the next policy. In a two-player constant-sum game, the NashConv of the average strategy is at most the
// sum of the players' average regrets.
//
// # Learners that sample
//
// These replace the exact values by unbiased estimates from played matches (Lanctot, Waugh, Zinkevich and Bowling,
// 2009). The policy is frozen for a batch of iterations. A batch is cut into chunks, each with a random stream of its
// own, and the updates of the chunks are summed in a fixed order, so workers can play them in parallel.
package learners
