package games

import (
	"context"
	"fmt"

	"github.com/nashlab/nashlab/internal/parse"
)

// Definition is a family of games that commands can name, as in "ecard:citizens=3".
type Definition struct {
	Name    string
	Aliases []string
	Summary string // one line
	Rules   string // a paragraph or two
	Params  []Param

	// Build compiles one game. It should pass options on, with Players filled in.
	Build func(ctx context.Context, args *Args, options Options) (*Game, error)
}

// Open builds the game for parameters written as "key=value,key=value".
// Unless options name it, the game is named after the parameters that differ from their defaults.
func (d Definition) Open(ctx context.Context, params string, options Options) (*Game, error) {
	args, err := parse.NewArgs(d.Params, params)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", d.Name, err)
	}
	if options.Name == "" {
		options.Name = args.Label(d.Name)
	}
	game, err := d.Build(ctx, (*Args)(args), options)
	if args.Err() != nil {
		err = args.Err()
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", d.Name, err)
	}
	return game, nil
}
