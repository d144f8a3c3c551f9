// Package games defines games from their rules, and evaluates strategies in them.
//
// Rules are written once, as plain functions of a state, and compiled to flat
// arrays by [NewNormal], [NewMarkov] or [NewTree]. Solvers, learners and the
// simulator all take the resulting [Game]. A [Match] steps through one play of it.
//
// These conventions hold throughout nashlab:
//
//   - Players count from 0.
//   - In every form a player has decisions (the one move, a state, an information
//     set), each with named actions. Decisions go player by player, the opening one
//     first, and actions keep the order of the rules.
//   - A [Strategy] covers all players: one probability for each action of each decision.
//   - A single payoff is the first player's in a two-player zero-sum game.
//   - NashConv is the sum over players of what an exact best response would gain.
//     It is zero exactly at a Nash equilibrium.
//   - Games and strategies never change, so goroutines may share them.
//
// Later versions keep every exported name of nashlab, and may add fields to structs, so
// name the fields in a literal. Interfaces that you implement never gain methods.
package games
