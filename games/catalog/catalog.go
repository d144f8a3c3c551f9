// Package catalog opens the built-in games by name: textbook tables, markets, poker,
// E-card and more. "nashlab list" shows their parameters, and docs/games.md their
// rules and solutions.
package catalog

import (
	"context"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/internal/classics"
)

// All returns the definitions of the built-in games. Later versions may have more.
func All() []games.Definition { return classics.All() }

// Open builds a built-in game from its name and parameters, such as "ecard:citizens=3".
func Open(ctx context.Context, name string, options games.Options) (*games.Game, error) {
	return classics.Open(ctx, name, options)
}
