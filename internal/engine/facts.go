package engine

import (
	"math/big"
	"slices"

	"github.com/nashlab/nashlab/internal/num/mdp"
	"github.com/nashlab/nashlab/internal/num/vec"
)

// Stake returns what a win pays beyond a draw, if the game is one between two players
// that is simply won, lost or drawn. Otherwise it returns nil.
func (g *Game) Stake() *big.Rat {
	if !g.TwoPlayerConstantSum() {
		return nil
	}
	paid := g.payoffIDs()[0]
	if m := g.Markov; m != nil {
		for e, reward := range m.Reward {
			if reward != 0 && m.Next[e] != mdp.End {
				return nil
			}
		}
		paid = m.Reward
	}
	var stake *big.Rat
	draw := new(big.Rat).Quo(g.Sum, big.NewRat(2, 1))
	seen := make([]bool, len(g.Numbers.Exact))
	for _, id := range paid {
		if seen[id] {
			continue
		}
		seen[id] = true
		if gain := new(big.Rat).Sub(g.Numbers.Exact[id], draw); gain.Abs(gain).Sign() > 0 {
			if stake != nil && stake.Cmp(gain) != 0 {
				return nil
			}
			stake = gain
		}
	}
	return stake
}

// Score turns the first player's payoff into wins plus half the draws, given the game's [Game.Stake].
func (g *Game) Score(payoff, stake *big.Rat) *big.Rat {
	half := big.NewRat(1, 2)
	score := new(big.Rat).Mul(g.Sum, half)
	score.Sub(payoff, score).Quo(score, stake).Mul(score, half)
	return score.Add(score, half)
}

// Terminals counts the ways that a match in the tree can end.
func (t *Tree) Terminals() (n int) {
	for _, node := range t.Nodes {
		if node.Player == TerminalNode {
			n++
		}
	}
	return n
}

// FirstStates returns the first n states that play by a strategy can reach, in the order of the rules.
func (g *Game) FirstStates(strategy []float64, n int) []int {
	m := g.Markov
	var states []int
	enter := func(lottery int32) {
		for _, next := range m.Next[m.Edges[lottery]:m.Edges[lottery+1]] {
			if next != mdp.End && len(states) < n && !slices.Contains(states, int(next)) {
				states = append(states, int(next))
			}
		}
	}
	enter(0)
	for i := 0; i < len(states); i++ {
		first, second := g.StateDecisions(int32(states[i]))
		rows, cols := first.Of(strategy), second.Of(strategy)
		for cell, lottery := range m.Cells(int32(states[i])) {
			if rows[cell/len(cols)] > 0 && cols[cell%len(cols)] > 0 {
				enter(lottery)
			}
		}
	}
	slices.Sort(states)
	return states
}

// DecisionReach returns the chance that play by a strategy meets each decision of a tree.
func (g *Game) DecisionReach(strategy []float64) []float64 {
	reach := make([]float64, len(g.Decisions))
	for at, chance := range g.NodeReach(strategy, TerminalNode) {
		if node := g.Tree.Nodes[at]; node.Player >= 0 {
			reach[node.Ref] += chance
		}
	}
	return reach
}

// Likeliest returns the n decisions of a player with the most reach, in the order of the rules.
func (g *Game) Likeliest(player int, reach []float64, n int) []int {
	var decisions []int
	for d := g.First[player]; d < g.First[player+1]; d++ {
		decisions = append(decisions, d)
	}
	return vec.Heaviest(decisions, reach, n)
}

// DefaultMemory is the limit on the bytes of a compiled game, unless another is given.
const DefaultMemory = 4 << 30

// Nodes counts the outcomes, cells or nodes of the game, whichever its form has.
func (g *Game) Nodes() int {
	switch {
	case g.Normal != nil:
		return g.Normal.Profiles()
	case g.Markov != nil:
		return len(g.Markov.Cell)
	}
	return len(g.Tree.Nodes)
}
