package markovgame

import (
	"fmt"
	"math"
	"math/big"
	"slices"

	"github.com/nashlab/nashlab/internal/matrixgame"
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
//
// That can go round in circles, so it has two safeguards. A step that turns back is cut to half
// the last one, as in bisection. And when steps have long stopped shrinking, it takes one of
// Hoffman and Karp, which raises a floor under the values at least as value iteration would.
func (c *cycle) newton(g *guess, impatience float64, limit int) (converged bool) {
	var floor []mdp.Wide
	last := make([]float64, len(c.states))
	shortest, stuck, radius, moved := math.Inf(1), 0, math.Inf(1), 0.0
	for step := 0; step < limit && c.ctx.Err() == nil; step++ {
		before := slices.Clone(g.values)
		c.sweep(g, impatience, step%2 == 1)
		target := c.evaluate(g.plans, impatience)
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
// ties with it.
func (c *cycle) sweep(g *guess, impatience float64, backward bool) {
	for n := range c.order {
		if backward {
			n = len(c.order) - 1 - n
		}
		i := int(c.order[n])
		c.loadStage(i, g.values)
		mixes := [2][]float64{c.mix(0, g.plans[0], i), c.mix(1, g.plans[1], i)}
		solution, err := c.solveStage(len(mixes[0]), len(mixes[1]))
		if err != nil || n%1024 == 0 && c.ctx.Err() != nil {
			return
		}
		noise := 0.0
		for p, fresh := range [2][]float64{solution.Row, solution.Col} {
			worst, doubt := c.worstCase(i, p, fresh)
			if kept, _ := c.worstCase(i, p, mixes[p]); kept < worst-doubt || slices.Max(mixes[p]) == 0 {
				copy(mixes[p], fresh)
			}
			noise = max(noise, doubt)
		}
		if gain := solution.Value - float64(impatience*g.values[i].High); math.Abs(gain) > 4*noise+(solution.High-solution.Low) {
			g.values[i] = g.values[i].Plus(gain / (1 + impatience))
		}
	}
}

// solveStage solves the loaded stage matrix. Pivoting in floats gets a chance of 1e-12 right to
// four digits only, which is too few when play waits for it, so a careful solve pivots exactly.
func (c *cycle) solveStage(rows, cols int) (matrixgame.Approximate, error) {
	solution, err := c.matrix.Float(c.ctx, rows, cols, c.stage.cells)
	if err != nil || !c.careful || solution.Low == solution.High && slices.Contains(solution.Row, 1) && slices.Contains(solution.Col, 1) {
		return solution, err
	}
	cells := make([]*big.Rat, rows*cols)
	for j, x := range c.stage.cells {
		if cells[j] = new(big.Rat).SetFloat64(x); cells[j] == nil {
			return solution, nil
		}
	}
	exact, err := c.matrix.Exact(c.ctx, rows, cols, cells, MaxDigits)
	if err != nil {
		return exact.Rough, c.ctx.Err()
	}
	value, _ := exact.Value.Float64()
	return matrixgame.Approximate{Row: nearest(exact.Row), Col: nearest(exact.Col), Value: value, Low: value, High: value}, nil
}

func nearest(rats []*big.Rat) []float64 {
	floats := make([]float64, len(rats))
	for i, x := range rats {
		floats[i], _ = x.Float64()
	}
	return floats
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
