package markov

import (
	"math"
	"slices"

	"github.com/nashlab/nashlab/games/exact/internal/zerosum"
	"github.com/nashlab/nashlab/internal/num/mdp"
	"github.com/nashlab/nashlab/internal/num/ratio"
)

// update solves the stage matrix of state i, and reports whether that moved its value. A player keeps
// a mix that is as good as the new one, and so never trades a win for a wait that only ties with it.
func (c *cycle) update(i int, g *guess, impatience float64) (moved bool) {
	c.loadStage(i, g.values)
	mixes := [2][]float64{c.mix(0, g.plans[0], i), c.mix(1, g.plans[1], i)}
	solution, err := c.solveStage(len(mixes[0]), len(mixes[1]))
	if err != nil {
		return false
	}
	noise := 0.0
	for p, fresh := range [2][]float64{solution.Row, solution.Col} {
		worst, doubt := c.worstCase(i, p, fresh)
		if noise = max(noise, doubt); slices.Equal(fresh, mixes[p]) {
			continue
		}
		if kept, _ := c.worstCase(i, p, mixes[p]); kept < worst-doubt || slices.Max(mixes[p]) == 0 {
			copy(mixes[p], fresh)
		}
	}
	gain := solution.Value - float64(impatience*g.values[i].High)
	if moved = math.Abs(gain) > float64(4*noise)+(solution.High-solution.Low); moved {
		g.values[i] = g.values[i].Plus(gain / (1 + impatience))
	}
	return moved
}

// solveStage solves the loaded stage matrix. Pivoting in floats gets a chance of 1e-12 right to
// four digits only, which is too few when play waits for it, so a careful solve pivots exactly.
func (c *cycle) solveStage(rows, cols int) (zerosum.Approximate, error) {
	solution, err := c.matrix.Float(c.ctx, rows, cols, c.stage.cells)
	if err != nil || !c.careful || solution.Low == solution.High && slices.Contains(solution.Row, 1) && slices.Contains(solution.Col, 1) {
		return solution, err
	}
	cells := ratio.FromFloats(c.stage.cells)
	if slices.Contains(cells, nil) {
		return solution, nil
	}
	exact, err := c.matrix.Exact(c.ctx, rows, cols, cells, MaxDigits)
	if err != nil {
		return exact.Rounded, c.ctx.Err()
	}
	value, _ := exact.Value.Float64()
	return zerosum.Approximate{Row: ratio.Floats(exact.Row), Col: ratio.Floats(exact.Col), Value: value, Low: value, High: value}, nil
}

// loadStage fills in the stage matrix of state i, less the state's own value, and the size of the terms in each cell.
func (c *cycle) loadStage(i int, values []mdp.DoubleDouble) {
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
