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
		v := m.viewOf(s, player)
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

// respondBackwards is backward induction, for a game without cycles.
// It needs no copy of the game, which matters for the largest ones.
func (m *Markov) respondBackwards(strategy []float64, player int, sign float64) (values []float64, actions []int32) {
	values = make([]float64, m.States())
	actions = make([]int32, m.States())
	var qValues, scratch []float64
	for _, s := range m.Parts.Order {
		qValues, scratch = m.stageValues(s, player, strategy, values, qValues, scratch)
		for a, w := range qValues {
			if sign*w > sign*qValues[actions[s]] {
				actions[s] = int32(a)
			}
		}
		values[s] = qValues[actions[s]]
	}
	return values, actions
}

// stageValues returns the first player's payoff after each of a player's actions in
// a state. It reuses the buffers qValues and lotteries, and returns both.
func (m *Markov) stageValues(s int32, player int, strategy, values, qValues, lotteries []float64) (_, _ []float64) {
	first := m.Choices[s]
	qValues = qValues[:0]
	lotteries = lotteries[:0]
	for lottery := first; lottery < m.Choices[s+1]; lottery++ {
		lotteries = append(lotteries, m.QValue(lottery, values))
	}
	v := m.viewOf(s, player)
	for a := range v.own.Actions {
		sum := 0.0
		for b, y := range v.other.Of(strategy) {
			sum += float64(y * lotteries[v.cell(a, b)-first])
		}
		qValues = append(qValues, sum)
	}
	return qValues, lotteries
}

// stageView is a stage matrix as one player sees it.
type stageView struct {
	own, other         *Decision
	cells              []int32
	ownStep, otherStep int
}

func (m *Markov) viewOf(s int32, player int) stageView {
	first, second := m.StateDecisions(s)
	if player == 0 {
		return stageView{first, second, m.Cells(s), len(second.Actions), 1}
	}
	return stageView{second, first, m.Cells(s), 1, len(second.Actions)}
}

func (v *stageView) cell(own, other int) int32 { return v.cells[own*v.ownStep+other*v.otherStep] }
