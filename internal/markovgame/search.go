package markovgame

import (
	"slices"

	"github.com/nashlab/nashlab/internal/engine"
	"github.com/nashlab/nashlab/internal/mdp"
)

// Gaps between what the two players secure, as fractions of the payoff range.
const (
	closedGap = 1e-13 // nothing is left but rounding error
	enoughGap = 1e-10 // not worth another round: matches would only grow longer
	sameValue = 1e-14
)

func (v *solver) solveCycle(k int) {
	c := v.newCycle(k)
	c.search()
	if v.ctx.Err() != nil {
		return
	}
	for p := range c.best {
		c.dropRareActions(p)
	}
	for p := range c.best {
		c.hasten(p)
	}
	lengths, _ := c.timetable(0, nil).Maximize()
	for i, s := range c.states {
		low, high := c.best[0].values[i].High, c.best[1].values[i].High
		v.values[s], v.lengths[s] = low+float64((high-low)/2), -lengths[i]
		for p, best := range c.best {
			copy(v.decision(p, s).Of(v.Probs), c.mix(p, best.plan, i))
		}
	}
	if v.Exact != nil {
		v.proveRational(k)
	}
}

// search closes the gap between what the players' best plans secure.
//
// Where play can stall, Shapley's equations have many solutions, and a plan can be optimal
// in every stage matrix and still never win. But the value is the limit of the values for
// impatient players, which are unique (Everett). So it follows those as impatience fades, and
// from each tries Newton steps without impatience. Plans are judged by best responses alone.
func (c *cycle) search() {
	path := guess{make([]mdp.Wide, len(c.states)), [2]plan{c.newPlan(0), c.newPlan(1)}}
	if _, stays := c.lotteries.EndComponents(); !slices.Contains(stays, true) {
		direct := path.clone()
		if c.newton(&direct, 0, 200); c.consider(direct) {
			return
		}
	}
	for impatience := 1e-2; impatience > 1e-27 && c.ctx.Err() == nil; impatience /= 100 {
		c.newton(&path, impatience, 200)
		if c.consider(path) {
			return
		}
		patient := path.clone()
		c.newton(&patient, 0, 10)
		if c.consider(patient) || c.considerRounded(patient) || c.considerRounded(path) || c.polish() || c.gap() < enoughGap {
			return
		}
	}
}

func (c *cycle) gap() float64 {
	_, widest := spread(0, c.best[1].values, c.best[0].values)
	return widest / c.scale(c.best[0].values)
}

// consider offers both plans of a guess, and reports whether the gap is closed.
func (c *cycle) consider(g guess) bool {
	for p, x := range g.plans {
		c.offer(p, x, g.values)
	}
	return c.gap() < closedGap
}

// considerRounded drops unlikely actions. One who wants to stall must not take them at all, since the other can wait for them.
func (c *cycle) considerRounded(g guess) bool {
	for p, x := range g.plans {
		for _, least := range []float64{1e-9, 1e-5, 1e-2} {
			if rounded := c.without(p, x, least); rounded != nil {
				x = rounded
				c.offer(p, x, g.values)
			}
		}
	}
	return c.gap() < closedGap
}

// without returns a plan with no action that is less likely than least times the likeliest, or nil if it has none.
func (c *cycle) without(player int, x plan, least float64) plan {
	rounded, changed := slices.Clone(x), false
	for i := range c.states {
		mix := c.mix(player, rounded, i)
		cut := least * slices.Max(mix)
		if slices.ContainsFunc(mix, func(p float64) bool { return 0 < p && p < cut }) {
			for a, p := range mix {
				if p < cut {
					mix[a] = 0
				}
			}
			engine.Proportional(mix, mix)
			changed = true
		}
	}
	if !changed {
		return nil
	}
	return rounded
}

// polish solves the stage matrices at what each player secures, for as long as that halves the gap.
func (c *cycle) polish() bool {
	for before := 2 * c.gap(); c.gap() < 0.6*before && c.ctx.Err() == nil; {
		before = c.gap()
		for p := range c.best {
			g := guess{c.best[p].values, [2]plan{c.best[0].plan, c.best[1].plan}}.clone()
			if c.sweep(&g, 0, false); c.consider(g) {
				return true
			}
		}
	}
	return false
}

// offer makes a plan the player's best in the states where it secures more.
func (c *cycle) offer(player int, x plan, guess []mdp.Wide) {
	best := &c.best[player]
	if slices.Equal(x, best.plan) {
		return
	}
	offered := c.secure(player, x, 0, guess)
	if best.plan == nil {
		*best = offered
		return
	}
	same := sameValue * c.scale(best.values)
	loss, gain := spread(player, offered.values, best.values)
	if gain > same && loss < -same {
		for i := range c.states {
			if sign(player)*offered.values[i].Minus(best.values[i]) <= same {
				copy(c.mix(player, offered.plan, i), c.mix(player, best.plan, i))
			}
		}
		offered = c.secure(player, offered.plan, 0, guess)
		loss, gain = spread(player, offered.values, best.values)
	}
	if gain > same && gain > -1000*loss {
		*best = offered
	}
}
