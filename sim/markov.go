package sim

import (
	"context"
	"math"

	"github.com/nashlab/nashlab/internal/engine"
	"github.com/nashlab/nashlab/internal/num/mdp"
)

// markovPlay is the fixedPlay of a two-player zero-sum markov game.
type markovPlay struct {
	game   *engine.Game
	markov *engine.Markov
	probs  []float64
	chain  *engine.Play

	// The first player's expected payoff from the start, and from each state.
	value       float64
	stateValues []float64
}

func newMarkovPlay(ctx context.Context, game *engine.Game, markov *engine.Markov, probs []float64) *markovPlay {
	m := &markovPlay{game: game, markov: markov, probs: probs, chain: markov.Play(ctx, probs)}
	m.value, m.stateValues = m.chain.Values()
	return m
}

// reward returns what a branch of a lottery pays the first player.
func (m *markovPlay) reward(branch int32) float64 {
	return m.game.Numbers.Float[m.markov.Reward[branch]]
}

// ends reports whether a branch of a lottery ends the match.
func (m *markovPlay) ends(branch int32) bool { return m.markov.Next[branch] == mdp.End }

// turnsEndless reports whether a branch leads to a state from which the match can never end.
func (m *markovPlay) turnsEndless(branch int32) bool {
	return !m.ends(branch) && m.chain.Endless(m.markov.Next[branch])
}

// maxJump can exceed the range of the rewards, since those paid on the way add up.
func (m *markovPlay) maxJump() float64 {
	var lowest, highest float64 // a match that has ended is worth 0
	for _, value := range m.stateValues {
		lowest = min(lowest, value)
		highest = max(highest, value)
	}
	return max(m.game.Range, highest-lowest)
}

func (m *markovPlay) forecast() Forecast {
	deviation := m.deviation()
	f := Forecast{
		Payoffs:   []float64{m.value, 0 - m.value},
		Deviation: []float64{deviation, deviation},
	}
	f.Moves, _ = m.chain.Expect(func(from, _ int32) float64 { return float64(indicator(from >= 0)) })
	f.Endless = m.expectedCount(m.turnsEndless)
	paysOnTheWay := m.expectedCount(func(branch int32) bool { return !m.ends(branch) && m.reward(branch) != 0 }) != 0
	if paysOnTheWay {
		return f
	}
	wins := m.expectedCount(func(branch int32) bool { return m.reward(branch) > 0 })
	losses := m.expectedCount(func(branch int32) bool { return m.reward(branch) < 0 })
	draws := f.Endless + m.expectedCount(func(branch int32) bool { return m.ends(branch) && m.reward(branch) == 0 })
	f.WinRate = []float64{wins, losses}
	f.DrawRate = []float64{draws, draws}
	f.LossRate = []float64{losses, wins}
	f.Score = scores(f.WinRate, f.DrawRate)
	return f
}

// expectedCount returns how many branches that meet a condition a match takes on average.
func (m *markovPlay) expectedCount(condition func(branch int32) bool) float64 {
	count, _ := m.chain.Expect(func(_, branch int32) float64 { return float64(indicator(condition(branch))) })
	return count
}

// deviation returns the standard deviation of the total reward. With V the values of the states, the increments
// δ = r + V(s′) − V(s) of a match are martingale differences and so uncorrelated: the variance is E[Σ δ²].
func (m *markovPlay) deviation() float64 {
	unit := m.game.Unit
	variance, _ := m.chain.Expect(func(from, branch int32) float64 {
		before := m.value
		if from >= 0 {
			before = m.stateValues[from]
		}
		increment := m.reward(branch) - before
		if !m.ends(branch) {
			increment += m.stateValues[m.markov.Next[branch]]
		}
		return increment / unit * (increment / unit)
	})
	return math.Sqrt(variance) * unit
}

