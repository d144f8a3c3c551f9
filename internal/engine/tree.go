package engine

import "slices"

// The values of Node.Player at which no player moves.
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

// Tree is an extensive-form game with perfect recall. Node 0 is the root.
type Tree struct {
	Nodes      []Node
	Chance     []int32   // the probability of each child of each chance node, as indexes into Numbers; may be zero
	ChanceName []string  // beside Chance; may be empty strings
	Payoff     [][]int32 // by player and outcome, as indexes into Numbers; rewards on the way are included

	// Parent gives for each decision the same player's last action before it, as
	// a place in a strategy, or -1. A decision comes after the one that leads to it.
	Parent []int32

	game *Game
}

// Name implements [Form].
func (*Tree) Name() string { return "tree" }

// Size implements [Form].
func (t *Tree) Size() int { return len(t.Nodes) }

func (t *Tree) attach(g *Game) {
	t.game = g
}

func (*Tree) validate() error           { return nil }
func (t *Tree) payoffIDs() [][]int32    { return t.Payoff }
func (t *Tree) finalPayoffIDs() []int32 { return t.Payoff[0] }

func (t *Tree) digest(w digester) {
	w.int(len(t.Nodes))
	for _, n := range t.Nodes {
		w.arrays([]int32{n.Player, n.Ref, n.First, n.Count})
	}
	w.arrays(t.Chance)
	w.arrays(t.Payoff...)
}

func (t *Tree) newSweep(rule Rule, setup SweepSetup) Sweep {
	return t.game.newSequenceSweep(rule, setup)
}

// Terminals returns the number of terminal nodes.
func (t *Tree) Terminals() (n int) {
	for _, node := range t.Nodes {
		if node.Player == TerminalNode {
			n++
		}
	}
	return n
}

// BranchProb returns the probability that play goes from a node to its child number i.
// A chance node needs no strategy.
func (t *Tree) BranchProb(n Node, i int32, strategy []float64) float64 {
	if n.Player == ChanceNode {
		return t.game.Numbers.Float[t.Chance[n.Ref+i]]
	}
	return strategy[t.game.Decisions[n.Ref].Offset+int(i)]
}

// EachTerminal calls visit for every terminal node with its outcome, the product of the chance probabilities
// on its path, and each player's last action as a place in a strategy (or -1).
func (t *Tree) EachTerminal(visit func(outcome int32, chance float64, last []int32)) {
	last := slices.Repeat([]int32{-1}, len(t.game.Players))
	var walk func(n Node, chance float64)
	walk = func(n Node, chance float64) {
		switch n.Player {
		case TerminalNode:
			visit(n.Ref, chance, last)
		case ChanceNode:
			for i := range n.Count {
				walk(t.Nodes[n.First+i], chance*t.BranchProb(n, i, nil))
			}
		default:
			before := last[n.Player]
			for i := range n.Count {
				last[n.Player] = int32(t.game.Decisions[n.Ref].Offset) + i
				walk(t.Nodes[n.First+i], chance)
			}
			last[n.Player] = before
		}
	}
	walk(t.Nodes[0], 1)
}
