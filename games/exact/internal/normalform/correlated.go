package normalform

import (
	"context"
	"math/big"

	"github.com/nashlab/nashlab/games/exact/internal/rational"
	"github.com/nashlab/nashlab/games/exact/internal/simplex"
	"github.com/nashlab/nashlab/internal/fault"
	"github.com/nashlab/nashlab/internal/text"
)

// maxProgramCells keeps the linear program of a correlated equilibrium within a gigabyte.
const maxProgramCells = 8_000_000

// Correlated finds a correlated equilibrium (Aumann 1974) of greatest total payoff. That is a linear program in the
// probabilities p of the profiles, with an obedience constraint for each action a that a player may be told and each
// other action b:
//
//	Σ p(a, others)·(u(b, others) − u(a, others)) ≤ 0
func (t Table) Correlated(ctx context.Context) ([]Chance, error) {
	// No correlated equilibrium uses what iterated strict dominance removes.
	_, left, err := t.Eliminate(ctx, Strict, false)
	if err != nil {
		return nil, err
	}
	profiles := t.combine(left, -1)
	constraints := 0
	for _, own := range left {
		constraints += len(own) * (len(own) - 1)
	}
	if constraints > maxProgramCells/len(profiles) {
		return nil, fault.Inputf("a correlated equilibrium of this game takes %s constraints on %s outcomes; the limit for their product is %s",
			text.Count(constraints), text.Count(len(profiles)), text.Count(maxProgramCells))
	}
	// Every obedience constraint is tight at the origin, so that is a degenerate start. From the profile of greatest
	// total, the dual simplex method adds only the constraints that are violated.
	p := t.correlatedProgram(left, profiles, constraints)
	best := 0
	for i := range p.C {
		if p.C[i].Cmp(&p.C[best]) > 0 {
			best = i
		}
	}
	x, _, err := simplex.Maximize(ctx, p, simplex.Basis{Rows: []int{constraints}, Cols: []int{best}})
	if err != nil {
		return nil, err
	}
	var lottery []Chance
	for i, prob := range x.Over(x.Den) {
		if prob.Sign() > 0 {
			lottery = append(lottery, Chance{profiles[i], prob})
		}
	}
	return lottery, nil
}

// correlatedProgram builds the linear program, over the profiles of the actions that are left.
func (t Table) correlatedProgram(left [][]int, profiles []int, constraints int) simplex.Program {
	n := len(profiles)
	p := newProgram(constraints, n)
	values := make([]*big.Rat, n)
	first := 0
	stride := n // the player's first constraint, and step among the profiles
	for player, own := range left {
		stride /= len(own)
		for i, profile := range profiles {
			values[i] = t.payoff(player, profile)
		}
		payoffs, _, _ := rational.Standardize(values, 0)
		for i := range n {
			told := i / stride % len(own)
			row := first + told*(len(own)-1)
			for instead := range own {
				if instead != told {
					p.A[row*n+i].Sub(&payoffs[i+(instead-told)*stride], &payoffs[i])
					row++
				}
			}
		}
		first += len(own) * (len(own) - 1)
	}
	for i, profile := range profiles {
		values[i] = t.total(profile)
	}
	// With every total positive, Σp ≤ 1 is tight at the optimum.
	totals, _, _ := rational.Standardize(values, 0)
	for i := range totals {
		p.C[i].Add(&totals[i], big.NewInt(1))
	}
	return p
}

// DeviationGain is the sum over players of what each gains by the best deviation from a lottery's recommendations. It
// is zero exactly for correlated equilibria, and is computed from the definition, apart from the linear program.
func (t Table) DeviationGain(lottery []Chance) *big.Rat {
	probs := make([]*big.Rat, len(lottery))
	for i, c := range lottery {
		probs[i] = c.Prob
	}
	// Integer weights keep the denominators of the sums short.
	weights, denominator := rational.Integers(probs, 0)
	total := new(big.Rat)
	var weight, term big.Rat
	for player, n := range t.sizes {
		advice := make([][]int, n)
		for i, c := range lottery {
			told := t.action(player, c.Profile)
			advice[told] = append(advice[told], i)
		}
		for told, chances := range advice {
			best := new(big.Rat)
			for instead := 0; instead < n && len(chances) > 0; instead++ {
				gain := new(big.Rat)
				for _, i := range chances {
					others := lottery[i].Profile - told*t.strides[player]
					term.Sub(t.against(player, instead, others), t.against(player, told, others))
					gain.Add(gain, term.Mul(&term, weight.SetInt(weights[i])))
				}
				if gain.Cmp(best) > 0 {
					best = gain
				}
			}
			total.Add(total, best)
		}
	}
	return total.Quo(total, weight.SetInt(denominator))
}

// IsLottery reports whether the chances are positive and sum to 1.
func IsLottery(chances []Chance) bool {
	total := new(big.Rat)
	for _, c := range chances {
		total.Add(total, c.Prob)
		if c.Prob.Sign() <= 0 {
			return false
		}
	}
	return total.Cmp(big.NewRat(1, 1)) == 0
}
