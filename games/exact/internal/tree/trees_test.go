package tree

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/games/exact/internal/certify"
	"github.com/nashlab/nashlab/internal/engine"
)

// A node is a tree written out: a move if it has a name, else chance if it has children, else an end.
type node struct {
	player   int
	name     string
	children []*node
	weights  []int
	payoffs  []games.Number
}

func end(payoffs ...int) *node {
	n := &node{}
	for _, x := range payoffs {
		n.payoffs = append(n.payoffs, games.Int(x))
	}
	return n
}

func move(player int, name string, children ...*node) *node {
	return &node{player: player, name: name, children: children}
}

func lottery(weights []int, children ...*node) *node {
	return &node{weights: weights, children: children}
}

// withPayoffs returns a copy of the tree with other payoffs.
func (n *node) withPayoffs(change func([]games.Number) []games.Number) *node {
	changed := *n
	changed.children = nil
	for _, child := range n.children {
		changed.children = append(changed.children, child.withPayoffs(change))
	}
	if n.children == nil {
		changed.payoffs = change(n.payoffs)
	}
	return &changed
}

func (n *node) outcome() games.Outcome[*node] {
	if n.name != "" {
		return games.Go(n)
	}
	if n.children == nil {
		return games.End[*node](n.payoffs...)
	}
	branches := make([]games.Branch[*node], len(n.children))
	for i, child := range n.children {
		branches[i] = games.Branch[*node]{Weight: games.Int(n.weights[i]), Outcome: child.outcome()}
	}
	return games.Chance(branches...)
}

type nodeRules struct{ root *node }

func (w nodeRules) Start() games.Outcome[*node]            { return w.root.outcome() }
func (nodeRules) Turn(n *node) int                         { return n.player }
func (nodeRules) Observe(n *node) string                   { return n.name }
func (nodeRules) Actions(n *node) []string                 { return make([]string, len(n.children)) }
func (nodeRules) Step(n *node, a int) games.Outcome[*node] { return n.children[a].outcome() }

func compile(t testing.TB, players int, root *node) *engine.Game {
	t.Helper()
	game, err := games.NewTree(t.Context(), nodeRules{root}, games.Options{Players: make([]string, players)})
	if err != nil {
		t.Fatal(err)
	}
	return engine.Unwrap(game)
}

// A treeGenerator makes random trees with perfect recall, many ties, branches that chance
// never takes and decisions with one action.
type treeGenerator struct {
	players, depth int
	payoffs        int     // how many different ones
	seen           float64 // the chance that a player is told of a move
	zeroSum        bool

	random *rand.Rand
	widths map[string]int
}

func (gen treeGenerator) generate(seed int) *node {
	gen.random = rand.New(rand.NewPCG(uint64(seed), 7))
	gen.widths = map[string]int{}
	return gen.branch(0, make([]string, gen.players))
}

func (gen treeGenerator) branch(depth int, known []string) *node {
	if depth == gen.depth || depth > 1 && gen.random.IntN(8) == 0 {
		payoffs := make([]int, gen.players)
		for p := range payoffs {
			payoffs[p] = gen.random.IntN(gen.payoffs) - 1
		}
		if gen.zeroSum {
			payoffs[1] = -payoffs[0]
		}
		return end(payoffs...)
	}
	n := &node{player: -1}
	width := []int{1, 2, 2, 2, 3, 3}[gen.random.IntN(6)]
	if gen.random.IntN(5) > 0 {
		n.player = (depth + gen.random.IntN(6)/5) % gen.players
		n.name = fmt.Sprint(n.player, ":", known[n.player])
		if gen.widths[n.name] == 0 {
			gen.widths[n.name] = width
		}
		width = gen.widths[n.name]
	}
	told := make([]bool, gen.players)
	for p := range told {
		told[p] = gen.random.Float64() < gen.seen
	}
	for a := range width {
		next := slices.Clone(known)
		for p := range next {
			if p == n.player {
				next[p] += fmt.Sprint(" did", a)
			} else if told[p] {
				next[p] += fmt.Sprint(" saw", a)
			}
		}
		n.children = append(n.children, gen.branch(depth+1, next))
		n.weights = append(n.weights, gen.random.IntN(4))
	}
	n.weights[0]++
	return n
}

var defaultOptions = Options{MaxBits: 6000, Progress: func(string) {}}

// proved solves a game, and returns the payoffs that the certificate of its exact equilibrium gives.
func proved(t testing.TB, g *engine.Game) (Result, []*big.Rat) {
	t.Helper()
	result, err := Solve(t.Context(), g, defaultOptions)
	if err != nil {
		t.Fatal(err)
	}
	return result, payoffsOf(t, g, result)
}

func payoffsOf(t testing.TB, g *engine.Game, result Result) []*big.Rat {
	t.Helper()
	if result.Exact == nil {
		t.Fatal("the answer is not exact")
	}
	if _, err := (*games.Game)(engine.Wrap(g)).NewExactStrategy(result.Exact); err != nil {
		t.Fatal(err)
	}
	proof, err := certify.Exact(t.Context(), g, result.Exact)
	if err != nil {
		t.Fatal(err)
	}
	if proof.NashConv.Sign() != 0 {
		t.Fatalf("NashConv is %v by method %d", proof.NashConv, result.Method)
	}
	return proof.Payoffs
}

// certifiedGap is the NashConv of an answer in floats, as a fraction of the payoff range.
func certifiedGap(t testing.TB, g *engine.Game, result Result) float64 {
	t.Helper()
	if _, err := (*games.Game)(engine.Wrap(g)).NewStrategy(result.Probs); err != nil {
		t.Fatal(err)
	}
	bounds, err := certify.Float(t.Context(), g, result.Probs)
	if err != nil {
		t.Fatal(err)
	}
	return bounds.NashConv / g.Range
}

// pureStrategies lists a player's reduced strategies, each as an action by decision name.
func pureStrategies(g *engine.Game, player int) []map[string]int {
	strategies := []map[string]int{{}}
	for i := g.First[player]; i < g.First[player+1] && len(strategies) < 1000; i++ {
		var longer []map[string]int
		for _, s := range strategies {
			if !leadsTo(g, s, i) {
				longer = append(longer, s)
				continue
			}
			for a := range g.Decisions[i].Actions {
				extended := map[string]int{g.Decisions[i].Name: a}
				for name, action := range s {
					extended[name] = action
				}
				longer = append(longer, extended)
			}
		}
		strategies = longer
	}
	return strategies
}

func leadsTo(g *engine.Game, strategy map[string]int, decision int) bool {
	parent := int(g.Tree().Parent[decision])
	return parent < 0 || slices.ContainsFunc(g.Decisions, func(d engine.Decision) bool {
		action, ok := strategy[d.Name]
		return ok && d.Offset+action == parent
	})
}

// payoff plays pure strategies through the written tree, and returns one player's payoff.
func (n *node) payoff(player int, strategies ...map[string]int) games.Number {
	if n.name != "" {
		return n.children[strategies[n.player][n.name]].payoff(player, strategies...)
	}
	if n.children == nil {
		return n.payoffs[player]
	}
	sum := games.Int(0)
	total := 0
	for i, child := range n.children {
		sum = sum.Add(child.payoff(player, strategies...).Mul(games.Int(n.weights[i])))
		total += n.weights[i]
	}
	return sum.Quo(games.Int(total))
}
