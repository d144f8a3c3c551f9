package script

import (
	"go.starlark.net/starlark"

	"github.com/nashlab/nashlab/games"
)

// treeRules are those of a game of turns with hidden information.
type treeRules struct{ *rules }

func (r treeRules) Turn(s state) int {
	r.lock.Lock()
	defer r.lock.Unlock()
	return r.mover(r.at(s))
}

func (r treeRules) Observe(s state) state {
	r.lock.Lock()
	defer r.lock.Unlock()
	at := r.at(s)
	seen, err := r.outcomes.states.pack(r.call(r.observe, r.p, at.value, starlark.MakeInt(r.mover(at))))
	if err == nil {
		err = r.outcomes.states.charge(seen)
	}
	if err != nil {
		r.reject("the observation %w", err)
	}
	return seen
}

func (r treeRules) Actions(s state) []string {
	r.lock.Lock()
	defer r.lock.Unlock()
	at := r.at(s)
	return r.moverActions(at).names
}

func (r treeRules) Step(s state, action int) games.Outcome[state] {
	r.lock.Lock()
	defer r.lock.Unlock()
	return r.takeTurn(r.at(s), action)
}
