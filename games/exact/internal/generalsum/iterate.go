package generalsum

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/nashlab/nashlab/internal/num/random"
)

// learningRate is the share of the way to its stage's payoffs that a sweep moves a value.
const learningRate = 0.6

// episode is the number of sweeps in which progress is judged.
const episode = 50

// iteration is damped value iteration: a sweep finds an equilibrium of each stage game, and moves the state's values
// towards its payoffs.
type iteration struct {
	*search
	strategy, values []float64
	tolerance        float64

	sweeps   int
	changed  []int   // by state, the last sweep that changed its support
	novelty  int     // the last sweep that changed a support which had lasted for an episode
	polished float64 // what was left of the budget after Newton's method last ran
}

// iterate runs value iteration, and starts it again from shaken values whenever it does not settle.
func (s *search) iterate() {
	n := len(s.states)
	start := s.try(s.uniform())
	it := &iteration{
		search:    s,
		strategy:  s.uniform(),
		values:    slices.Clone(start.values),
		tolerance: start.tolerance / 2,
		changed:   make([]int, n),
		polished:  *s.work,
	}
	stream := random.New(0, "shake", 0)
	// The dearer a path would be, the longer the sweeps go on.
	for it.sweeps < 3*episode+n*n/4 && !s.over() {
		it.settle(2*episode + 2*n)
		for i := range it.values {
			it.values[i] += stream.Float64() - 0.5
		}
	}
}

// settle sweeps at most so many times. It stops early if for an episode only the same states have changed their
// supports, since the sweeps then circle.
func (it *iteration) settle(sweeps int) {
	nextTry := 0
	it.novelty = it.sweeps
	for i := 0; i < sweeps && !it.over(); i++ {
		it.report(", iterating on the values")
		calm := it.sweep() == 0
		circling := !calm && it.sweeps-it.novelty > episode
		if it.sweeps == 1 {
			it.try(it.strategy)
		} else if circling || calm && i >= nextTry {
			it.finish()
			nextTry = i + 1 + i/10
		}
		if circling {
			return
		}
	}
}

// finish tries to jump from the strategy to an equilibrium.
func (it *iteration) finish() {
	e := it.try(it.strategy)
	it.tolerance = e.tolerance / 2
	if e == it.best {
		copy(it.values, e.values) // a step of policy iteration, which a long horizon does not slow down
	}
	// Newton's method is cubic in the states, so in a large game it waits until the sweeps have cost as much.
	if it.polished-*it.work > float64(5*it.factorCost())-1e7 {
		it.polishFrom(it.strategy, e.values)
		it.polished = *it.work
	}
}

// sweep updates the strategy and the values, and returns the number of states whose support has changed.
// All stage games are those of the values before the sweep, so that symmetric states stay alike.
func (it *iteration) sweep() (changes int) {
	it.sweeps++
	*it.work -= float64(3 * it.sweepCost())
	qValues := it.qValues(nil, it.values)
	supports := supportSolver{search: it.search}
	fresh := it.sweeps == 1
	var earns, before []float64
	for i := range it.states {
		state := &it.states[i]
		mixes := state.in(it.strategy)
		values := it.at(it.values, int32(i))
		earns = it.actionValues(earns, state, mixes, qValues)
		if state.gain(mixes, earns) > it.tolerance && !it.over() {
			before = append(before[:0], mixes...)
			if fresh || !supports.follow(state, mixes, qValues, values, it.tolerance) {
				it.solveStage(state, mixes, qValues, it.tolerance, fresh)
			}
			earns = it.actionValues(earns, state, mixes, qValues)
			if !slices.EqualFunc(before, mixes, func(a, b float64) bool { return (a > 0) == (b > 0) }) {
				changes++
				if it.sweeps-it.changed[i] > episode {
					it.novelty = it.sweeps
				}
				it.changed[i] = it.sweeps
			}
		}
		for p := range values {
			payoff := floats.Dot(state.of(p, mixes), state.of(p, earns))
			values[p] += float64(learningRate * (payoff - values[p]))
		}
	}
	return changes
}

// steadiest returns the pure equilibrium of a stage game that deviating costs most, which outlasts the largest change
// of the values.
func (c *component) steadiest(cells []int) (steadiest int) {
	state := &c.states[0]
	mixes := make([]float64, c.size)
	var earns []float64
	widest := math.Inf(-1)
	for _, cell := range cells[:min(len(cells), 16)] {
		state.playCell(mixes, cell)
		earns = c.actionValues(earns, state, mixes, c.rewards)
		margin := math.Inf(1)
		for p, action := range state.profile(cell) {
			for a := state.first[p]; a < state.first[p+1]; a++ {
				if a != int(action) {
					margin = min(margin, earns[action]-earns[a])
				}
			}
		}
		if margin > widest {
			steadiest = cell
			widest = margin
		}
	}
	return steadiest
}

// solveStage replaces a state's mixes by an equilibrium of its stage game, and by one near them if it can.
// Where a fresh stage game has several, tracing from uniform play picks one, which treats symmetric players alike.
func (s *search) solveStage(state *state, mixes, qValues []float64, tolerance float64, fresh bool) {
	isPure := !slices.ContainsFunc(mixes, func(prob float64) bool { return prob > 0 && prob < 1 })
	pure := state.pureEquilibria(func(p, a, b int) bool {
		return s.at(qValues, state.lotteries[a])[p] > s.at(qValues, state.lotteries[b])[p]+tolerance
	})
	if len(pure) == 1 || len(state.movers()) == 1 {
		state.playCell(mixes, pure[0])
		return
	}
	stage := &search{component: s.stageGame(state, qValues), ctx: s.ctx, report: func(string) {}, work: s.work}
	if !fresh && !isPure {
		stage.polishFrom(mixes, stage.try(mixes).values)
	}
	if !fresh && !stage.found() && len(pure) > 0 {
		state.playCell(mixes, stage.steadiest(pure))
		return
	}
	stage.trace(stage.uniform(), 3)
	switch {
	case !stage.found() && len(pure) > 0:
		state.playCell(mixes, pure[0])
	case stage.best != nil:
		copy(mixes, stage.best.strategy)
	}
}
