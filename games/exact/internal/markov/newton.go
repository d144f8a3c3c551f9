package markov

import (
	"fmt"
	"math"
	"slices"

	"github.com/nashlab/nashlab/internal/num/mdp"
)

// guess is a point on the way to a solution.
type guess struct {
	values []mdp.DoubleDouble
	plans  [2]plan
}

func (g guess) clone() guess {
	return guess{slices.Clone(g.values), [2]plan{slices.Clone(g.plans[0]), slices.Clone(g.plans[1])}}
}

// newton moves a guess to the fixed point of Shapley's equations, by solving every stage
// matrix and then evaluating those strategies exactly (Pollatschek and Avi-Itzhak).
//
// That can go round in circles, so it has two safeguards. A step that turns back is cut to half
// the last one, as in bisection. And when steps have long stopped shrinking, it takes one of
// Hoffman and Karp, which raises a floor under the values at least as value iteration would.
func (c *cycle) newton(g *guess, impatience float64, limit int) (converged bool) {
	var floor []mdp.DoubleDouble
	last := make([]float64, len(c.states))
	shortest, stuck, radius, moved := math.Inf(1), 0, math.Inf(1), 0.0
	for step := 0; step < limit && c.ctx.Err() == nil; step++ {
		before := slices.Clone(g.values)
		if c.sweep(g, impatience, step%2 == 1); step%8 == 7 && impatience > 0 {
			c.ripple(g, impatience)
		}
		target := c.evaluate(g, impatience)
		length, turn, scale := 0.0, 0.0, c.scale(target)
		for i := range target {
			change := target[i].Minus(before[i]) / scale
			length, turn, last[i] = max(length, math.Abs(change)), turn+float64(change*last[i]), change
		}
		c.report(fmt.Sprintf("; on a cycle of %d, the last step was %.0e", len(c.states), length))
		if length < 1e-15 || length < 1e-13 && length > shortest/2 {
			g.values = target
			return true
		}
		if stuck++; length < 0.9*shortest {
			shortest, stuck = length, 0
		}
		if turn < 0 && stuck > 0 {
			radius = moved / 2
		} else {
			radius *= 1.5
		}
		if moved = min(length, radius); moved == length {
			g.values = target
		} else {
			for i, v := range g.values {
				g.values[i] = v.Plus(float64(moved / length * target[i].Minus(v)))
			}
		}
		if stuck == 40 {
			floor = c.raiseFloor(g, floor, impatience)
			stuck, radius = 0, math.Inf(1)
		}
	}
	return false
}

// raiseFloor improves on both the floor and what the guess secures for the first player, and moves the guess there.
func (c *cycle) raiseFloor(g *guess, floor []mdp.DoubleDouble, impatience float64) []mdp.DoubleDouble {
	g.values = c.secure(0, g.plans[0], impatience, g.values).values
	for i, v := range floor {
		if v.Minus(g.values[i]) > 0 {
			g.values[i] = v
		}
	}
	c.sweep(g, impatience, false)
	g.values = c.secure(0, g.plans[0], impatience, g.values).values
	return slices.Clone(g.values)
}

// sweep updates each state in turn.
func (c *cycle) sweep(g *guess, impatience float64, backward bool) {
	for n := range c.order {
		if backward {
			n = len(c.order) - 1 - n
		}
		if c.update(int(c.order[n]), g, impatience); n%256 == 0 && c.ctx.Err() != nil {
			return
		}
	}
}

// ripple updates the states that lead to one whose value has moved, for at most the work of a few
// sweeps. In a game of long forced lines, a win then travels back in one go and not a move a step.
func (c *cycle) ripple(g *guess, impatience float64) {
	if c.leadTo == nil {
		c.leadTo = make([][]int32, len(c.states))
		for i := range int32(len(c.states)) {
			for _, next := range c.lotteries.Successors(i) {
				if next != mdp.End {
					c.leadTo[next] = append(c.leadTo[next], i)
				}
			}
		}
	}
	queue, queued := slices.Clone(c.order), slices.Repeat([]bool{true}, len(c.states))
	for n := 0; n < len(queue) && n < 8*len(c.states) && (n%256 != 0 || c.ctx.Err() == nil); n++ {
		i := queue[n]
		if queued[i] = false; !c.update(int(i), g, impatience) {
			continue
		}
		for _, before := range c.leadTo[i] {
			if !queued[before] {
				queue, queued[before] = append(queue, before), true
			}
		}
	}
}
