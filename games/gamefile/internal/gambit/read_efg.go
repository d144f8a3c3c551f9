package gambit

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/internal/intern"
	"github.com/nashlab/nashlab/internal/text"
)

const (
	maxDepth        = 100_000
	chanceTolerance = 1e-5
	chancePlayer    = -1
)

// infoSet is an information set of a player or of chance.
type infoSet struct {
	player  int
	name    string
	actions []string
	odds    []games.Number // for chance
	at      int
}

func (set *infoSet) String() string { return set.name }

type outcome struct {
	payoffs []games.Number
	at      int
}

type node struct {
	set      *infoSet // nil at a terminal
	outcome  *outcome // nil if nothing is paid here
	children int32    // where they start in tree.children
	at       int32
}

// tree is an .efg file.
type tree struct {
	scan     *scanner
	children []node
	root     node
}

// numbered holds what a file numbers. Most files count up with few gaps, and a slice
// serves those far faster than a map.
type numbered[T any] struct {
	near []*T
	far  map[int]*T
}

func (n *numbered[T]) get(number int) *T {
	if number < len(n.near) && n.near[number] != nil {
		return n.near[number]
	}
	return n.far[number]
}

func (n *numbered[T]) put(number int, item *T) {
	if number >= len(n.near)+16 {
		if n.far == nil {
			n.far = map[int]*T{}
		}
		n.far[number] = item
		return
	}
	for number >= len(n.near) {
		n.near = intern.Append(n.near, nil)
	}
	n.near[number] = item
}

type treeReader struct {
	*scanner
	ctx      context.Context
	players  int
	tree     *tree
	sets     []numbered[infoSet] // those of chance, then each player's
	outcomes numbered[outcome]
	waiting  []node // the children read so far of each node on the path
	nodes    int

	actions, lastActions []string // those being read, and the last list that was kept

	rescaled []*infoSet // chance events whose probabilities sum to nearly 1
}

func readTree(ctx context.Context, s *scanner, options games.Options, warn func(string)) (*games.Game, error) {
	t := &tree{scan: s}
	r := &treeReader{scanner: s, ctx: ctx, players: len(options.Players), tree: t, sets: make([]numbered[infoSet], 1+len(options.Players))}
	s.accept(quoted) // a comment
	t.root = r.readNode(0)
	if s.kind != end {
		s.expected("the end of the file, as the tree is complete")
	}
	if s.err != nil {
		return nil, s.err
	}
	if len(r.rescaled) > 0 {
		first, others := r.rescaled[0], ""
		if more := len(r.rescaled) - 1; more > 0 {
			others = fmt.Sprintf(" (and so are those of %d more chance events)", more)
		}
		gap := sum(first.odds).Sub(games.Int(1)).Float()
		warn(fmt.Sprintf("%s: the probabilities miss 1 by %s, and are normalised%s", s.place(first.at), text.Digits(math.Abs(gap), 2), others))
	}
	return games.NewTree(ctx, t, options)
}

func sum(numbers []games.Number) (total games.Number) {
	for _, x := range numbers {
		total = total.Add(x)
	}
	return total
}

// readNode reads a node and, as the file is in prefix order, all below it.
func (r *treeReader) readNode(depth int) node {
	n := node{at: int32(r.at)}
	r.nodes++
	r.watch(r.ctx, r.nodes)
	r.charge(nodeBytes)
	if depth > maxDepth {
		r.failAt(r.at, "the tree is deeper than the limit of %s", text.Count(maxDepth))
	}
	personal, chance := r.isWord("p"), r.isWord("c")
	if !personal && !chance && !r.isWord("t") {
		r.expected("a node (p, c or t), as the tree is not complete")
	}
	r.next()
	r.quoted("the node's name in quotes")
	if personal {
		n.set = r.readSet(r.readPlayer())
	} else if chance {
		n.set = r.readSet(chancePlayer)
	}
	n.outcome = r.readOutcome()
	if n.set == nil {
		return n
	}
	start := len(r.waiting)
	for range n.set.actions {
		if r.err != nil {
			return n
		}
		child := r.readNode(depth + 1)
		r.waiting = append(r.waiting, child)
	}
	n.children = int32(len(r.tree.children))
	for _, child := range r.waiting[start:] {
		r.tree.children = intern.Append(r.tree.children, child)
	}
	r.waiting = r.waiting[:start]
	return n
}

func (r *treeReader) readPlayer() int {
	at := r.at
	player := r.count("the number of a player")
	if player < 1 || player > r.players {
		r.failAt(at, "there is no player %d; the players are 1 to %d", player, r.players)
		return 0
	}
	return player - 1
}

