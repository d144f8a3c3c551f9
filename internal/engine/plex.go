package engine

import (
	"cmp"
	"slices"

	"github.com/nashlab/nashlab/internal/vec"
)

// Sequence 0 is the empty one. Sequence 1 is never played: it is the parent of the
// lanes that pad a tier. Real sequences start at the next whole vector.
const (
	idleSequence  = 1
	FirstSequence = vec.Width
)

// maxLanes keeps a tier in the first-level cache. It is a multiple of the usual numbers of private cards.
const maxLanes = 120

// Plex numbers one player's sequences (own actions, each standing for the own
// actions before it) so that decisions of one shape and depth lie side by side.
type Plex struct {
	Size  int     // the length of a vector over sequences, with padding
	Slot  []int32 // the sequence of each action in the player's part of a strategy
	Tiers []Tier  // parents before children
}

// Tier is a run of decisions with the same number of actions, none leading to another.
// Action a of the decision in lane i is the sequence Base + a·len(Parent) + i.
type Tier struct {
	Base, Actions int
	Parent        []int32 // the sequence that leads to each lane
}

func (t *Tier) of(sequences []float64) []float64 {
	return sequences[t.Base : t.Base+t.Actions*len(t.Parent)]
}

// newPlex lays out a player's decisions. Those with the same kin end up as neighbours.
func (g *Game) newPlex(player int, kin []int32) *Plex {
	start, end := g.Span(player)
	x := &Plex{Size: FirstSequence, Slot: make([]int32, end-start)}
	type member struct{ depth, actions, kin, decision, parent int32 }
	members := make([]member, 0, g.First[player+1]-g.First[player])
	depth := make([]int32, end-start) // of the decision that each action belongs to
	for i := g.First[player]; i < g.First[player+1]; i++ {
		d := &g.Decisions[i]
		m := member{actions: int32(len(d.Actions)), decision: int32(i), parent: -1}
		if g.Tree != nil {
			m.kin = kin[i]
			if parent := g.Tree.Parent[i]; parent >= 0 {
				m.parent = parent - int32(start)
				m.depth = depth[m.parent] + 1
			}
		}
		for a := range d.Actions {
			depth[d.Offset-start+a] = m.depth
		}
		members = append(members, m)
	}
	slices.SortFunc(members, func(a, b member) int {
		return cmp.Or(cmp.Compare(a.depth, b.depth), cmp.Compare(a.actions, b.actions), cmp.Compare(a.kin, b.kin), cmp.Compare(a.decision, b.decision))
	})
	for len(members) > 0 {
		n := 1
		for n < min(len(members), maxLanes) && members[n].depth == members[0].depth && members[n].actions == members[0].actions {
			n++
		}
		lanes := n
		if n > 2 { // padding fewer would cost more than vectors gain
			lanes = vec.Padded(n)
		}
		tier := Tier{Base: x.Size, Actions: int(members[0].actions), Parent: slices.Repeat([]int32{idleSequence}, lanes)}
		for lane, m := range members[:n] {
			tier.Parent[lane] = 0
			if m.parent >= 0 {
				tier.Parent[lane] = x.Slot[m.parent]
			}
			for a := range tier.Actions {
				x.Slot[g.Decisions[m.decision].Offset-start+a] = int32(tier.Base + a*lanes + lane)
			}
		}
		x.Tiers, x.Size = append(x.Tiers, tier), vec.Padded(x.Size+tier.Actions*lanes)
		members = members[n:]
	}
	return x
}

// scatter copies a player's part of a strategy into sequence order.
func (x *Plex) scatter(sequences, part []float64) {
	for i, slot := range x.Slot {
		sequences[slot] = part[i]
	}
}

// gather is the inverse of scatter.
func (x *Plex) gather(part, sequences []float64) {
	for i, slot := range x.Slot {
		part[i] = sequences[slot]
	}
}

// realize turns the chances of actions into the chances of sequences. The two may be one slice.
func (x *Plex) realize(plan, policy []float64) {
	plan[0] = 1
	for i := range x.Tiers {
		t := &x.Tiers[i]
		vec.Descend(t.of(plan), t.of(policy), plan, t.Parent)
	}
}

// maximize adds to the value of each sequence the best that can follow it, and returns that of the empty one.
func (x *Plex) maximize(value, lanes []float64) float64 {
	for i := len(x.Tiers) - 1; i >= 0; i-- {
		t := &x.Tiers[i]
		best := lanes[:len(t.Parent)]
		vec.Best(best, t.of(value))
		vec.Ascend(value, best, t.Parent)
	}
	return value[0]
}
