package treelist

import (
	"math"
	"math/big"
	"slices"

	"github.com/nashlab/nashlab/games/exact/internal/rational"
	"github.com/nashlab/nashlab/games/exact/internal/simplex"
	"github.com/nashlab/nashlab/internal/engine"
)

// A concept is a kind of equilibrium. Each includes Nash's.
type concept struct{ subgamePerfect, perfectBayesian bool }

// A piece is a subgame without the subgames inside it that are solved.
type piece struct {
	root      int32
	decisions []int   // each before those that lead to it
	subgames  []int32 // the solved ones
}

func (s *searcher) pieceAt(root int32) piece {
	p := piece{root: root}
	seen := map[int32]bool{}
	for queue := []int32{root}; len(queue) > 0; queue = queue[1:] {
		at := queue[0]
		if s.solved[at] != nil {
			p.subgames = append(p.subgames, at)
			continue
		}
		n := s.nodes[at]
		if n.Player >= 0 && !seen[n.Ref] {
			seen[n.Ref] = true
			p.decisions = append(p.decisions, int(n.Ref))
		}
		for i := range n.Count {
			queue = append(queue, n.First+i)
		}
	}
	slices.Reverse(p.decisions)
	return p
}

// conflict returns nil if the profile is an equilibrium of a piece. Otherwise it returns variables whose present
// values rule that out, whatever the others are.
func (s *searcher) conflict(p piece, want concept) []int {
	for _, d := range p.decisions {
		if len(s.game.Decisions[d].Actions) > 1 && !s.rationalAt(d, p.root, want) {
			return slices.Compact(slices.Sorted(slices.Values(s.read)))
		}
	}
	return nil
}

// rationalAt reports whether the play from a decision on is as good as a concept demands.
func (s *searcher) rationalAt(d int, root int32, want concept) bool {
	if want.subgamePerfect {
		root = s.members[d][0]
		for !s.roots[root] {
			root = s.parents[root]
		}
	}
	s.read = s.read[:0]
	weights, reached := s.likelihoods(d, root)
	if reached {
		return s.improvement(d, weights) == nil
	}
	if !want.perfectBayesian {
		return true
	}
	s.read = s.read[:0] // play that no belief supports fails whether it is reached or not
	return s.supportingBelief(d, weights) != nil
}

// likelihoods returns the probability that play goes from root to each node of a decision. If it reaches none, the
// weight goes to the nodes that the fewest moves of probability 0 lead to.
func (s *searcher) likelihoods(d int, root int32) (weights []*big.Rat, reached bool) {
	fewest := math.MaxInt
	weights = slices.Repeat([]*big.Rat{zero}, len(s.members[d]))
	for k, at := range s.members[d] {
		weight := one
		mistakes := 0
		start := len(s.read)
		for ; at != root; at = s.parents[at] {
			s.work++
			n := s.nodes[s.parents[at]]
			if prob := s.branchProb(n, at-n.First); prob.Sign() > 0 {
				weight = times(weight, prob)
			} else {
				mistakes++
				s.read = s.read[:start] // what follows such a move does not matter
			}
			if variable := s.variableAt(s.parents[at]); variable >= 0 {
				s.read = append(s.read, variable)
			}
		}
		if mistakes < fewest {
			fewest = mistakes
			copy(weights, slices.Repeat([]*big.Rat{zero}, k))
		}
		if mistakes == fewest {
			weights[k] = weight
		}
	}
	return weights, fewest == 0
}

// improvement returns a plan from a decision on that earns more than the present one, under a belief given as a weight
// for each node. It returns nil if there is none. The plan may change many decisions, because beliefs that need not
// agree with each other can hide its gain from every single change.
func (s *searcher) improvement(d int, weights []*big.Rat) deviation {
	r := response{searcher: s, player: s.game.Decisions[d].Player, earnings: map[int32][]*big.Rat{}}
	present := zero
	best := zero
	for k, at := range s.members[d] {
		if weights[k].Sign() > 0 {
			present = plus(present, times(weights[k], s.value(at, r.player, nil)))
			r.collect(at, weights[k], &best)
		}
	}
	instead := r.induce()
	if rational.Compare(best, present) <= 0 {
		return nil
	}
	for k, at := range s.members[d] {
		if weights[k].Sign() > 0 {
			s.value(at, r.player, instead) // to record what the gain depends on
		}
	}
	return instead
}

