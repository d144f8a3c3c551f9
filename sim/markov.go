package sim

import (
	"context"
	"math"
	"slices"

	"github.com/nashlab/nashlab/internal/engine"
	"github.com/nashlab/nashlab/internal/num/mdp"
)

// markovPlay is the fixedPlay of a markov game.
type markovPlay struct {
	game   *engine.Game
	markov *engine.Markov
	probs  []float64
	chain  *engine.Play

	// These are by player. A two-player zero-sum game has the first player's alone.
	rewards     [][]int32   // of each branch, as indices into the game's Numbers
	values      []float64   // the expected payoff from the start
	stateValues [][]float64 // and from each state
}

func newMarkovPlay(ctx context.Context, game *engine.Game, markov *engine.Markov, probs []float64) *markovPlay {
	m := &markovPlay{game: game, markov: markov, probs: probs, chain: markov.Play(ctx, probs), rewards: markov.Rewards}
	if m.zeroSum() {
		m.rewards = [][]int32{markov.Reward}
	}
	for p := range m.rewards {
		value, stateValues := m.chain.ValuesOf(p)
		m.values = append(m.values, value)
		m.stateValues = append(m.stateValues, stateValues)
	}
	return m
}

// zeroSum reports whether there are two players, of whom the second loses what the first gains.
func (m *markovPlay) zeroSum() bool { return m.markov.Rewards == nil }

// reward returns what a branch of a lottery pays a player.
func (m *markovPlay) reward(player int, branch int32) float64 {
	return m.game.Numbers.Float[m.rewards[player][branch]]
}

// pays reports whether a branch has a reward for anyone.
func (m *markovPlay) pays(branch int32) bool {
	return slices.ContainsFunc(m.rewards, func(ids []int32) bool { return ids[branch] != 0 })
}

// ends reports whether a branch of a lottery ends the match.
func (m *markovPlay) ends(branch int32) bool { return m.markov.Next[branch] == mdp.End }

// turnsEndless reports whether a branch leads to a state from which the match can never end.
func (m *markovPlay) turnsEndless(branch int32) bool {
	return !m.ends(branch) && m.chain.Endless(m.markov.Next[branch])
}

// maxJump can exceed the range of the rewards, since those paid on the way add up.
func (m *markovPlay) maxJump() float64 {
	jump := m.game.Range
	for _, values := range m.stateValues {
		var lowest, highest float64 // a match that has ended is worth 0
		for _, value := range values {
			lowest = min(lowest, value)
			highest = max(highest, value)
		}
		jump = max(jump, highest-lowest)
	}
	return jump
}

func (m *markovPlay) forecast() Forecast {
	f := Forecast{Payoffs: slices.Clone(m.values)}
	for p := range m.rewards {
		f.Deviation = append(f.Deviation, m.deviation(p))
	}
	if m.zeroSum() {
		f.Payoffs = append(f.Payoffs, 0-f.Payoffs[0])
		f.Deviation = append(f.Deviation, f.Deviation[0])
	}
	f.Moves, _ = m.chain.Expect(func(from, _ int32) float64 { return float64(indicator(from >= 0)) })
	f.Endless = m.expectedCount(m.turnsEndless)
	paysOnTheWay := m.expectedCount(func(branch int32) bool { return !m.ends(branch) && m.pays(branch) }) != 0
	if !paysOnTheWay {
		m.forecastRates(&f)
	}
	return f
}

// forecastRates adds the rates and scores of play that pays only at its end.
func (m *markovPlay) forecastRates(f *Forecast) {
	for p := range m.rewards {
		rateOf := func(wanted verdict) float64 {
			return m.expectedCount(func(branch int32) bool {
				return m.ends(branch) && verdictAt(m.game.Numbers, m.rewards, int(branch), p) == wanted
			})
		}
		f.WinRate = append(f.WinRate, rateOf(win))
		f.DrawRate = append(f.DrawRate, f.Endless+rateOf(draw))
		f.LossRate = append(f.LossRate, rateOf(loss))
	}
	if m.zeroSum() {
		f.WinRate = append(f.WinRate, f.LossRate[0])
		f.DrawRate = append(f.DrawRate, f.DrawRate[0])
		f.LossRate = append(f.LossRate, f.WinRate[0])
	}
	f.Score = scores(f.WinRate, f.DrawRate)
}

// expectedCount returns how many branches that meet a condition a match takes on average.
func (m *markovPlay) expectedCount(condition func(branch int32) bool) float64 {
	count, _ := m.chain.Expect(func(_, branch int32) float64 { return float64(indicator(condition(branch))) })
	return count
}

// deviation returns the standard deviation of a player's total reward. With V the values of the states, the increments
// δ = r + V(s′) − V(s) of a match are martingale differences and so uncorrelated: the variance is E[Σ δ²].
func (m *markovPlay) deviation(player int) float64 {
	unit := m.game.Unit
	stateValues := m.stateValues[player]
	variance, _ := m.chain.Expect(func(from, branch int32) float64 {
		before := m.values[player]
		if from >= 0 {
			before = stateValues[from]
		}
		increment := m.reward(player, branch) - before
		if !m.ends(branch) {
			increment += stateValues[m.markov.Next[branch]]
		}
		return increment / unit * (increment / unit)
	})
	return math.Sqrt(variance) * unit
}
