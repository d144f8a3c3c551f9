package engine

import (
	"context"

	"github.com/nashlab/nashlab/internal/num/mdp"
)

func (m *Markov) bestActions(ctx context.Context, strategy []float64, player int) []int32 {
	_, actions := m.respond(ctx, strategy, player)
	return actions
}

// respond solves the decision process that one player faces against the
// other's strategy. It returns the first player's payoff from each state under
// that best response, and the responder's action there.
func (m *Markov) respond(ctx context.Context, strategy []float64, player int) (values []float64, actions []int32) {
	sign := float64(1 - 2*player)
	if !m.game.Cyclic {
		return m.respondBackwards(strategy, player, sign)
	}
	process := mdp.NewProcess(m.States())
	process.Done = ctx.Done()
	for s := range int32(m.States()) {
		v := m.view(s, player)
		for a := range v.own.Actions {
			reward := 0.0
			for b, y := range v.other.Of(strategy) {
				reward += m.addLottery(process, v.cell(a, b), y)
			}
			process.CloseChoice(sign * reward)
		}
		process.CloseState()
	}
	values, actions = process.Maximize()
	for s := range values {
		values[s] *= sign * m.game.Unit
	}
	return values, actions
}

// respondBackwards needs no copy of the game, which matters for the largest ones.
func (m *Markov) respondBackwards(strategy []float64, player int, sign float64) (values []float64, actions []int32) {
	values, actions = make([]float64, m.States()), make([]int32, m.States())
	var worth, scratch []float64
	for _, s := range m.Parts.Order {
		worth, scratch = m.stageValues(s, player, strategy, values, worth, scratch)
		for a, w := range worth {
			if sign*w > sign*worth[actions[s]] {
				actions[s] = int32(a)
			}
		}
		values[s] = worth[actions[s]]
	}
	return values, actions
}

// stageValues returns the first player's payoff after each of a player's actions in
// a state. It reuses the buffers worth and lotteries, and returns both.
func (m *Markov) stageValues(s int32, player int, strategy, values, worth, lotteries []float64) (_, _ []float64) {
	first := m.Choices[s]
	worth, lotteries = worth[:0], lotteries[:0]
	for lottery := first; lottery < m.Choices[s+1]; lottery++ {
		lotteries = append(lotteries, m.QValue(lottery, values))
	}
	v := m.view(s, player)
	for a := range v.own.Actions {
		sum := 0.0
		for b, y := range v.other.Of(strategy) {
			sum += float64(y * lotteries[v.cell(a, b)-first])
		}
		worth = append(worth, sum)
	}
	return worth, lotteries
}

// view is a stage matrix as one player sees it.
type view struct {
	own, other         *Decision
	cells              []int32
	ownStep, otherStep int
}

func (m *Markov) view(s int32, player int) view {
	first, second := m.StateDecisions(s)
	if player == 0 {
		return view{first, second, m.Cells(s), len(second.Actions), 1}
	}
	return view{second, first, m.Cells(s), 1, len(second.Actions)}
}

func (v *view) cell(own, other int) int32 { return v.cells[own*v.ownStep+other*v.otherStep] }