// A response is a player's best response, found by backward induction over their decisions.
type response struct {
	*searcher
	player   int
	earnings map[int32][]*big.Rat // by decision and action
	order    []int32              // the decisions, each after the one that leads to it
	totals   []**big.Rat          // beside order: the earnings of the action that leads to it
}

// collect adds the weighted payoffs below a node to the earnings of the player's last action before each.
func (r *response) collect(at int32, weight *big.Rat, total **big.Rat) {
	r.work++
	if payoffs := r.leaf(at); payoffs != nil {
		*total = plus(*total, times(weight, payoffs[r.player]))
		return
	}
	n := r.nodes[at]
	own := n.Player != engine.ChanceNode && int(n.Player) == r.player
	if own && r.earnings[n.Ref] == nil {
		r.earnings[n.Ref] = slices.Repeat([]*big.Rat{zero}, int(n.Count))
		r.order = append(r.order, n.Ref)
		r.totals = append(r.totals, total)
	}
	for i := range n.Count {
		if own {
			r.collect(n.First+i, weight, &r.earnings[n.Ref][i])
		} else if prob := r.branchProb(n, i); prob.Sign() > 0 {
			r.collect(n.First+i, times(weight, prob), total)
		}
	}
}

// induce returns the best action at each decision, and adds what it earns to the action that leads there.
func (r *response) induce() deviation {
	best := deviation{}
	for k, d := range slices.Backward(r.order) {
		most := slices.MaxFunc(r.earnings[d], rational.Compare)
		best[d] = int32(slices.Index(r.earnings[d], most))
		*r.totals[k] = plus(*r.totals[k], most)
	}
	return best
}

// supportingBelief returns weights on the nodes of a decision under which the play from there on is best, or nil if
// there are none. It starts from a guess. Each plan that does better rules out a half-space of beliefs, and a linear
// program finds the next guess in what is left.
func (s *searcher) supportingBelief(d int, guess []*big.Rat) []*big.Rat {
	player := s.game.Decisions[d].Player
	var gains [][]*big.Rat // by plan and node
	for guess != nil {
		instead := s.improvement(d, guess)
		if instead == nil {
			return guess
		}
		var gain []*big.Rat
		for _, at := range s.members[d] {
			gain = append(gain, new(big.Rat).Sub(s.value(at, player, instead), s.value(at, player, nil)))
		}
		if slices.MinFunc(gain, rational.Compare).Sign() > 0 {
			return nil
		}
		gains = append(gains, gain)
		guess = s.beliefWithoutGain(gains)
	}
	return nil
}

// beliefWithoutGain returns a belief μ with gains·μ ≤ 0, or nil. It maximizes Σμ subject to that and to Σμ ≤ 1.
func (s *searcher) beliefWithoutGain(gains [][]*big.Rat) []*big.Rat {
	width := len(gains[0])
	program := simplex.NewProgram(len(gains)+1, width)
	s.work += int64(len(program.A) * len(program.B))
	for row, gain := range gains {
		integers, _ := rational.Integers(gain, 0)
		for k, x := range integers {
			program.A[row*width+k].Set(x)
		}
	}
	for k := range width {
		program.A[len(gains)*width+k].SetInt64(1)
		program.C[k].SetInt64(1)
	}
	program.B[len(gains)].SetInt64(1)
	belief, _, err := simplex.Maximize(s.ctx, program, simplex.Basis{})
	if err != nil || belief.Sum().Sign() == 0 { // the only error is the context's, which List returns
		return nil
	}
	return belief.Over(belief.Sum())
}
