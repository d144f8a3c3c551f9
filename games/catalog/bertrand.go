package catalog

import (
	"context"
	"fmt"

	"github.com/nashlab/nashlab/games"
)

func bertrandEntry() entry {
	return entry{Definition: games.Definition{
		Name:    "bertrand",
		Aliases: []string{"伯特兰"},
		Summary: "Bertrand competition: two firms choose prices, and the cheaper sells",
		Rules: "Each of two firms picks a price 0, step, 2·step, … up to alpha. The cheaper one sells (alpha − price)/beta units, " +
			"and equal prices split that demand. Each unit costs cost to make. A firm's payoff is its profit.",
		Params: []games.Param{
			{Name: "alpha", Default: "12", Help: "the price at which nothing sells"},
			{Name: "beta", Default: "1", Help: "how far the price must fall to sell one more unit"},
			{Name: "cost", Default: "3", Help: "the cost of a unit"},
			{Name: "step", Default: "1", Help: "the grid of prices, or continuous"},
		},
		Build: func(ctx context.Context, args *games.Args, options games.Options) (*games.Game, error) {
			rules := newBertrand(args)
			if rules.continuous {
				return nil, refuseContinuousMarket(args)
			}
			n := gridSize(rules.alpha, rules.step)
			if err := admit(args, options, normalBytes(2, n*n, 3*n)); err != nil {
				return nil, err
			}
			rules.points, rules.names = grid(rules.step, int(n))
			options.Players = numbered("Firm ", 2)
			return games.NewNormal(ctx, rules, options)
		},
	}}
}

type bertrand struct{ market }

func newBertrand(args *games.Args) *bertrand {
	b := &bertrand{newMarket(args)}
	if !b.continuous && b.step.Cmp(b.alpha) > 0 {
		args.Reject("step", fmt.Sprintf("be at most the highest price, %.40s", decimal(b.alpha)))
	}
	return b
}

// profit is what serving the whole market at a price earns.
func (b *bertrand) profit(price games.Number) games.Number {
	return price.Sub(b.cost).Mul(b.alpha.Sub(price)).Quo(b.beta)
}

func (b *bertrand) Payoffs(choices []int) []games.Number {
	profit := b.profit(b.points[min(choices[0], choices[1])])
	switch {
	case choices[0] < choices[1]:
		return []games.Number{profit, games.Int(0)}
	case choices[0] > choices[1]:
		return []games.Number{games.Int(0), profit}
	}
	half := profit.Quo(games.Int(2))
	return []games.Number{half, half}
}
