package gambit

import (
	"slices"
	"strconv"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/internal/engine"
	"github.com/nashlab/nashlab/internal/fault"
	"github.com/nashlab/nashlab/internal/num/mdp"
	"github.com/nashlab/nashlab/internal/parse"
	"github.com/nashlab/nashlab/internal/text"
)

// markovForm exports a game with states, by unrolling it: each path to a state gets its own copy of the stage game.
// There the players move in turn, and none sees the earlier moves. A player with a single action gets no node.
// The rewards along a path are summed, and paid at its terminal node. A discount is a chance that the game ends.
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
		profiles := 1 // of the earlier players
		for player := range f.game.Players {
			actions := len(m.Decision(state, player).Actions)
			if actions > 1 {
				size.addLevel(profiles)
			}
			profiles *= actions
		}
	}
	return ofLottery(startLottery)
}

func (f markovForm) writeTree(w *treeWriter) {
	players := len(f.game.Players)
	u := unroller{
		markovForm: f,
		w:          w,
		sets:       make([]int, players),
		copies:     make([]int, f.markov.States()),
		taken:      map[string]bool{},
	}
	for _, label := range w.sets[:f.markov.States()] {
		u.taken[label] = true
	}
	u.writeLottery(startLottery, make([]games.Number, players))
}

// unroller writes the tree of a markov game.
type unroller struct {
	markovForm
	w      *treeWriter
	sets   []int           // how many information sets each player has so far
	copies []int           // by state, the number in the label of its latest copy
	taken  map[string]bool // the labels of the states
}

// stageCopy is one copy of a state's stage game, with information sets of its own.
type stageCopy struct {
	state int32
	label string
	sets  []int          // by player
	paid  []games.Number // the players' rewards on the way there
}

// writeLottery writes what follows a cell of a stage game, given the players' rewards on the way there.
func (u *unroller) writeLottery(lottery int32, paid []games.Number) {
	m := u.markov
	from := m.Edges[lottery]
	to := m.Edges[lottery+1]
	if to-from > 1 {
		u.w.chance(u.branchNames(lottery), u.numbers.lookUp(m.Chance[from:to]))
	}
	for edge := from; edge < to && !u.w.failed(); edge++ {
		total := u.addRewards(paid, edge)
		if m.Next[edge] == mdp.End {
			u.w.terminal(total)
		} else {
			u.writeTurn(u.copyOf(m.Next[edge], total), 0, 0)
		}
	}
}

func (u *unroller) addRewards(paid []games.Number, edge int32) []games.Number {
	total := make([]games.Number, len(paid))
	for player := range total {
		rewards, sign := u.markov.RewardsOf(player)
		reward := u.numbers[rewards[edge]]
		if sign < 0 {
			reward = reward.Neg()
		}
		total[player] = paid[player].Add(reward)
	}
	return total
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
	return names
}

// copyOf starts another copy of a state. Gambit needs a player's information sets to have distinct labels,
// so the copies after the first are labelled state#2, state#3 and so on.
func (u *unroller) copyOf(state int32, paid []games.Number) stageCopy {
	label := u.w.sets[state]
	u.copies[state]++
	if u.copies[state] > 1 {
		numbered := func() string { return u.w.sets[state] + "#" + strconv.Itoa(u.copies[state]) }
		for u.taken[numbered()] {
			u.copies[state]++
		}
		label = numbered()
	}
	for player := range u.sets {
		if len(u.markov.Decision(state, player).Actions) > 1 {
			u.sets[player]++
		}
	}
	return stageCopy{state: state, label: label, sets: slices.Clone(u.sets), paid: paid}
}

// writeTurn writes a player's node and all below it. Profile numbers the choices of the earlier players.
func (u *unroller) writeTurn(stage stageCopy, player, profile int) {
	if player == len(stage.sets) {
		u.writeLottery(u.markov.Cells(stage.state)[profile], stage.paid)
		return
	}
	d := u.markov.Decision(stage.state, player)
	actions := len(d.Actions)
	if actions > 1 {
		u.w.decision(d, stage.sets[player], stage.label)
	}
	for a := 0; a < actions && !u.w.failed(); a++ {
		u.writeTurn(stage, player+1, profile*actions+a)
	}
}
