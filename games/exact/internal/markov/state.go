package markov

import (
	"math"
	"math/big"
	"slices"

	"github.com/nashlab/nashlab/internal/num/mdp"
)

var zero, one = new(big.Rat), big.NewRat(1, 1)

// stage holds the buffers for solving one state. Its lotteries are counted from the state's first.
type stage struct {
	worths, cells           []float64
	exactWorths, exactCells []*big.Rat
	versus                  []int // the sign of each lottery's worth less the state's value
	lengths                 []float64
}

// solveState solves a state that is not on a cycle.
func (v *solver) solveState(s int32) {
	if v.Exact == nil || !v.solveStateExactly(s) {
		v.solveStateInFloats(s)
	}
	m, t := v.game.Markov, &v.stage
	t.lengths = t.lengths[:0]
	for lottery := m.Choices[s]; lottery < m.Choices[s+1]; lottery++ {
		t.lengths = append(t.lengths, v.length(lottery))
	}
	first, second := v.game.Markov.StateDecisions(s)
	if row, col, ok := v.quickestSaddle(s); ok {
		v.playPure(first.Offset, len(first.Actions), row)
		v.playPure(second.Offset, len(second.Actions), col)
	}
	for a, x := range first.Of(v.Probs) {
		for b, y := range second.Of(v.Probs) {
			if x == 0 {
				break
			}
			v.lengths[s] += float64(x * y * t.lengths[m.Cells(s)[a*len(second.Actions)+b]-m.Choices[s]])
		}
	}
}

// length counts a lottery's own move and those from the solved states that it leads to.
func (v *solver) length(lottery int32) float64 {
	m, moves := v.game.Markov, 1.0
	for e := m.Edges[lottery]; e < m.Edges[lottery+1]; e++ {
		if next := m.Next[e]; next != mdp.End {
			moves += float64(v.game.Numbers.Float[m.Chance[e]] * v.lengths[next])
		}
	}
	return moves
}

func (v *solver) solveStateExactly(s int32) bool {
	m, t := v.game.Markov, &v.stage
	t.exactWorths, t.exactCells, t.versus = t.exactWorths[:0], t.exactCells[:0], t.versus[:0]
	for lottery := m.Choices[s]; lottery < m.Choices[s+1] && !v.budget.Spent(); lottery++ {
		t.exactWorths = append(t.exactWorths, v.exactWorth(lottery))
	}
	if v.budget.Spent() {
		v.leaveRationals(true)
		return false
	}
	for _, lottery := range m.Cells(s) {
		t.exactCells = append(t.exactCells, t.exactWorths[lottery-m.Choices[s]])
	}
	first, second := v.game.Markov.StateDecisions(s)
	solution, err := v.matrix.Exact(v.ctx, len(first.Actions), len(second.Actions), t.exactCells, MaxDigits)
	if err != nil {
		v.leaveRationals(true)
		return false
	}
	v.playExact(first.Offset, solution.Row)
	v.playExact(second.Offset, solution.Col)
	v.exactValues[s] = solution.Value
	v.values[s], _ = solution.Value.Float64()
	for _, worth := range t.exactWorths {
		t.versus = append(t.versus, worth.Cmp(solution.Value))
	}
	return true
}

func (v *solver) exactWorth(lottery int32) *big.Rat {
	m, number := v.game.Markov, v.game.Numbers.Exact
	var total *big.Rat
	for e := m.Edges[lottery]; e < m.Edges[lottery+1]; e++ {
		worth := number[m.Reward[e]]
		if next := m.Next[e]; next != mdp.End && m.Reward[e] == 0 {
			worth = v.exactValues[next]
		} else if next != mdp.End {
			worth = new(big.Rat).Add(worth, v.exactValues[next])
		}
		if m.Chance[e] != 1 {
			worth = new(big.Rat).Mul(worth, number[m.Chance[e]])
		}
		if total != nil {
			worth = new(big.Rat).Add(worth, total)
		}
		total = worth
	}
	// Short fractions cost no more than compiling the game did, however many there are.
	if !total.IsInt() && total.Denom().BitLen() > 128 {
		v.budget.Charge(total, 2*int(m.Edges[lottery+1]-m.Edges[lottery]))
	}
	return total
}

func (v *solver) solveStateInFloats(s int32) {
	m, t := v.game.Markov, &v.stage
	t.worths, t.cells, t.versus = t.worths[:0], t.cells[:0], t.versus[:0]
	for lottery := m.Choices[s]; lottery < m.Choices[s+1]; lottery++ {
		t.worths = append(t.worths, v.game.Markov.QValue(lottery, v.values))
	}
	for _, lottery := range m.Cells(s) {
		t.cells = append(t.cells, t.worths[lottery-m.Choices[s]])
	}
	first, second := v.game.Markov.StateDecisions(s)
	solution, _ := v.matrix.Float(v.ctx, len(first.Actions), len(second.Actions), t.cells) // Solve sees to ctx
	copy(first.Of(v.Probs), solution.Row)
	copy(second.Of(v.Probs), solution.Col)
	v.values[s] = solution.Value
	tie := float64(0x1p-50 * math.Abs(solution.Value))
	for _, worth := range t.worths {
		sign := 0
		if worth > solution.Value+tie {
			sign = 1
		} else if worth < solution.Value-tie {
			sign = -1
		}
		t.versus = append(t.versus, sign)
	}
}

// quickestSaddle returns the saddle point after which play ends soonest, if there is any.
func (v *solver) quickestSaddle(s int32) (row, col int, ok bool) {
	m, t := v.game.Markov, &v.stage
	cells, first, width := m.Cells(s), m.Choices[s], len(v.decision(1, s).Actions)
	var cols []int
	for b := range width {
		at := b
		for at < len(cells) && t.versus[cells[at]-first] <= 0 {
			at += width
		}
		if at >= len(cells) {
			cols = append(cols, b)
		}
	}
	shortest := math.Inf(1)
	for a := range len(cells) / width {
		line := cells[a*width:][:width]
		if slices.ContainsFunc(line, func(lottery int32) bool { return t.versus[lottery-first] < 0 }) {
			continue
		}
		for _, b := range cols {
			if length := t.lengths[line[b]-first]; length < shortest {
				row, col, ok, shortest = a, b, true, length
			}
		}
	}
	return row, col, ok
}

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

func (v *solver) playExact(offset int, probs []*big.Rat) {
	for a, p := range probs {
		v.Exact[offset+a], v.Probs[offset+a] = p, 0
		if p.Sign() != 0 {
			v.Probs[offset+a], _ = p.Float64()
		}
	}
}
