package learners

import (
	"context"
	"slices"

	"github.com/nashlab/nashlab/internal/engine"
	"github.com/nashlab/nashlab/internal/num/mdp"
	"github.com/nashlab/nashlab/internal/num/vec"
)

// stages plays matches of simultaneous moves. A normal-form game is one state, 0.
// In a markov game a state's payoffs are the reward plus the value of the next state,
// and a state is valued at the payoff of the two average strategies there.
type stages struct {
	*batches
	sampling
	policy []float64
	values []float64 // of each state of a markov game

	stage, row, col []float64 // scratch for refresh
}

func newStages(b *batches, s sampling) stages {
	st := stages{batches: b, sampling: s, policy: s.start}
	b.allot(2*b.game.Size, len(b.game.Decisions))
	if b.game.Markov != nil {
		st.values = make([]float64, b.game.Markov.States())
	}
	return st
}

func (s *stages) decision(state int32, player int) *engine.Decision {
	return &s.game.Decisions[player*max(len(s.values), 1)+int(state)]
}

// The table starts with the regrets and the weights of the average, both laid out like a strategy.
func (s *stages) regrets() []float64 { return s.table[:s.game.Size] }
func (s *stages) weights() []float64 { return s.table[s.game.Size : 2*s.game.Size] }

func (s *stages) strategies() (policy, weights []float64) { return slices.Clone(s.policy), s.weights() }
func (s *stages) vectors() [][]float64                    { return [][]float64{s.policy, s.values} }
func (s *stages) restored()                               {}

// match plays one match. In each state it calls learn, with the actions drawn in l.choices.
func (s *stages) match(l *ledger, learn func(l *ledger, state int32)) {
	state := int32(0)
	if s.game.Markov != nil {
		// Half the matches start anywhere, so that states off the path of play are learned too.
		if state = s.follow(l, 0); len(s.values) > 0 && l.stream.Uint64()&1 == 0 {
			state = int32(l.stream.IntN(len(s.values)))
		}
	}
	for moves := 0; state != mdp.End && moves < s.moves; moves++ {
		ratio := 1.0 // undoes exploration
		l.choices = l.choices[:0]
		for p := range s.game.Players {
			policy := s.decision(state, p).Of(s.policy)
			action, chance := l.explore(policy, s.epsilon)
			l.choices, ratio = append(l.choices, action), ratio*(policy[action]/chance)
		}
		learn(l, state)
		l.touch(state)
		if s.game.Markov == nil {
			if s.joint != nil {
				l.profiles = append(l.profiles, entry{int32(s.cell(0, l.choices)), ratio})
			}
			return
		}
		state = s.follow(l, s.game.Markov.Cells(state)[s.cell(state, l.choices)])
	}
}

// follow draws where a lottery leads.
func (s *stages) follow(l *ledger, lottery int32) int32 {
	m := s.game.Markov
	e, last := m.Edges[lottery], m.Edges[lottery+1]-1
	if e < last {
		for u := l.stream.Float64(); e < last; e++ {
			if u -= s.game.Numbers.Float[m.Chance[e]]; u < 0 {
				break
			}
		}
	}
	return m.Next[e]
}

func (s *stages) cell(state int32, choices []int) (cell int) {
	for p, action := range choices {
		cell = cell*len(s.decision(state, p).Actions) + action
	}
	return cell
}

// payoff returns what a cell of a state pays a player, as a lead.
func (s *stages) payoff(state int32, cell, player int) float64 {
	g := s.game
	if g.Markov == nil {
		return g.ScaledPayoff(player, g.Normal.Payoff[player][cell])
	}
	return float64(1-2*player) * g.Markov.QValue(g.Markov.Cells(state)[cell], s.values) / g.Unit
}

// alternatives returns what each of a player's actions would have paid against the others' drawn ones.
func (s *stages) alternatives(l *ledger, state int32, player int) []float64 {
	stride := 1
	for p := player + 1; p < len(l.choices); p++ {
		stride *= len(s.decision(state, p).Actions)
	}
	first := s.cell(state, l.choices) - stride*l.choices[player]
	l.values = l.values[:0]
	for a := range s.decision(state, player).Actions {
		l.values = append(l.values, s.payoff(state, first+a*stride, player))
	}
	l.nodes += int64(len(l.values))
	return l.values
}

// revalue sets the value of a markov state. It leaves the stage matrix in s.stage
// and the two average strategies in s.row and s.col.
func (s *stages) revalue(state int32) {
	first, second := s.game.Markov.StateDecisions(state)
	s.stage = s.game.Markov.Stage(state, s.values, s.stage)
	s.row, s.col = append(s.row[:0], first.Of(s.weights())...), append(s.col[:0], second.Of(s.weights())...)
	vec.Proportional(s.row, s.row)
	vec.Proportional(s.col, s.col)
	value := 0.0
	for a, x := range s.row {
		value += float64(x * vec.DotInOrder(s.col, s.stage[a*len(s.col):]))
	}
	s.values[state] = value
	s.nodes += int64(len(s.stage))
}

