package catalog

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/internal/fault"
)

func cournotEntry() entry {
	return entry{Definition: games.Definition{
		Name:    "cournot",
		Aliases: []string{"古诺"},
		Summary: "Cournot competition: firms choose quantities, and the market sets the price",
		Rules: "Each firm picks a quantity 0, step, 2·step, … up to (alpha − cost)/beta. " +
			"The price is alpha − beta·total, or 0 if that is negative, and each unit costs cost to make. A firm's payoff is its profit.",
		Params: []games.Param{
			{Name: "alpha", Default: "14", Help: "the price at which nothing sells"},
			{Name: "beta", Default: "1", Help: "how far each unit lowers the price"},
			{Name: "cost", Default: "2", Help: "the cost of a unit"},
			{Name: "firms", Default: "2", Help: "how many firms compete"},
			{Name: "step", Default: "1", Help: "the grid of quantities, or continuous"},
		},
		Build: func(ctx context.Context, args *games.Args, options games.Options) (*games.Game, error) {
			rules := newCournot(args)
			if rules.continuous {
				return nil, refuseContinuousMarket(args)
			}
			firms, n := float64(rules.firms), gridSize(rules.capacity(), rules.step)
			// A profit depends on the firm's own quantity and on the total.
			if err := admit(args, options, normalBytes(firms, math.Pow(n, firms), 2*n+min(firms-1, 1)*n*n/2)); err != nil {
				return nil, err
			}
			rules.points, rules.names = grid(rules.step, int(n))
			options.Players = numbered("Firm ", rules.firms)
			return games.NewNormal(ctx, rules, options)
		},
	}}
}

// market is linear demand and a constant cost, with a grid of quantities or prices.
type market struct {
	alpha, beta, cost games.Number
	continuous        bool
	step              games.Number
	points            []games.Number
	names             []string
}

func newMarket(args *games.Args) market {
	m := market{alpha: positive(args, "alpha"), beta: positive(args, "beta"), cost: notNegative(args, "cost"), step: one}
	if m.cost.Cmp(m.alpha) >= 0 {
		args.Reject("cost", fmt.Sprintf("be below alpha (%.40s), or nothing sells at a profit", decimal(m.alpha)))
	}
	if m.continuous = isContinuous(args, "step"); !m.continuous {
		m.step = positive(args, "step")
	}
	return m
}

func refuseContinuousMarket(args *games.Args) error {
	return cmp.Or(args.Err(), fault.Inputf("%w; for the other commands give a step, such as step=0.5", ErrContinuous))
}

// capacity is the quantity that sells when the price equals the cost.
func (m *market) capacity() games.Number { return m.alpha.Sub(m.cost).Quo(m.beta) }

func (m *market) Actions(int) []string { return m.names }

type cournot struct {
	market
	firms int
}

func newCournot(args *games.Args) *cournot {
	c := &cournot{newMarket(args), args.Int("firms", 1, 1000)}
	if !c.continuous && c.step.Cmp(c.capacity()) > 0 {
		args.Reject("step", fmt.Sprintf("be at most the largest quantity, %.40s", decimal(c.capacity())))
	}
	return c
}

func (c *cournot) Payoffs(choices []int) []games.Number {
	total := 0
	for _, steps := range choices {
		total += steps
	}
	price := c.alpha.Sub(c.beta.Mul(c.step).Mul(games.Int(total)))
	if price.Sign() < 0 {
		price = games.Int(0)
	}
	margin := price.Sub(c.cost)
	profits := make([]games.Number, len(choices))
	for firm, steps := range choices {
		profits[firm] = margin.Mul(c.points[steps])
	}
	return profits
}
