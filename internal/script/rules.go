package script

import (
	"sync"

	"go.starlark.net/starlark"

	"github.com/nashlab/nashlab/games"
)

// rules is what the rules of every kind share. It answers the compiler by calling the script.
type rules struct {
	*interpreter
	*script
	outcomes *outcomeBuilder

	lock      sync.Mutex // held by each exported method, as matches may be replayed on several goroutines
	positions map[state]*position
	last      *position

	fixed  []actionList // by player, if the actions are the same in every state
	recent recentLists
}

func newRules(in *interpreter, s *script, outcomes *outcomeBuilder) *rules {
	r := &rules{interpreter: in, script: s, outcomes: outcomes, positions: map[state]*position{}}
	if s.fixedActions {
		r.fixed = make([]actionList, outcomes.players)
	}
	return r
}

// position is a state unpacked, with the script's answers about it so far.
type position struct {
	state   state
	value   starlark.Value
	mover   int        // -1 if not yet known
	actions actionList // the mover's
}

// maxPositions bounds the cache of positions. It is enough for the path from the root of a tree.
const maxPositions = 4096

// at returns the position of a state.
func (r *rules) at(s state) *position {
	switch {
	case r.last != nil && r.last.state == s:
	case r.last != nil && r.outcomes.mergesStates: // each state is visited once, so one position serves for all
		*r.last = r.newPosition(s)
	default:
		r.last = r.cachedPosition(s)
	}
	return r.last
}

func (r *rules) newPosition(s state) position {
	return position{state: s, value: r.outcomes.states.unpack(s), mover: -1}
}

func (r *rules) cachedPosition(s state) *position {
	at := r.positions[s]
	if at == nil {
		if len(r.positions) >= maxPositions {
			clear(r.positions)
		}
		at = new(r.newPosition(s))
		r.positions[s] = at
	}
	return at
}

// mover returns the player whose turn it is.
func (r *rules) mover(at *position) int {
	if at.mover < 0 {
		result := r.call(r.turn, r.p, at.value)
		player, err := starlark.AsInt32(countable(result))
		if err != nil || player < 0 || player >= r.outcomes.players {
			r.reject("turn must return a player from 0 to %d, but returned %s", r.outcomes.players-1, brief(result))
		}
		at.mover = player
	}
	return at.mover
}

// actionsOf returns a player's actions, and keeps them in list unless they are fixed.
func (r *rules) actionsOf(at *position, player int, list *actionList) *actionList {
	if r.fixed != nil {
		list = &r.fixed[player]
	}
	if list.values == nil {
		*list = r.readActions(r.call(r.actions, r.p, at.value, starlark.MakeInt(player)))
	}
	return list
}

func (r *rules) moverActions(at *position) *actionList {
	return r.actionsOf(at, r.mover(at), &at.actions)
}

// missingReturn returns a hint, to end a message, if a function returned None.
func missingReturn(result starlark.Value) string {
	if result == starlark.None {
		return "; some path through it has no return"
	}
	return ""
}

// outcome checks the result of the function of a name.
func (r *rules) outcome(name string, result starlark.Value) games.Outcome[state] {
	o, ok := result.(*outcome)
	if !ok {
		r.reject("%s must return go(state), end(payoff) or chance([...]), but returned %s%s",
			name, brief(result), missingReturn(result))
	}
	return o.Outcome
}

func (r *rules) Start() games.Outcome[state] {
	r.lock.Lock()
	defer r.lock.Unlock()
	return r.outcome("start", r.call(r.start, r.p))
}

// takeTurn plays the mover's action.
func (r *rules) takeTurn(at *position, action int) games.Outcome[state] {
	return r.outcome("step", r.call(r.step, r.p, at.value, r.moverActions(at).values[action]))
}
