package script

import (
	"go.starlark.net/starlark"

	"github.com/nashlab/nashlab/games"
)

// oneMoveRules are those of a game in normal form.
type oneMoveRules struct {
	*rules
	lists []actionList // by player
}

func newOneMoveRules(r *rules) oneMoveRules {
	return oneMoveRules{rules: r, lists: make([]actionList, r.outcomes.players)}
}

// Actions is called only while the game is compiled.
func (r oneMoveRules) Actions(player int) []string {
	r.lists[player] = r.readActions(r.call(r.actions, r.p, starlark.MakeInt(player)))
	return r.lists[player].names
}

func (r oneMoveRules) Payoffs(choices []int) []games.Number {
	r.lock.Lock()
	defer r.lock.Unlock()
	chosen := make(starlark.Tuple, len(choices))
	for player, action := range choices {
		chosen[player] = r.lists[player].values[action]
	}
	result := r.call(r.payoff, r.p, chosen)
	if items, _ := listed(result); len(items) != r.outcomes.players {
		r.reject("payoff must return a list with one number for each of the %d players, but returned %s%s",
			r.outcomes.players, brief(result), missingReturn(result))
	}
	numbers, err := r.outcomes.readPayoffs("a payoff", result)
	if err != nil {
		r.reject("%w", err)
	}
	r.outcomes.numbers = nil // the caller keeps them
	return numbers
}