// readSet reads the number of an information set, and its description unless that was given before.
func (r *treeReader) readSet(player int) *infoSet {
	at := r.at
	number := r.count("the number of an information set")
	known := r.sets[1+player].get(number)
	set := infoSet{player: player, name: strconv.Itoa(number), at: at}
	if r.kind == quoted {
		set.name = cmp.Or(r.quoted(""), set.name)
	}
	if r.kind != openBrace && known != nil {
		return known
	}
	r.expect(openBrace, "the name and { actions } of this information set, which is new")
	for r.actions = r.actions[:0]; r.kind == quoted; {
		r.charge(nameBytes)
		r.actions = append(r.actions, r.quoted(""))
		if player == chancePlayer {
			set.odds = append(set.odds, r.readProbability())
		}
	}
	r.expect(closeBrace, "an action in quotes or }")
	if !slices.Equal(r.actions, r.lastActions) {
		r.lastActions = slices.Clone(r.actions)
	}
	set.actions = r.lastActions
	if known != nil {
		if !slices.Equal(set.actions, known.actions) || !sameNumbers(set.odds, known.odds) {
			r.failAt(at, "information set %d has other actions or probabilities than at %s", number, r.place(known.at))
		}
		return known
	}
	return r.addSet(number, set)
}

func (r *treeReader) addSet(number int, set infoSet) *infoSet {
	if len(set.actions) == 0 {
		r.failAt(set.at, "information set %d has no actions", number)
	}
	if set.player == chancePlayer {
		total := sum(set.odds)
		if gap := total.Sub(games.Int(1)); math.Abs(gap.Float()) > chanceTolerance {
			r.failAt(set.at, "the probabilities sum to %s, not 1", text.Digits(total.Float(), 7))
		} else if gap.Sign() != 0 {
			r.rescaled = append(r.rescaled, &set)
		}
	}
	r.charge(setBytes)
	r.sets[1+set.player].put(number, &set)
	return &set
}

func (r *treeReader) readProbability() games.Number {
	at, written := r.at, r.text
	p := r.number("the action's probability")
	if p.Sign() < 0 {
		r.failAt(at, "the probability %s is negative", text.Truncate(written, 30))
	}
	return p
}

func sameNumbers(a, b []games.Number) bool {
	return slices.EqualFunc(a, b, func(x, y games.Number) bool { return x.Cmp(y) == 0 })
}

// readOutcome reads the number of an outcome, and its description unless that was given before.
func (r *treeReader) readOutcome() *outcome {
	at := r.at
	number := r.count("the number of an outcome (0 for none)")
	known := r.outcomes.get(number)
	r.accept(quoted) // its name
	if r.kind != openBrace && (known != nil || number == 0) {
		return known
	}
	r.expect(openBrace, "the name and { payoffs } of this outcome, which is new")
	payoffs := r.payoffs(r.players)
	switch {
	case number == 0:
		if !sameNumbers(payoffs, make([]games.Number, r.players)) {
			r.failAt(at, "outcome 0 means no outcome, and cannot have payoffs")
		}
	case known == nil:
		r.charge(outcomeBytes)
		known = &outcome{payoffs, at}
		r.outcomes.put(number, known)
	case !sameNumbers(payoffs, known.payoffs):
		r.failAt(at, "outcome %d has other payoffs than at %s", number, r.place(known.at))
	}
	return known
}

// state is a player's node. The compiler's messages name it by its place in the file.
type state struct {
	*node
	scan *scanner
}

func (s state) String() string { return s.scan.place(int(s.at)) }

func (t *tree) Start() games.Outcome[state] { return t.enter(&t.root, nil) }
func (t *tree) Turn(s state) int            { return s.set.player }
func (t *tree) Observe(s state) *infoSet    { return s.set }
func (t *tree) Actions(s state) []string    { return s.set.actions }

func (t *tree) Step(s state, action int) games.Outcome[state] {
	return t.enter(&t.children[int(s.children)+action], nil)
}

// enter returns what follows on reaching a node. The rules have no reward on a chance
// event, so what the chance nodes just above pay is owed until a move or the end.
func (t *tree) enter(n *node, owed []games.Number) games.Outcome[state] {
	if n.outcome != nil && owed == nil {
		owed = n.outcome.payoffs
	} else if n.outcome != nil {
		owed = slices.Clone(owed)
		for p, x := range n.outcome.payoffs {
			owed[p] = owed[p].Add(x)
		}
	}
	switch {
	case n.set == nil:
		return games.End[state](owed...)
	case n.set.player != chancePlayer:
		return games.Go(state{n, t.scan}, owed...)
	}
	branches := make([]games.Branch[state], len(n.set.actions))
	for i, name := range n.set.actions {
		branches[i] = games.Branch[state]{Weight: n.set.odds[i], Name: name, Outcome: t.enter(&t.children[int(n.children)+i], owed)}
	}
	return games.Chance(branches...)
}
