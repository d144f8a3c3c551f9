package sim

import (
	"github.com/nashlab/nashlab/internal/engine"
)

// normalPlay is the fixedPlay of a game in normal form.
type normalPlay struct {
	game  *engine.Game
	table *engine.Normal
	probs []float64
}

func (n *normalPlay) maxJump() float64 { return n.game.Range }

// mix returns a player's mixed strategy.
func (n *normalPlay) mix(player int) []float64 { return n.game.Decisions[player].Of(n.probs) }

func (n *normalPlay) forecast() Forecast {
	mixes := make([][]float64, len(n.game.Decisions))
	for p := range mixes {
		mixes[p] = n.mix(p)
	}
	profileProbs := engine.Product(make([]float64, n.table.Profiles()), 1, mixes...)
	return forecastOutcomes(n.game, n.table.Payoff, profileProbs, 1)
}

// partialProfile holds the actions of the players before player, as a number in mixed radix.
type partialProfile struct{ player, actions int }

// buildGraph lets the players draw their actions in turn, which counts as one move.
// Profiles with the same payoffs share a terminal.
func (n *normalPlay) buildGraph(graph *playGraph) {
	nodes := []partialProfile{{}}
	terminals := map[string]vertex{}
	var key []byte
	vertexOf := func(at partialProfile) vertex {
		if at.player < graph.players {
			nodes = append(nodes, at)
			return vertex(len(nodes) - 1)
		}
		key = outcomeKey(key, n.table.Payoff, at.actions)
		terminal, ok := terminals[string(key)]
		if !ok {
			terminal = graph.addOutcome(n.game, n.table.Payoff, at.actions)
			terminals[string(key)] = terminal
		}
		return terminal
	}
	for i := 0; i < len(nodes) && !graph.tooLarge(); i++ {
		at := nodes[i]
		mix := n.mix(at.player)
		for action, prob := range mix {
			if prob > 0 {
				graph.addEdge(prob, vertexOf(partialProfile{at.player + 1, at.actions*len(mix) + action}))
			}
		}
		graph.closeNode(at.player == 0)
	}
}
