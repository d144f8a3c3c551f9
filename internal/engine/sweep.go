package engine

import (
	"math"

	"github.com/nashlab/nashlab/internal/workpool"
)

// Block is a set of independent decisions with the same number of actions, one in
// each lane. Slices over actions hold action a of lane i at a·Lanes + i. Some lanes
// may be padding, with values of zero.
type Block struct {
	Actions, Lanes int
	Iteration      int64   // counts from 1
	Range          float64 // the game's payoff range, in the unit of Value

	Value  []float64   // in: the counterfactual value of each action
	Reach  []float64   // in, by lane, if the schedule asks: the weight that Value carries
	Policy []float64   // in: the strategy just played; out: the next one
	State  [][]float64 // the rule's memory, each laid out like Policy; zero at first
	Worth  []float64   // out, by lane: the value that the decision passes on to the one before it
}

// Rule is the local part of a learner.
type Rule interface {
	Update(b *Block)
}

// Schedule says how a sweep calls its rule and averages what it plays.
type Schedule struct {
	Memory       int     // how many slices of State the rule needs
	Simultaneous bool    // all players update against the same strategies, not in turn
	Gamma        float64 // iteration t has the weight t^Gamma in the average
	NeedsReach   bool    // fill in Block.Reach

	// AgainstAverage shows the rule the values against the others' average strategies.
	// The start then counts as one observation, and each strategy joins the average as soon as it is made.
	AgainstAverage bool
}

// Sweep applies a rule to every decision of a game, once an iteration.
type Sweep interface {
	// Iterate runs iteration t; t must count up from 1.
	Iterate(t int64)
	// Current returns the strategy to be played next, in buffer if that has room.
	Current(buffer []float64) []float64
	Average() []float64
	// Memory returns all slices that change. After restoring them, call Refresh.
	Memory() [][]float64
	Refresh()
	// Tasks returns how many goroutines one iteration could keep busy.
	Tasks() int
	// Share lets Iterate use a crew, whose members each get their own rule. A nil crew ends that.
	// The bits stay the same.
	Share(c *workpool.Pool, rules []Rule)
}

// Weight returns the weight of iteration t in the average.
func (s *Schedule) Weight(t int64) float64 {
	switch s.Gamma {
	case 0:
		return 1
	case 1:
		return float64(t)
	}
	return math.Pow(float64(t), s.Gamma)
}

// Work returns the size of one sweep by all players: the nodes or cells whose payoffs it takes in.
func (g *Game) Work() int64 {
	return int64(g.Nodes()) * int64(len(g.Players))
}

func window(vectors [][]float64, start, end int) [][]float64 {
	parts := make([][]float64, len(vectors))
	for i, v := range vectors {
		parts[i] = v[start:end:end]
	}
	return parts
}

// NewSweep returns the sweep for the game's form, playing start in its first iteration.
func (g *Game) NewSweep(rule Rule, schedule Schedule, start []float64) Sweep {
	return g.Form.newSweep(rule, schedule, start)
}
