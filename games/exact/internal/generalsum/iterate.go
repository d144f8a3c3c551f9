package generalsum

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// learningRate is the share of the way to its stage's payoffs that a sweep moves a value.
const learningRate = 0.15

// iterate is damped value iteration: a sweep finds an equilibrium of each stage game, and moves the state's values
// towards its payoffs. Once a sweep changes no support, Newton's method tries to finish.
func (s *search) iterate() {
	// The dearer a step along a path would be, the longer the sweeps go on.
	sweeps := 100 + int(min(4*s.factorCost()/s.sweepCost(), 3000))
	strategy := s.uniform()
	e := s.try(strategy)
	values := slices.Clone(e.values)
	nextPolish := 0
	for sweep := 0; sweep < sweeps && !s.over(); sweep++ {
		s.report(", iterating on the values")
		changed := s.sweep(strategy, values, e.tolerance()/2, sweep == 0)
		if changed > 0 && sweep > 0 || sweep < nextPolish {
			continue
		}
		e = s.try(strategy)
		if sweep > 0 && e == s.best {
			copy(values, e.values) // a step of policy iteration, which a long horizon does not slow down
		}
		if sweep > 0 {
			s.polishFrom(strategy, e.values)
		}
		nextPolish = sweep + 1 + sweep/10
	}
}

// sweep updates a strategy and the values, and returns the number of states whose support has changed.
// All stage games are those of the values before the sweep, so that symmetric states stay alike.
func (s *search) sweep(strategy, values []float64, tolerance float64, fresh bool) (changed int) {
	*s.work -= float64(3 * s.sweepCost())
	qValues := s.qValues(nil, values)
	var earns, before []float64
	for i := range s.states {
		state := &s.states[i]
		mixes := state.in(strategy)
		earns = s.actionValues(earns, state, mixes, qValues)
		if state.gain(mixes, earns) > tolerance && !s.over() {
			before = append(before[:0], mixes...)
			s.solveStage(state, mixes, qValues, tolerance, fresh)
			earns = s.actionValues(earns, state, mixes, qValues)
			if !slices.EqualFunc(before, mixes, func(a, b float64) bool { return (a > 0) == (b > 0) }) {
				changed++
			}
		}
		for p := range s.players {
			payoff := floats.Dot(state.of(p, mixes), state.of(p, earns))
			values[i*s.players+p] += float64(learningRate * (payoff - values[i*s.players+p]))
		}
	}
	return changed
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
