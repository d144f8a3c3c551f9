package learners

import (
	"slices"

	"github.com/nashlab/nashlab/internal/engine"
	"github.com/nashlab/nashlab/internal/random"
	"github.com/nashlab/nashlab/internal/vec"
)

// treeSampler is what the two kinds of Monte Carlo CFR share.
type treeSampler struct {
	*batches
	nodes     []treeNode
	odds      []float64     // the policy, then the odds of chance, so that one draw serves both
	cuts      []random.Cuts // the same, ready for drawing: the decisions' in order, then those of chance
	firstCut  []int32       // of each decision
	payoff    [][]float64   // by player and outcome, as leads
	baselines *baselines    // by player and node; may be nil
}

// treeNode is an engine.Node that knows where its odds are.
type treeNode struct {
	engine.Node
	odds, cuts int32
}

func newTreeSampler(b *batches, baselines int) treeSampler {
	g := b.game
	s := treeSampler{batches: b, nodes: make([]treeNode, len(g.Tree.Nodes)), odds: slices.Grow(b.policy, len(g.Tree.Chance))}
	for _, id := range g.Tree.Chance {
		s.odds = append(s.odds, g.Numbers.Float[id])
	}
	b.policy = s.odds[:g.Size]
	for _, d := range g.Decisions {
		s.firstCut = append(s.firstCut, s.addCuts(d.Of(s.odds)))
	}
	for at, n := range g.Tree.Nodes {
		node := &s.nodes[at]
		node.Node = n
		switch n.Player {
		case engine.EndNode:
		case engine.ChanceNode:
			node.odds = int32(g.Size) + n.Ref
			node.cuts = s.addCuts(s.oddsAt(node))
		default:
			node.odds, node.cuts = int32(g.Decisions[n.Ref].Offset), s.firstCut[n.Ref]
		}
	}
	for p, ids := range g.Tree.Payoff {
		payoff := make([]float64, len(ids))
		for outcome, id := range ids {
			payoff[outcome] = g.Lead(p, id)
		}
		s.payoff = append(s.payoff, payoff)
	}
	if baselines > 0 {
		s.baselines = newBaselines(b, baselines)
	}
	return s
}

func (s *treeSampler) addCuts(odds []float64) int32 {
	first := len(s.cuts)
	s.cuts = append(s.cuts, make([]random.Cuts, random.CutsFor(len(odds)))...)
	random.SetCuts(s.cuts[first:], odds)
	return int32(first)
}

// draw returns a child of a node by its odds.
func (s *treeSampler) draw(l *ledger, n *treeNode) *treeNode {
	return &s.nodes[int(n.First)+l.stream.Cut(s.cuts[n.cuts:], int(n.Count))]
}

func (s *treeSampler) oddsAt(n *treeNode) []float64 { return s.odds[n.odds : n.odds+n.Count] }

// averagesInPassing reports whether a traversal can feed the other player's average.
// With a third player it cannot: whether a decision is met would depend on them too.
func (s *treeSampler) averagesInPassing() bool { return len(s.payoff) == 2 }

func (s *treeSampler) addToAverage(l *ledger, n *treeNode, weight float64) {
	l.addAll(int32(s.game.Size)+n.odds, weight, s.oddsAt(n))
}

// averageOnPath plays a match against uniform opponents, so that each of the player's
// decisions is met in proportion to their own reach, whatever the others have learned.
func (s *treeSampler) averageOnPath(l *ledger, player int32) {
	for n := &s.nodes[0]; n.Player != engine.EndNode; l.nodes++ {
		if n.Player == player {
			s.addToAverage(l, n, 1)
		}
		if n.Player == player || n.Player == engine.ChanceNode {
			n = s.draw(l, n)
		} else {
			n = &s.nodes[int(n.First)+l.stream.IntN(int(n.Count))]
		}
	}
}

func (s *treeSampler) refresh(touched []int32) {
	for _, item := range touched {
		if int(item) >= len(s.game.Decisions) {
			s.baselines.refresh(item)
			continue
		}
		d := &s.game.Decisions[item]
		engine.Proportional(d.Of(s.odds), d.Of(s.table))
		random.SetCuts(s.cuts[s.firstCut[item]:], d.Of(s.odds))
	}
}

