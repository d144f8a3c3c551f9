package main

import (
	"context"
	"strconv"

	"github.com/nashlab/nashlab/games"
)

var morraGame = games.Definition{
	Name:    "morra",
	Summary: "Both show fingers; an even total goes to Even, and an odd one to Odd",
	Params:  []games.Param{{Name: "fingers", Default: "2", Help: "the most that a player may show"}},
	Build: func(ctx context.Context, args *games.Args, options games.Options) (*games.Game, error) {
		options.Players = []string{"Even", "Odd"}
		return games.NewNormal(ctx, morra{fingers: args.Int("fingers", 1, 10)}, options)
	},
}

type morra struct{ fingers int }

func (m morra) Actions(int) (names []string) {
	for i := range m.fingers {
		names = append(names, strconv.Itoa(i+1))
	}
	return names
}

func (m morra) Payoffs(choices []int) []games.Number {
	total := choices[0] + 1 + choices[1] + 1
	if total%2 == 1 {
		total = -total
	}
	return []games.Number{games.Int(total), games.Int(-total)}
}
