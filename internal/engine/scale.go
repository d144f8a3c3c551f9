package engine

import (
	"math"
	"math/big"
	"slices"

	"github.com/nashlab/nashlab/internal/fault"
	"github.com/nashlab/nashlab/internal/num/mdp"
	"github.com/nashlab/nashlab/internal/parse"
)

// farOff is how many times their spread a player's payoffs must lie from 0 to get another origin.
const farOff = 64

// The limits that leave floats room to work in.
const (
	largestPayoff = 1e303
	leastChance   = 1e-303 // on a cycle, where it has for ever to come up
)

// ScaledPayoff returns how far one of a player's payoffs lies above their Origin, in the game's Unit.
// Floats of the payoffs themselves would lose the differences between 1e18 + 1 and 1e18 + 2.
func (g *Game) ScaledPayoff(player int, payoff int32) float64 {
	return float64(g.leads[player][payoff] * g.perUnit)
}

// Payoff is the inverse of ScaledPayoff, and also serves for an expected lead.
func (g *Game) Payoff(player int, lead float64) float64 {
	return g.Origin[player] + float64(lead*g.Unit)
}

// measurePayoffs sets Range, Origin and Unit.
func (g *Game) measurePayoffs() error {
	g.Origin, g.leads = make([]float64, len(g.Players)), slices.Repeat([][]float64{g.Numbers.Float}, len(g.Players))
	largest := 0.0
	for p, ids := range g.payoffIDs() {
		low, high := ids[0], ids[0]
		for _, id := range ids {
			if g.Numbers.Less(id, low) {
				low = id
			} else if g.Numbers.Less(high, id) {
				high = id
			}
		}
		spread, _ := new(big.Rat).Sub(g.Numbers.Exact[high], g.Numbers.Exact[low]).Float64()
		size := max(-g.Numbers.Float[low], g.Numbers.Float[high])
		if size > largestPayoff {
			return errPayoffTooLarge
		}
		if size > farOff*spread {
			g.Origin[p], g.leads[p], size = g.Numbers.Float[low], g.Numbers.above(low, ids), spread
		}
		g.Range, largest = max(g.Range, spread), max(largest, size)
	}
	if g.Range == 0 {
		g.Range = 1
	}
	_, exponent := math.Frexp(largest)
	g.Unit = math.Ldexp(1, max(exponent, -1000))
	g.perUnit = 1 / g.Unit
	return nil
}

// checkTotals refuses a markov game whose rewards can add up to more than floats hold.
// Smaller rewards than it looks at would need matches of 1e100 moves for that.
func (g *Game) checkTotals() error {
	if g.Range < 1e200 {
		return nil
	}
	m, number := g.Markov, g.Numbers.Float
	process := mdp.NewProcess(m.States())
	for s := range m.States() {
		for lottery := m.Choices[s]; lottery < m.Choices[s+1]; lottery++ {
			size := 0.0
			for e := m.Edges[lottery]; e < m.Edges[lottery+1]; e++ {
				process.AddEdge(m.Next[e], number[m.Chance[e]])
				size += float64(number[m.Chance[e]] * (math.Abs(number[m.Reward[e]]) / g.Unit))
			}
			process.CloseChoice(size)
		}
		process.CloseState()
	}
	totals, _ := process.Maximize()
	for s, total := range totals {
		if !(total*g.Unit <= 2*largestPayoff) {
			return fault.Inputf("the rewards from state %s on can add up to more than the limit of 1e303; count them in a larger unit", parse.Quote(g.Decisions[s].Name))
		}
	}
	return nil
}

// above returns, by index, how far each of the given numbers lies above the least of them.
func (n *Numbers) above(least int32, ids []int32) []float64 {
	leads := make([]float64, len(n.Exact))
	var lead big.Rat
	for _, id := range ids {
		if id != least && leads[id] == 0 {
			leads[id], _ = lead.Sub(n.Exact[id], n.Exact[least]).Float64()
		}
	}
	return leads
}

// payoffIDs returns all that each player can be paid. In a markov game that includes 0, so its origins are 0.
func (g *Game) payoffIDs() [][]int32 {
	switch {
	case g.Normal != nil:
		return g.Normal.Payoff
	case g.Tree != nil:
		return g.Tree.Payoff
	}
	return [][]int32{{0}, append(g.Markov.Reward, 0)}
}
