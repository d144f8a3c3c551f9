// Package script compiles rules written in Starlark to games.
//
// A script is trusted code that can reach no file, clock or network. The step
// budget and the watchdog are there to turn its author's mistakes into messages.
package script

import (
	"cmp"
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/internal/engine"
	"github.com/nashlab/nashlab/internal/intern"
	"github.com/nashlab/nashlab/internal/parse"
)

// defaultStates is how many states a script may reach unless the options say otherwise.
const defaultStates = 1_000_000

// limits bound one call of one of the script's functions.
type limits struct {
	steps  uint64 // the interpreter counts 10 for each call and each turn of a loop
	time   time.Duration
	memory uint64
}

var defaultLimits = limits{steps: 100_000_000, time: 10 * time.Second, memory: 384 << 20}

// Compile builds the game that a script describes, for parameters written as
// "key=value,key=value". The source is UTF-8, and errors start with the file name
// and the line. What the script prints goes to standard error.
func Compile(ctx context.Context, filename string, source []byte, params string, options games.Options) (*games.Game, error) {
	return newMachine(filename, defaultLimits, os.Stderr).run(ctx, source, params, options)
}

func (m *machine) run(ctx context.Context, source []byte, params string, options games.Options) (*games.Game, error) {
	options.MaxStates = cmp.Or(options.MaxStates, defaultStates)
	m.room = cmp.Or(options.MaxMemory, engine.DefaultMemory) / 8 // names, and the garbage collector, multiply it
	game, err := m.watch(ctx, func() (*games.Game, error) { return m.compile(ctx, source, params, options) })
	if err == nil {
		// The game keeps the machine to replay matches. That only repeats calls which have succeeded.
		m.log, m.long, m.room = io.Discard, intern.Index[state]{}, 0
	}
	return game, err
}

func (m *machine) compile(ctx context.Context, source []byte, params string, options games.Options) (*games.Game, error) {
	s, err := m.load(source, params)
	if err != nil {
		return nil, err
	}
	base := filepath.Base(m.filename)
	options.Name = cmp.Or(options.Name, (*parse.Args)(s.args).Label(strings.TrimSuffix(base, filepath.Ext(base))))
	if s.names != nil {
		options.Players = s.names
	}
	m.players, m.merges = cmp.Or(len(options.Players), 2), s.kind != hidden
	r := &rules{machine: m, script: s, positions: map[state]*position{}}
	if s.fixedActions {
		r.fixed = make([]menu, m.players)
	}
	var game *games.Game
	switch s.kind {
	case oneMove:
		game, err = games.NewNormal(ctx, newOneMoveRules(r), options)
	case hidden:
		game, err = games.NewTree[state, state](ctx, treeRules{r}, options)
	default:
		game, err = games.NewMarkov[state](ctx, markovRules{r}, options)
	}
	if err != nil {
		// The compiler objects to the answer that it got last. In a tree it holds
		// the actions against the observation, which is the likelier to be wrong.
		culprit := m.current().function
		if s.kind == hidden && culprit == s.actions {
			culprit = s.observe
		}
		return nil, m.errorAt(lineOf(culprit), "%w", err)
	}
	engine.Unwrap(game).Args = (*parse.Args)(s.args)
	return game, nil
}
