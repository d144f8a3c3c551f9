package treelist

import (
	"context"
	"math/big"
	"slices"

	"github.com/nashlab/nashlab/games/exact/internal/rational"
	"github.com/nashlab/nashlab/games/exact/internal/tree"
	"github.com/nashlab/nashlab/games/exact/internal/zerosum"
	"github.com/nashlab/nashlab/internal/engine"
)

// marks say whether a strategy, or some strategy with an outcome, is subgame perfect, perfect Bayesian, or both.
type marks struct{ perfect, bayesian, both bool }

func (m marks) or(n marks) marks {
	return marks{m.perfect || n.perfect, m.bayesian || n.bayesian, m.both || n.both}
}

// brute judges strategies by the definitions, trying every pure deviation.
type brute struct{ *engine.Game }

func (b brute) prob(n engine.Node, i int32, strategy []*big.Rat) *big.Rat {
	if n.Player == engine.ChanceNode {
		return b.Numbers.Exact[b.Tree().Chance[n.Ref+i]]
	}
	return strategy[b.Decisions[n.Ref].Offset+int(i)]
}

func (b brute) value(at int32, player int, strategy []*big.Rat) *big.Rat {
	n := b.Tree().Nodes[at]
	if n.Player == engine.TerminalNode {
		return b.Numbers.Exact[b.Tree().Payoff[player][n.Ref]]
	}
	sum := zero
	for i := range n.Count {
		if prob := b.prob(n, i, strategy); prob.Sign() > 0 {
			sum = plus(sum, times(prob, b.value(n.First+i, player, strategy)))
		}
	}
	return sum
}

// reach returns the probability of each node.
func (b brute) reach(strategy []*big.Rat) []*big.Rat {
	reach := make([]*big.Rat, b.Nodes())
	reach[0] = one
	for at, n := range b.Tree().Nodes {
		for i := range n.Count {
			reach[n.First+i] = times(reach[at], b.prob(n, i, strategy))
		}
	}
	return reach
}

func (b brute) outcome(strategy []*big.Rat) string { return payoffKey(b.reach(strategy)) }

func (b brute) firstActions() []*big.Rat {
	strategy := slices.Repeat([]*big.Rat{zero}, b.Size)
	for _, d := range b.Decisions {
		strategy[d.Offset] = one
	}
	return strategy
}

// variations returns a strategy with every combination of pure actions at the chosen decisions.
func (b brute) variations(strategy []*big.Rat, chosen func(engine.Decision) bool) [][]*big.Rat {
	all := [][]*big.Rat{strategy}
	for _, d := range b.Decisions {
		if !chosen(d) {
			continue
		}
		var longer [][]*big.Rat
		for _, before := range all {
			for a := range d.Actions {
				changed := slices.Clone(before)
				copy(changed[d.Offset:], slices.Repeat([]*big.Rat{zero}, len(d.Actions)))
				changed[d.Offset+a] = one
				longer = append(longer, changed)
			}
		}
		all = longer
	}
	return all
}

// gains returns what each of a player's pure strategies gains from each of some nodes on.
func (b brute) gains(nodes []int32, player int, strategy []*big.Rat) (gains [][]*big.Rat) {
	for _, other := range b.variations(strategy, func(d engine.Decision) bool { return d.Player == player }) {
		var row []*big.Rat
		for _, at := range nodes {
			row = append(row, new(big.Rat).Sub(b.value(at, player, other), b.value(at, player, strategy)))
		}
		gains = append(gains, row)
	}
	return gains
}

func (b brute) isEquilibriumFrom(at int32, strategy []*big.Rat) bool {
	for player := range b.Players {
		if slices.ContainsFunc(b.gains([]int32{at}, player, strategy), func(row []*big.Rat) bool {
			return row[0].Sign() > 0
		}) {
			return false
		}
	}
	return true
}

// marks judges a Nash equilibrium.
func (b brute) marks(strategy []*big.Rat) marks {
	m := marks{perfect: true, bayesian: true}
	members := make([][]int32, len(b.Decisions))
	for at, root := range tree.SubgameRoots(b.Game) {
		n := b.Tree().Nodes[at]
		if root && n.Count > 0 {
			m.perfect = m.perfect && b.isEquilibriumFrom(int32(at), strategy)
		}
		if n.Player >= 0 && n.Count > 1 {
			members[n.Ref] = append(members[n.Ref], int32(at))
		}
	}
	reach := b.reach(strategy)
	for d, nodes := range members {
		if nodes != nil && !slices.ContainsFunc(nodes, func(at int32) bool { return reach[at].Sign() > 0 }) {
			m.bayesian = m.bayesian && !alwaysGains(b.gains(nodes, b.Decisions[d].Player, strategy))
		}
	}
	m.both = m.perfect && m.bayesian
	return m
}

// alwaysGains reports whether some row gains under every belief, which is whether the matrix game has a positive value.
func alwaysGains(gains [][]*big.Rat) bool {
	var solver zerosum.Solver
	found, err := solver.Exact(context.Background(), len(gains), len(gains[0]), slices.Concat(gains...), 0)
	if err != nil {
		panic(err)
	}
	return slices.ContainsFunc(gains, func(row []*big.Rat) bool { return rational.Dot(row, found.Col).Sign() > 0 })
}

// supports reports whether a belief follows Bayes' rule where it can, and no plan gains under it.
func (b brute) supports(strategy []*big.Rat, belief Belief) bool {
	reach := b.reach(strategy)
	var weights []*big.Rat
	for _, at := range belief.Nodes {
		weights = append(weights, reach[at])
	}
	bayes := normalized(weights)
	if belief.Reached != (bayes != nil) || belief.Reached && payoffKey(bayes) != payoffKey(belief.Probs) {
		return false
	}
	gains := b.gains(belief.Nodes, b.Decisions[belief.Decision].Player, strategy)
	return len(belief.Probs) == len(belief.Nodes) &&
		!slices.ContainsFunc(gains, func(row []*big.Rat) bool { return rational.Dot(row, belief.Probs).Sign() > 0 })
}
