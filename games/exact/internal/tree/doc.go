// Package tree finds one equilibrium of a game tree. It proves nothing: that is left to package certify.
//
// The tree is cut at the roots of its subgames. A piece is a subgame whose own subgames have been solved and
// replaced by leaves that pay their values. The pieces are solved from the leaves up, so the answer is subgame
// perfect (Selten 1965), and backward induction is the case in which every piece is one node.
//
// Each piece is put in sequence form (von Stengel 1996). A sequence is the list of a player's own actions on the way
// to a node, and a realization plan gives the probability of each. Payoffs are linear in each player's plan. The
// method then depends on who chooses in the piece:
//
//	one player                  a best response (sequenceform.go)
//	two players, constant sum   a linear program (program.go)
//	two players, any payoffs    Lemke's algorithm (lemke.go)
//	three or more               a search of pure strategies (pure.go), and then the logit homotopy (logit.go)
//
// A two-player constant-sum tree that is too large for the linear program is solved approximately, by regret
// minimization (regret.go). [Approximate] tries the same on any other tree.
package tree
