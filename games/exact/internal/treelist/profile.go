package treelist

import (
	"context"
	"math/big"
	"slices"
	"strconv"

	"github.com/nashlab/nashlab/games/exact/internal/rational"
	"github.com/nashlab/nashlab/games/exact/internal/tree"
	"github.com/nashlab/nashlab/internal/engine"
)

var zero, one = new(big.Rat), big.NewRat(1, 1)

// A mix holds the probability of each action of a decision.
type mix = []*big.Rat

// A searcher holds a strategy profile that it varies.
//
// A variable is a decision, whose values are mixes, or a solved subgame, whose values are its equilibria. Decisions
// keep their numbers, and the subgame at a node has the number of decisions plus that of the node.
type searcher struct {
	Options
	ctx     context.Context
	game    *engine.Game
	nodes   []engine.Node
	roots   []bool       // by node: whether a subgame starts there
	parents []int32      // by node
	members [][]int32    // by decision: its nodes
	payoffs [][]*big.Rat // by outcome and player

	mixes   [][]mix   // by decision: each pure action, then the mixes that were met
	solved  [][]*play // by node: the equilibria of its subgame, which then counts as a leaf; else nil
	current []int     // by variable
	fixed   []bool    // by variable
	read    []int     // the variables that the present check has depended on

	work int64 // of the present phase
	Gaps
}

func newSearcher(ctx context.Context, g *engine.Game, options Options) *searcher {
	nodes := g.Tree().Nodes
	s := &searcher{
		Options: options,
		ctx:     ctx,
		game:    g,
		nodes:   nodes,
		roots:   tree.SubgameRoots(g),
		parents: Parents(g),
		members: make([][]int32, len(g.Decisions)),
		payoffs: tree.OutcomePayoffs(g),
		mixes:   make([][]mix, len(g.Decisions)),
		solved:  make([][]*play, len(nodes)),
		current: make([]int, len(g.Decisions)+len(nodes)),
		fixed:   make([]bool, len(g.Decisions)+len(nodes)),
	}
	for at, n := range nodes {
		if n.Player >= 0 {
			s.members[n.Ref] = append(s.members[n.Ref], int32(at))
		}
	}
	byWidth := map[int][]mix{}
	for d, decision := range g.Decisions {
		width := len(decision.Actions)
		if byWidth[width] == nil {
			byWidth[width] = pureMixes(width)
		}
		s.mixes[d] = byWidth[width]
	}
	return s
}

// Parents returns the parent of each node of a tree but the root.
func Parents(g *engine.Game) []int32 {
	parents := make([]int32, len(g.Tree().Nodes))
	for at, n := range g.Tree().Nodes {
		for i := range n.Count {
			parents[n.First+i] = int32(at)
		}
	}
	return parents
}

// pureMixes returns the mix of each single action. They are windows on one slice.
func pureMixes(width int) []mix {
	line := slices.Repeat(mix{zero}, 2*width-1)
	line[width-1] = one
	mixes := make([]mix, width)
	for a := range mixes {
		mixes[a] = line[width-1-a:][:width]
	}
	return mixes
}

// setMix makes a decision play a mix, and keeps that among its values.
func (s *searcher) setMix(d int, probs mix) {
	equal := func(a, b *big.Rat) bool { return rational.Compare(a, b) == 0 }
	s.current[d] = slices.IndexFunc(s.mixes[d], func(m mix) bool { return slices.EqualFunc(m, probs, equal) })
	if s.current[d] < 0 {
		s.current[d] = len(s.mixes[d])
		s.mixes[d] = append(slices.Clip(s.mixes[d]), probs)
	}
}

// spent reports whether the present phase must stop.
func (s *searcher) spent() bool { return s.work > s.Budget || s.ctx.Err() != nil }

// variableAt returns the variable that decides what happens at a node, or -1.
func (s *searcher) variableAt(at int32) int {
	switch n := s.nodes[at]; {
	case s.solved[at] != nil:
		return len(s.mixes) + int(at)
	case n.Player >= 0 && n.Count > 1:
		return int(n.Ref)
	}
	return -1
}

