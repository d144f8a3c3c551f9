package script

import (
	"sync"

	"go.starlark.net/starlark"

	"github.com/nashlab/nashlab/games"
)

const maxActions = 1_000_000

// rules answers the compiler's questions by calling the script.
type rules struct {
	*machine
	*script

	lock      sync.Mutex // matches may be replayed on several goroutines
	positions map[state]*position
	last      *position
	fixed     []menu  // by player, if the actions are the same in every state
	recent    [8]menu // the latest that differ; most states repeat one
	oldest    int
}

// position is a state unpacked, with what the script has said about it so far.
type position struct {
	state state
	value starlark.Value
	mover int     // -1 if not yet known
	menus [2]menu // in a game of turns, the mover's is the first
}

// menu is a list of actions.
type menu struct {
	values starlark.Tuple
	names  []string
}

func (r *rules) at(s state) *position {
	if r.last != nil && r.last.state == s {
		return r.last
	}
	if r.merges && r.last != nil { // each state is visited once
		*r.last = position{state: s, value: r.unpack(s), mover: -1}
		return r.last
	}
	if r.last = r.positions[s]; r.last == nil {
		if len(r.positions) >= 4096 { // enough to find the way back up a tree
			clear(r.positions)
		}
		r.last = &position{state: s, value: r.unpack(s), mover: -1}
		r.positions[s] = r.last
	}
	return r.last
}

func (r *rules) mover(at *position) int {
	if at.mover < 0 {
		result := r.call(r.turn, r.p, at.value)
		player, err := starlark.AsInt32(countable(result))
		if err != nil || player < 0 || player >= r.players {
			r.reject("turn must return a player from 0 to %d, but returned %s", r.players-1, brief(result))
		}
		at.mover = player
	}
	return at.mover
}

func (r *rules) menu(at *position, player int) *menu {
	own := &at.menus[0]
	if r.kind == simultaneous {
		own = &at.menus[player]
	}
	if r.fixed != nil {
		own = &r.fixed[player]
	}
	if own.values == nil {
		*own = r.readMenu(r.call(r.actions, r.p, at.value, starlark.MakeInt(player)))
	}
	return own
}

func (r *rules) readMenu(result starlark.Value) menu {
	if list, ok := result.(*starlark.List); ok {
		for _, m := range r.recent {
			if m.is(list) {
				return m
			}
		}
	}
	m := r.newMenu(result)
	r.recent[r.oldest], r.oldest = m, (r.oldest+1)%len(r.recent)
	return m
}

// is reports whether a list holds the same strings and small integers as the menu.
func (m menu) is(list *starlark.List) bool {
	if list.Len() != len(m.values) {
		return false
	}
	for i, value := range m.values {
		if _, isTuple := value.(starlark.Tuple); isTuple || value != list.Index(i) { // == cannot compare tuples
			return false
		}
	}
	return len(m.values) > 0
}

func (r *rules) newMenu(result starlark.Value) (m menu) {
	items, ok := result.(starlark.Iterable)
	if !ok {
		r.reject("actions must return a list, but returned %s%s", brief(result), missingReturn(result))
	}
	size := max(0, min(starlark.Len(result), maxActions))
	m = menu{make(starlark.Tuple, 0, size), make([]string, 0, size)}
	for item := range starlark.Elements(items) {
		if len(m.values) == maxActions {
			r.reject("there are more actions than the limit of %d", maxActions)
		}
		var err error
		if r.buffer, err = appendValue(r.buffer[:0], item); err != nil {
			r.reject("an action %v", err)
		}
		m.values, m.names = append(m.values, item), append(m.names, nameOf(item))
	}
	if len(m.values) == 0 {
		r.reject("the player has no actions; end the game before this state, or give them one such as \"pass\"")
	}
	return m
}

func missingReturn(result starlark.Value) string {
	if result == starlark.None {
		return "; some path through it has no return"
	}
	return ""
}

func (r *rules) outcome(name string, result starlark.Value) games.Outcome[state] {
	o, ok := result.(*outcome)
	if !ok {
		r.reject("%s must return go(state), end(payoff) or chance([...]), but returned %s%s", name, brief(result), missingReturn(result))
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
	return r.outcome("step", r.call(r.step, r.p, at.value, r.menu(at, r.mover(at)).values[action]))
}

// markovRules serves simultaneous moves, and turns with nothing hidden.
type markovRules struct{ *rules }

var waiting = []string{"wait"}

func (r markovRules) Actions(s state, player int) []string {
	r.lock.Lock()
	defer r.lock.Unlock()
	at := r.at(s)
	if r.kind == turns && player != r.mover(at) {
		return waiting
	}
	return r.menu(at, player).names
}

func (r markovRules) Waits(s state, player int) bool {
	r.lock.Lock()
	defer r.lock.Unlock()
	return r.kind == turns && player != r.mover(r.at(s))
}

func (r markovRules) Step(s state, a, b int) games.Outcome[state] {
	r.lock.Lock()
	defer r.lock.Unlock()
	at := r.at(s)
	if r.kind == turns {
		return r.takeTurn(at, a+b) // the one who waits has only action 0
	}
	return r.outcome("step", r.call(r.step, r.p, at.value, r.menu(at, 0).values[a], r.menu(at, 1).values[b]))
}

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
	seen, err := r.pack(r.call(r.observe, r.p, at.value, starlark.MakeInt(r.mover(at))))
	if err == nil {
		err = r.keep(seen)
	}
	if err != nil {
		r.reject("the observation %v", err)
	}
	return seen
}

func (r treeRules) Actions(s state) []string {
	r.lock.Lock()
	defer r.lock.Unlock()
	at := r.at(s)
	return r.menu(at, r.mover(at)).names
}

func (r treeRules) Step(s state, action int) games.Outcome[state] {
	r.lock.Lock()
	defer r.lock.Unlock()
	return r.takeTurn(r.at(s), action)
}

type oneMoveRules struct {
	*rules
	menus []menu
}

func newOneMoveRules(r *rules) oneMoveRules { return oneMoveRules{r, make([]menu, r.players)} }

// Actions is called only while the game is compiled.
func (r oneMoveRules) Actions(player int) []string {
	r.menus[player] = r.readMenu(r.call(r.actions, r.p, starlark.MakeInt(player)))
	return r.menus[player].names
}

func (r oneMoveRules) Payoffs(choices []int) []games.Number {
	r.lock.Lock()
	defer r.lock.Unlock()
	chosen := make(starlark.Tuple, len(choices))
	for player, action := range choices {
		chosen[player] = r.menus[player].values[action]
	}
	result := r.call(r.payoff, r.p, chosen)
	if items, _ := listed(result); len(items) != r.players {
		r.reject("payoff must return a list with one number for each of the %d players, but returned %s%s", r.players, brief(result), missingReturn(result))
	}
	numbers, err := r.payment("a payoff", result)
	if err != nil {
		r.reject("%v", err)
	}
	r.numbers = nil // the caller keeps them
	return numbers
}
