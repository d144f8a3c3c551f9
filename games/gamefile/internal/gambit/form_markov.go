package gambit

import (
	"slices"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/internal/engine"
	"github.com/nashlab/nashlab/internal/fault"
	"github.com/nashlab/nashlab/internal/num/mdp"
	"github.com/nashlab/nashlab/internal/parse"
	"github.com/nashlab/nashlab/internal/text"
)

// markovForm exports a game with states, by unrolling it: each path to a state gets its own copy of the stage game.
// There the first player moves, and then the second without seeing that move. A player with a single action gets no
// node. The rewards along a path are summed, and paid at its terminal node.
type markovForm struct {
	game    *engine.Game
	markov  *engine.Markov
	numbers numberPool
}

// startLottery is the lottery that picks the first state.
const startLottery = 0

func (f markovForm) table() (table, error) {
	return table{}, fault.Inputf("%s moves through states, which .nfg cannot hold; export it to .efg", f.game.Name)
}

func (f markovForm) checkTree() error {
	name := f.game.Name
	if f.game.Cyclic {
		return fault.Inputf("%s cannot be unrolled to a tree, as the state %s lies on a cycle; give the rules a cap on rounds",
			name, parse.Quote(f.stateOnCycle()))
	}
	size := f.unrolledSize()
	if err := checkNodes(name, size.nodes); err != nil {
		return err
	}
	if size.depth > maxDepth {
		return fault.Inputf("as a tree, %s is deeper than the limit of %s", name, text.Count(maxDepth))
	}
	return nil
}

// stateOnCycle names the first state of the first strongly connected component that has a cycle.
func (f markovForm) stateOnCycle() string {
	m := f.markov
	component := 0
	for !m.OnCycle(m.Parts, component) {
		component++
	}
	return f.game.Decisions[slices.Min(m.Parts.Members(component))].Name
}

// treeSize measures a subtree, or several side by side.
type treeSize struct {
	nodes float64
	depth int
}

func (s *treeSize) addSibling(other treeSize) {
	s.nodes += other.nodes
	s.depth = max(s.depth, other.depth)
}

func (s *treeSize) addLevel(nodes int) {
	s.nodes += float64(nodes)
	s.depth++
}

// unrolledSize measures the tree in one pass over the states, each of which comes after those that it leads to.
func (f markovForm) unrolledSize() treeSize {
	m := f.markov
	ofState := make([]treeSize, m.States())
	ofLottery := func(lottery int32) (size treeSize) {
		for _, next := range m.Targets(lottery) {
			if next == mdp.End {
				size.nodes++
			} else {
				size.addSibling(ofState[next])
			}
		}
		if len(m.Targets(lottery)) > 1 {
			size.addLevel(1)
		}
		return size
	}
	for _, state := range m.Parts.Order {
		size := &ofState[state]
		for _, lottery := range m.Cells(state) {
			size.addSibling(ofLottery(lottery))
		}
		first, second := m.StateDecisions(state)
		if len(first.Actions) > 1 {
			size.addLevel(1)
		}
		if len(second.Actions) > 1 {
			size.addLevel(len(first.Actions))
		}
	}
	return ofLottery(startLottery)
}

func (f markovForm) writeTree(w *treeWriter) {
	u := unroller{markovForm: f, w: w}
	u.writeLottery(startLottery, games.Number{})
}

// unroller writes the tree of a markov game.
type unroller struct {
	markovForm
	w    *treeWriter
	sets [2]int // how many information sets each player has so far
}

// writeLottery writes what follows a cell of a stage game, given the first player's rewards on the way there.
func (u *unroller) writeLottery(lottery int32, paid games.Number) {
	m := u.markov
	from := m.Edges[lottery]
	to := m.Edges[lottery+1]
	if to-from > 1 {
		u.w.chance(u.branchNames(lottery), u.numbers.lookUp(m.Chance[from:to]))
	}
	for edge := from; edge < to && !u.w.failed(); edge++ {
		total := paid.Add(u.numbers[m.Reward[edge]])
		if m.Next[edge] == mdp.End {
			u.w.terminal(total, total.Neg())
		} else {
			u.writeState(m.Next[edge], total)
		}
	}
}

// branchNames calls each branch of a lottery after the state that it leads to.
func (u *unroller) branchNames(lottery int32) []string {
	var names []string
	for _, next := range u.markov.Targets(lottery) {
		if next == mdp.End {
			names = append(names, "end")
		} else {
			names = append(names, u.game.Decisions[next].Name)
		}
	}
	return parse.Unique(names)
}

// writeState writes one visit to a state, with information sets of its own.
func (u *unroller) writeState(state int32, paid games.Number) {
	first, second := u.markov.StateDecisions(state)
	if len(first.Actions) > 1 {
		u.sets[0]++
		u.w.decision(first, u.sets[0])
	}
	cols := len(second.Actions)
	if cols > 1 {
		u.sets[1]++
	}
	secondSet := u.sets[1]
	for cell, lottery := range u.markov.Cells(state) {
		if cols > 1 && cell%cols == 0 {
			u.w.decision(second, secondSet)
		}
		u.writeLottery(lottery, paid)
	}
}
