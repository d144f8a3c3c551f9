package normalform

import (
	"context"
	"math/big"

	"github.com/nashlab/nashlab/games/exact/internal/rational"
)

// Improvement finds a Pareto improvement on the given payoffs. That is one profile if any will do, preferably one
// that pays everybody more, and then the one of greatest total. Otherwise it is a lottery, if those are asked for,
// or nil.
func (t Table) Improvement(ctx context.Context, payoffs []*big.Rat, lotteries bool) ([]Chance, error) {
	best := -1
	bestStrength := None
	bestTotal := new(big.Rat)
	for profile := range t.profiles {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		s := t.paretoDominance(profile, payoffs)
		if s == None || s < bestStrength {
			continue
		}
		if total := t.total(profile); s > bestStrength || total.Cmp(bestTotal) > 0 {
			best = profile
			bestStrength = s
			bestTotal = total
		}
	}
	if best >= 0 {
		return []Chance{{best, big.NewRat(1, 1)}}, nil
	}
	if !lotteries {
		return nil, nil
	}
	var gains []*big.Rat
	for profile := range t.profiles {
		for player, payoff := range payoffs {
			gains = append(gains, new(big.Rat).Sub(t.payoff(player, profile), payoff))
		}
	}
	probs, err := improvingMixture(ctx, t.profiles, len(payoffs), gains)
	var lottery []Chance
	for profile, p := range probs {
		if p.Sign() > 0 {
			lottery = append(lottery, Chance{profile, p})
		}
	}
	return lottery, err
}

// paretoDominance is how strongly a profile Pareto-dominates the given payoffs.
func (t Table) paretoDominance(profile int, payoffs []*big.Rat) Strength {
	winners := 0
	for player, payoff := range payoffs {
		order := rational.Compare(t.payoff(player, profile), payoff)
		if order < 0 {
			return None
		}
		winners += order
	}
	return strength(winners, len(payoffs))
}

func (t Table) total(profile int) *big.Rat {
	total := new(big.Rat)
	for player := range t.sizes {
		total.Add(total, t.payoff(player, profile))
	}
	return total
}
