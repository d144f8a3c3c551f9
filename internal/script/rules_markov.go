package script

import (
	"slices"

	"go.starlark.net/starlark"

	"github.com/nashlab/nashlab/games"
)

// simultaneousRules are those of a markov game in which all players move at once.
type simultaneousRules struct {
	*rules
	listed   state          // the state that lists are for
	lists    []actionList   // by player
	stepArgs starlark.Tuple // a buffer
}

func newSimultaneousRules(r *rules) *simultaneousRules {
	return &simultaneousRules{rules: r, lists: make([]actionList, r.outcomes.players)}
}

// enter returns the position of a state, and forgets the actions of any other.
func (r *simultaneousRules) enter(s state) *position {
	if s != r.listed {
		r.listed = s
		clear(r.lists)
	}
	return r.at(s)
}

func (r *simultaneousRules) Actions(s state, player int) []string {
	r.lock.Lock()
	defer r.lock.Unlock()
	return r.actionsOf(r.enter(s), player, &r.lists[player]).names
}

func (r *simultaneousRules) Step(s state, actions []int) games.Outcome[state] {
	r.lock.Lock()
	defer r.lock.Unlock()
	at := r.enter(s)
	r.stepArgs = append(r.stepArgs[:0], r.p, at.value)
	for player, action := range actions {
		r.stepArgs = append(r.stepArgs, r.actionsOf(at, player, &r.lists[player]).values[action])
	}
	return r.outcome("step", r.call(r.step, r.stepArgs...))
}

// turnRules are those of a game of turns with nothing hidden. That is a markov game in which the players who are not
// to move have a single action.
type turnRules struct{ *rules }

var waiting = []string{"wait"}

func (r turnRules) Actions(s state, player int) []string {
	r.lock.Lock()
	defer r.lock.Unlock()
	at := r.at(s)
	if player != r.mover(at) {
		return waiting
	}
	return r.moverActions(at).names
}

func (r turnRules) Waits(s state, player int) bool {
	r.lock.Lock()
	defer r.lock.Unlock()
	return player != r.mover(r.at(s))
}

func (r turnRules) Step(s state, actions []int) games.Outcome[state] {
	r.lock.Lock()
	defer r.lock.Unlock()
	return r.takeTurn(r.at(s), slices.Max(actions)) // those who wait have only action 0
}
