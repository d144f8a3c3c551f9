package markov

import (
	"math"
	"slices"

	"github.com/nashlab/nashlab/games/exact/internal/zerosum"
	"github.com/nashlab/nashlab/internal/num/mdp"
	"github.com/nashlab/nashlab/internal/num/ratio"
)

// update is the Shapley operator at state i, and reports whether that changed the state's value by more than
// rounding. A player keeps a mix that is as good as the new one, so that an action which wins is never replaced by
// one that waits and only ties with it.
func (c *component) update(i int, est *estimate, discountRate float64) (moved bool) {
	c.loadStage(i, est.values)
	mixes := [2][]float64{c.mix(0, est.policies[0], i), c.mix(1, est.policies[1], i)}
	solution, err := c.solveStage(len(mixes[0]), len(mixes[1]))
	if err != nil {
		return false
	}
	maxRoundoff := 0.0
	for p, fresh := range [2][]float64{solution.Row, solution.Col} {
		worst, roundoff := c.worstCase(i, p, fresh)
		maxRoundoff = max(maxRoundoff, roundoff)
		if slices.Equal(fresh, mixes[p]) {
			continue
		}
		if kept, _ := c.worstCase(i, p, mixes[p]); kept < worst-roundoff || slices.Max(mixes[p]) == 0 {
			copy(mixes[p], fresh)
		}
	}
	gain := solution.Value - float64(discountRate*est.values[i].High)
	moved = math.Abs(gain) > float64(4*maxRoundoff)+(solution.High-solution.Low)
	if moved {
		est.values[i] = est.values[i].Plus(gain / (1 + discountRate))
	}
	return moved
}

// solveStage solves the loaded stage game. Pivoting in floats gets a probability of 1e-12 right to four digits only,
// which is too few when the outcome depends on it, so with exactStages it pivots in integers.
func (c *component) solveStage(rows, cols int) (zerosum.Approximate, error) {
	solution, err := c.matrix.Float(c.ctx, rows, cols, c.stage.cells)
	if err != nil || !c.exactStages {
		return solution, err
	}
	if solution.Low == solution.High && slices.Contains(solution.Row, 1) && slices.Contains(solution.Col, 1) {
		return solution, nil // a saddle point
	}
	cells := ratio.FromFloats(c.stage.cells)
	if slices.Contains(cells, nil) {
		return solution, nil
	}
	exact, err := c.matrix.Exact(c.ctx, rows, cols, cells, maxDigits)
	if err != nil {
		return exact.Rounded, c.ctx.Err()
	}
	value, _ := exact.Value.Float64()
	return zerosum.Approximate{
		Row:   ratio.Floats(exact.Row),
		Col:   ratio.Floats(exact.Col),
		Value: value,
		Low:   value,
		High:  value,
	}, nil
}

// loadStage fills in the stage game of state i, less the state's own value, and the magnitudes of its terms.
func (c *component) loadStage(i int, values []mdp.DoubleDouble) {
	t := &c.stage
	m := c.game.Markov()
	s := c.states[i]
	t.qValues = t.qValues[:0]
	t.cells = t.cells[:0]
	c.magnitudes = c.magnitudes[:0]
	c.cellMagnitudes = c.cellMagnitudes[:0]
	for lottery := c.lotteries.Choices[i]; lottery < c.lotteries.Choices[i+1]; lottery++ {
		gain, magnitude, leave := c.lotteries.Gain(int32(i), lottery, values)
		t.qValues = append(t.qValues, gain)
		c.magnitudes = append(c.magnitudes, magnitude+float64(0x1p-48*leave*math.Abs(values[i].High)))
	}
	for _, lottery := range m.Cells(s) {
		t.cells = append(t.cells, t.qValues[lottery-m.Choices[s]])
		c.cellMagnitudes = append(c.cellMagnitudes, c.magnitudes[lottery-m.Choices[s]])
	}
}

// worstCase returns the least that a mix earns its player in the loaded stage game, and the rounding error of that.
func (c *component) worstCase(i, player int, mix []float64) (worst, roundoff float64) {
	worst = math.Inf(1)
	for b := range len(c.stage.cells) / len(mix) {
		gain := 0.0
		magnitude := 0.0
		for a, x := range mix {
			if x > 0 {
				cell := c.cell(i, player, a, b)
				gain += float64(x * c.stage.cells[cell])
				magnitude += float64(x * c.cellMagnitudes[cell])
			}
		}
		gain = float64(sign(player) * gain)
		if gain < worst {
			worst = gain
			roundoff = float64(0x1p-51 * magnitude)
		}
	}
	return worst, roundoff
}
