package engine

import (
	"context"
	"math/big"
	"slices"

	"github.com/nashlab/nashlab/internal/num/vec"
)

func (n *Normal) evaluate(ctx context.Context, strategy, payoffs, best []float64) {
	n.game.Sequences().evaluate(ctx, strategy, payoffs, best)
}

func (n *Normal) bestActions(_ context.Context, strategy []float64, player int) []int32 {
	return n.game.Sequences().bestActions(strategy, player)
}

func (n *Normal) actionValues(_ context.Context, strategy []float64, players []int, values, weights []float64) {
	g, q := n.game, n.game.Sequences()
	w := q.borrow(strategy)
	defer q.spare.Put(w)
	for _, p := range players {
		d := &g.Decisions[p]
		q.gradient(p, w.plans, w.value)
		vec.AddScaled(d.Of(values), g.Unit, w.value[FirstSequence:][:len(d.Actions)])
		weights[p] = 1
	}
}

func (*Normal) visits([]float64, int) []float64 { return []float64{1} }

// ExactActionValues returns what each action of a normal-form game earns against the others' mixes.
// It is for showing, and so is nil without a strategy in fractions or past 10,000 profiles.
func (n *Normal) ExactActionValues(strategy []*big.Rat) []*big.Rat {
	g := n.game
	if strategy == nil || n.Profiles() > 10_000 {
		return nil
	}
	values := make([]*big.Rat, g.Size)
	for i := range values {
		values[i] = new(big.Rat)
	}
	movers := slices.DeleteFunc(vec.UpTo(len(n.Shape)), func(p int) bool { return n.Shape[p] == 1 })
	choices := make([]int, len(g.Players))
	term := new(big.Rat)
	for profile := range n.Profiles() {
		for p, own := range choices {
			term.Set(g.Numbers.Exact[n.Payoff[p][profile]])
			for _, other := range movers {
				if other != p {
					term.Mul(term, strategy[g.Decisions[other].Offset+choices[other]])
				}
			}
			value := values[g.Decisions[p].Offset+own]
			value.Add(value, term)
		}
		n.Advance(choices)
	}
	return values
}
