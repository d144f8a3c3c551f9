package learners

import (
	"slices"

	"github.com/nashlab/nashlab/internal/engine"
	"github.com/nashlab/nashlab/internal/num/vec"
)

// externalSampler is external-sampling MCCFR (Lanctot and others, 2009).
type externalSampler struct {
	treeSampler
	room int32 // the most actions along one path
}

func newExternalSampler(b *batches, s sampling) sampler {
	e := &externalSampler{treeSampler: newTreeSampler(b, s.start, 0)}
	below := make([]int32, len(e.nodes))
	for at, n := range slices.Backward(e.nodes) {
		if n.Count > 0 {
			below[at] = n.Count + slices.Max(below[n.First:][:n.Count])
		}
	}
	e.room = below[0]
	return e
}

func (s *externalSampler) play(l *ledger) {
	l.values = slices.Grow(l.values[:0], int(s.room))[:s.room]
	for player := range int32(len(s.payoff)) {
		l.nodes++
		s.traverse(l, &s.nodes[0], player, 0)
		if !s.averagesInPassing() {
			s.averageOnPath(l, player)
		}
	}
}

// traverse returns a sample of the player's value of a node, and books the regrets below it.
// The ledger's values serve as a stack, which is free from top on.
func (s *externalSampler) traverse(l *ledger, n *treeNode, player, top int32) (mean float64) {
	for ; n.Player != player; l.nodes++ {
		if n.Player == engine.TerminalNode {
			return s.payoff[player][n.Ref]
		}
		if n.Player != engine.ChanceNode && s.averagesInPassing() {
			s.addToAverage(l, n, 1)
		}
		n = &s.nodes[int(n.First)+s.odds.Draw(n.odds, l.stream.Uint64())]
	}
	l.nodes += int64(n.Count)
	for a := range n.Count {
		var value float64
		if child := &s.nodes[n.First+a]; child.Player == engine.TerminalNode { // spares a call
			value = s.payoff[player][child.Ref]
		} else {
			value = s.traverse(l, child, player, top+n.Count)
		}
		l.values[top+a] = value
		mean += float64(value * s.odds.Probs[n.odds+a])
	}
	l.addRegrets(n.odds, 1, l.values[top:top+n.Count], mean)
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
	if n.Player == engine.TerminalNode {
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
