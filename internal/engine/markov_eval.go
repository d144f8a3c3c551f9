package engine

import "github.com/nashlab/nashlab/internal/num/mdp"

// Play is the Markov chain that a strategy makes of a markov game.
type Play struct {
	*mdp.Chain
	game *Game
	odds []float64 // of each lottery, given its state
}

// Play fixes both players' strategies in a markov game.
func (g *Game) Play(strategy []float64) *Play {
	m := g.Markov
	play := &Play{game: g, odds: make([]float64, len(m.Edges)-1)}
	play.odds[0] = 1
	process := mdp.NewProcess(m.States())
	for s := range int32(m.States()) {
		first, second := g.StateDecisions(s)
		cells, y := m.Cells(s), second.Of(strategy)
		for a, x := range first.Of(strategy) {
			if x == 0 {
				continue
			}
			for b, lottery := range cells[a*len(y):][:len(y)] {
				play.odds[lottery] += float64(x * y[b])
			}
		}
		for lottery := m.Choices[s]; lottery < m.Choices[s+1]; lottery++ {
			g.addLottery(process, lottery, play.odds[lottery])
		}
		process.CloseChoice(0)
		process.CloseState()
	}
	play.Chain = mdp.NewChain(process)
	return play
}

// addLottery adds a lottery's branches to the open choice and returns its share of the expected reward, in the game's Unit.
func (g *Game) addLottery(process *mdp.Process, lottery int32, odds float64) (reward float64) {
	m, number := g.Markov, g.Numbers.Float
	for e := m.Edges[lottery]; e < m.Edges[lottery+1]; e++ {
		chance := odds * number[m.Chance[e]]
		process.AddEdge(m.Next[e], chance)
		reward += float64(chance * g.ScaledPayoff(0, m.Reward[e]))
	}
	return reward
}

// Expect returns the expected sum of worth over the branches that a match takes,
// from the start and from each state. The start's own branches have from = -1.
// Branches taken after play has become endless do not count.
func (p *Play) Expect(worth func(from, branch int32) float64) (start float64, states []float64) {
	m, number := p.game.Markov, p.game.Numbers.Float
	expected := func(from, first, end int32) (sum float64) {
		for lottery := first; lottery < end; lottery++ {
			for e := m.Edges[lottery]; p.odds[lottery] > 0 && e < m.Edges[lottery+1]; e++ {
				sum += float64(p.odds[lottery] * number[m.Chance[e]] * worth(from, e))
			}
		}
		return sum
	}
	reward := make([]float64, m.States())
	for s := range int32(len(reward)) {
		reward[s] = expected(s, m.Choices[s], m.Choices[s+1])
	}
	states = p.Totals(reward)
	start = expected(-1, 0, 1)
	for e := m.Edges[0]; e < m.Edges[1]; e++ {
		if next := m.Next[e]; next != mdp.End {
			start += float64(number[m.Chance[e]] * states[next])
		}
	}
	return start, states
}

// Values returns the first player's expected payoff from the start and from each state.
func (p *Play) Values() (start float64, states []float64) {
	g := p.game // counting in its Unit keeps a tiny reward times a tiny chance from underflowing
	start, states = p.Expect(func(_, branch int32) float64 { return g.ScaledPayoff(0, g.Markov.Reward[branch]) })
	for s := range states {
		states[s] *= g.Unit
	}
	return start * g.Unit, states
}

// MarkovResponse solves the decision process that one player faces against the
// other's strategy. It returns the first player's payoff from each state under
// that best response, and the responder's action there.
func (g *Game) MarkovResponse(strategy []float64, player int) (values []float64, actions []int32) {
	m := g.Markov
	sign := float64(1 - 2*player)
	if !m.Cyclic {
		return g.respondBackwards(strategy, player, sign)
	}
	process := mdp.NewProcess(m.States())
	for s := range int32(m.States()) {
		v := g.view(s, player)
		for a := range v.own.Actions {
			reward := 0.0
			for b, y := range v.other.Of(strategy) {
				reward += g.addLottery(process, v.cell(a, b), y)
			}
			process.CloseChoice(sign * reward)
		}
		process.CloseState()
	}
	values, actions = process.Maximize()
	for s := range values {
		values[s] *= sign * g.Unit
	}
	return values, actions
}

// respondBackwards needs no copy of the game, which matters for the largest ones.
func (g *Game) respondBackwards(strategy []float64, player int, sign float64) (values []float64, actions []int32) {
	values, actions = make([]float64, g.Markov.States()), make([]int32, g.Markov.States())
	var worth, scratch []float64
	for _, s := range g.Markov.Parts.Order {
		worth, scratch = g.stageValues(s, player, strategy, values, worth, scratch)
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
func (g *Game) stageValues(s int32, player int, strategy, values, worth, lotteries []float64) (_, _ []float64) {
	first := g.Markov.Choices[s]
	worth, lotteries = worth[:0], lotteries[:0]
	for lottery := first; lottery < g.Markov.Choices[s+1]; lottery++ {
		lotteries = append(lotteries, g.QValue(lottery, values))
	}
	v := g.view(s, player)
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

func (g *Game) view(s int32, player int) view {
	first, second := g.StateDecisions(s)
	if player == 0 {
		return view{first, second, g.Markov.Cells(s), len(second.Actions), 1}
	}
	return view{second, first, g.Markov.Cells(s), 1, len(second.Actions)}
}

func (v *view) cell(own, other int) int32 { return v.cells[own*v.ownStep+other*v.otherStep] }
