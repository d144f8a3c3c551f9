package script

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"go.starlark.net/starlark"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/internal/parse"
)

const maxPlayers = 1000

// kind is a way to write rules. It follows from the functions that a script defines.
type kind int

const (
	simultaneous kind = iota
	turns
	hidden
	oneMove
)

// The signatures that several kinds share.
const (
	startSignature    = "start(p)"
	turnSignature     = "turn(p, state)"
	actionsSignature  = "actions(p, state, player)"
	turnStepSignature = "step(p, state, action)"
)

// kinds says what each kind of script defines.
var kinds = [...]struct {
	name       string
	signatures []string
	twoPlayers bool // it takes no other number
}{
	simultaneous: {
		name:       "a game of simultaneous moves (one with no turn function)",
		signatures: []string{startSignature, actionsSignature, "step(p, state, a, b)"},
		twoPlayers: true,
	},
	turns: {
		name:       "a game of turns",
		signatures: []string{startSignature, turnSignature, actionsSignature, turnStepSignature},
		twoPlayers: true,
	},
	hidden: {
		name: "a game of turns with hidden information",
		signatures: []string{
			startSignature, turnSignature, "observe(p, state, player)", actionsSignature, turnStepSignature,
		},
	},
	oneMove: {
		name:       "a game of one move",
		signatures: []string{"actions(p, player)", "payoff(p, choices)"},
	},
}

// script is what a module defines as the rules of a game.
type script struct {
	kind        kind
	args        *games.Args
	p           starlark.Value
	playerNames []string // nil if it gives none

	fixedActions bool // actions never looks at the state

	start, turn, observe, actions, step, payoff *starlark.Function // nil where the kind has none
}

// readScript checks that a module defines rules, and finds them.
func readScript(m *module) (*script, error) {
	if err := checkSpelling(m); err != nil {
		return nil, err
	}
	k := kindOf(m)
	functions, err := m.functions(kinds[k].name, kinds[k].signatures)
	if err != nil {
		return nil, err
	}
	s := &script{
		kind:    k,
		start:   functions["start"],
		turn:    functions["turn"],
		observe: functions["observe"],
		actions: functions["actions"],
		step:    functions["step"],
		payoff:  functions["payoff"],
	}
	s.p, s.args, err = m.parameters()
	if err != nil {
		return nil, err
	}
	s.fixedActions = k != oneMove && m.ignoresParam(s.actions, 1)
	s.playerNames, err = s.readPlayers(m)
	return s, err
}

func kindOf(m *module) kind {
	actions, _ := m.globals["actions"].(*starlark.Function)
	hasStates := m.defines("start") || m.defines("step")
	switch {
	case m.defines("observe"):
		return hidden
	case m.defines("turn"):
		return turns
	case !hasStates && (m.defines("payoff") || actions != nil && actions.NumParams() == 2):
		return oneMove
	}
	return simultaneous
}

// reservedNames are the global names that have a meaning, by the type of their value.
var reservedNames = map[string][]string{
	"function": {"start", "turn", "observe", "actions", "step", "payoff"},
	"dict":     {"params"},
	"list":     {"players"},
	"tuple":    {"players"},
}

// checkSpelling looks for an unused name that is nearly a reserved one.
// A misspelt observe would otherwise give a game with nothing hidden, and no message.
func checkSpelling(m *module) error {
	for _, name := range slices.Sorted(maps.Keys(m.globals)) {
		reserved := reservedNames[m.globals[name].Type()]
		if len(m.mentions[name]) > 1 || slices.Contains(reserved, name) {
			continue
		}
		for _, meant := range reserved {
			isMissing := !m.globals.Has(meant) && (meant != "payoff" || !m.defines("step"))
			if isMissing && resembles(name, meant) {
				return m.errorAt(m.line(name), "%s is never used, and there is no %s; did you mean %s? If not, remove it",
					name, meant, meant)
			}
		}
	}
	return nil
}

// resembles reports whether a name is a misspelling of another, or holds its first five letters.
func resembles(name, meant string) bool {
	stem := meant[:min(5, len(meant))]
	return parse.Suggest(name, []string{meant}) != "" || strings.Contains(strings.ToLower(name), stem)
}

// readPlayers reads players: a list of names, a count, or a function of p that returns either.
func (s *script) readPlayers(m *module) ([]string, error) {
	value := m.globals["players"]
	if value == nil {
		return nil, nil
	}
	line := m.line("players")
	if function, ok := value.(*starlark.Function); ok {
		if !accepts(function, 1) {
			return nil, m.errorAt(line, "players has the wrong arguments; it is players(p)")
		}
		value = m.call(function, s.p)
	}
	names := playerNames(value)
	if names == nil {
		return nil, m.errorAt(line, "players must be a list of 1 to %d names, but is %s", maxPlayers, brief(value))
	}
	if len(names) != 2 && kinds[s.kind].twoPlayers {
		return nil, m.errorAt(line, "players has %d names, but a game without observe has two players; for any other number, define turn and observe",
			len(names))
	}
	return names, nil
}

// playerNames returns the names for a count or a list of 1 to maxPlayers, and nil for any other value.
func playerNames(value starlark.Value) (names []string) {
	switch value := value.(type) {
	case starlark.Int:
		if n, ok := value.Int64(); ok && n > 0 && n <= maxPlayers {
			for i := range n {
				names = append(names, fmt.Sprint("Player ", i+1))
			}
		}
	case starlark.Sequence:
		for item := range starlark.Elements(value) {
			if len(names) == maxPlayers {
				return nil
			}
			names = append(names, nameOf(item))
		}
	}
	return names
}
