package learners

import (
	"runtime"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/internal/engine"
	"github.com/nashlab/nashlab/internal/workpool"
)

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

// engineRule lets the engine call a rule.
type engineRule struct{ rule Rule }

func (r engineRule) Update(b *engine.Block) { r.rule.Update((*Block)(b)) }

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

// Local returns the learner that applies a rule at every decision of a game of any form.
//
// In a tree the rule sees counterfactual values, and the average is weighted by the
// player's own reach. In a markov game it sees each state's stage matrix, successors
// first; a state is then valued at the payoff of the average strategies there.
func Local(game *games.Game, rule Rule, schedule Schedule, options Options) Learner {
	return newLocal(game, rule, schedule, options)
}

func newLocal(game *games.Game, rule Rule, schedule Schedule, options Options) *local {
	g := engine.Unwrap(game)
	start := g.Uniform()
	if options.Start != nil {
		start = options.Start.Probs()
	}
	l := &local{game: game, schedule: engine.Schedule(schedule), joint: newJoint(g, options.Joint), rules: []engine.Rule{engineRule{rule}}}
	l.measurer, _ = rule.(Measurer)
	l.sweep = g.NewSweep(l.rules[0], l.schedule, start)
	if schedule.AgainstAverage {
		l.joint.observe(1, start)
	}
	return l
}

type local struct {
	game     *games.Game
	sweep    engine.Sweep
	schedule engine.Schedule
	joint    *joint
	t        int64
	played   []float64
	measurer Measurer
	rules    []engine.Rule // one for each goroutine that shares an iteration
}

func (l *local) Step(n int64) {
	if len(l.rules) > 1 {
		team := workpool.Start(len(l.rules))
		l.sweep.UsePool(team, l.rules)
		defer team.Stop()
	}
	for range n {
		l.t++
		if !l.schedule.AgainstAverage {
			l.record()
		}
		l.sweep.Iterate(l.t)
		if l.schedule.AgainstAverage {
			l.record()
		}
	}
}

// record adds to joint play the strategies that join the average in this iteration.
func (l *local) record() {
	if l.joint != nil {
		l.played = l.sweep.Current(l.played)
		l.joint.observe(l.schedule.Weight(l.t), l.played)
	}
}

func (l *local) Current() games.Strategy { return strategyOf(l.game, l.sweep.Current(nil)) }
func (l *local) Average() games.Strategy { return strategyOf(l.game, l.sweep.Average()) }
func (l *local) Nodes() int64            { return l.t * engine.Unwrap(l.game).Work() }
func (l *local) jointPlay() *joint       { return l.joint }

// Measures passes on those of the rule, if it has any.
func (l *local) Measures() map[string]float64 {
	if l.measurer == nil {
		return nil
	}
	return l.measurer.Measures()
}

func (l *local) memory() memory {
	return memory{counts: []*int64{&l.t}, vectors: append(l.joint.vectors(), l.sweep.State()...)}
}

func (l *local) MarshalBinary() ([]byte, error) { return l.memory().save(l.game), nil }

func (l *local) UnmarshalBinary(data []byte) error {
	err := l.memory().restore(l.game, data)
	l.sweep.Restored()
	return err
}

// localDefinition describes a learner that is a rule and a schedule, both read from its parameters.
func localDefinition(name, summary string, params []games.Param, read func(*games.Args) (Rule, Schedule)) Definition {
	return Definition{Name: name, Summary: summary, Params: params,
		Check: func(args *games.Args) { read(args) },
		New: func(game *games.Game, args *games.Args, options Options) (Learner, error) {
			rule, schedule := read(args)
			l := newLocal(game, rule, schedule, options)
			for len(l.rules) < min(options.workers(), runtime.GOMAXPROCS(0), l.sweep.Tasks()) {
				rule, _ = read(args)
				l.rules = append(l.rules, engineRule{rule})
			}
			return l, nil
		}}
}

// expectation returns the value of the policy in one lane.
func expectation(b *Block, lane int) (mean float64) {
	for at := lane; at < len(b.Policy); at += b.Lanes {
		mean += float64(b.Policy[at] * b.Value[at])
	}
	return mean
}
