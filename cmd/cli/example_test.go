package cli_test

import (
	"context"

	"github.com/nashlab/nashlab/cmd/cli"
	"github.com/nashlab/nashlab/games"
)

// This program has every command, and knows one more game: try "solve coin:bonus=3".
func ExampleMain() {
	coin := games.Definition{
		Name:    "coin",
		Summary: "Matching pennies with a bonus for heads",
		Params:  []games.Param{{Name: "bonus", Default: "2", Help: "what two heads pay"}},
		Build: func(ctx context.Context, args *games.Args, options games.Options) (*games.Game, error) {
			sides := []string{"heads", "tails"}
			payoffs := [][]games.Number{{args.Number("bonus"), games.Int(-1)}, {games.Int(-1), games.Int(1)}}
			return games.NewTable(ctx, games.Table{Rows: sides, Columns: sides, First: payoffs}, options)
		},
	}
	cli.Main(cli.Extras{Games: []games.Definition{coin}})
}
