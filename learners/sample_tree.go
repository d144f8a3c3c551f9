package learners

import (
	"github.com/nashlab/nashlab/internal/engine"
	"github.com/nashlab/nashlab/internal/num/vec"
)

// treeSampler is what the two kinds of Monte Carlo CFR share.
type treeSampler struct {
	*batches
	nodes     []treeNode
	spots     []vec.Spot       // by decision
	odds      vec.Categoricals // the policy, then the odds of chance, so that one draw serves both
	payoff    [][]float64      // by player and outcome, in the game's Unit
	baselines *baselines       // by player and node; may be nil

	// The table starts with the padded regrets. From these cells on it has the padded weights of
	// the average, and for each decision the weight of its present policy, which those still lack.
	weights, visits int32
}

// treeNode is an engine.Node that knows where its odds are.
type treeNode struct {
	engine.Node
	odds int32
}

func newTreeSampler(b *batches, start []float64, baselines int) treeSampler {
	g := b.game
	s := treeSampler{batches: b, nodes: make([]treeNode, len(g.Tree.Nodes))}
	for _, d := range g.Decisions {
		s.spots = append(s.spots, s.odds.Add(d.Of(start)))
	}
	b.allot(len(s.odds.Probs), len(g.Decisions))
	s.weights, _ = b.allot(len(s.odds.Probs), 0)
	s.visits, _ = b.allot(len(g.Decisions), 0)
	if baselines > 0 {
		s.baselines = newBaselines(b, baselines)
	}
	var chances []float64
	for at, n := range g.Tree.Nodes {
		s.nodes[at].Node = n
		if n.Player >= 0 {
			s.nodes[at].odds = s.spots[n.Ref].First
		} else if n.Player == engine.ChanceNode {
			chances = chances[:0]
			for i := range n.Count {
				chances = append(chances, g.Tree.BranchProb(n, i, nil))
			}
			s.nodes[at].odds = s.odds.Add(chances).First
		}
	}
	for p, ids := range g.Tree.Payoff {
		payoff := make([]float64, len(ids))
		for outcome, id := range ids {
			payoff[outcome] = g.ScaledPayoff(p, id)
		}
		s.payoff = append(s.payoff, payoff)
	}
	return s
}

func (s *treeSampler) oddsAt(n *treeNode) []float64 { return s.odds.Probs[n.odds : n.odds+n.Count] }

// averagesInPassing reports whether a traversal can feed the other player's average.
// With a third player it cannot: whether a decision is met would depend on them too.
func (s *treeSampler) averagesInPassing() bool { return len(s.payoff) == 2 }

func (s *treeSampler) addToAverage(l *ledger, n *treeNode, weight float64) {
	l.add(s.visits+n.Ref, weight)
}

// averageOnPath plays a match against uniform opponents, so that each of the player's
// decisions is met in proportion to their own reach, whatever the others have learned.
func (s *treeSampler) averageOnPath(l *ledger, player int32) {
	for n := &s.nodes[0]; n.Player != engine.TerminalNode; l.nodes++ {
		if n.Player == player {
			s.addToAverage(l, n, 1)
		}
		if n.Player == player || n.Player == engine.ChanceNode {
			n = &s.nodes[int(n.First)+s.odds.Draw(n.odds, l.stream.Uint64())]
		} else {
			n = &s.nodes[int(n.First)+l.stream.IntN(int(n.Count))]
		}
	}
}

func (s *treeSampler) refresh(touched []int32) {
	s.odds.Match(&vec.Tally{Spots: s.spots, Regret: s.table, Weight: s.table[s.weights:], Visits: s.table[s.visits:]}, touched)
	if s.baselines != nil {
		for _, item := range touched {
			if int(item) >= len(s.spots) {
				s.baselines.refresh(item)
			}
		}
	}
}

func (s *treeSampler) unpadded(padded []float64) []float64 {
	plain := make([]float64, 0, s.game.Size)
	for _, d := range s.spots {
		plain = append(plain, padded[d.First:][:d.Count]...)
	}
	return plain
}

func (s *treeSampler) strategies() (policy, weights []float64) {
	policy, weights = s.unpadded(s.odds.Probs), s.unpadded(s.table[s.weights:])
	for i, d := range s.game.Decisions {
		vec.AddScaled(d.Of(weights), s.table[int(s.visits)+i], d.Of(policy))
	}
	return policy, weights
}

func (s *treeSampler) vectors() [][]float64 {
	return append(s.baselines.vectors(), s.odds.Probs[:s.weights])
}

func (s *treeSampler) restored() {
	for _, d := range s.spots {
		s.odds.Set(d)
	}
}
