package engine

import (
	"math/big"

	"github.com/nashlab/nashlab/internal/num/mdp"
	"github.com/nashlab/nashlab/internal/num/ratio"
)

// ExactQValueOf is [Markov.QValueOf] in rationals. The result may be shared with the game or the values.
func (m *Markov) ExactQValueOf(player int, lottery int32, values []*big.Rat) (total *big.Rat) {
	number := m.game.Numbers.Exact
	rewards, sign := m.RewardsOf(player)
	for e := m.Edges[lottery]; e < m.Edges[lottery+1]; e++ {
		// The game's numbers 0 and 1 have those indexes, so adding 0 and multiplying by 1 are skipped.
		q := number[rewards[e]]
		if sign < 0 {
			q = ratio.Neg(q)
		}
		if next := m.Next[e]; next != mdp.End && rewards[e] == 0 {
			q = values[next]
		} else if next != mdp.End {
			q = new(big.Rat).Add(q, values[next])
		}
		if m.Chance[e] != 1 {
			q = new(big.Rat).Mul(q, number[m.Chance[e]])
		}
		if total != nil {
			q = new(big.Rat).Add(q, total)
		}
		total = q
	}
	return total
}
