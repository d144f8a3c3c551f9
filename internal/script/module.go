package script

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"go.starlark.net/resolve"
	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/internal/parse"
)

const (
	maxSource  = 4 << 20
	maxPlayers = 1000
)

type kind int

const (
	simultaneous kind = iota
	turns
	hidden
	oneMove
)

// kinds lists the functions that each kind of script defines.
var kinds = [...]struct {
	name       string
	signatures []string
}{
	simultaneous: {"a game of simultaneous moves (one with no turn function)", []string{"start(p)", "actions(p, state, player)", "step(p, state, a, b)"}},
	turns:        {"a game of turns", []string{"start(p)", "turn(p, state)", "actions(p, state, player)", "step(p, state, action)"}},
	hidden:       {"a game of turns with hidden information", []string{"start(p)", "turn(p, state)", "observe(p, state, player)", "actions(p, state, player)", "step(p, state, action)"}},
	oneMove:      {"a game of one move", []string{"actions(p, player)", "payoff(p, choices)"}},
}

// script is what a file defines.
type script struct {
	kind  kind
	args  *games.Args
	p     starlark.Value
	names []string // of the players; nil if it gives none

	fixedActions bool // actions never looks at the state

	start, turn, observe, actions, step, payoff *starlark.Function
}

// dialect allows all that Starlark can of Python.
var dialect = &syntax.FileOptions{Set: true, While: true, TopLevelControl: true, GlobalReassign: true, Recursion: true}

// load runs the top level of a script and checks what it defines.
func (m *machine) load(source []byte, params string) (*script, error) {
	if len(source) > maxSource {
		return nil, m.errorAt(0, "the script is longer than the limit of %d MiB", maxSource>>20)
	}
	code := tidy(string(source))
	file, err := dialect.Parse(m.filename, code, 0)
	if err != nil {
		return nil, m.explainSyntax(err, code)
	}
	if line := tooDeep(file); line > 0 {
		return nil, m.errorAt(line, "an expression is longer than the limit; build it up in a loop")
	}
	adapt(file)
	settings := &settings{typed: params}
	predeclared := m.builtins()
	predeclared[applyParams] = starlark.NewBuiltin("params", settings.builtin)
	program, err := starlark.FileProgram(file, predeclared.Has)
	if err != nil {
		return nil, m.explainSyntax(err, code)
	}
	m.begin(nil, nil)
	globals, err := program.Init(m.thread, predeclared)
	globals.Freeze()
	m.finish()
	if settings.mistyped != nil {
		return nil, m.errorAt(0, "%w", settings.mistyped)
	} else if err != nil {
		return nil, m.explainRun(err)
	}

	d := definitions{m, globals, mentions(file)}
	s := &script{kind: d.kind()}
	if err := d.checkSpelling(); err != nil {
		return nil, err
	}
	if err := d.findFunctions(s); err != nil {
		return nil, err
	}
	if s.p, s.args, err = settings.final(globals["params"]); err != nil {
		return nil, m.errorAt(d.line("params"), "%w", err)
	}
	s.fixedActions = s.kind != oneMove && ignoresState(file, s.actions)
	s.names, err = d.playerNames(s)
	return s, err
}

// definitions are the names that a script has at its top level.
type definitions struct {
	*machine
	globals  starlark.StringDict
	mentions map[string][]int32 // the lines on which each name stands
}

func mentions(resolved *syntax.File) map[string][]int32 {
	lines := map[string][]int32{}
	syntax.Walk(resolved, func(node syntax.Node) bool {
		if name, ok := node.(*syntax.Ident); ok {
			if binding, ok := name.Binding.(*resolve.Binding); ok && binding.Scope == resolve.Global {
				lines[name.Name] = append(lines[name.Name], name.NamePos.Line)
			}
		}
		return true
	})
	return lines
}

// ignoresState reports whether a function never names its second parameter.
func ignoresState(file *syntax.File, function *starlark.Function) bool {
	if function.HasVarargs() {
		return false
	}
	name, _ := function.Param(1)
	for _, statement := range file.Stmts {
		if def, ok := statement.(*syntax.DefStmt); ok && def.Def == function.Position() {
			uses := 0
			syntax.Walk(def, func(node syntax.Node) bool {
				if ident, ok := node.(*syntax.Ident); ok && ident.Name == name {
					uses++
				}
				return true
			})
			return uses == 1 // the parameter itself
		}
	}
	return false
}

