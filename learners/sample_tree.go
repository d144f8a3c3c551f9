package learners

import (
	"github.com/nashlab/nashlab/internal/engine"
	"github.com/nashlab/nashlab/internal/random"
	"github.com/nashlab/nashlab/internal/vec"
)

// quad is how many actions a tree sampler handles in one go. It pads each decision
// to whole quads, so that most need no loop whose length would be mispredicted.
const quad = 4

// treeSampler is what the two kinds of Monte Carlo CFR share.
type treeSampler struct {
	*batches
	nodes     []treeNode
	spots     []spot        // by decision
	odds      []float64     // the padded policy, then the padded odds of chance, so that one draw serves both
	cuts      []random.Cuts // the same, ready for drawing
	payoff    [][]float64   // by player and outcome, in the game's Unit
	baselines *baselines    // by player and node; may be nil

	// The table starts with the padded regrets. From these cells on it has the padded weights of
	// the average, and for each decision the weight of its present policy, which those still lack.
	weights, visits int32
}

// treeNode is an engine.Node that knows where its odds are.
type treeNode struct {
	engine.Node
	odds int32
}

// spot is where a decision lies among the padded actions.
type spot struct{ first, actions int32 }

func newTreeSampler(b *batches, start []float64, baselines int) treeSampler {
	g := b.game
	s := treeSampler{batches: b, nodes: make([]treeNode, len(g.Tree.Nodes))}
	for _, d := range g.Decisions {
		s.spots = append(s.spots, spot{s.addOdds(d.Of(start)), int32(len(d.Actions))})
	}
	b.allot(len(s.odds), len(g.Decisions))
	s.weights, _ = b.allot(len(s.odds), 0)
	s.visits, _ = b.allot(len(g.Decisions), 0)
	if baselines > 0 {
		s.baselines = newBaselines(b, baselines)
	}
	var chances []float64
	for at, n := range g.Tree.Nodes {
		s.nodes[at].Node = n
		if n.Player >= 0 {
			s.nodes[at].odds = s.spots[n.Ref].first
		} else if n.Player == engine.ChanceNode {
			chances = chances[:0]
			for i := range n.Count {
				chances = append(chances, g.Odds(n, i, nil))
			}
			s.nodes[at].odds = s.addOdds(chances)
		}
	}
	for p, ids := range g.Tree.Payoff {
		payoff := make([]float64, len(ids))
		for outcome, id := range ids {
			payoff[outcome] = g.Lead(p, id)
		}
		s.payoff = append(s.payoff, payoff)
	}
	return s
}

func (s *treeSampler) addOdds(odds []float64) (first int32) {
	first = int32(len(s.odds))
	s.odds = append(append(s.odds, odds...), make([]float64, -len(odds)&(quad-1))...)
	s.cuts = append(s.cuts, make([]random.Cuts, len(s.odds)/quad-len(s.cuts))...)
	engine.Proportional(s.odds[first:][:len(odds)], odds) // a start may sum to a little less than 1
	s.setCuts(spot{first, int32(len(odds))})
	return first
}

func (s *treeSampler) setCuts(d spot) {
	for at, sum := d.first, 0.0; at < d.first+d.actions; at += quad {
		sum = s.cuts[uint32(at)/quad].Set((*[quad]float64)(s.odds[at:]), sum)
	}
}

// cutsAt returns the odds of a node's children, ready for drawing.
func (s *treeSampler) cutsAt(n *treeNode) []random.Cuts { return s.cuts[uint32(n.odds)/quad:] }

func (s *treeSampler) oddsAt(n *treeNode) []float64 { return s.odds[n.odds : n.odds+n.Count] }

// averagesInPassing reports whether a traversal can feed the other player's average.
// With a third player it cannot: whether a decision is met would depend on them too.
func (s *treeSampler) averagesInPassing() bool { return len(s.payoff) == 2 }

func (s *treeSampler) addToAverage(l *ledger, n *treeNode, weight float64) {
	l.add(s.visits+n.Ref, weight)
}

// averageOnPath plays a match against uniform opponents, so that each of the player's
// decisions is met in proportion to their own reach, whatever the others have learned.
func (s *treeSampler) averageOnPath(l *ledger, player int32) {
	for n := &s.nodes[0]; n.Player != engine.EndNode; l.nodes++ {
		if n.Player == player {
			s.addToAverage(l, n, 1)
		}
		if n.Player == player || n.Player == engine.ChanceNode {
			n = &s.nodes[int(n.First)+random.Cut(s.cutsAt(n), l.stream.Uint64())]
		} else {
			n = &s.nodes[int(n.First)+l.stream.IntN(int(n.Count))]
		}
	}
}

func (s *treeSampler) refresh(touched []int32) {
	for _, item := range touched {
		if int(item) >= len(s.spots) {
			s.baselines.refresh(item)
		} else {
			s.matchRegret(s.spots[item], s.table[s.visits+item])
			s.table[s.visits+item] = 0
		}
	}
}

// matchRegret adds a decision's policy to the average, and then sets it in proportion to positive regret.
func (s *treeSampler) matchRegret(d spot, visits float64) {
	total := 0.0
	for at := d.first; at < d.first+d.actions; at += quad {
		p, r, w := (*[quad]float64)(s.odds[at:]), (*[quad]float64)(s.table[at:]), (*[quad]float64)(s.table[s.weights+at:])
		w[0], w[1], w[2], w[3] = w[0]+float64(visits*p[0]), w[1]+float64(visits*p[1]), w[2]+float64(visits*p[2]), w[3]+float64(visits*p[3])
		p[0], p[1], p[2], p[3] = vec.Positive(r[0]), vec.Positive(r[1]), vec.Positive(r[2]), vec.Positive(r[3])
		total += (p[0] + p[1]) + (p[2] + p[3])
	}
	if total < 1e-300 { // its inverse could overflow
		policy := s.odds[d.first:][:d.actions]
		engine.Proportional(policy, policy)
		total = 1
	}
	for at, share, sum := d.first, 1/total, 0.0; at < d.first+d.actions; at += quad {
		p := (*[quad]float64)(s.odds[at:])
		p[0], p[1], p[2], p[3] = float64(p[0]*share), float64(p[1]*share), float64(p[2]*share), float64(p[3]*share)
		sum = s.cuts[uint32(at)/quad].Set(p, sum)
	}
}

func (s *treeSampler) unpadded(padded []float64) []float64 {
	plain := make([]float64, 0, s.game.Size)
	for _, d := range s.spots {
		plain = append(plain, padded[d.first:][:d.actions]...)
	}
	return plain
}

func (s *treeSampler) strategies() (policy, weights []float64) {
	policy, weights = s.unpadded(s.odds), s.unpadded(s.table[s.weights:])
	for i, d := range s.game.Decisions {
		vec.AddScaled(d.Of(weights), s.table[int(s.visits)+i], d.Of(policy))
	}
	return policy, weights
}

func (s *treeSampler) vectors() [][]float64 { return append(s.baselines.vectors(), s.odds[:s.weights]) }

func (s *treeSampler) restored() {
	for _, d := range s.spots {
		s.setCuts(d)
	}
}
