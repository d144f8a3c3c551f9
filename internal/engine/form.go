package engine

import "context"

// Form is all that differs between the forms of a game: [Normal], [Markov] and [Tree]. The code of each lies in
// the files that bear its name.
//
// Code that works on any game calls a method of [Game], which passes the call on to the form. An algorithm that
// needs the arrays themselves picks its variant in one type switch, which lint holds to be exhaustive.
//
//sumtype:decl
type Form interface {
	// Name returns "normal", "markov" or "tree".
	Name() string
	// Size returns the number of profiles, stage-game cells or nodes.
	Size() int
	// NewMatch returns a match on the compiled arrays.
	NewMatch() Stepper

	// attach ties the form to its game. It is called first, and validate once the payoffs are measured.
	attach(g *Game)
	validate() error
	// payoffIDs returns, by player, the index in Numbers of all that the player can be paid.
	payoffIDs() [][]int32
	// finalPayoffIDs returns the first player's payoffs for whole matches, or nil if rewards add up on the way.
	finalPayoffIDs() []int32
	digest(w digester)

	// evaluate sets each player's payoff and best-response payoff, counted from the player's Origin.
	evaluate(ctx context.Context, strategy, payoffs, best []float64)
	// bestActions returns the action of a best response at each of a player's decisions.
	bestActions(ctx context.Context, strategy []float64, player int) []int32
	// actionValues fills in some players' results of [Game.ActionValuesFromOrigin], which are zero on entry.
	actionValues(ctx context.Context, strategy []float64, players []int, values, weights []float64)
	// visits returns, for each of a player's decisions, the factor that turns its weight in actionValues into the
	// expected number of visits. On a cycle it is only an estimate.
	visits(strategy []float64, player int) []float64

	newSweep(rule Rule, setup SweepSetup) Sweep
}

// Normal returns the arrays of a game that is known to be in normal form. It panics for any other.
func (g *Game) Normal() *Normal { return g.Form.(*Normal) }

// Markov returns the arrays of a game that is known to be a markov game. It panics for any other.
func (g *Game) Markov() *Markov { return g.Form.(*Markov) }

// Tree returns the arrays of a game that is known to be a tree. It panics for any other.
func (g *Game) Tree() *Tree { return g.Form.(*Tree) }
