package sim

import (
	"context"
	"math"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/internal/engine"
	"github.com/nashlab/nashlab/internal/num/mdp"
)

// Forecast is what one match is expected to bring, computed over the whole game
// without sampling. Slices have one entry a player.
type Forecast struct {
	Payoffs   []float64
	Deviation []float64 // the standard deviation of the payoff

	// The rates are nil in a markov game that pays rewards on the way, where they
	// would need the whole distribution of the total.
	WinRate, DrawRate, LossRate []float64

	Moves   float64 // until the match ends, or can be seen never to
	Endless float64 // the chance that it never ends
}

// Expect returns what one match is expected to bring when every player follows the strategy.
func Expect(strategy games.Strategy) Forecast {
	return forecast(engine.Unwrap(strategy.Game()), strategy.Probs())
}

func forecast(g *engine.Game, probs []float64) Forecast {
	switch {
	case g.Markov != nil:
		return forecastMarkov(g, probs)
	case g.Normal != nil:
		mixes := make([][]float64, len(g.Decisions))
		for p := range mixes {
			mixes[p] = g.Decisions[p].Of(probs)
		}
		return forecastOutcomes(g, g.Normal.Payoff, engine.Product(make([]float64, g.Normal.Profiles()), 1, mixes...), 1)
	}
	odds, moves := make([]float64, len(g.Tree.Payoff[0])), 0.0
	for at, reach := range g.Tree.NodeReach(probs, engine.TerminalNode) {
		if n := g.Tree.Nodes[at]; n.Player == engine.TerminalNode {
			odds[n.Ref] += reach
		} else if n.Player != engine.ChanceNode {
			moves += reach
		}
	}
	return forecastOutcomes(g, g.Tree.Payoff, odds, moves)
}

func forecastOutcomes(g *engine.Game, payoff [][]int32, odds []float64, moves float64) Forecast {
	zeros := func() []float64 { return make([]float64, len(g.Players)) }
	f := Forecast{Payoffs: zeros(), Deviation: zeros(), WinRate: zeros(), DrawRate: zeros(), LossRate: zeros(), Moves: moves}
	rates := [...][]float64{win: f.WinRate, draw: f.DrawRate, loss: f.LossRate}
	for p, ids := range payoff {
		mean, variance := 0.0, 0.0
		for outcome, chance := range odds {
			mean += float64(chance * g.ScaledPayoff(p, ids[outcome]))
			rates[judge(g.Numbers, payoff, outcome, p)][p] += chance
		}
		for outcome, chance := range odds {
			distance := g.ScaledPayoff(p, ids[outcome]) - mean
			variance += float64(chance * distance * distance)
		}
		f.Payoffs[p], f.Deviation[p] = g.Payoff(p, mean), math.Sqrt(variance)*g.Unit
	}
	return f
}

func forecastMarkov(g *engine.Game, probs []float64) Forecast {
	m, play := g.Markov, g.Markov.Play(context.Background(), probs)
	reward := func(branch int32) float64 { return g.Numbers.Float[m.Reward[branch]] }
	count := func(holds func(from, branch int32) bool) float64 {
		total, _ := play.Expect(func(from, branch int32) float64 {
			if holds(from, branch) {
				return 1
			}
			return 0
		})
		return total
	}
	value, states := play.Values()
	// The surprises of the single moves are uncorrelated, so their squares add up to the variance.
	variance, _ := play.Expect(func(from, branch int32) float64 {
		surprise := reward(branch) - value
		if from >= 0 {
			surprise = reward(branch) - states[from]
		}
		if next := m.Next[branch]; next != mdp.End {
			surprise += states[next]
		}
		return surprise / g.Unit * (surprise / g.Unit)
	})
	deviation := math.Sqrt(variance) * g.Unit
	f := Forecast{Payoffs: []float64{value, 0 - value}, Deviation: []float64{deviation, deviation},
		Moves:   count(func(from, _ int32) bool { return from >= 0 }),
		Endless: count(func(_, branch int32) bool { return m.Next[branch] != mdp.End && play.Endless(m.Next[branch]) })}
	if count(func(_, branch int32) bool { return m.Next[branch] != mdp.End && reward(branch) != 0 }) == 0 {
		wins := count(func(_, branch int32) bool { return reward(branch) > 0 })
		losses := count(func(_, branch int32) bool { return reward(branch) < 0 })
		draws := f.Endless + count(func(_, branch int32) bool { return m.Next[branch] == mdp.End && reward(branch) == 0 })
		f.WinRate, f.DrawRate, f.LossRate = []float64{wins, losses}, []float64{draws, draws}, []float64{losses, wins}
	}
	return f
}
