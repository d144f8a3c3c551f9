package learners

import (
	"github.com/nashlab/nashlab/internal/engine"
	"github.com/nashlab/nashlab/internal/fault"
	"github.com/nashlab/nashlab/internal/num/vec"
)

// treeSamplerBuilder returns how to make a method's sampler for a tree.
func treeSamplerBuilder(method samplingMethod) (build samplerBuilder, err error) {
	switch method {
	case fictitiousPlayMethod, regretMatchingMethod:
		err = fault.Inputf("it needs to see what every other move would have paid, which a tree hides; use mccfr-es or mccfr-os")
	case externalSamplingMethod:
		build = newExternalSampler
	case outcomeSamplingMethod:
		build = newOutcomeSampler
	}
	return build, err
}

// treeSampler is what the two kinds of Monte Carlo CFR share. Its items in the accumulator are the decisions.
type treeSampler struct {
	game        *engine.Game
	accumulator *accumulator
	nodes       []treeNode
	payoff      [][]float64 // scaled, by player and outcome
	baselines   *baselines  // by player and node; may be nil

	distributions vec.Categoricals // the policy, then those of the chance nodes, so that one draw serves both
	policies      []vec.Span       // by decision: where its policy lies in distributions

	// The accumulator starts with the regrets, padded like the policy. From weightCells on it has the weights of the
	// average, padded alike. Those are updated lazily: from visitCells on it has, for each decision, the weight of
	// the visits since its policy last changed, which endBatch multiplies by that policy and moves to the weights.
	weightCells, visitCells int32
}

// treeNode is an engine.Node with the place of its distribution.
type treeNode struct {
	engine.Node
	probs int32 // its first in distributions.Probs; for a decision also the cell of its first regret
}

func newTreeSampler(setup samplerSetup) treeSampler {
	g := setup.game
	s := treeSampler{game: g, accumulator: setup.accumulator, payoff: scaledOutcomes(g)}
	for _, d := range g.Decisions {
		s.policies = append(s.policies, s.distributions.Add(d.Of(setup.start)))
	}
	padded := len(s.distributions.Probs)
	s.accumulator.newCells(padded)
	s.weightCells = s.accumulator.newCells(padded)
	s.visitCells = s.accumulator.newCells(len(g.Decisions))
	s.accumulator.newItems(len(g.Decisions))
	s.addNodes(g.Tree())
	return s
}

// addNodes copies the nodes of the tree, and adds a distribution for each chance node.
func (s *treeSampler) addNodes(tree *engine.Tree) {
	s.nodes = make([]treeNode, len(tree.Nodes))
	var chances []float64
	for at, n := range tree.Nodes {
		s.nodes[at].Node = n
		switch {
		case n.Player >= 0:
			s.nodes[at].probs = s.policies[n.Ref].First
		case n.Player == engine.ChanceNode:
			chances = chances[:0]
			for i := range n.Count {
				chances = append(chances, tree.BranchProb(n, i, nil))
			}
			s.nodes[at].probs = s.distributions.Add(chances).First
		}
	}
}

// scaledOutcomes returns a tree's scaled payoffs by player and outcome.
func scaledOutcomes(g *engine.Game) [][]float64 {
	payoffs := make([][]float64, len(g.Players))
	for p, ids := range g.Tree().Payoff {
		payoffs[p] = make([]float64, len(ids))
		for outcome, id := range ids {
			payoffs[p][outcome] = g.ScaledPayoff(p, id)
		}
	}
	return payoffs
}

// averagesInTraversal reports whether one player's traversal can update the other's average. It meets the other's
// decisions in proportion to that player's own reach, but with a third player their policy would count too.
func (s *treeSampler) averagesInTraversal() bool { return len(s.payoff) == 2 }

func (s *treeSampler) addToAverage(u *updateBuffer, n *treeNode, weight float64) {
	u.add(s.visitCells+n.Ref, weight)
}

// averageByExtraMatch plays a match against uniform opponents, so that each of the player's
// decisions is met in proportion to their own reach, whatever the others have learned.
func (s *treeSampler) averageByExtraMatch(u *updateBuffer, player int32) {
	for n := &s.nodes[0]; n.Player != engine.TerminalNode; u.nodes++ {
		if n.Player == player {
			s.addToAverage(u, n, 1)
		}
		if n.Player == player || n.Player == engine.ChanceNode {
			n = &s.nodes[int(n.First)+s.distributions.Draw(n.probs, u.stream.Uint64())]
		} else {
			n = &s.nodes[int(n.First)+u.stream.IntN(int(n.Count))]
		}
	}
}

func (s *treeSampler) endBatch(touched []int32) (nodes int64) {
	sums := s.accumulator.sums
	tally := vec.RegretSums{Spots: s.policies, Regret: sums, Weight: sums[s.weightCells:], Visits: sums[s.visitCells:]}
	s.distributions.Match(&tally, touched)
	if s.baselines != nil {
		for _, item := range touched {
			if item >= s.baselines.firstItem {
				s.baselines.update(item)
			}
		}
	}
	return 0
}

// unpadded lays out like a strategy what is padded like the policy.
func (s *treeSampler) unpadded(padded []float64) []float64 {
	plain := make([]float64, 0, s.game.Size)
	for _, policy := range s.policies {
		plain = append(plain, padded[policy.First:][:policy.Count]...)
	}
	return plain
}

func (s *treeSampler) strategies() (policy, weights []float64) {
	policy = s.unpadded(s.distributions.Probs)
	weights = s.unpadded(s.accumulator.sums[s.weightCells:])
	visits := s.accumulator.sums[s.visitCells:]
	for i, d := range s.game.Decisions {
		vec.AddScaled(d.Of(weights), visits[i], d.Of(policy))
	}
	return policy, weights
}

func (s *treeSampler) state() [][]float64 {
	paddedPolicy := s.distributions.Probs[:s.weightCells] // as long as the regrets
	return append(s.baselines.state(), paddedPolicy)
}

func (s *treeSampler) restored() {
	for _, policy := range s.policies {
		s.distributions.Set(policy)
	}
}
