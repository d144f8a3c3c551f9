package generalsum

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// learningRate is the share of the way to its stage's payoffs that a sweep moves a value.
var learningRate = 0.5

// iterate is damped value iteration: a sweep finds an equilibrium of each stage game, and moves the state's values
// towards its payoffs. Once a sweep changes few supports, Newton's method tries to finish.
func (s *search) iterate(sweeps int) {
	strategy := s.uniform()
	e := s.try(strategy)
	values := e.values
	var qValues, earns, before []float64
	nextPolish := 0
	for sweep := 0; sweep < sweeps && !s.over(); sweep++ {
		s.report(", iterating on the values")
		*s.work -= 3 * s.sweepCost()
		qValues = s.qValues(qValues, values)
		tolerance := e.tolerance() / 2
		changed := 0
		for i := range s.states {
			state := &s.states[i]
			mixes := state.in(strategy)
			earns = s.actionValues(earns, state, mixes, qValues)
			if state.gain(mixes, earns) > tolerance && !s.over() {
				before = append(before[:0], mixes...)
				s.solveStage(state, mixes, qValues, tolerance, sweep == 0)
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
		if changed > len(s.states)/50 {
			continue
		}
		if sweep >= nextPolish {
			e = s.try(strategy)
			if changed == 0 {
				values = slices.Clone(e.values)
			}
			s.polishFrom(strategy, e.values)
			nextPolish = sweep + 1 + int(min(math.Ceil(s.factorCost()/s.sweepCost()/20), 20))
		}
	}
}

// solveStage replaces a state's mixes by an equilibrium of its stage game, and by one near them if it can.
// Where a fresh stage game has several, tracing from uniform play picks one, so that symmetric players are treated alike.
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
	prior := stage.uniform()
	floats.AddScaled(prior, 9, mixes)
	stage.normalize(prior)
	stage.trace(prior, 3)
	switch {
	case !stage.found() && len(pure) > 0:
		state.playCell(mixes, pure[0])
	case stage.best != nil:
		copy(mixes, stage.best.strategy)
	}
}
