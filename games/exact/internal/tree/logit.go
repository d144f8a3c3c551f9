package tree

import (
	"math/big"
	"slices"

	"github.com/nashlab/nashlab/games/exact/internal/rational"
	"github.com/nashlab/nashlab/games/exact/internal/treelogit"
	"github.com/nashlab/nashlab/internal/num/ratio"
)

// maxLogitWork is the budget of the homotopy over all pieces, in floating-point operations.
const maxLogitWork = 200_000_000_000

// roundings are the tolerances within which floats are taken for fractions. At a singular root Newton's method gets
// only half the digits.
var roundings = []float64{1e-13, 1e-11, 1e-6}

// followLogit finds an equilibrium of any number of players at the end of the logit path: in fractions if some near it
// pass the exact check, and else rounded.
func (s *solver) followLogit(f *sequenceForm) ([][]*big.Rat, error) {
	path, err := treelogit.NewSolver(f.inFloats(), &s.logitWork, s.game.MaxMemory)
	var probs []float64
	if err == nil {
		probs, err = path.Equilibrium(s.ctx, s.Progress)
	}
	if s.ctx.Err() != nil {
		return nil, s.ctx.Err()
	}
	if err != nil {
		return nil, ErrNotFound
	}
	plans := f.exactEquilibrium(probs)
	if plans == nil {
		plans = f.exactEquilibrium(path.Simplify(s.ctx, probs))
	}
	if plans == nil {
		s.rounded = true
		plans = f.plansNear(probs, 0)
	}
	return plans, s.ctx.Err()
}

// inFloats returns the form with the players' sequences numbered one after another, and their payoffs from 0 to 1.
func (f *sequenceForm) inFloats() *treelogit.Game {
	g := &treelogit.Game{Sequences: 1, Chance: ratio.Floats(f.chances)}
	for i, own := range f.players {
		renumber := func(sequence int) int {
			if sequence == 0 {
				return 0
			}
			return g.Sequences - 1 + sequence
		}
		for _, d := range own.decisions {
			g.Decisions = append(g.Decisions,
				treelogit.Decision{Player: i, Parent: renumber(d.parent), First: renumber(d.first), Count: d.count})
		}
		last := make([]int32, len(own.last))
		for leaf, sequence := range own.last {
			last[leaf] = int32(renumber(int(sequence)))
		}
		g.Last = append(g.Last, last)
		g.Payoff = append(g.Payoff, f.unitPayoffs(own.decisions[0].source.Player))
		g.Sequences += own.size - 1
	}
	return g
}

// unitPayoffs returns a player's payoff at each leaf, shifted and scaled to lie from 0 to 1.
func (f *sequenceForm) unitPayoffs(player int) []float64 {
	byPayoff := func(a, b []*big.Rat) int { return rational.Compare(a[player], b[player]) }
	low := slices.MinFunc(f.payoffs, byPayoff)[player]
	spread := new(big.Rat).Sub(slices.MaxFunc(f.payoffs, byPayoff)[player], low)
	scaled := make([]float64, len(f.payoffs))
	if spread.Sign() == 0 {
		return scaled
	}
	known := map[*big.Rat]float64{}
	for leaf, payoffs := range f.payoffs {
		if _, ok := known[payoffs[player]]; !ok {
			above := new(big.Rat).Sub(payoffs[player], low)
			known[payoffs[player]] = ratio.Float(above.Quo(above, spread))
		}
		scaled[leaf] = known[payoffs[player]]
	}
	return scaled
}

// exactEquilibrium returns plans near a strategy that are an equilibrium exactly, or nil. The strategy may be nil.
func (f *sequenceForm) exactEquilibrium(probs []float64) [][]*big.Rat {
	if probs == nil {
		return nil
	}
	for _, tolerance := range roundings {
		if plans := f.plansNear(probs, tolerance); f.isEquilibrium(plans) {
			return plans
		}
	}
	return nil
}

// plansNear returns the plans of a strategy numbered as by inFloats, with the simplest fraction within a tolerance
// of each probability. The likeliest action of a decision takes what the others leave.
func (f *sequenceForm) plansNear(probs []float64, tolerance float64) (plans [][]*big.Rat) {
	for _, own := range f.players {
		plan := own.emptyPlan()
		for _, d := range own.decisions {
			mix := probs[d.first:][:d.count]
			likeliest := slices.Index(mix, slices.Max(mix))
			rest := new(big.Rat).Set(plan[d.parent])
			for a, prob := range mix {
				if a != likeliest {
					plan[d.first+a] = new(big.Rat).Mul(plan[d.parent], treelogit.Near(prob, tolerance))
					rest.Sub(rest, plan[d.first+a])
				}
			}
			plan[d.first+likeliest] = rest
		}
		plans = append(plans, plan)
		probs = probs[own.size-1:]
	}
	return plans
}

// isEquilibrium reports whether every sequence that the plans use is a best response.
func (f *sequenceForm) isEquilibrium(plans [][]*big.Rat) bool {
	for i, own := range f.players {
		values := f.gradient(i, plans)
		for _, d := range slices.Backward(own.decisions) {
			best := &values[d.first]
			for a := d.first; a < d.first+d.count; a++ {
				if values[a].Cmp(best) > 0 {
					best = &values[a]
				}
			}
			for a := d.first; a < d.first+d.count; a++ {
				if sign := plans[i][a].Sign(); sign < 0 || sign > 0 && values[a].Cmp(best) < 0 {
					return false
				}
			}
			values[d.parent].Add(&values[d.parent], best)
		}
	}
	return true
}
