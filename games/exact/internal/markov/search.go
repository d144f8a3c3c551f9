package markov

import (
	"fmt"
	"slices"

	"github.com/nashlab/nashlab/internal/num/mdp"
	"github.com/nashlab/nashlab/internal/num/vec"
)

// Tolerances on values, as fractions of the payoff range.
const (
	closedGap = 1e-10 // a smaller gap would only make the matches of a near-optimal policy longer
	sameValue = 1e-14 // values this close count as equal
)

// solveComponent solves component k, which has cycles. A state's value is the middle of the players' guarantees.
func (v *solver) solveComponent(k int) {
	c := v.newComponent(k)
	c.search()
	if v.ctx.Err() != nil {
		return
	}
	for p := range c.best {
		c.dropRareActions(p)
	}
	for p := range c.best {
		c.shortenPlay(p)
	}
	lengths, _ := c.durationProcess(0, nil).Maximize()
	for i, s := range c.states {
		low, high := c.best[0].values[i].High, c.best[1].values[i].High
		v.values[s] = low + float64((high-low)/2)
		v.lengths[s] = -lengths[i]
		for p, best := range c.best {
			copy(v.decision(p, s).Of(v.Probs), c.mix(p, best.policy, i))
		}
	}
	if v.Exact != nil {
		v.proveRational(k)
	}
}

// search closes the gap between what the players' best policies guarantee.
//
// Where play can stall, Shapley's equations have many solutions, and a policy can be optimal in every stage game and
// still never win (Everett 1957). But the discounted game has unique values, and they tend to the undiscounted ones
// as the discount rate vanishes. So the search follows the discounted solution as the rate falls, and from each
// tries Newton steps without discounting. Policies are judged by best responses alone.
func (c *component) search() {
	discounted := estimate{make([]mdp.DoubleDouble, len(c.states)), [2]policy{c.newPolicy(0), c.newPolicy(1)}}
	if !c.canStall {
		direct := discounted.clone()
		if c.newton(&direct, 0, 100) && c.consider(direct) {
			return
		}
	}
	for discountRate := 1e-2; discountRate > 1e-27 && c.ctx.Err() == nil; discountRate /= 100 {
		c.exactStages = discountRate < 1e-9
		c.newton(&discounted, discountRate, 200)
		undiscounted := discounted.clone()
		if !c.newton(&undiscounted, 0, 10) && discountRate > 1e-7 {
			continue
		}
		if c.consider(undiscounted) || c.consider(discounted) ||
			c.considerRounded(undiscounted) || c.considerRounded(discounted) || c.polish() {
			return
		}
	}
}

// gap is the widest difference between the players' guarantees in any state, relative to the scale of the values.
func (c *component) gap() float64 {
	_, widest := changeRange(0, c.best[1].values, c.best[0].values)
	return widest / c.scale(c.best[0].values)
}

// consider offers both policies of an estimate, and reports whether the gap is closed.
func (c *component) consider(est estimate) bool {
	for p, x := range est.policies {
		c.offer(p, x, est.values)
	}
	return c.gap() < closedGap
}

// considerRounded is consider with a player's unlikely actions dropped in the states where that player's value is
// not positive. Endless play suits the player there, and the other could wait for such an action (Thuijsman and
// Vrieze 1992). A player whose value is positive may need those actions to end the game.
func (c *component) considerRounded(est estimate) bool {
	for p, x := range est.policies {
		notWinning := func(i int) bool { return sign(p)*est.values[i].High < closedGap*c.game.Range }
		for _, least := range []float64{1e-9, 1e-5, 1e-2} {
			if rounded := c.dropUnlikely(p, x, least, notWinning); rounded != nil {
				x = rounded
				c.offer(p, x, est.values)
			}
		}
	}
	return c.gap() < closedGap
}

// dropUnlikely drops from the chosen states of a policy each action that is less likely than
// least times the likeliest. It returns nil if there is none.
func (c *component) dropUnlikely(player int, x policy, least float64, chosen func(i int) bool) policy {
	rounded := slices.Clone(x)
	changed := false
	for i := range c.states {
		mix := c.mix(player, rounded, i)
		cut := least * slices.Max(mix)
		if chosen(i) && slices.ContainsFunc(mix, func(p float64) bool { return 0 < p && p < cut }) {
			for a, p := range mix {
				if p < cut {
					mix[a] = 0
				}
			}
			vec.Proportional(mix, mix)
			changed = true
		}
	}
	if !changed {
		return nil
	}
	return rounded
}

// polish solves the stage games at each player's guarantee, for as long as that nearly halves the gap.
func (c *component) polish() bool {
	for before := 2 * c.gap(); c.gap() < 0.6*before && c.ctx.Err() == nil; {
		before = c.gap()
		for p := range c.best {
			est := estimate{c.best[p].values, [2]policy{c.best[0].policy, c.best[1].policy}}.clone()
			c.sweep(&est, 0, false)
			if c.consider(est) {
				return true
			}
		}
	}
	return false
}

// offer makes a policy the player's best in the states where it guarantees more.
func (c *component) offer(player int, x policy, start []mdp.DoubleDouble) {
	best := &c.best[player]
	if slices.Equal(x, best.policy) {
		return
	}
	c.report(fmt.Sprintf("; on a cycle of %d, trying best responses", len(c.states)))
	offered := c.guaranteeOf(player, x, 0, start)
	if best.policy == nil {
		*best = offered
		return
	}
	same := sameValue * c.scale(best.values)
	loss, gain := changeRange(player, offered.values, best.values)
	if gain > same && loss < -same { // better in some states and worse in others, so combine the two
		for i := range c.states {
			if sign(player)*offered.values[i].Minus(best.values[i]) <= same {
				copy(c.mix(player, offered.policy, i), c.mix(player, best.policy, i))
			}
		}
		offered = c.guaranteeOf(player, offered.policy, 0, start)
		loss, gain = changeRange(player, offered.values, best.values)
	}
	if gain > same && gain > -1000*loss {
		*best = offered
	}
}
