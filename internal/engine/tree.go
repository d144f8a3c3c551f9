package engine

// Node kinds other than a player's move.
const (
	ChanceNode   = -1
	TerminalNode = -2
)

// Node is one history of a tree. Its children are Nodes[First:First+Count], and come after it.
type Node struct {
	Player int32 // who moves, or ChanceNode or TerminalNode
	Ref    int32 // the decision; the first child's place in Tree.Chance; or the outcome
	First  int32
	Count  int32
}

// Tree is a game of turns with hidden information and perfect recall. Node 0 is the root.
type Tree struct {
	Nodes      []Node
	Chance     []int32   // the chance of each child of each chance node, as indexes into Numbers; may be zero
	ChanceName []string  // beside Chance; may be empty strings
	Payoff     [][]int32 // by player and outcome, as indexes into Numbers; rewards on the way are included

	// Parent gives for each decision the same player's last action before it, as
	// a place in a strategy, or -1. A decision comes after the one that leads to it.
	Parent []int32
}

// BranchProb returns the chance that play goes from a node to its child number i.
func (g *Game) BranchProb(n Node, i int32, strategy []float64) float64 {
	if n.Player == ChanceNode {
		return g.Numbers.Float[g.Tree.Chance[n.Ref+i]]
	}
	return strategy[g.Decisions[n.Ref].Offset+int(i)]
}

// EachTerminal calls visit for every terminal with its outcome, the chance that chance
// leads there, and each player's last action as a place in a strategy (or -1).
func (g *Game) EachTerminal(visit func(outcome int32, chance float64, last []int32)) {
	last := make([]int32, len(g.Players))
	for p := range last {
		last[p] = -1
	}
	var walk func(n Node, chance float64)
	walk = func(n Node, chance float64) {
		switch n.Player {
		case TerminalNode:
			visit(n.Ref, chance, last)
		case ChanceNode:
			for i := range n.Count {
				walk(g.Tree.Nodes[n.First+i], chance*g.BranchProb(n, i, nil))
			}
		default:
			before := last[n.Player]
			for i := range n.Count {
				last[n.Player] = int32(g.Decisions[n.Ref].Offset) + i
				walk(g.Tree.Nodes[n.First+i], chance)
			}
			last[n.Player] = before
		}
	}
	walk(g.Tree.Nodes[0], 1)
}

// NodeValues returns what each node is worth under a strategy, given the worth of each outcome.
func (g *Game) NodeValues(strategy []float64, worth func(outcome int32) float64) []float64 {
	values := make([]float64, len(g.Tree.Nodes))
	for at := len(values) - 1; at >= 0; at-- {
		n := g.Tree.Nodes[at]
		if n.Player == TerminalNode {
			values[at] = worth(n.Ref)
		}
		for i := range n.Count {
			values[at] += float64(g.BranchProb(n, i, strategy) * values[n.First+i])
		}
	}
	return values
}

// NodeReach returns the chance of reaching each node, leaving out the moves of
// the player named by without; TerminalNode leaves out none.
func (g *Game) NodeReach(strategy []float64, without int32) []float64 {
	reach := make([]float64, len(g.Tree.Nodes))
	reach[0] = 1
	for at, n := range g.Tree.Nodes {
		for i := range n.Count {
			reach[n.First+i] = reach[at]
			if n.Player != without {
				reach[n.First+i] *= g.BranchProb(n, i, strategy)
			}
		}
	}
	return reach
}
