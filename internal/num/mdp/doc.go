// Package mdp solves Markov chains and Markov decision processes under the total-reward criterion:
// play earns the sum of its rewards, and play that never ends earns nothing more.
//
// In a markov game, fixing both players' strategies leaves a [Chain], and fixing one player's leaves a [Process]
// whose optimal policy is a best response. Near an equilibrium a cycle may be left with probability 1e-20 or less,
// so no method here forms 1 − p for a probability p of staying.
//
// # Method
//
// The strongly connected components of the states (Tarjan, 1972) are solved one at a time, successors first.
// A component of one state has a closed form.
//
// The values of a chain solve the linear system v = r + Pv. A component is factored by GTH elimination (Grassmann,
// Taksar and Heyman, 1985), which is Gaussian elimination without subtraction; see gth.go. If a pivot underflows, the
// elimination is repeated in floats with an exponent of their own; see extfloat.go. If the factors would fill in too
// much, the generalized conjugate residual method takes over (GCR: Eisenstat, Elman and Schultz, 1983); see gcr.go.
// Iterative refinement in [DoubleDouble] then makes the differences between neighbouring states accurate.
//
// The values of a process solve the Bellman equation v(s) = max over choices c of r(c) + Σ P(t|c)·v(t). It has many
// solutions if there is an end component: a set of states in which some policy can stay for ever. So each maximal end
// component is collapsed to one state with an extra choice that ends play at 0 (de Alfaro, 1997); see collapse.go.
// In the resulting [Quotient] every policy ends, and policy iteration (Howard, 1960) finds the one solution: it
// evaluates a policy as a chain, switches to choices that gain on those values, and repeats.
//
// [Exact] collapses, iterates and eliminates in the same way in rationals, within a [Budget].
//
// # Cancellation
//
// Once a Done channel is closed, elimination, GCR and policy iteration stop at their next step. Every function still
// returns results of the usual shape, but they mean nothing: the caller must check its context before using them.
package mdp