// regretSource is what a stage sampler measures its regrets by.
type regretSource int

const (
	againstDrawn  regretSource = iota // every action's payoff, against that of the action played
	againstPolicy                     // every action's payoff, against that of the policy
	fromOutcome                       // only the payoff received, weighted by importance
)

// stageSampler is regret matching on played matches.
type stageSampler struct {
	stages
	source    regretSource
	baselines *baselines // laid out like a strategy; may be nil
}

func newStageSampler(b *batches, s sampling, source regretSource) sampler {
	st := &stageSampler{stages: newStages(b, s), source: source}
	if s.baseline {
		st.baselines = newBaselines(b, b.game.Size)
	}
	return st
}

func (s *stageSampler) play(l *ledger) { s.match(l, s.learn) }

func (s *stageSampler) learn(l *ledger, state int32) {
	for p, drawn := range l.choices {
		d := s.decision(state, p)
		var values []float64
		if s.source == fromOutcome {
			values = s.estimates(l, state, p)
		} else {
			values = s.alternatives(l, state, p)
		}
		reference := values[drawn]
		if s.source != againstDrawn {
			reference = vec.DotInOrder(d.Of(s.policy), values)
		}
		l.addRegrets(int32(d.Offset), 1, values, reference)
		l.addAll(int32(s.game.Size+d.Offset), 1, d.Of(s.policy))
	}
}

// estimates corrects for exploration one state at a time. Weights over whole matches
// would grow without bound on a cycle.
func (s *stageSampler) estimates(l *ledger, state int32, player int) []float64 {
	others, own := 1.0, 1.0
	for p, drawn := range l.choices {
		policy := s.decision(state, p).Of(s.policy)
		if chance := explored(policy, drawn, s.epsilon); p == player {
			own = chance
		} else {
			others *= policy[drawn] / chance
		}
	}
	d, drawn := s.decision(state, player), l.choices[player]
	value := s.payoff(state, s.cell(state, l.choices), player)
	l.nodes++
	var known []float64
	if s.baselines != nil {
		known = d.Of(s.baselines.mean)
		s.baselines.observe(l, int32(d.Offset+drawn), value, others)
	}
	return l.estimate(len(d.Actions), known, drawn, value, others/own)
}

func (s *stageSampler) refresh(touched []int32) {
	for _, item := range slices.Backward(touched) { // later states first
		if int(item) >= len(s.game.Decisions) {
			s.baselines.refresh(item)
			continue
		}
		for p := range s.game.Players {
			d := s.decision(item, p)
			vec.Proportional(d.Of(s.policy), d.Of(s.regrets()))
		}
		if s.game.Markov != nil {
			s.revalue(item)
		}
	}
}

func (s *stageSampler) vectors() [][]float64 {
	return append(s.baselines.vectors(), s.stages.vectors()...)
}

// countMatcher is fictitious play on played matches. The weights of the average are
// the counts of the actions seen, and the regrets' place holds what each action earns against them.
type countMatcher struct{ stages }

func newCountMatcher(b *batches, s sampling) sampler {
	m := &countMatcher{newStages(b, s)}
	copy(m.weights(), s.start) // the start counts as one observation
	b.joint.observe(1, s.start)
	if b.game.Normal != nil {
		values, _ := b.game.ActionValuesFromOrigin(context.Background(), s.start)
		for i, value := range values {
			m.regrets()[i] = value / b.game.Unit
		}
	}
	return m
}

func (s *countMatcher) play(l *ledger) { s.match(l, s.learn) }

func (s *countMatcher) learn(l *ledger, state int32) {
	for p, drawn := range l.choices {
		d := s.decision(state, p)
		l.add(int32(s.game.Size+d.Offset+drawn), 1)
		if s.game.Normal != nil {
			l.addAll(int32(d.Offset), 1, s.alternatives(l, state, p))
		}
	}
}

func (s *countMatcher) refresh(touched []int32) {
	for _, state := range slices.Backward(touched) {
		if s.game.Markov != nil {
			s.reearn(state)
		}
		for p := range s.game.Players {
			d := s.decision(state, p)
			clear(d.Of(s.policy))
			s.policy[d.Offset+firstBest(d.Of(s.regrets()), 1, s.game.Range/s.game.Unit)] = 1
		}
	}
}

// reearn works out afresh what each action earns, since a stage matrix moves with the values of the states.
func (s *countMatcher) reearn(state int32) {
	s.revalue(state)
	first, second := s.game.Markov.StateDecisions(state)
	u, v := first.Of(s.regrets()), second.Of(s.regrets())
	clear(v)
	for a, x := range s.row {
		row := s.stage[a*len(v):][:len(v)]
		u[a] = vec.DotInOrder(s.col, row) / s.game.Unit
		for b, payoff := range row {
			v[b] -= float64(x * (payoff / s.game.Unit))
		}
	}
}