func (s *treeSampler) restored() {
	for i, d := range s.game.Decisions {
		random.SetCuts(s.cuts[s.firstCut[i]:], d.Of(s.odds))
	}
}

func (s *treeSampler) vectors() [][]float64 { return s.baselines.vectors() }

// externalSampler is external-sampling MCCFR (Lanctot and others, 2009).
type externalSampler struct{ treeSampler }

func (s *externalSampler) play(l *ledger) {
	for player := range int32(len(s.payoff)) {
		s.traverse(l, &s.nodes[0], player)
		if !s.averagesInPassing() {
			s.averageOnPath(l, player)
		}
	}
}

// traverse returns a sample of the player's value of a node, and books the regrets below it.
func (s *externalSampler) traverse(l *ledger, n *treeNode, player int32) float64 {
	for ; n.Player != player; n = s.draw(l, n) {
		l.nodes++
		if n.Player == engine.EndNode {
			return s.payoff[player][n.Ref]
		}
		if n.Player != engine.ChanceNode && s.averagesInPassing() {
			s.addToAverage(l, n, 1)
		}
	}
	l.nodes++
	policy, first, mean := s.oddsAt(n), len(l.values), 0.0 // l.values serves as a stack
	for a, p := range policy {
		var value float64
		if child := &s.nodes[int(n.First)+a]; child.Player == engine.EndNode {
			value = s.payoff[player][child.Ref]
			l.nodes++
		} else {
			value = s.traverse(l, child, player)
		}
		l.values = append(l.values, value)
		mean += float64(p * value)
	}
	l.addRegrets(n.odds, 1, l.values[first:], mean)
	l.values = l.values[:first]
	l.touch(n.Ref)
	return mean
}

// outcomeSampler is outcome-sampling MCCFR. Its baselines are kept for each history
// (Davis, Schmid and Bowling, 2020), so they take the noise out of chance's and the others' moves too.
type outcomeSampler struct {
	treeSampler
	epsilon float64
}

func newOutcomeSampler(b *batches, s sampling) sampler {
	baselines := 0
	if s.baseline {
		baselines = len(b.game.Players) * len(b.game.Tree.Nodes)
	}
	return &outcomeSampler{newTreeSampler(b, baselines), s.epsilon}
}

func (s *outcomeSampler) play(l *ledger) {
	for player := range int32(len(s.payoff)) {
		s.traverse(l, &s.nodes[0], player, 1)
		if !s.averagesInPassing() {
			s.averageOnPath(l, player)
		}
	}
}

// traverse plays on from a node, and returns an unbiased estimate of its value to the
// player. The weight is 1 over the chance that the player's own draws led here.
func (s *outcomeSampler) traverse(l *ledger, n *treeNode, player int32, weight float64) float64 {
	l.nodes++
	if n.Player == engine.EndNode {
		return s.payoff[player][n.Ref]
	}
	odds, epsilon, onward := s.oddsAt(n), 0.0, weight
	if n.Player == player {
		epsilon = s.epsilon
	} else if n.Player != engine.ChanceNode && s.averagesInPassing() {
		s.addToAverage(l, n, weight)
	}
	drawn, chance := l.explore(odds, epsilon)
	if n.Player == player {
		onward /= chance
	}
	value := s.traverse(l, &s.nodes[int(n.First)+drawn], player, onward)

	var known []float64
	if s.baselines != nil {
		first := player*int32(len(s.nodes)) + n.First
		known = s.baselines.mean[first:][:n.Count]
		s.baselines.observe(l, first+int32(drawn), value, 1)
	}
	estimates := l.estimate(len(odds), known, drawn, value, 1/chance)
	mean := vec.DotInOrder(odds, estimates)
	if n.Player == player {
		l.addRegrets(n.odds, weight, estimates, mean)
		l.touch(n.Ref)
	}
	return mean
}
