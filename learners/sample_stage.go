package learners

import (
	"slices"

	"github.com/nashlab/nashlab/internal/engine"
	"github.com/nashlab/nashlab/internal/num/mdp"
	"github.com/nashlab/nashlab/internal/num/vec"
)

// stageGames is a game seen as states, in each of which all players move at once. Player p's decision in state s is
// p·states() + s. A cell is one action for each player, numbered with the last player's changing fastest.
type stageGames interface {
	states() int
	// firstState draws the state in which a match starts, or returns mdp.End.
	firstState(u *updateBuffer) int32
	// nextState draws the state that follows a cell, or returns mdp.End.
	nextState(u *updateBuffer, state int32, cell int) int32
	// payoff returns a player's scaled payoff in a cell, with the value of what follows.
	payoff(state int32, cell, player int) float64
	// updateValue sets a state's value to the payoff of the average strategies, whose weights it is given.
	// It returns how many cells it took in.
	updateValue(state int32, weights []float64) (nodes int64)
	// stateValues returns the values that a checkpoint must save.
	stateValues() []float64
}

// stageSampler is what the samplers for stage games share. Its cells in the accumulator are a score for each action,
// then the weights of the average, both laid out like a strategy. Its items are the states.
type stageSampler struct {
	samplerSetup
	stages   stageGames
	states   int
	policy   []float64
	epsilons []float64 // by player: the share of moves that explore
}

func newStageSampler(setup samplerSetup, stages stageGames) stageSampler {
	setup.accumulator.newCells(2 * setup.game.Size)
	setup.accumulator.newItems(len(setup.game.Decisions)) // more than the states, as the saved format has it
	return stageSampler{
		samplerSetup: setup,
		stages:       stages,
		states:       stages.states(),
		policy:       setup.start,
		epsilons:     slices.Repeat([]float64{setup.epsilon}, len(setup.game.Players)),
	}
}

func (s *stageSampler) decision(state int32, player int) *engine.Decision {
	return &s.game.Decisions[player*s.states+int(state)]
}

// scores returns what the policy is computed from: regrets, or in fictitious play payoffs against the average.
func (s *stageSampler) scores() []float64  { return s.accumulator.sums[:s.game.Size] }
func (s *stageSampler) weights() []float64 { return s.accumulator.sums[s.game.Size : 2*s.game.Size] }

// scoreCell and weightCell return the cells of a decision's first action.
func (s *stageSampler) scoreCell(d *engine.Decision) int32  { return int32(d.Offset) }
func (s *stageSampler) weightCell(d *engine.Decision) int32 { return int32(s.game.Size + d.Offset) }

func (s *stageSampler) strategies() (policy, weights []float64) {
	return slices.Clone(s.policy), s.weights()
}

func (s *stageSampler) state() [][]float64 { return [][]float64{s.policy, s.stages.stateValues()} }
func (s *stageSampler) restored()          {}

// playMatch plays one match. After each move it calls learn, with the actions drawn in u.choices.
func (s *stageSampler) playMatch(u *updateBuffer, learn func(u *updateBuffer, state int32, cell int)) {
	state := s.stages.firstState(u)
	for moves := 0; state != mdp.End && moves < s.maxMoves; moves++ {
		cell := 0
		importance := 1.0 // the cell's probability under the policy, over that with exploration
		u.choices = u.choices[:0]
		for p := range s.game.Players {
			policy := s.decision(state, p).Of(s.policy)
			action, prob := u.drawExploring(policy, s.epsilons[p])
			u.choices = append(u.choices, action)
			cell = cell*len(policy) + action
			importance *= policy[action] / prob
		}
		learn(u, state, cell)
		u.touch(state)
		if s.joint != nil {
			u.profiles = append(u.profiles, increment{int32(cell), importance})
		}
		state = s.stages.nextState(u, state, cell)
	}
}

// actionPayoffs returns what each of a player's actions would have paid against the others' actions in the cell drawn.
func (s *stageSampler) actionPayoffs(u *updateBuffer, state int32, cell, player int) []float64 {
	stride := 1
	for p := player + 1; p < len(u.choices); p++ {
		stride *= len(s.decision(state, p).Actions)
	}
	first := cell - stride*u.choices[player]
	actions := len(s.decision(state, player).Actions)
	u.values = slices.Grow(u.values[:0], actions)[:actions]
	payoffs := u.values
	for a := range payoffs {
		payoffs[a] = s.stages.payoff(state, first+a*stride, player)
	}
	u.nodes += int64(actions)
	return payoffs
}

