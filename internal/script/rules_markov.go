package script

import (
	"github.com/nashlab/nashlab/games"
)

// simultaneousRules are those of a markov game in which both players move at once.
type simultaneousRules struct{ *rules }

func (r simultaneousRules) Actions(s state, player int) []string {
	r.lock.Lock()
	defer r.lock.Unlock()
	return r.actionsOf(r.at(s), player, player).names
}

func (r simultaneousRules) Step(s state, a, b int) games.Outcome[state] {
	r.lock.Lock()
	defer r.lock.Unlock()
	at := r.at(s)
	first := r.actionsOf(at, 0, 0).values[a]
	second := r.actionsOf(at, 1, 1).values[b]
	return r.outcome("step", r.call(r.step, r.p, at.value, first, second))
}

// turnRules are those of a game of turns with nothing hidden. That is a markov game in which the player who is not
// to move has a single action.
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

func (r turnRules) Step(s state, a, b int) games.Outcome[state] {
	r.lock.Lock()
	defer r.lock.Unlock()
	return r.takeTurn(r.at(s), a+b) // the player who waits has only action 0
}
