package markov

import (
	"fmt"
	"slices"

	"github.com/nashlab/nashlab/internal/num/mdp"
	"github.com/nashlab/nashlab/internal/num/vec"
)

// Gaps between what the two players secure, as fractions of the payoff range.
const (
	closedGap = 1e-10 // going further would only make the matches of a near-optimal plan longer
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
	path := guess{make([]mdp.DoubleDouble, len(c.states)), [2]plan{c.newPlan(0), c.newPlan(1)}}
	if !c.canStall {
		direct := path.clone()
		if c.newton(&direct, 0, 100) && c.consider(direct) {
			return
		}
	}
	for impatience := 1e-2; impatience > 1e-27 && c.ctx.Err() == nil; impatience /= 100 {
		c.careful = impatience < 1e-9
		c.newton(&path, impatience, 200)
		patient := path.clone()
		if !c.newton(&patient, 0, 10) && impatience > 1e-7 {
			continue
		}
		if c.consider(patient) || c.consider(path) || c.considerRounded(patient) || c.considerRounded(path) || c.polish() {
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

// considerRounded drops a player's unlikely actions wherever endless play would suit them,
// since the other can wait for those (Thuijsman and Vrieze). A winner may need them to end the game.
func (c *cycle) considerRounded(g guess) bool {
	for p, x := range g.plans {
		content := func(i int) bool { return sign(p)*g.values[i].High < closedGap*c.game.Range }
		for _, least := range []float64{1e-9, 1e-5, 1e-2} {
			if rounded := c.without(p, x, least, content); rounded != nil {
				x = rounded
				c.offer(p, x, g.values)
			}
		}
	}
	return c.gap() < closedGap
}

// without drops from the chosen states of a plan each action that is less likely than
// least times the likeliest. It returns nil if there is none.
func (c *cycle) without(player int, x plan, least float64, chosen func(i int) bool) plan {
	rounded, changed := slices.Clone(x), false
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
func (c *cycle) offer(player int, x plan, guess []mdp.DoubleDouble) {
	best := &c.best[player]
	if slices.Equal(x, best.plan) {
		return
	}
	c.report(fmt.Sprintf("; on a cycle of %d, trying best responses", len(c.states)))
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
