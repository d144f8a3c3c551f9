package engine

import (
	"cmp"
	"slices"

	"github.com/nashlab/nashlab/internal/num/vec"
)

// Sequence 0 is the empty one. Sequence 1 is never played: it is the parent of the
// lanes that pad a tier. Real sequences start at the next whole vector.
const (
	idleSequence  = 1
	FirstSequence = vec.Width
)

// maxLanes keeps a tier in the first-level cache. It is a multiple of the usual numbers of private cards.
const maxLanes = 120

// Treeplex numbers one player's sequences (own actions, each standing for the own
// actions before it) so that decisions of one shape and depth lie side by side.
type Treeplex struct {
	Size  int     // the length of a vector over sequences, with padding
	Slot  []int32 // the sequence of each action in the player's part of a strategy
	Tiers []Tier  // parents before children

	// Parts cut the sequences into a trunk, which is part 0, and branches that hang
	// from it and not from each other, so that cores can share a large sweep.
	Parts []Part
}

// Part is a run of tiers. Its sequences are followed by unused ones, for what kernels write past their end.
type Part struct {
	Start, End       int // its sequences
	First, Top, Last int // it has Tiers[First:Last], of which Tiers[First:Top] hang from the trunk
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

// member is a decision on its way into a plex.
type member struct {
	part, depth, actions, kin int32
	decision                  int32 // counted among the player's
	parent                    int32 // a place in the player's part of a strategy, or -1
}

// newTreeplex lays out a player's decisions. Those with the same kin end up as neighbours.
func (g *Game) newTreeplex(player int, kin []int32) *Treeplex {
	start, end := g.Span(player)
	decisions := g.Decisions[g.First[player]:g.First[player+1]]
	members := make([]member, len(decisions))
	owner := make([]int32, end-start) // the decision that each action belongs to
	for i, d := range decisions {
		m := member{actions: int32(len(d.Actions)), decision: int32(i), parent: -1}
		if g.Tree != nil {
			m.kin = kin[g.First[player]+i] - int32(g.First[player])
			if parent := g.Tree.Parent[g.First[player]+i]; parent >= 0 {
				m.parent = parent - int32(start)
				m.depth = members[owner[m.parent]].depth + 1
			}
		}
		for a := range d.Actions {
			owner[d.Offset-start+a] = int32(i)
		}
		members[i] = m
	}
	trunkDepth := int32(0)
	if len(g.Players) == 2 {
		trunkDepth = branchOut(members, owner)
	}
	slices.SortFunc(members, func(a, b member) int {
		return cmp.Or(compareShape(a, b), cmp.Compare(a.kin, b.kin), cmp.Compare(a.decision, b.decision))
	})

	x := &Treeplex{Size: FirstSequence, Slot: make([]int32, end-start), Parts: []Part{{}}}
	for len(members) > 0 {
		n := 1
		for n < min(len(members), maxLanes) && compareShape(members[0], members[n]) == 0 {
			n++
		}
		if int(members[0].part) == len(x.Parts) {
			x.Parts[len(x.Parts)-1].End = x.Size
			x.Size += 2 * vec.Width
			x.Parts = append(x.Parts, Part{Start: x.Size, First: len(x.Tiers), Top: len(x.Tiers)})
		}
		x.addTier(members[:n], func(m member) int { return decisions[m.decision].Offset - start })
		part := &x.Parts[len(x.Parts)-1]
		if part.Last = len(x.Tiers); members[0].part > 0 && members[0].depth == trunkDepth {
			part.Top = part.Last
		}
		members = members[n:]
	}
	x.Parts[len(x.Parts)-1].End = x.Size
	return x
}

func compareShape(a, b member) int {
	return cmp.Or(cmp.Compare(a.part, b.part), cmp.Compare(a.depth, b.depth), cmp.Compare(a.actions, b.actions))
}

func (x *Treeplex) addTier(members []member, offset func(member) int) {
	lanes := len(members)
	if lanes > 2 { // padding fewer would cost more than vectors gain
		lanes = vec.Padded(lanes)
	}
	tier := Tier{Base: x.Size, Actions: int(members[0].actions), Parent: slices.Repeat([]int32{idleSequence}, lanes)}
	if members[0].part > 0 { // branches must not write to the trunk, so theirs is the unused sequence before them
		tier.Parent = slices.Repeat([]int32{int32(x.Parts[len(x.Parts)-1].Start - 1)}, lanes)
	}
	for lane, m := range members {
		tier.Parent[lane] = 0
		if m.parent >= 0 {
			tier.Parent[lane] = x.Slot[m.parent]
		}
		for a := range tier.Actions {
			x.Slot[offset(m)+a] = int32(tier.Base + a*lanes + lane)
		}
	}
	x.Tiers, x.Size = append(x.Tiers, tier), vec.Padded(x.Size+tier.Actions*lanes)
}

// scatter copies a player's part of a strategy into sequence order.
func (x *Treeplex) scatter(sequences, part []float64) {
	for i, slot := range x.Slot {
		sequences[slot] = part[i]
	}
}

// gather is the inverse of scatter.
func (x *Treeplex) gather(part, sequences []float64) {
	for i, slot := range x.Slot {
		part[i] = sequences[slot]
	}
}

// realize turns the chances of actions into the chances of sequences. The two may be one slice.
func (x *Treeplex) realize(plan, policy []float64) {
	plan[0] = 1
	descend(x.Tiers, plan, policy)
}

func descend(tiers []Tier, plan, policy []float64) {
	for i := range tiers {
		t := &tiers[i]
		vec.Descend(t.of(plan), t.of(policy), plan, t.Parent)
	}
}

// maximize adds to the value of each sequence the best that can follow it, and returns that of the empty one.
func (x *Treeplex) maximize(value, lanes []float64) float64 {
	for i := len(x.Tiers) - 1; i >= 0; i-- {
		t := &x.Tiers[i]
		best := lanes[:len(t.Parent)]
		vec.Best(best, t.of(value))
		vec.Ascend(value, best, t.Parent)
	}
	return value[0]
}