// values returns the number of a variable's values.
func (s *searcher) values(variable int) int {
	if variable < len(s.mixes) {
		return len(s.mixes[variable])
	}
	return len(s.solved[variable-len(s.mixes)])
}

// leaf returns the payoffs at a terminal node or a solved subgame, and nil at any other node.
func (s *searcher) leaf(at int32) []*big.Rat {
	if plays := s.solved[at]; plays != nil {
		return plays[s.current[s.variableAt(at)]].payoffs
	}
	if n := s.nodes[at]; n.Player == engine.TerminalNode {
		return s.payoffs[n.Ref]
	}
	return nil
}

// branchProb returns the probability that play goes from a node to its child number i.
func (s *searcher) branchProb(n engine.Node, i int32) *big.Rat {
	if n.Player == engine.ChanceNode {
		return s.game.Numbers.Exact[s.game.Tree().Chance[n.Ref+i]]
	}
	return s.mixes[n.Ref][s.current[n.Ref]][i]
}

// A deviation is the action that one player takes instead, by decision.
type deviation map[int32]int32

// value returns a player's expected payoff from a node on. The deviation may be nil.
func (s *searcher) value(at int32, player int, instead deviation) *big.Rat {
	s.work++
	n := s.nodes[at]
	if action, ok := instead[n.Ref]; ok && n.Player >= 0 && s.solved[at] == nil {
		return s.value(n.First+action, player, instead)
	}
	if variable := s.variableAt(at); variable >= 0 {
		s.read = append(s.read, variable)
	}
	if payoffs := s.leaf(at); payoffs != nil {
		return payoffs[player]
	}
	sum := zero
	for i := range n.Count {
		if prob := s.branchProb(n, i); prob.Sign() > 0 {
			sum = plus(sum, times(prob, s.value(n.First+i, player, instead)))
		}
	}
	return sum
}

// expectedPayoffs returns every player's expected payoff from a node on.
func (s *searcher) expectedPayoffs(at int32) []*big.Rat {
	payoffs := make([]*big.Rat, len(s.game.Players))
	for p := range payoffs {
		s.read = s.read[:0]
		payoffs[p] = s.value(at, p, nil)
	}
	return payoffs
}

// onPath appends the variables that play meets from a node on, once for each of their nodes.
func (s *searcher) onPath(variables []int, at int32) []int {
	s.work++
	if variable := s.variableAt(at); variable >= 0 {
		variables = append(variables, variable)
	}
	if s.solved[at] != nil {
		return variables
	}
	n := s.nodes[at]
	for i := range n.Count {
		if s.branchProb(n, i).Sign() > 0 {
			variables = s.onPath(variables, n.First+i)
		}
	}
	return variables
}

// outcomeKey is equal for two profiles exactly if they lead from a node to the same outcome.
func (s *searcher) outcomeKey(at int32) string {
	var key []byte
	for _, variable := range s.onPath(nil, at) {
		key = append(strconv.AppendInt(key, int64(s.current[variable]), 36), ' ')
	}
	return string(key)
}

// times and plus may return one of their arguments, so no result may be changed.
func times(a, b *big.Rat) *big.Rat {
	switch {
	case a == one:
		return b
	case b == one:
		return a
	}
	return new(big.Rat).Mul(a, b)
}

func plus(a, b *big.Rat) *big.Rat {
	switch {
	case a.Sign() == 0:
		return b
	case b.Sign() == 0:
		return a
	}
	return new(big.Rat).Add(a, b)
}

// normalized divides weights by their sum. It returns nil if that is 0.
func normalized(weights []*big.Rat) []*big.Rat {
	total := zero
	for _, w := range weights {
		total = plus(total, w)
	}
	if total.Sign() == 0 {
		return nil
	}
	probs := make([]*big.Rat, len(weights))
	for i, w := range weights {
		probs[i] = new(big.Rat).Quo(w, total)
	}
	return probs
}
