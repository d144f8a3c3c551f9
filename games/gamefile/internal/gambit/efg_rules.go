package gambit

import (
	"slices"

	"github.com/nashlab/nashlab/games"
)

// infoSet is an information set of a player or of chance.
type infoSet struct {
	player        int
	name          string
	actions       []string
	probabilities []games.Number // for chance
	at            int            // the offset in the file of its first description
}

func (set *infoSet) String() string { return set.name }

type outcome struct {
	payoffs []games.Number
	at      int // the offset in the file of its first description
}

type node struct {
	set      *infoSet // nil at a terminal
	outcome  *outcome // nil if nothing is paid here
	children int32    // where they start in efgFile.children
	at       int32
}

// efgFile is an .efg file, as rules.
type efgFile struct {
	scan     *scanner
	children []node
	root     node
}

// state is a player's node. The compiler's messages name it by its place in the file.
type state struct {
	*node
	scan *scanner
}

func (s state) String() string { return s.scan.place(int(s.at)) }

func (t *efgFile) Start() games.Outcome[state] { return t.enter(&t.root, nil) }
func (t *efgFile) Turn(s state) int            { return s.set.player }
func (t *efgFile) Observe(s state) *infoSet    { return s.set }
func (t *efgFile) Actions(s state) []string    { return s.set.actions }

func (t *efgFile) Step(s state, action int) games.Outcome[state] {
	return t.enter(&t.children[int(s.children)+action], nil)
}

// enter returns what follows on reaching a node. The rules have no reward on a chance event,
// so the payoffs of the chance nodes just above are carried down to the next decision or terminal node.
func (t *efgFile) enter(n *node, carried []games.Number) games.Outcome[state] {
	if n.outcome != nil && carried == nil {
		carried = n.outcome.payoffs
	} else if n.outcome != nil {
		carried = slices.Clone(carried)
		for p, x := range n.outcome.payoffs {
			carried[p] = carried[p].Add(x)
		}
	}
	switch {
	case n.set == nil:
		return games.End[state](carried...)
	case n.set.player != chancePlayer:
		return games.Go(state{n, t.scan}, carried...)
	}
	branches := make([]games.Branch[state], len(n.set.actions))
	for i, name := range n.set.actions {
		next := t.enter(&t.children[int(n.children)+i], carried)
		branches[i] = games.Branch[state]{Weight: n.set.probabilities[i], Name: name, Outcome: next}
	}
	return games.Chance(branches...)
}
