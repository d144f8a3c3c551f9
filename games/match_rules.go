package games

import (
	"slices"

	"github.com/nashlab/nashlab/internal/engine"
	"github.com/nashlab/nashlab/internal/intern"
)

// The steppers here call the rules as they were written. They share nothing with the compiled arrays but the
// numbers of the decisions, so they can check them.

// rulesStepper is an [engine.Stepper] on the rules of any form.
type rulesStepper[S any] struct {
	engine.Position
	rules   steppedRules[S]
	outcome Outcome[S] // the last one; a state, a chance event or the end
}

// steppedRules are the rules of one form, as a match needs them.
type steppedRules[S any] interface {
	Start() Outcome[S]
	// Movers returns a part of players, which lists them all.
	Movers(state S, players []int) []int
	// Decision returns -1 if the rules are impure, and reach a decision that they did not when compiled.
	Decision(state S, player int) int
	StateName(state S) string
	Play(state S, actions []int) Outcome[S]
}

// steppersOn returns the function that starts matches by some rules.
func steppersOn[S any](rules steppedRules[S], players int) func() engine.Stepper {
	return func() engine.Stepper { return &rulesStepper[S]{Position: engine.NewPosition(players), rules: rules} }
}

func (m *rulesStepper[S]) Reset()                       { m.enter(m.rules.Start()) }
func (m *rulesStepper[S]) Decision(player int) int      { return m.rules.Decision(m.outcome.state, player) }
func (m *rulesStepper[S]) StateName() string            { return m.rules.StateName(m.outcome.state) }
func (m *rulesStepper[S]) Step(actions []int)           { m.enter(m.rules.Play(m.outcome.state, actions)) }
func (m *rulesStepper[S]) BranchName(branch int) string { return m.outcome.branches[branch].Name }
func (m *rulesStepper[S]) Follow(branch int)            { m.enter(m.outcome.branches[branch].Outcome) }
func (m *rulesStepper[S]) Clone() engine.Stepper {
	return &rulesStepper[S]{m.Copy(), m.rules, m.outcome}
}

func (m *rulesStepper[S]) enter(outcome Outcome[S]) {
	m.Clear()
	m.outcome = outcome
	m.Discount = outcome.kind == discountOutcome
	if outcome.branches != nil {
		total, _ := totalWeight(outcome.branches) // checked when the game was compiled
		for _, b := range outcome.branches {
			m.Probs = append(m.Probs, b.Weight.Quo(total).Float())
		}
	}
	if outcome.kind == endOutcome || !outcome.payment.isZero() {
		for player := range m.Players {
			m.Paid = append(m.Paid, outcome.payment.to(player).Float())
		}
	}
	if outcome.kind == stateOutcome {
		m.Moving = m.rules.Movers(outcome.state, m.Players)
	}
}

// steppedNormal has a single state.
type steppedNormal struct{ NormalRules }

func (steppedNormal) Start() Outcome[struct{}]               { return Go(struct{}{}) }
func (steppedNormal) Movers(_ struct{}, players []int) []int { return players }
func (steppedNormal) Decision(_ struct{}, player int) int    { return player }
func (steppedNormal) StateName(struct{}) string              { return "" }

func (r steppedNormal) Play(_ struct{}, actions []int) Outcome[struct{}] {
	return End[struct{}](r.Payoffs(slices.Clone(actions))...) // the rules may change their argument
}

type steppedMarkov[S comparable] struct {
	StochasticRules[S]
	states intern.Index[S]
}

func (*steppedMarkov[S]) Movers(_ S, players []int) []int { return players }
func (*steppedMarkov[S]) StateName(state S) string        { return label(state) }

func (r *steppedMarkov[S]) Decision(state S, player int) int {
	return placeOf(&r.states, state, player*len(r.states.Keys))
}

func (r *steppedMarkov[S]) Play(state S, actions []int) Outcome[S] {
	return r.Step(state, actions)
}

type steppedTree[S any, O comparable] struct {
	TreeRules[S, O]
	observations []intern.Index[O] // by player
	game         *engine.Game
}

func (r *steppedTree[S, O]) Movers(state S, players []int) []int    { return players[r.Turn(state):][:1] }
func (*steppedTree[S, O]) StateName(state S) string                 { return label(state) }
func (r *steppedTree[S, O]) Play(state S, actions []int) Outcome[S] { return r.Step(state, actions[0]) }

func (r *steppedTree[S, O]) Decision(state S, player int) int {
	return placeOf(&r.observations[player], r.Observe(state), r.game.First[player])
}

// placeOf returns first plus the number of a key, or -1 if the index lacks it.
func placeOf[K comparable](index *intern.Index[K], key K, first int) int {
	if n := index.Find(key); n >= 0 {
		return first + int(n)
	}
	return -1
}
