package learners

import (
	"cmp"
	"slices"

	"github.com/nashlab/nashlab/internal/engine"
	"github.com/nashlab/nashlab/internal/fault"
	"github.com/nashlab/nashlab/internal/num/vec"
)

// sampledSeat is how one player learns from played matches. In a list by player, nil stands for a fixed strategy.
type sampledSeat struct {
	samplingParams
	method samplingMethod
}

// sharedParams returns the parameters of a run whose seats play the same matches.
func sharedParams(seats []*sampledSeat) (shared samplingParams, err error) {
	for _, seat := range seats {
		if seat == nil {
			continue
		}
		shared.batchSize = cmp.Or(shared.batchSize, seat.batchSize)
		if seat.batchSize != 0 && seat.batchSize != shared.batchSize {
			return shared, fault.Inputf("the seats play the same matches, so they need the same batch")
		}
		if seat.method != externalSamplingMethod { // which has no such parameter
			shared.maxMoves = cmp.Or(shared.maxMoves, seat.maxMoves)
			if seat.maxMoves != shared.maxMoves {
				return shared, fault.Inputf("the seats play the same matches, so they need the same cap on moves")
			}
		}
		shared.baseline = shared.baseline || seat.baseline
	}
	shared.maxMoves = max(shared.maxMoves, 1)
	return shared, nil
}

func seatedSamplerBuilder(seats []*sampledSeat) samplerBuilder {
	return func(setup samplerSetup) (sampler compiledSampler) {
		switch setup.game.Form.(type) {
		case *engine.Normal:
			sampler = newSeatedStageSampler(setup, newNormalStage(setup.game), seats)
		case *engine.Markov:
			sampler = newSeatedStageSampler(setup, newMarkovStages(setup.game), seats)
		case *engine.Tree:
			sampler = newSeatedTreeSampler(setup, seats)
		}
		return sampler
	}
}

// seatedTreeSampler is Monte Carlo CFR in which each player's traversal is of their own kind.
type seatedTreeSampler struct {
	treeSampler
	traversals []func(u *updateBuffer, player int32) // by player; nil for a fixed strategy
}

func newSeatedTreeSampler(setup samplerSetup, seats []*sampledSeat) *seatedTreeSampler {
	s := &seatedTreeSampler{treeSampler: newTreeSampler(setup)}
	if setup.baseline {
		s.baselines = newBaselines(s.accumulator, len(s.payoff)*len(s.nodes))
	}
	for _, seat := range seats {
		s.traversals = append(s.traversals, s.traversalOf(seat))
	}
	return s
}

// traversalOf makes a sampler for one seat, which shares the policy and the accumulator with the others.
func (s *seatedTreeSampler) traversalOf(seat *sampledSeat) func(u *updateBuffer, player int32) {
	if seat == nil {
		return nil
	}
	if seat.method == externalSamplingMethod {
		external := externalSamplerOn(s.treeSampler)
		return func(u *updateBuffer, player int32) {
			u.values = slices.Grow(u.values[:0], int(external.stackSize))[:external.stackSize]
			u.nodes++
			external.traverse(u, &s.nodes[0], player, 0)
		}
	}
	outcome := &outcomeSampler{treeSampler: s.treeSampler, epsilon: seat.epsilon}
	if !seat.baseline {
		outcome.baselines = nil
	}
	return func(u *updateBuffer, player int32) { outcome.traverse(u, &s.nodes[0], player, 1) }
}

func (s *seatedTreeSampler) iterate(u *updateBuffer) {
	for player, traverse := range s.traversals {
		if traverse == nil {
			continue
		}
		traverse(u, int32(player))
		if !s.averagesInTraversal() || s.traversals[1-player] == nil { // a fixed strategy makes no traversal
			s.averageByExtraMatch(u, int32(player))
		}
	}
}

// seatedStageSampler plays matches of stage games, from which each player learns by their own method.
// The average of a fixed strategy counts the actions drawn, as that of fictitious play does.
type seatedStageSampler struct {
	*stageRegretSampler
	markov markovStages // nil in a normal-form game

	// By player; a fixed strategy has neither.
	matchers   []*stageRegretSampler // views of the sampler, each with the method of one seat
	fictitious []bool

	markovScores []float64 // scratch for the scores of fictitious play, which must not overwrite the others' regrets
}

func newSeatedStageSampler(setup samplerSetup, stages stageGames, seats []*sampledSeat) *seatedStageSampler {
	s := &seatedStageSampler{
		stageRegretSampler: newStageRegretSampler(setup, stages, regretMatchingMethod),
		matchers:           make([]*stageRegretSampler, len(seats)),
		fictitious:         make([]bool, len(seats)),
		markovScores:       make([]float64, setup.game.Size),
	}
	s.markov, _ = stages.(markovStages)
	for p, seat := range seats {
		from, to := s.game.Span(p)
		if seat != nil && seat.method != fictitiousPlayMethod {
			s.epsilons[p] = seat.epsilon
			s.matchers[p] = &stageRegretSampler{stageSampler: s.stageSampler, method: seat.method}
			if seat.baseline {
				s.matchers[p].baselines = s.baselines
			}
			continue
		}
		s.fictitious[p] = seat != nil
		copy(s.weights()[from:to], s.start[from:to])
		if s.fictitious[p] && s.markov == nil {
			copy(s.scores()[from:to], s.payoffsAgainstStart()[from:to])
		}
	}
	return s
}

func (s *seatedStageSampler) iterate(u *updateBuffer) { s.playMatch(u, s.learn) }

func (s *seatedStageSampler) learn(u *updateBuffer, state int32, cell int) {
	for p, drawn := range u.choices {
		if matcher := s.matchers[p]; matcher != nil {
			matcher.addRegrets(u, state, cell, p)
			continue
		}
		d := s.decision(state, p)
		u.add(s.weightCell(d)+int32(drawn), 1)
		if s.fictitious[p] && s.markov == nil {
			u.addAll(s.scoreCell(d), s.actionPayoffs(u, state, cell, p))
		}
	}
}

func (s *seatedStageSampler) endBatch(touched []int32) (nodes int64) {
	for _, item := range slices.Backward(touched) { // later states first, so that earlier ones see their new values
		if int(item) >= s.states {
			s.baselines.update(item)
			continue
		}
		nodes += s.stages.updateValue(item, s.weights())
		s.updatePolicies(item)
	}
	return nodes
}

// updatePolicies must follow updateValue for the state.
func (s *seatedStageSampler) updatePolicies(state int32) {
	payoffs := s.scores()
	if s.markov != nil && slices.Contains(s.fictitious, true) {
		payoffs = s.markovScores
		s.markov.scoreActions(state, payoffs)
	}
	for p, matcher := range s.matchers {
		d := s.decision(state, p)
		if matcher != nil {
			vec.Proportional(d.Of(s.policy), d.Of(s.scores()))
		} else if s.fictitious[p] {
			s.playBestAction(d, payoffs)
		}
	}
}