// countActions adds 1 to the average's weight of each action drawn.
func (s *stageSampler) countActions(u *updateBuffer, state int32, _ int) {
	for p, drawn := range u.choices {
		u.add(s.weightCell(s.decision(state, p))+int32(drawn), 1)
	}
}

// playBestActions makes each player's policy in a state the action with the best score.
func (s *stageSampler) playBestActions(state int32) {
	for p := range s.game.Players {
		s.playBestAction(s.decision(state, p), s.scores())
	}
}

func (s *stageSampler) playBestAction(d *engine.Decision, scores []float64) {
	best := firstBest(d.Of(scores), 1, s.game.Range/s.game.Unit)
	clear(d.Of(s.policy))
	s.policy[d.Offset+best] = 1
}

// stageRegretSampler is regret matching on played matches: π ∝ R⁺. With u(a) the payoff of an action against the
// others' drawn actions, each move adds to R(a):
//
//	u(a) − u(drawn)       regretMatchingMethod (Hart and Mas-Colell, 2000)
//	u(a) − Σ_b π(b)·u(b)  externalSamplingMethod (Lanctot and others, 2009)
//	û(a) − Σ_b π(b)·û(b)  outcomeSamplingMethod (the same), where û is estimated from u(drawn) alone
type stageRegretSampler struct {
	stageSampler
	method    samplingMethod
	baselines *baselines // laid out like a strategy; may be nil
}

func newStageRegretSampler(setup samplerSetup, stages stageGames, method samplingMethod) *stageRegretSampler {
	s := &stageRegretSampler{stageSampler: newStageSampler(setup, stages), method: method}
	if setup.baseline {
		s.baselines = newBaselines(setup.accumulator, setup.game.Size)
	}
	return s
}

func (s *stageRegretSampler) iterate(u *updateBuffer) { s.playMatch(u, s.learn) }

func (s *stageRegretSampler) learn(u *updateBuffer, state int32, cell int) {
	for p := range u.choices {
		s.addRegrets(u, state, cell, p)
	}
}

// addRegrets is one player's part of learn.
func (s *stageRegretSampler) addRegrets(u *updateBuffer, state int32, cell, player int) {
	d := s.decision(state, player)
	policy := d.Of(s.policy)
	if len(policy) == 1 && len(u.choices) > 2 { // nothing to learn, at a cost that would grow with the players
		return
	}
	var values []float64
	if s.method == outcomeSamplingMethod {
		values = s.estimatePayoffs(u, state, cell, player)
	} else {
		values = s.actionPayoffs(u, state, cell, player)
	}
	reference := values[u.choices[player]]
	if s.method != regretMatchingMethod {
		reference = vec.DotInOrder(policy, values)
	}
	u.addRegrets(s.scoreCell(d), 1, values, reference)
	u.addAll(s.weightCell(d), policy)
}

// estimatePayoffs is actionPayoffs from the payoff received alone. Its importance weights correct for exploration
// one state at a time, because weights over whole matches would grow without bound on a cycle.
func (s *stageRegretSampler) estimatePayoffs(u *updateBuffer, state int32, cell, player int) []float64 {
	othersWeight := 1.0
	ownProb := 1.0
	for p, drawn := range u.choices {
		policy := s.decision(state, p).Of(s.policy)
		prob := samplingProb(policy, drawn, s.epsilons[p])
		if p == player {
			ownProb = prob
		} else {
			othersWeight *= policy[drawn] / prob
		}
	}
	d := s.decision(state, player)
	drawn := u.choices[player]
	value := s.stages.payoff(state, cell, player)
	u.nodes++
	var baseline []float64
	if s.baselines != nil {
		baseline = d.Of(s.baselines.mean)
		s.baselines.observe(u, int32(d.Offset+drawn), value, othersWeight)
	}
	return u.estimateValues(len(d.Actions), baseline, drawn, value, othersWeight/ownProb)
}

func (s *stageRegretSampler) endBatch(touched []int32) (nodes int64) {
	for _, item := range slices.Backward(touched) { // later states first, so that earlier ones see their new values
		if int(item) >= s.states {
			s.baselines.update(item)
			continue
		}
		for p := range s.game.Players {
			d := s.decision(item, p)
			vec.Proportional(d.Of(s.policy), d.Of(s.scores()))
		}
		nodes += s.stages.updateValue(item, s.weights())
	}
	return nodes
}

func (s *stageRegretSampler) state() [][]float64 {
	return append(s.baselines.state(), s.stageSampler.state()...)
}
