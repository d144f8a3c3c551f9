package learners

import "github.com/nashlab/nashlab/internal/engine"

// Block is a set of one player's decisions with the same number of actions, none leading to another. Each decision
// has a lane, and slices over actions hold action a of lane i at a*Lanes + i. Some lanes may be padding, with values
// of zero. It is a struct with these fields, of which a rule changes only Policy, State and Worth:
//
//	Actions, Lanes int
//	Player         int     // whose decisions these are
//	Decisions      []int   // by lane: an index into Game.Decisions, or -1 for padding
//	Iteration      int64   // counts from 1
//	Range          float64 // the game's payoff range, in the unit of Value
//
//	Value  []float64   // in: the counterfactual value of each action
//	Reach  []float64   // in, by lane, with Schedule.NeedsReach: the counterfactual reach of the decision
//	Policy []float64   // in: the strategy just played; out: the next one
//	State  [][]float64 // Schedule.Memory slices laid out like Policy; zero at first, and saved for the rule
//	Worth  []float64   // out, by lane: the value passed on to the decision before, usually that of the old Policy
type Block engine.Block

// Rule is the local part of a learner: what one decision does with the values of
// its actions. It must keep all that it remembers in Block.State.
type Rule interface {
	Update(b *Block)
}

// Schedule says how a rule is called, and how what it plays is averaged. It is a struct with these fields:
//
//	Memory       int     // how many slices of Block.State the rule needs
//	Simultaneous bool    // all players update against the same strategies, not in turn
//	Gamma        float64 // iteration t has the weight t^Gamma in the average
//	NeedsReach   bool    // fill in Block.Reach
//
//	// AgainstAverage shows the rule the values against the others' average strategies, as in fictitious play.
//	// The start then counts as one observation, and each strategy joins the average as soon as it is made.
//	AgainstAverage bool
type Schedule engine.Schedule