// markovNode identifies a node of the graph. A stage game takes up to three: the first player draws a row,
// the second a column, and chance a branch of that cell's lottery.
type markovNode struct {
	mover markovMover
	state int32 // where a player moves
	index int32 // the row if the second player moves, and the lottery if chance does
}

type markovMover uint8

const (
	firstPlayer markovMover = iota
	secondPlayer
	chance
)

// markovBuilder builds the graph of a markovPlay.
type markovBuilder struct {
	*markovPlay
	graph     *playGraph
	nodes     []markovNode
	vertices  map[markovNode]vertex
	terminals map[int32]vertex // by the final reward's index in the game's Numbers
}

func (m *markovPlay) buildGraph(graph *playGraph) {
	b := &markovBuilder{markovPlay: m, graph: graph, vertices: map[markovNode]vertex{}, terminals: map[int32]vertex{}}
	graph.endless = graph.addZeroSumTerminal(0)
	// Lottery 0 picks the first state. It needs no node if it is certain and pays nothing.
	if m.markov.Edges[1] == 1 && m.markov.Reward[0] == 0 {
		graph.start, _ = b.follow(0)
	} else {
		graph.start = b.vertexOf(markovNode{mover: chance})
	}
	for n := 0; n < len(b.nodes) && !graph.tooLarge(); n++ {
		node := b.nodes[n]
		switch node.mover {
		case firstPlayer:
			b.addRows(node.state)
		case secondPlayer:
			b.addColumns(node.state, node.index)
		case chance:
			b.addBranches(node.index)
		}
		graph.closeNode(node.mover == firstPlayer)
	}
}

func (b *markovBuilder) addRows(state int32) {
	first, _ := b.markov.StateDecisions(state)
	for row, prob := range first.Of(b.probs) {
		if prob > 0 {
			b.graph.addRewardEdge(prob, b.vertexOf(markovNode{secondPlayer, state, int32(row)}), 0)
		}
	}
}

func (b *markovBuilder) addColumns(state, row int32) {
	m := b.markov
	_, second := m.StateDecisions(state)
	lotteries := m.Cells(state)[int(row)*len(second.Actions):]
	for column, prob := range second.Of(b.probs) {
		switch lottery := lotteries[column]; {
		case prob == 0:
		case m.Edges[lottery+1]-m.Edges[lottery] == 1: // a certain lottery needs no node
			b.addBranch(prob, m.Edges[lottery])
		default:
			b.graph.addRewardEdge(prob, b.vertexOf(markovNode{mover: chance, index: lottery}), 0)
		}
	}
}

func (b *markovBuilder) addBranches(lottery int32) {
	m := b.markov
	for branch := m.Edges[lottery]; branch < m.Edges[lottery+1]; branch++ {
		b.addBranch(b.game.Numbers.Float[m.Chance[branch]], branch)
	}
}

func (b *markovBuilder) addBranch(prob float64, branch int32) {
	target, reward := b.follow(branch)
	b.graph.addRewardEdge(prob, target, reward)
}

// follow returns where a branch of a lottery leads, and its scaled reward unless a terminal pays that.
func (b *markovBuilder) follow(branch int32) (target vertex, reward float64) {
	reward = b.reward(branch) / b.game.Unit
	switch {
	case b.ends(branch):
		id := b.markov.Reward[branch]
		if _, ok := b.terminals[id]; !ok {
			b.terminals[id] = b.graph.addZeroSumTerminal(reward)
		}
		return b.terminals[id], 0
	case b.turnsEndless(branch):
		return b.graph.endless, reward
	}
	return b.vertexOf(markovNode{mover: firstPlayer, state: b.markov.Next[branch]}), reward
}

// vertexOf returns the number of a node, and queues the node if it is new.
func (b *markovBuilder) vertexOf(node markovNode) vertex {
	v, ok := b.vertices[node]
	if !ok {
		v = vertex(len(b.nodes))
		b.vertices[node] = v
		b.nodes = append(b.nodes, node)
	}
	return v
}
