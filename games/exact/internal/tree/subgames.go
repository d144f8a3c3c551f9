package tree

import (
	"math"

	"github.com/nashlab/nashlab/internal/engine"
)

// chooses reports whether a player has a choice at a node. What a player with a
// single action knows is of no consequence.
func chooses(n engine.Node) bool { return n.Player >= 0 && n.Count > 1 }

// subgameRoots marks the nodes below which every decision lies wholly or not at all.
func subgameRoots(g *engine.Game) []bool {
	nodes := g.Tree.Nodes
	// In depth-first order, the subtree of a node is the size[at] places from place[at].
	size, place := make([]int32, len(nodes)), make([]int32, len(nodes))
	for at := len(nodes) - 1; at >= 0; at-- {
		size[at] = 1
		for _, below := range size[nodes[at].First:][:nodes[at].Count] {
			size[at] += below
		}
	}
	type span struct{ start, end int32 }
	join := func(a, b span) span { return span{min(a.start, b.start), max(a.end, b.end)} }
	decisions := make([]span, len(g.Decisions))
	for i := range decisions {
		decisions[i].start = math.MaxInt32
	}
	for at, n := range nodes {
		next := place[at] + 1
		for child := n.First; child < n.First+n.Count; child++ {
			place[child], next = next, next+size[child]
		}
		if chooses(n) {
			decisions[n.Ref] = join(decisions[n.Ref], span{place[at], place[at] + 1})
		}
	}
	roots, linked := make([]bool, len(nodes)), make([]span, len(nodes))
	for at := len(nodes) - 1; at >= 0; at-- {
		n, own := nodes[at], span{place[at], place[at] + size[at]}
		linked[at] = own
		if chooses(n) {
			linked[at] = join(own, decisions[n.Ref])
		}
		for _, below := range linked[n.First:][:n.Count] {
			linked[at] = join(linked[at], below)
		}
		roots[at] = linked[at] == own
	}
	return roots
}

// hasProperSubgame reports whether a player chooses in some subgame but the whole.
func hasProperSubgame(g *engine.Game, roots []bool) bool {
	inside := make([]bool, len(roots))
	for at, n := range g.Tree.Nodes {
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

// programsFit reports whether the linear programs of all pieces of a two-player
// tree together take no longer than the largest that is allowed.
func programsFit(g *engine.Game, roots []bool) bool {
	type shape struct{ sequences, decisions [2]float64 }
	shapes := map[int32]*shape{}
	var order []*shape
	piece, seen := make([]int32, len(roots)), make([]bool, len(g.Decisions))
	for at, n := range g.Tree.Nodes {
		if roots[at] {
			piece[at] = int32(at)
		}
		alone := roots[at]
		for child := n.First; child < n.First+n.Count; child++ {
			piece[child], alone = piece[at], alone && roots[child]
		}
		if alone || !chooses(n) || seen[n.Ref] {
			continue
		}
		seen[n.Ref] = true
		own := shapes[piece[at]]
		if own == nil {
			own = &shape{}
			shapes[piece[at]], order = own, append(order, own)
		}
		own.sequences[n.Player] += float64(n.Count)
		own.decisions[n.Player]++
	}
	work := 0.0
	for _, s := range order {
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
