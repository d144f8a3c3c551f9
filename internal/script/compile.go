package script

import (
	"cmp"
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/internal/engine"
	"github.com/nashlab/nashlab/internal/parse"
)

// defaultStates is how many states a script may reach unless the options say otherwise.
const defaultStates = 1_000_000

// Compile builds the game that a script describes, for parameters written as
// "key=value,key=value". The source is UTF-8, and errors start with the file name
// and the line. What the script prints goes to standard error.
func Compile(
	ctx context.Context, filename string, source []byte, params string, options games.Options,
) (*games.Game, error) {
	return compile(ctx, newInterpreter(filename, defaultLimits, os.Stderr), source, params, options)
}

func compile(
	ctx context.Context, in *interpreter, source []byte, params string, options games.Options,
) (*games.Game, error) {
	options.MaxStates = cmp.Or(options.MaxStates, defaultStates)
	// The states' names and the garbage collector multiply the memory that the states themselves take.
	outcomes := newOutcomeBuilder(cmp.Or(options.MaxMemory, engine.DefaultMemory) / 8)
	var game *games.Game
	err := in.watch(ctx, func() error {
		m, err := in.load(source, params, outcomes.builtins())
		if err != nil {
			return err
		}
		s, err := readScript(m, options.Players)
		if err != nil {
			return err
		}
		game, err = s.compile(ctx, in, outcomes, options)
		return err
	})
	if err != nil {
		return nil, err
	}
	// The game keeps its rules to replay matches. That only repeats calls which have succeeded.
	in.log = io.Discard
	outcomes.states.stopCharging()
	return game, nil
}

// compile hands the rules of the script's kind to the compiler of their form.
func (s *script) compile(
	ctx context.Context, in *interpreter, outcomes *outcomeBuilder, options games.Options,
) (game *games.Game, err error) {
	base := filepath.Base(in.filename)
	args := (*parse.Args)(s.args)
	options.Name = cmp.Or(options.Name, args.Label(strings.TrimSuffix(base, filepath.Ext(base))))
	options.Players = s.playerNames
	outcomes.players = s.players()
	outcomes.mergesStates = s.kind != hidden

	r := newRules(in, s, outcomes)
	switch s.kind {
	case oneMove:
		game, err = games.NewNormal(ctx, newOneMoveRules(r), options)
	case simultaneous:
		game, err = games.NewStochastic[state](ctx, newSimultaneousRules(r), options)
	case turns:
		game, err = games.NewStochastic[state](ctx, turnRules{r}, options)
	case hidden:
		game, err = games.NewTree[state, state](ctx, treeRules{r}, options)
	}
	if err != nil {
		return nil, in.errorAt(s.lineToBlame(in.current()), "%w", err)
	}
	engine.Unwrap(game).Args = args
	return game, nil
}

// lineToBlame returns the line for an error of the compiler, which is about the result of the last call.
// In a tree the compiler checks the actions against the observation, and the observation is the likelier to be wrong.
func (s *script) lineToBlame(last call) int32 {
	if s.observe != nil && last.function == s.actions {
		return lineOf(s.observe)
	}
	return lineOf(last.function)
}
