package markov

import (
	"math"
	"math/big"
	"slices"

	"github.com/nashlab/nashlab/games/exact/internal/rational"
	"github.com/nashlab/nashlab/internal/num/mdp"
)

var zero, one = rational.Zero, rational.One

// stage holds the buffers for solving one state. Its lotteries are counted from the state's first.
type stage struct {
	qValues, cells           []float64
	exactQValues, exactCells []*big.Rat
	signs                    []int // the sign of each lottery's Q-value less the state's value
	lengths                  []float64
}

// solveState solves a state that is not on a cycle.
func (v *solver) solveState(s int32) {
	if v.Exact == nil || !v.solveStateExactly(s) {
		v.solveStateInFloats(s)
	}
	m := v.game.Markov()
	t := &v.stage
	t.lengths = t.lengths[:0]
	for lottery := m.Choices[s]; lottery < m.Choices[s+1]; lottery++ {
		t.lengths = append(t.lengths, v.length(lottery))
	}
	first, second := m.StateDecisions(s)
	if row, col, ok := v.quickestSaddle(s); ok {
		v.playPure(first.Offset, len(first.Actions), row)
		v.playPure(second.Offset, len(second.Actions), col)
	}
	for a, x := range first.Of(v.Probs) {
		if x == 0 {
			continue
		}
		for b, y := range second.Of(v.Probs) {
			lottery := m.Cells(s)[a*len(second.Actions)+b]
			v.lengths[s] += float64(x * y * t.lengths[lottery-m.Choices[s]])
		}
	}
}

// length is the expected number of moves after a lottery, its own included. States not yet solved count as 0.
func (v *solver) length(lottery int32) float64 {
	m := v.game.Markov()
	moves := 1.0
	for e := m.Edges[lottery]; e < m.Edges[lottery+1]; e++ {
		if next := m.Next[e]; next != mdp.End {
			moves += float64(v.game.Numbers.Float[m.Chance[e]] * v.lengths[next])
		}
	}
	return moves
}

// solveStateExactly is false if the fractions are past the budget.
func (v *solver) solveStateExactly(s int32) bool {
	m := v.game.Markov()
	t := &v.stage
	t.exactQValues = t.exactQValues[:0]
	t.exactCells = t.exactCells[:0]
	t.signs = t.signs[:0]
	for lottery := m.Choices[s]; lottery < m.Choices[s+1] && !v.budget.Spent(); lottery++ {
		t.exactQValues = append(t.exactQValues, v.exactQValue(lottery))
	}
	if v.budget.Spent() {
		v.switchToFloats(true)
		return false
	}
	for _, lottery := range m.Cells(s) {
		t.exactCells = append(t.exactCells, t.exactQValues[lottery-m.Choices[s]])
	}
	first, second := m.StateDecisions(s)
	solution, err := v.matrix.Exact(v.ctx, len(first.Actions), len(second.Actions), t.exactCells, maxDigits)
	if err != nil {
		v.switchToFloats(true)
		return false
	}
	v.playExact(first.Offset, solution.Row)
	v.playExact(second.Offset, solution.Col)
	v.exactValues[s] = solution.Value
	v.values[s], _ = solution.Value.Float64()
	for _, q := range t.exactQValues {
		t.signs = append(t.signs, q.Cmp(solution.Value))
	}
	return true
}

// exactQValue is a lottery's expected reward plus the value of the next state, in rationals.
func (v *solver) exactQValue(lottery int32) *big.Rat {
	m := v.game.Markov()
	total := m.ExactQValueOf(0, lottery, v.exactValues)
	// Short fractions cost no more than compiling the game did, however many there are.
	if !total.IsInt() && total.Denom().BitLen() > 128 {
		v.budget.Charge(total, 2*int(m.Edges[lottery+1]-m.Edges[lottery]))
	}
	return total
}

func (v *solver) solveStateInFloats(s int32) {
	m := v.game.Markov()
	t := &v.stage
	t.qValues = t.qValues[:0]
	t.cells = t.cells[:0]
	t.signs = t.signs[:0]
	for lottery := m.Choices[s]; lottery < m.Choices[s+1]; lottery++ {
		t.qValues = append(t.qValues, m.QValue(lottery, v.values))
	}
	for _, lottery := range m.Cells(s) {
		t.cells = append(t.cells, t.qValues[lottery-m.Choices[s]])
	}
	first, second := m.StateDecisions(s)
	// The only error is the context's, which Solve checks.
	solution, _ := v.matrix.Float(v.ctx, len(first.Actions), len(second.Actions), t.cells)
	copy(first.Of(v.Probs), solution.Row)
	copy(second.Of(v.Probs), solution.Col)
	v.values[s] = solution.Value
	tie := float64(0x1p-50 * math.Abs(solution.Value))
	for _, q := range t.qValues {
		sign := 0
		if q > solution.Value+tie {
			sign = 1
		} else if q < solution.Value-tie {
			sign = -1
		}
		t.signs = append(t.signs, sign)
	}
}

// quickestSaddle returns the saddle point after which play ends soonest, if there is any.
func (v *solver) quickestSaddle(s int32) (row, col int, ok bool) {
	m := v.game.Markov()
	t := &v.stage
	cells := m.Cells(s)
	first := m.Choices[s]
	width := len(v.decision(1, s).Actions)
	var cols []int // those with no cell above the value
	for b := range width {
		at := b
		for at < len(cells) && t.signs[cells[at]-first] <= 0 {
			at += width
		}
		if at >= len(cells) {
			cols = append(cols, b)
		}
	}
	shortest := math.Inf(1)
	for a := range len(cells) / width {
		line := cells[a*width:][:width]
		if slices.ContainsFunc(line, func(lottery int32) bool { return t.signs[lottery-first] < 0 }) {
			continue
		}
		for _, b := range cols {
			if length := t.lengths[line[b]-first]; length < shortest {
				row = a
				col = b
				ok = true
				shortest = length
			}
		}
	}
	return row, col, ok
}

// playPure makes the decision at an offset pure.
func (v *solver) playPure(offset, actions, chosen int) {
	clear(v.Probs[offset:][:actions])
	v.Probs[offset+chosen] = 1
	if v.Exact != nil {
		for a := range actions {
			v.Exact[offset+a] = zero
		}
		v.Exact[offset+chosen] = one
	}
}

// playExact sets the probabilities of the decision at an offset, in rationals and in floats.
func (v *solver) playExact(offset int, probs []*big.Rat) {
	for a, p := range probs {
		v.Exact[offset+a] = p
		v.Probs[offset+a] = 0
		if p.Sign() != 0 {
			v.Probs[offset+a], _ = p.Float64()
		}
	}
}
