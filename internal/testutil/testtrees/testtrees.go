// Package testtrees writes out game trees for tests, by hand or at random.
package testtrees

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/internal/engine"
)

// Node is a tree written out: a move if it has a name, else chance if it has children, else an end.
type Node struct {
	Player   int
	Name     string
	Children []*Node
	Weights  []int
	Payoffs  []games.Number
}

// End returns a leaf.
func End(payoffs ...int) *Node {
	n := &Node{}
	for _, x := range payoffs {
		n.Payoffs = append(n.Payoffs, games.Int(x))
	}
	return n
}

// Move returns a decision. Nodes of one name form an information set.
func Move(player int, name string, children ...*Node) *Node {
	return &Node{Player: player, Name: name, Children: children}
}

// Lottery returns a chance node.
func Lottery(weights []int, children ...*Node) *Node {
	return &Node{Weights: weights, Children: children}
}

// WithPayoffs returns a copy of the tree with other payoffs.
func (n *Node) WithPayoffs(change func([]games.Number) []games.Number) *Node {
	changed := *n
	changed.Children = nil
	for _, child := range n.Children {
		changed.Children = append(changed.Children, child.WithPayoffs(change))
	}
	if n.Children == nil {
		changed.Payoffs = change(n.Payoffs)
	}
	return &changed
}

func (n *Node) outcome() games.Outcome[*Node] {
	if n.Name != "" {
		return games.Go(n)
	}
	if n.Children == nil {
		return games.End[*Node](n.Payoffs...)
	}
	branches := make([]games.Branch[*Node], len(n.Children))
	for i, child := range n.Children {
		branches[i] = games.Branch[*Node]{Weight: games.Int(n.Weights[i]), Outcome: child.outcome()}
	}
	return games.Chance(branches...)
}

type nodeRules struct{ root *Node }

func (w nodeRules) Start() games.Outcome[*Node]            { return w.root.outcome() }
func (nodeRules) Turn(n *Node) int                         { return n.Player }
func (nodeRules) Observe(n *Node) string                   { return n.Name }
func (nodeRules) Actions(n *Node) []string                 { return make([]string, len(n.Children)) }
func (nodeRules) Step(n *Node, a int) games.Outcome[*Node] { return n.Children[a].outcome() }

// Compile builds the game of a tree, or fails the test.
func Compile(t testing.TB, players int, root *Node) *engine.Game {
	t.Helper()
	game, err := games.NewTree(t.Context(), nodeRules{root}, games.Options{Players: make([]string, players)})
	if err != nil {
		t.Fatal(err)
	}
	return engine.Unwrap(game)
}

// Generator makes random trees with perfect recall, many ties, branches that chance
// never takes and decisions with one action.
type Generator struct {
	Players, Depth int
	Payoffs        int     // how many different ones
	Seen           float64 // the chance that a player is told of a move
	ZeroSum        bool

	random *rand.Rand
	widths map[string]int
}

// Generate returns the tree of a seed.
func (gen Generator) Generate(seed int) *Node {
	gen.random = rand.New(rand.NewPCG(uint64(seed), 7))
	gen.widths = map[string]int{}
	return gen.branch(0, make([]string, gen.Players))
}

func (gen Generator) branch(depth int, known []string) *Node {
	if depth == gen.Depth || depth > 1 && gen.random.IntN(8) == 0 {
		payoffs := make([]int, gen.Players)
		for p := range payoffs {
			payoffs[p] = gen.random.IntN(gen.Payoffs) - 1
		}
		if gen.ZeroSum {
			payoffs[1] = -payoffs[0]
		}
		return End(payoffs...)
	}
	n := &Node{Player: -1}
	width := []int{1, 2, 2, 2, 3, 3}[gen.random.IntN(6)]
	if gen.random.IntN(5) > 0 {
		n.Player = (depth + gen.random.IntN(6)/5) % gen.Players
		n.Name = fmt.Sprint(n.Player, ":", known[n.Player])
		if gen.widths[n.Name] == 0 {
			gen.widths[n.Name] = width
		}
		width = gen.widths[n.Name]
	}
	told := make([]bool, gen.Players)
	for p := range told {
		told[p] = gen.random.Float64() < gen.Seen
	}
	for a := range width {
		next := slices.Clone(known)
		for p := range next {
			if p == n.Player {
				next[p] += fmt.Sprint(" did", a)
			} else if told[p] {
				next[p] += fmt.Sprint(" saw", a)
			}
		}
		n.Children = append(n.Children, gen.branch(depth+1, next))
		n.Weights = append(n.Weights, gen.random.IntN(4))
	}
	n.Weights[0]++
	return n
}

// Payoff plays pure strategies through the written tree, and returns one player's payoff.
func (n *Node) Payoff(player int, strategies ...map[string]int) games.Number {
	if n.Name != "" {
		return n.Children[strategies[n.Player][n.Name]].Payoff(player, strategies...)
	}
	if n.Children == nil {
		return n.Payoffs[player]
	}
	sum := games.Int(0)
	total := 0
	for i, child := range n.Children {
		sum = sum.Add(child.Payoff(player, strategies...).Mul(games.Int(n.Weights[i])))
		total += n.Weights[i]
	}
	return sum.Quo(games.Int(total))
}
