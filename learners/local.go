package learners

import (
	"runtime"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/internal/engine"
	"github.com/nashlab/nashlab/internal/workpool"
)

// Local returns the learner that applies a rule at every decision of a game of any form.
//
// In a tree the rule sees counterfactual values, and the average is weighted by the
// player's own reach. In a markov game it sees each state's stage matrix, successors
// first; a state is then valued at the payoff of the average strategies there.
func Local(game *games.Game, rule Rule, schedule Schedule, options Options) Learner {
	return newLocalLearner(game, rule, []engine.Schedule{engine.Schedule(schedule)}, options)
}

// localLearner runs the engine's sweep with a rule.
type localLearner struct {
	game     *games.Game
	sweep    engine.Sweep
	schedule engine.Schedule // which also weighs joint play; zero if the players have different ones
	rules    []engine.Rule   // one for each worker that shares an iteration
	measurer Measurer        // the rule, or nil
	joint    *jointRecorder
	played   []float64 // scratch for recordJointPlay
	t        int64
}

// newLocalLearner takes one schedule for all players, or one for each.
func newLocalLearner(game *games.Game, rule Rule, schedules []engine.Schedule, options Options) *localLearner {
	g := engine.Unwrap(game)
	start := g.Uniform()
	if options.Start != nil {
		start = options.Start.Probs()
	}
	l := &localLearner{
		game:  game,
		rules: []engine.Rule{engineRule{rule}},
		joint: newJointRecorder(g, options.Joint),
	}
	l.measurer, _ = rule.(Measurer)
	setup := engine.SweepSetup{Schedules: schedules, Start: start, Regret: options.Regret}
	_, setup.WorthIsPayoff = rule.(*regretRule)
	l.sweep = g.NewSweepFrom(l.rules[0], setup)
	if len(schedules) == 1 {
		l.schedule = schedules[0]
	}
	if l.schedule.AgainstAverage {
		l.joint.addIndependent(1, start)
	}
	return l
}

// engineRule lets the engine call a rule.
type engineRule struct{ rule Rule }

func (r engineRule) Update(b *engine.Block) { r.rule.Update((*Block)(b)) }

func (l *localLearner) Step(n int64) {
	if len(l.rules) > 1 {
		pool := workpool.Start(len(l.rules))
		l.sweep.UsePool(pool, l.rules)
		defer pool.Stop()
	}
	for range n {
		l.t++
		if !l.schedule.AgainstAverage {
			l.recordJointPlay()
		}
		l.sweep.Iterate(l.t)
		if l.schedule.AgainstAverage {
			l.recordJointPlay()
		}
	}
}

// recordJointPlay records the strategies that join the average in this iteration.
func (l *localLearner) recordJointPlay() {
	if l.joint != nil {
		l.played = l.sweep.Current(l.played)
		l.joint.addIndependent(l.schedule.Weight(l.t), l.played)
	}
}

func (l *localLearner) Current() games.Strategy   { return strategyOf(l.game, l.sweep.Current(nil)) }
func (l *localLearner) Average() games.Strategy   { return strategyOf(l.game, l.sweep.Average()) }
func (l *localLearner) Nodes() int64              { return l.t * engine.Unwrap(l.game).Work() }
func (l *localLearner) jointPlay() *jointRecorder { return l.joint }

func (l *localLearner) Regret() []float64 {
	regrets := l.sweep.Regret()
	for p, total := range regrets {
		regrets[p] = total / float64(max(l.t, 1)) * engine.Unwrap(l.game).Unit
	}
	return regrets
}

func (l *localLearner) Measures() map[string]float64 {
	if l.measurer == nil {
		return nil
	}
	return l.measurer.Measures()
}

func (l *localLearner) checkpoint() checkpoint {
	return checkpoint{counts: []*int64{&l.t}, vectors: append(l.joint.state(), l.sweep.State()...)}
}

func (l *localLearner) MarshalBinary() ([]byte, error) { return l.checkpoint().save(l.game), nil }

func (l *localLearner) UnmarshalBinary(data []byte) error {
	err := l.checkpoint().restore(l.game, data)
	l.sweep.Restored()
	return err
}

// ruleReader makes a new rule, and its schedule, from a learner's parameters.
type ruleReader func(args *games.Args) (Rule, Schedule)

// localDefinition describes a learner that is a rule and a schedule. Since it can make a rule for each worker,
// the workers share the iterations of a large game.
func localDefinition(name, summary string, params []games.Param, read ruleReader) Definition {
	return Definition{
		Name:    name,
		Summary: summary,
		Params:  params,
		Check:   func(args *games.Args) { read(args) },
		New: func(game *games.Game, args *games.Args, options Options) (Learner, error) {
			rule, schedule := read(args)
			l := newLocalLearner(game, rule, []engine.Schedule{engine.Schedule(schedule)}, options)
			for len(l.rules) < min(options.workers(), runtime.GOMAXPROCS(0), l.sweep.Tasks()) {
				rule, _ = read(args)
				l.rules = append(l.rules, engineRule{rule})
			}
			return l, nil
		},
	}
}
