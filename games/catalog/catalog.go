// Package catalog opens the built-in games by name: textbook tables, markets, poker,
// E-card and more. "nashlab list" shows their parameters, and docs/games.md their
// rules and solutions.
package catalog

import (
	"context"
	"errors"
	"slices"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/internal/parse"
)

// entry is a built-in game.
type entry struct {
	games.Definition
	read func(args *games.Args) solved // reads the parameters as Build does
}

// solved is rules that may know their own answer, provided that their parameters were valid.
type solved interface{ closedForm() *ClosedForm }

func entries() []entry {
	return []entry{
		ecardEntry(), goldrushEntry(), bobozanEntry(),
		prisonersDilemma(), boxedPigs(), battleOfTheSexes(), matchingPennies(), rockPaperScissors(), shapley(),
		cournotEntry(), bertrandEntry(), blottoEntry(), randomEntry(),
		kuhnEntry(), leducEntry(), liarsDiceEntry(), goofspielEntry(),
	}
}

// All returns the definitions of all built-in games.
func All() []games.Definition {
	var definitions []games.Definition
	for _, e := range entries() {
		definitions = append(definitions, e.Definition)
	}
	return definitions
}

// Open builds a built-in game from its name and parameters, such as "ecard:citizens=3".
func Open(ctx context.Context, game string, options games.Options) (*games.Game, error) {
	e, params, err := find(game)
	if err != nil {
		return nil, err
	}
	return e.Open(ctx, params, options)
}

func find(game string) (e entry, params string, err error) {
	name, params := parse.NameAndParams(game)
	var names []string
	for _, e := range entries() {
		if parse.Find(name, slices.Concat([]string{e.Name}, e.Aliases)) >= 0 {
			return e, params, nil
		}
		names = append(names, e.Name)
	}
	return entry{}, "", parse.Unknown("game", name, names)
}

// ErrContinuous is wrapped by the error for a game that has no grid of actions, and so cannot be compiled.
var ErrContinuous = errors.New("the continuous game has only a closed form, which show and solve print")
