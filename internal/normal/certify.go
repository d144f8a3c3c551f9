package normal

import (
	"math/big"

	"github.com/nashlab/nashlab/internal/pivot"
)

// Evaluate returns what each player expects when all draw from their mixes, and the sum
// of what each would gain by a best response. It shares nothing with the solvers.
func (t Table) Evaluate(mixes [][]*big.Rat) (payoffs []*big.Rat, nashConv *big.Rat) {
	// Whole weights spare the sums their long denominators.
	weights, totals := make([][]*big.Int, len(mixes)), make([]*big.Int, len(mixes))
	for player, mix := range mixes {
		weights[player], totals[player] = pivot.Integers(mix, 0)
	}
	nashConv = new(big.Rat)
	var term, factor big.Rat
	for player := range mixes {
		others, total := t.weigh(weights, totals, player)
		var best *big.Rat
		expected := new(big.Rat)
		for action, weight := range weights[player] {
			sum := new(big.Rat)
			for _, c := range others {
				sum.Add(sum, term.Mul(c.Prob, t.against(player, action, c.Profile)))
			}
			if best == nil || pivot.Compare(sum, best) > 0 {
				best = sum
			}
			if weight.Sign() != 0 {
				expected.Add(expected, term.Mul(sum, factor.SetInt(weight)))
			}
		}
		expected.Quo(expected, term.Mul(total, factor.SetInt(totals[player])))
		payoffs = append(payoffs, expected)
		nashConv.Add(nashConv, best.Sub(best.Quo(best, total), expected))
	}
	return payoffs, nashConv
}

// weigh lists what the players other than skip may do, each with a whole weight, and
// the sum of those weights.
func (t Table) weigh(weights [][]*big.Int, totals []*big.Int, skip int) ([]Chance, *big.Rat) {
	chances, total := []Chance{{0, big.NewRat(1, 1)}}, big.NewRat(1, 1)
	var factor big.Rat
	for player := range weights {
		if player == skip {
			continue
		}
		var longer []Chance
		for action, weight := range weights[player] {
			for i := 0; i < len(chances) && weight.Sign() != 0; i++ {
				c := chances[i]
				longer = append(longer, Chance{c.Profile + action*t.strides[player], new(big.Rat).Mul(c.Prob, factor.SetInt(weight))})
			}
		}
		chances = longer
		total.Mul(total, factor.SetInt(totals[player]))
	}
	return chances, total
}
