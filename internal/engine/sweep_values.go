package engine

import (
	"slices"

	"github.com/nashlab/nashlab/internal/num/mdp"
	"github.com/nashlab/nashlab/internal/num/vec"
)

// StateValues is a learner's estimate of what each state of a markov game is worth to each player, in the game's Unit.
// In a two-player zero-sum game it holds the first player's alone.
type StateValues struct {
	markov  *Markov
	players int       // whose values are held
	values  []float64 // of the end and then of each state, by player
	reward  []float64 // expected, by lottery and player
	chance  []float64 // of each branch
}

// NewStateValues returns the estimate that every state is worth 0.
func (m *Markov) NewStateValues() *StateValues {
	players := max(len(m.Rewards), 1)
	lotteries := len(m.Edges) - 1
	v := &StateValues{
		markov:  m,
		players: players,
		values:  make([]float64, (m.States()+1)*players),
		reward:  make([]float64, lotteries*players),
		chance:  make([]float64, len(m.Next)),
	}
	zeros := v.values
	for p := range players {
		for lottery := range lotteries {
			v.reward[lottery*players+p] = m.QValueOf(p, int32(lottery), zeros) / m.game.Unit
		}
	}
	for e, id := range m.Chance {
		v.chance[e] = m.game.Numbers.Float[id]
	}
	return v
}

// State returns what a checkpoint must save.
func (v *StateValues) State() []float64 { return v.values }

// Of returns the players' values of a state, or of mdp.End.
func (v *StateValues) Of(state int32) []float64 {
	return v.values[int(state-mdp.End)*v.players:][:v.players]
}

// QValue returns a player's E[reward + V(next state)] under a lottery.
func (v *StateValues) QValue(lottery int32, player int) float64 {
	m := v.markov
	sum := v.reward[int(lottery)*v.players+player]
	for e := m.Edges[lottery]; e < m.Edges[lottery+1]; e++ {
		sum += float64(v.chance[e] * v.values[int(m.Next[e]-mdp.End)*v.players+player])
	}
	return sum
}

// StageGame is the game of one state, in which a cell pays each player i
//
//	Qᵢ = E[rewardᵢ + Vᵢ(next state)]
//
// with a mix for each player who has a choice there. It keeps its buffers from state to state.
type StageGame struct {
	Movers []int32     // as from [Markov.Movers]
	Mixes  [][]float64 // beside Movers; the caller fills them in

	state        int32
	cells        []int32
	firstLottery int32
	lotteries    int
	qValues      []float64 // by player and lottery of the state

	mixBuffer, profileProbs, lotteryProbs, actionValues []float64
	others                                              [][]float64
}

// Load sets a stage game to that of a state under the present values, which must be those of every player.
func (v *StateValues) Load(g *StageGame, state int32) {
	m := v.markov
	g.state = state
	g.cells = m.Cells(state)
	g.firstLottery = m.Choices[state]
	g.lotteries = int(m.Choices[state+1] - g.firstLottery)
	g.qValues = resize(g.qValues, v.players*g.lotteries)
	for p := range v.players {
		for i := range g.lotteries {
			g.qValues[p*g.lotteries+i] = v.QValue(g.firstLottery+int32(i), p)
		}
	}
	g.profileProbs = resize(g.profileProbs, len(g.cells))
	g.mixBuffer = resize(g.mixBuffer, len(g.cells)) // a sum of numbers above 1 is at most their product
	g.Movers = m.Movers(state)
	g.Mixes = g.Mixes[:0]
	free := g.mixBuffer
	for _, p := range g.Movers {
		actions := len(m.Decision(state, int(p)).Actions)
		g.Mixes = append(g.Mixes, free[:actions])
		free = free[actions:]
	}
}

// ActionValues returns what each action of Movers[i] pays against the others' mixes. The next call overwrites it.
func (g *StageGame) ActionValues(i int) []float64 {
	g.others = append(g.others[:0], g.Mixes[:i]...)
	g.others = append(g.others, g.Mixes[i+1:]...)
	probs := Product(g.profileProbs, 1, g.others...)
	stride := 1
	for _, mix := range g.Mixes[i+1:] {
		stride *= len(mix)
	}
	qValues := g.qValues[int(g.Movers[i])*g.lotteries:]
	g.actionValues = vec.Zeros(g.actionValues, len(g.Mixes[i]))
	cells := g.cells
	for ; len(probs) > 0; probs = probs[stride:] { // for each profile of the earlier players
		for a, sum := range g.actionValues {
			for later, lottery := range cells[:stride] {
				sum += float64(probs[later] * qValues[lottery-g.firstLottery])
			}
			g.actionValues[a] = sum
			cells = cells[stride:]
		}
	}
	return g.actionValues
}

// Store sets each player's value of a stage game's state to their payoff under its mixes.
func (v *StateValues) Store(g *StageGame) {
	g.lotteryProbs = vec.Zeros(g.lotteryProbs, g.lotteries)
	for cell, prob := range Product(g.profileProbs, 1, g.Mixes...) {
		g.lotteryProbs[g.cells[cell]-g.firstLottery] += prob
	}
	values := v.Of(g.state)
	for p := range values {
		values[p] = vec.DotInOrder(g.lotteryProbs, g.qValues[p*g.lotteries:])
	}
}

// resize returns n entries with any contents, in buffer if that has room.
func resize(buffer []float64, n int) []float64 { return slices.Grow(buffer[:0], n)[:n] }
