package markovgame

import (
	"fmt"
	"math"
	"slices"

	"github.com/nashlab/nashlab/internal/mdp"
)

// guess is a point on the way to a solution.
type guess struct {
	values []mdp.Wide
	plans  [2]plan
}

func (g guess) clone() guess {
	return guess{slices.Clone(g.values), [2]plan{slices.Clone(g.plans[0]), slices.Clone(g.plans[1])}}
}

// newton moves a guess to the fixed point of Shapley's equations, by solving every stage
// matrix and then evaluating those strategies exactly (Pollatschek and Avi-Itzhak).
// That can go round in circles. So whenever the steps stop shrinking, it takes one of
// Hoffman and Karp, which raises a floor under the values at least as value iteration would.
func (c *cycle) newton(g *guess, impatience float64, limit int) {
	var floor []mdp.Wide
	shortest, stuck := math.Inf(1), 0
	for step := 0; step < limit && c.ctx.Err() == nil; step++ {
		before := slices.Clone(g.values)
		if !c.sweep(g, impatience, step%2 == 1) && step > 0 && (floor == nil || stuck != 0) {
			copy(g.values, before)
			return
		}
		g.values = c.evaluate(g.plans, impatience)
		least, greatest := spread(0, g.values, before)
		length := max(-least, greatest) / c.scale(g.values)
		c.report(fmt.Sprintf("; on a cycle of %d, the last step was %.0e", len(c.states), length))
		switch {
		case length < 1e-15 || length < 1e-13 && length > shortest/2:
			return
		case length < 0.9*shortest:
			shortest, stuck = length, 0
		case stuck < 2:
			stuck++
		default:
			raised := c.raiseFloor(g, floor, impatience)
			if floor != nil {
				if _, rise := spread(0, raised, floor); rise < 1e-14*c.scale(floor) {
					return
				}
			}
			floor, stuck = raised, 0
		}
	}
}

// raiseFloor improves on both the floor and what the guess secures for the first player, and moves the guess there.
func (c *cycle) raiseFloor(g *guess, floor []mdp.Wide, impatience float64) []mdp.Wide {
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

// sweep solves each stage matrix in turn, updating the values as it goes. A player keeps
// a mix that is as good as the new one, and so never trades a win for a wait that only
// ties with it. It reports whether any plan changed.
func (c *cycle) sweep(g *guess, impatience float64, backward bool) (changed bool) {
	for n := range c.order {
		if backward {
			n = len(c.order) - 1 - n
		}
		i := int(c.order[n])
		c.loadStage(i, g.values)
		mixes := [2][]float64{c.mix(0, g.plans[0], i), c.mix(1, g.plans[1], i)}
		solution, err := c.matrix.Float(c.ctx, len(mixes[0]), len(mixes[1]), c.stage.cells)
		if err != nil || n%1024 == 0 && c.ctx.Err() != nil {
			return false
		}
		noise := 0.0
		for p, fresh := range [2][]float64{solution.Row, solution.Col} {
			worst, doubt := c.worstCase(i, p, fresh)
			if kept, _ := c.worstCase(i, p, mixes[p]); kept < worst-doubt || slices.Max(mixes[p]) == 0 {
				copy(mixes[p], fresh)
				changed = true
			}
			noise = max(noise, doubt)
		}
		if gain := solution.Value - float64(impatience*g.values[i].High); math.Abs(gain) > 4*noise+(solution.High-solution.Low) {
			g.values[i] = g.values[i].Plus(gain / (1 + impatience))
		}
	}
	return changed
}

// loadStage fills in the stage matrix of state i, less the state's own value, and the size of the terms in each cell.
func (c *cycle) loadStage(i int, values []mdp.Wide) {
	t, m, s := &c.stage, c.game.Markov, c.states[i]
	t.worths, t.cells, c.sizes, c.sizeCells = t.worths[:0], t.cells[:0], c.sizes[:0], c.sizeCells[:0]
	for lottery := c.lotteries.Choices[i]; lottery < c.lotteries.Choices[i+1]; lottery++ {
		gain, size, leave := c.lotteries.Gain(int32(i), lottery, values)
		t.worths, c.sizes = append(t.worths, gain), append(c.sizes, size+float64(0x1p-48*leave*math.Abs(values[i].High)))
	}
	for _, lottery := range m.Cells(s) {
		t.cells, c.sizeCells = append(t.cells, t.worths[lottery-m.Choices[s]]), append(c.sizeCells, c.sizes[lottery-m.Choices[s]])
	}
}

// worstCase returns the least that a mix gains its player in the loaded stage matrix, and the rounding error of that.
func (c *cycle) worstCase(i, player int, mix []float64) (worst, doubt float64) {
	worst = math.Inf(1)
	for b := range len(c.stage.cells) / len(mix) {
		gain, size := 0.0, 0.0
		for a, x := range mix {
			if x > 0 {
				cell := c.cell(i, player, a, b)
				gain, size = gain+float64(x*c.stage.cells[cell]), size+float64(x*c.sizeCells[cell])
			}
		}
		if gain = float64(sign(player) * gain); gain < worst {
			worst, doubt = gain, float64(0x1p-51*size)
		}
	}
	return worst, doubt
}
