package learners

import (
	"github.com/nashlab/nashlab/internal/engine"
	"github.com/nashlab/nashlab/internal/vec"
)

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
	nodes, payoff := s.nodes, s.payoff[player]
	for ; n.Player != player; n = &nodes[int(n.First)+s.draw(l, n)] {
		l.nodes++
		if n.Player == engine.EndNode {
			return payoff[n.Ref]
		}
		if n.Player != engine.ChanceNode && s.averagesInPassing() {
			s.addToAverage(l, n, 1)
		}
	}
	l.nodes++
	policy, first, mean := s.oddsAt(n), len(l.values), 0.0 // l.values serves as a stack
	children := nodes[n.First:][:len(policy)]
	for a, p := range policy {
		var value float64
		if child := &children[a]; child.Player == engine.EndNode {
			value = payoff[child.Ref]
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
	return &outcomeSampler{newTreeSampler(b, s.start, baselines), s.epsilon}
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
