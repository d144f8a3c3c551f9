package engine

import (
	"math/big"

	"github.com/nashlab/nashlab/internal/num/vec"
)

// Stake returns what a win pays beyond a draw, if the game is one between two players
// that is simply won, lost or drawn. Otherwise it returns nil.
func (g *Game) Stake() *big.Rat {
	if !g.TwoPlayerConstantSum() {
		return nil
	}
	paid := g.Form.finalPayoffIDs()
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

// Nodes returns the number of profiles, stage-game cells or nodes, whichever the game's form has.
func (g *Game) Nodes() int { return g.Form.Size() }