func (d definitions) line(name string) int32 {
	if function, ok := d.globals[name].(*starlark.Function); ok {
		return lineOf(function)
	} else if lines := d.mentions[name]; len(lines) > 0 {
		return lines[0]
	}
	return 0
}

func (d definitions) defines(name string) bool {
	_, ok := d.globals[name].(*starlark.Function)
	return ok
}

func (d definitions) kind() kind {
	actions, _ := d.globals["actions"].(*starlark.Function)
	switch {
	case d.defines("observe"):
		return hidden
	case d.defines("turn"):
		return turns
	case !d.defines("start") && !d.defines("step") && (d.defines("payoff") || actions != nil && actions.NumParams() == 2):
		return oneMove
	}
	return simultaneous
}

// checkSpelling looks for an unused name that is nearly one with a meaning. A
// misspelt observe would otherwise give, without a word, a game with nothing hidden.
func (d definitions) checkSpelling() error {
	meanings := map[string][]string{
		"function": {"start", "turn", "observe", "actions", "step", "payoff"},
		"dict":     {"params"},
		"list":     {"players"},
		"tuple":    {"players"},
	}
	for _, name := range slices.Sorted(maps.Keys(d.globals)) {
		known := meanings[d.globals[name].Type()]
		if len(d.mentions[name]) > 1 || slices.Contains(known, name) {
			continue
		}
		for _, meant := range known {
			if d.globals.Has(meant) || meant == "payoff" && d.defines("step") {
				continue
			}
			if parse.Suggest(name, []string{meant}) != "" || strings.Contains(strings.ToLower(name), meant[:min(5, len(meant))]) {
				return d.errorAt(d.line(name), "%s is never used, and there is no %s; did you mean %s? If not, remove it", name, meant, meant)
			}
		}
	}
	return nil
}

func (d definitions) findFunctions(s *script) error {
	places := map[string]**starlark.Function{
		"start": &s.start, "turn": &s.turn, "observe": &s.observe, "actions": &s.actions, "step": &s.step, "payoff": &s.payoff}
	k := kinds[s.kind]
	for _, signature := range k.signatures {
		name, _, _ := strings.Cut(signature, "(")
		function, ok := d.globals[name].(*starlark.Function)
		switch {
		case !d.globals.Has(name):
			return d.errorAt(0, "the function %s is missing; %s defines %s", name, k.name, strings.Join(k.signatures, ", "))
		case !ok:
			return d.errorAt(d.line(name), "%s must be a function: def %s", name, signature)
		case !accepts(function, strings.Count(signature, ",")+1):
			return d.errorAt(d.line(name), "%s has the wrong arguments; in %s it is %s", name, k.name, signature)
		}
		*places[name] = function
	}
	return nil
}

// accepts reports whether a function can be called with n arguments.
func accepts(function *starlark.Function, n int) bool {
	positional := function.NumParams() - function.NumKwonlyParams()
	if function.HasKwargs() {
		positional--
	}
	if function.HasVarargs() {
		positional--
	}
	if n >= positional {
		return n == positional || function.HasVarargs()
	}
	return function.ParamDefault(n) != nil
}

// playerNames reads a list of names, a count, or a function of p that returns either.
func (d definitions) playerNames(s *script) ([]string, error) {
	value, line := d.globals["players"], d.line("players")
	if function, ok := value.(*starlark.Function); ok {
		if !accepts(function, 1) {
			return nil, d.errorAt(line, "players has the wrong arguments; it is players(p)")
		}
		value = d.call(function, s.p)
	}
	var names []string
	switch value := value.(type) {
	case nil:
		return nil, nil
	case starlark.Int:
		if n, ok := value.Int64(); ok && n > 0 && n <= maxPlayers {
			for i := range n {
				names = append(names, fmt.Sprint("Player ", i+1))
			}
		}
	case starlark.Sequence:
		for item := range starlark.Elements(value) {
			if names = append(names, nameOf(item)); len(names) > maxPlayers {
				break
			}
		}
	}
	if len(names) == 0 || len(names) > maxPlayers {
		return nil, d.errorAt(line, "players must be a list of 1 to %d names, but is %s", maxPlayers, brief(value))
	}
	if len(names) != 2 && (s.kind == simultaneous || s.kind == turns) {
		return nil, d.errorAt(line, "players has %d names, but a game without observe has two players; for any other number, define turn and observe", len(names))
	}
	return names, nil
}
