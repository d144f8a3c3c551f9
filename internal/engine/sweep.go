package engine

import (
	"slices"

	"github.com/nashlab/nashlab/internal/num/portable"
	"github.com/nashlab/nashlab/internal/workpool"
)

// Block is a set of one player's decisions that a [Rule] updates together, one in each lane.
// It defines the fields of the public learners.Block, whose comment says what each holds.
type Block struct {
	Actions, Lanes int
	Iteration      int64
	Range          float64

	Value  []float64
	Reach  []float64
	Policy []float64
	State  [][]float64
	Worth  []float64

	Player    int
	Decisions []int
}

// paddingLane is the entry of Block.Decisions for a lane that holds no decision.
const paddingLane = -1

// Rule is the local part of a learner: what a decision does with the values of its actions.
type Rule interface {
	Update(b *Block)
}

// Schedule says how a sweep calls its rule and averages what it plays.
// It defines the fields of the public learners.Schedule, whose comment says what each means.
type Schedule struct {
	Memory         int
	Simultaneous   bool
	Gamma          float64
	NeedsReach     bool
	AgainstAverage bool

	_ [0]func() // not comparable, so that it can gain fields of any type
}

// Weight returns the weight of iteration t in the average.
func (s *Schedule) Weight(t int64) float64 {
	switch s.Gamma {
	case 0:
		return 1
	case 1:
		return float64(t)
	}
	return portable.Pow(float64(t), s.Gamma)
}

// Sweep applies a rule to every decision of a game, once an iteration.
type Sweep interface {
	// Iterate runs iteration t; t must count up from 1.
	Iterate(t int64)
	// Current returns the strategy to be played next, in buffer if that has room.
	Current(buffer []float64) []float64
	// Average returns the weighted average of the strategies played so far.
	Average() []float64
	// Regret returns each player's external regret, summed over the iterations, in the game's Unit.
	// It is nil unless that was asked for and the game has a sequence form.
	Regret() []float64
	// State returns the slices that a checkpoint must save. After overwriting them, call Restored.
	State() [][]float64
	// Restored recomputes whatever is derived from State.
	Restored()
	// Tasks returns how many workers one iteration could keep busy.
	Tasks() int
	// UsePool makes Iterate run on a pool, with one rule for each worker. A nil pool ends that.
	// The bits stay the same.
	UsePool(pool *workpool.Pool, rules []Rule)
}

// SweepSetup is what a sweep is made from, beside its rule.
type SweepSetup struct {
	Schedules []Schedule // one that all players share, or one for each
	Start     []float64  // the strategy of the first iteration
	Regret    bool       // whether to keep the sums behind [Sweep.Regret]

	// WorthIsPayoff promises that the rule sets Block.Worth to the value of the policy just played.
	// The backward pass then ends with the player's payoff, which makes the regret cheaper to keep.
	WorthIsPayoff bool
}

// NewSweep returns the sweep for the game's form, with one schedule for all, playing start in its first iteration.
func (g *Game) NewSweep(rule Rule, schedule Schedule, start []float64) Sweep {
	return g.NewSweepFrom(rule, SweepSetup{Schedules: []Schedule{schedule}, Start: start})
}

// NewSweepFrom is [Game.NewSweep] with every setting.
func (g *Game) NewSweepFrom(rule Rule, setup SweepSetup) Sweep { return g.Form.newSweep(rule, setup) }

// byPlayer returns an entry for each player, from a list that has one for each or a single one for all.
func byPlayer[T any](list []T, players int) []*T {
	entries := make([]*T, players)
	for p := range entries {
		entries[p] = &list[min(p, len(list)-1)]
	}
	return entries
}

// someAgainstAverage reports whether some player answers the others' past play, and not their present policy.
func (s *SweepSetup) someAgainstAverage() bool {
	return slices.ContainsFunc(s.Schedules, func(s Schedule) bool { return s.AgainstAverage })
}

// Work returns the size of one sweep by all players: the nodes or cells whose payoffs it takes in.
func (g *Game) Work() int64 {
	return int64(g.Form.Size()) * int64(len(g.Players))
}
