package sim

import "github.com/nashlab/nashlab/internal/engine"

// treePlay is the fixedPlay of a game tree.
type treePlay struct {
	game  *engine.Game
	tree  *engine.Tree
	probs []float64
}

func (t *treePlay) maxJump() float64 { return t.game.Range }

func (t *treePlay) forecast() Forecast {
	outcomeProbs := make([]float64, len(t.tree.Payoff[0]))
	moves := 0.0
	for at, reach := range t.tree.NodeReach(t.probs, engine.TerminalNode) {
		node := t.tree.Nodes[at]
		if node.Player == engine.TerminalNode {
			outcomeProbs[node.Ref] += reach
		} else if node.Player != engine.ChanceNode {
			moves += reach
		}
	}
	return forecastOutcomes(t.game, t.tree.Payoff, outcomeProbs, moves)
}

// buildGraph copies the part of the tree that play can reach. Two small chance events in a row, such as the deal
// of two cards, become one node, which saves a draw.
func (t *treePlay) buildGraph(graph *playGraph) {
	tree := t.tree
	for outcome := range tree.Payoff[0] {
		graph.addOutcome(t.game, tree.Payoff, outcome)
	}
	var nodes []int32 // the tree's node for each of the graph's
	vertexOf := func(at int32) vertex {
		if node := tree.Nodes[at]; node.Player == engine.TerminalNode {
			return terminalVertex(int(node.Ref))
		}
		nodes = append(nodes, at)
		return vertex(len(nodes) - 1)
	}
	graph.start = vertexOf(0)
	for n := 0; n < len(nodes) && !graph.tooLarge(); n++ {
		node := tree.Nodes[nodes[n]]
		for i := range node.Count {
			prob := tree.BranchProb(node, i, t.probs)
			if prob == 0 {
				continue
			}
			child := tree.Nodes[node.First+i]
			bothChance := node.Player == engine.ChanceNode && child.Player == engine.ChanceNode
			if !bothChance || int(node.Count)*int(child.Count) > maxSlots16 {
				graph.addEdge(prob, vertexOf(node.First+i))
				continue
			}
			for j := range child.Count {
				if joint := prob * tree.BranchProb(child, j, t.probs); joint > 0 {
					graph.addEdge(joint, vertexOf(child.First+j))
				}
			}
		}
		graph.closeNode(node.Player != engine.ChanceNode)
	}
}
