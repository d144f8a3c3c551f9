package markovtest

import (
	"math/big"

	"github.com/nashlab/nashlab/internal/num/ratio"
)

// Mixes holds a probability for each player, state and action.
type Mixes [2][][]*big.Rat

// Mixes splits a strategy by state, and divides the numbers of each decision by their sum.
func (t Table) Mixes(strategy []*big.Rat) (mixes Mixes) {
	for player := range mixes {
		for s := range t {
			n := t.actionCount(s, player)
			mixes[player] = append(mixes[player], normalized(strategy[:n]))
			strategy = strategy[n:]
		}
	}
	return mixes
}

// Rats returns the exact numbers that floats hold.
func Rats(floats []float64) []*big.Rat { return ratio.FromFloats(floats) }

func zeros(n int) []*big.Rat { return Rats(make([]float64, n)) }

// Mean turns the values of the states into that of the start.
func Mean(values []*big.Rat) *big.Rat {
	total := sum(values)
	return total.Quo(total, big.NewRat(int64(len(values)), 1))
}

// Float returns the float nearest to x, by math/big alone.
func Float(x *big.Rat) float64 {
	nearest, _ := x.Float64()
	return nearest
}

// Payoffs returns the first player's payoff from each state, by Gauss–Jordan elimination.
func (t Table) Payoffs(mixes Mixes) []*big.Rat {
	n := len(t)
	system := make([][]*big.Rat, n) // the augmented matrix (I − P | r)
	for s := range t {
		system[s] = zeros(n + 1)
		system[s][s].SetInt64(1)
		for a, x := range mixes[0][s] {
			for b, y := range mixes[1][s] {
				t[s][a][b].addToRow(system[s], new(big.Rat).Mul(x, y))
			}
		}
	}
	for s, row := range system {
		if row[s].Sign() == 0 { // play comes back to s for ever
			system[s] = zeros(n + 1)
			row = system[s]
			row[s].SetInt64(1)
		}
		for other := range system {
			if other != s && system[other][s].Sign() != 0 {
				factor := new(big.Rat).Quo(system[other][s], row[s])
				for j, x := range row {
					system[other][j].Sub(system[other][j], new(big.Rat).Mul(factor, x))
				}
			}
		}
	}
	payoffs := make([]*big.Rat, n)
	for s, row := range system {
		payoffs[s] = new(big.Rat).Quo(row[n], row[s])
	}
	return payoffs
}

// addToRow adds a cell that is played with the given probability to a row of (I − P | r).
func (c Cell) addToRow(row []*big.Rat, prob *big.Rat) {
	if prob.Sign() == 0 {
		return
	}
	var weights []*big.Rat
	for _, b := range c {
		weights = append(weights, b.Weight.Rat())
	}
	for i, chance := range normalized(weights) {
		chance.Mul(chance, prob)
		if next := c[i].Next; next != End {
			row[next].Sub(row[next], chance)
		}
		reward := row[len(row)-1]
		reward.Add(reward, chance.Mul(chance, c[i].Reward.Rat()))
	}
}

// Best returns the first player's payoff from each state when one player
// does best against the other's mixes, by trying every pure stationary policy.
func (t Table) Best(mixes Mixes, player int) (best []*big.Rat) {
	mixes[player] = make([][]*big.Rat, len(t))
	var try func(s int)
	try = func(s int) {
		if s < len(t) {
			for a := range t.actionCount(s, player) {
				mixes[player][s] = zeros(t.actionCount(s, player))
				mixes[player][s][a].SetInt64(1)
				try(s + 1)
			}
			return
		}
		payoffs := t.Payoffs(mixes)
		if best == nil {
			best = payoffs
		}
		for s, v := range payoffs {
			if v.Cmp(best[s]) == 1-2*player {
				best[s] = v
			}
		}
	}
	try(0)
	return best
}

func sum(values []*big.Rat) *big.Rat {
	total := new(big.Rat)
	for _, v := range values {
		total.Add(total, v)
	}
	return total
}

func normalized(weights []*big.Rat) []*big.Rat {
	total := sum(weights)
	parts := make([]*big.Rat, len(weights))
	for i, w := range weights {
		parts[i] = new(big.Rat).Quo(w, total)
	}
	return parts
}
