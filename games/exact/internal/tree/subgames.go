package tree

import (
	"math"
	"slices"

	"github.com/nashlab/nashlab/internal/engine"
)

// chooses reports whether a player has a choice at a node. Information sets with a single action are ignored, since
// they cannot matter to play.
func chooses(n engine.Node) bool { return n.Player >= 0 && n.Count > 1 }

// A span is a range of nodes in depth-first order.
type span struct{ start, end int32 }

func (a span) join(b span) span { return span{min(a.start, b.start), max(a.end, b.end)} }

// subtreeSpans returns the span of each node's subtree.
func subtreeSpans(nodes []engine.Node) []span {
	spans := make([]span, len(nodes))
	for at, n := range slices.Backward(nodes) {
		spans[at].end = 1 // for now the size
		for _, below := range spans[n.First:][:n.Count] {
			spans[at].end += below.end
		}
	}
	for at, n := range nodes {
		next := spans[at].start + 1
		for child := n.First; child < n.First+n.Count; child++ {
			spans[child] = span{next, next + spans[child].end}
			next = spans[child].end
		}
	}
	return spans
}

// SubgameRoots marks the nodes whose subtree holds either all or none of each information set.
func SubgameRoots(g *engine.Game) []bool {
	nodes := g.Tree().Nodes
	subtrees := subtreeSpans(nodes)
	infosets := slices.Repeat([]span{{start: math.MaxInt32}}, len(g.Decisions))
	for at, n := range nodes {
		if chooses(n) {
			start := subtrees[at].start
			infosets[n.Ref] = infosets[n.Ref].join(span{start, start + 1})
		}
	}
	roots := make([]bool, len(nodes))
	closures := make([]span, len(nodes)) // of a subtree and every information set that meets it
	for at, n := range slices.Backward(nodes) {
		closure := subtrees[at]
		if chooses(n) {
			closure = closure.join(infosets[n.Ref])
		}
		for _, below := range closures[n.First:][:n.Count] {
			closure = closure.join(below)
		}
		closures[at] = closure
		roots[at] = closure == subtrees[at]
	}
	return roots
}

// HasProperSubgame reports whether a player chooses in some subgame but the whole.
func HasProperSubgame(g *engine.Game, roots []bool) bool {
	inside := make([]bool, len(roots))
	for at, n := range g.Tree().Nodes {
		if inside[at] && chooses(n) {
			return true
		}
		for child := n.First; child < n.First+n.Count; child++ {
			inside[child] = inside[at] || roots[child]
		}
	}
	return false
}

// maxSequences is the size of the largest linear program: so many sequences for each of
// two players. A program with one side shorter may have the other longer, up to maxLonger.
const (
	maxSequences = 2100
	maxLonger    = 100_000
)

// A shape counts each player's sequences and decisions in one piece of a two-player tree.
type shape struct{ sequences, decisions [2]float64 }

// pieceShapes returns the shapes of the pieces that have a choice and are more than one node.
func pieceShapes(g *engine.Game, roots []bool) []*shape {
	shapes := map[int32]*shape{}
	var order []*shape
	piece := make([]int32, len(roots))
	seen := make([]bool, len(g.Decisions))
	for at, n := range g.Tree().Nodes {
		if roots[at] {
			piece[at] = int32(at)
		}
		single := roots[at]
		for child := n.First; child < n.First+n.Count; child++ {
			piece[child] = piece[at]
			single = single && roots[child]
		}
		if single || !chooses(n) || seen[n.Ref] {
			continue
		}
		seen[n.Ref] = true
		own := shapes[piece[at]]
		if own == nil {
			own = &shape{}
			shapes[piece[at]] = own
			order = append(order, own)
		}
		own.sequences[n.Player] += float64(n.Count)
		own.decisions[n.Player]++
	}
	return order
}

// programsFit reports whether the linear programs of all pieces of a two-player
// tree together take no longer than the largest that is allowed.
func programsFit(g *engine.Game, roots []bool) bool {
	work := 0.0
	for _, s := range pieceShapes(g, roots) {
		if s.decisions[0] == 0 || s.decisions[1] == 0 {
			continue
		}
		rows := s.decisions[0] + s.sequences[1] - s.decisions[1]
		cols := s.decisions[1] + s.sequences[0] - s.decisions[0]
		cells := max(rows*cols, s.sequences[0]*s.sequences[1])
		if cells > maxSequences*maxSequences || max(rows, cols) > maxLonger {
			return false
		}
		work += float64(cells * min(rows, cols))
	}
	return work <= maxSequences*maxSequences*maxSequences
}
