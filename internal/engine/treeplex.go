package engine

import (
	"cmp"
	"slices"

	"github.com/nashlab/nashlab/internal/num/vec"
)

// Sequence 0 is the empty one.
const (
	// paddingSequence is never played. It is the parent of the lanes that pad a tier of the trunk.
	paddingSequence = 1
	// FirstSequence is where the real sequences start, at the next whole vector.
	FirstSequence = vec.Width
)

// maxLanes keeps a tier in the first-level cache. It is a multiple of the usual numbers of private cards.
const maxLanes = 120

// Treeplex is the tree of one player's sequences (Hoda, Gilpin, Peña and Sandholm, 2010). A sequence is an action
// together with the player's own actions before it. They are numbered so that decisions with the same depth and
// number of actions lie side by side, which lets a vector kernel update one in each lane.
type Treeplex struct {
	Size  int     // the length of a vector over sequences, with padding
	Slot  []int32 // the sequence of each action in the player's part of a strategy
	Tiers []Tier  // parents before children

	// Parts cut the sequences into a trunk, which is part 0, and branches. A branch has its parent sequences
	// in the trunk or in itself, so workers can sweep different branches at once.
	Parts []Part
}

// Part is a run of tiers. Its sequences are followed by unused ones, for what kernels write past their end.
type Part struct {
	Start, End         int // its sequences
	FirstTier, EndTier int // it has Tiers[FirstTier:EndTier]
	RootsEnd           int // in a branch, Tiers[FirstTier:RootsEnd] have their parents in the trunk
}

// Tier is a run of decisions with the same number of actions, none leading to another.
// Action a of the decision in lane i is the sequence Base + a·len(Parent) + i.
type Tier struct {
	Base, Actions int
	Parent        []int32 // the sequence that leads to each lane
	Decision      []int32 // of each lane, as an index into Game.Decisions, or paddingLane
}

// of returns the tier's part of a vector over sequences.
func (t *Tier) of(sequences []float64) []float64 {
	return sequences[t.Base : t.Base+t.Actions*len(t.Parent)]
}

// layoutEntry is what the layout of a treeplex needs to know of one decision.
// Its indexes count among the player's own decisions and actions.
type layoutEntry struct {
	decision       int32
	group          int32 // the first decision of its public state
	firstAction    int32
	actions        int32
	parentAction   int32 // or -1
	parentDecision int32 // or -1
	depth          int32 // how many of the player's decisions come before it
	part           int32
}

// newTreeplex lays out a player's decisions. For each decision of the game, parents has the last own action before
// it as in [Tree.Parent], and groups has the first decision of its public state, which it will lie beside.
func (g *Game) newTreeplex(player int, parents, groups []int32) *Treeplex {
	entries := g.layoutEntries(player, parents, groups)
	start, end := g.Span(player)
	trunkDepth := int32(0)
	if len(g.Players) == 2 { // only then can a gradient be computed part by part
		trunkDepth = assignBranches(entries, end-start)
	}
	slices.SortFunc(entries, func(a, b layoutEntry) int {
		return cmp.Or(compareTiers(a, b), cmp.Compare(a.group, b.group), cmp.Compare(a.decision, b.decision))
	})

	x := &Treeplex{Size: FirstSequence, Slot: make([]int32, end-start), Parts: []Part{{}}}
	for len(entries) > 0 {
		first := entries[0]
		n := 1
		for n < min(len(entries), maxLanes) && compareTiers(first, entries[n]) == 0 {
			n++
		}
		if int(first.part) == len(x.Parts) {
			x.startBranch()
		}
		x.addTier(entries[:n], int32(g.First[player]))
		part := x.lastPart()
		part.EndTier = len(x.Tiers)
		if first.part > 0 && first.depth == trunkDepth {
			part.RootsEnd = len(x.Tiers)
		}
		entries = entries[n:]
	}
	x.lastPart().End = x.Size
	return x
}

// layoutEntries describes a player's decisions in their order in the game, all in the trunk.
func (g *Game) layoutEntries(player int, parents, groups []int32) []layoutEntry {
	start, end := g.Span(player)
	first := g.First[player]
	decisions := g.DecisionsOf(player)
	entries := make([]layoutEntry, len(decisions))
	decisionOf := make([]int32, end-start) // by action
	for i, d := range decisions {
		e := layoutEntry{
			decision:       int32(i),
			group:          groups[first+i] - int32(first),
			firstAction:    int32(d.Offset - start),
			actions:        int32(len(d.Actions)),
			parentAction:   -1,
			parentDecision: -1,
		}
		if parent := parents[first+i]; parent >= 0 {
			e.parentAction = parent - int32(start)
			e.parentDecision = decisionOf[e.parentAction]
			e.depth = entries[e.parentDecision].depth + 1
		}
		for a := range e.actions {
			decisionOf[e.firstAction+a] = e.decision
		}
		entries[i] = e
	}
	return entries
}

// compareTiers orders decisions by the tier that they belong in, and returns 0 if they can share one.
func compareTiers(a, b layoutEntry) int {
	return cmp.Or(cmp.Compare(a.part, b.part), cmp.Compare(a.depth, b.depth), cmp.Compare(a.actions, b.actions))
}

func (x *Treeplex) lastPart() *Part { return &x.Parts[len(x.Parts)-1] }

// startBranch ends the last part, and starts another after two unused vectors: one for what kernels write past
// the last part, and one that holds the parent of the new part's padding lanes.
func (x *Treeplex) startBranch() {
	x.lastPart().End = x.Size
	x.Size += 2 * vec.Width
	x.Parts = append(x.Parts, Part{Start: x.Size, FirstTier: len(x.Tiers), RootsEnd: len(x.Tiers)})
}

// addTier appends a tier with one lane for each entry. The player's decisions start at firstDecision.
func (x *Treeplex) addTier(entries []layoutEntry, firstDecision int32) {
	lanes := len(entries)
	if lanes > 2 { // padding fewer would cost more than vectors gain
		lanes = vec.Padded(lanes)
	}
	paddingParent := int32(paddingSequence)
	if entries[0].part > 0 { // a branch must not write to the trunk
		paddingParent = int32(x.lastPart().Start - 1)
	}
	tier := Tier{
		Base:     x.Size,
		Actions:  int(entries[0].actions),
		Parent:   slices.Repeat([]int32{paddingParent}, lanes),
		Decision: slices.Repeat([]int32{paddingLane}, lanes),
	}
	for lane, e := range entries {
		tier.Decision[lane] = firstDecision + e.decision
		tier.Parent[lane] = 0
		if e.parentAction >= 0 {
			tier.Parent[lane] = x.Slot[e.parentAction]
		}
		for a := range tier.Actions {
			x.Slot[int(e.firstAction)+a] = int32(tier.Base + a*lanes + lane)
		}
	}
	x.Tiers = append(x.Tiers, tier)
	x.Size = vec.Padded(x.Size + tier.Actions*lanes)
}

// scatter copies a player's part of a strategy into the order of the sequences.
func (x *Treeplex) scatter(sequences, part []float64) {
	part = part[:len(x.Slot)]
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

// gatherScaled sets out to scale times a vector over sequences: the empty sequence, then the rest as gather does.
func (x *Treeplex) gatherScaled(out []float64, scale float64, sequences []float64) {
	out[0] = scale * sequences[0]
	part := out[1:][:len(x.Slot)]
	for i, slot := range x.Slot {
		part[i] = scale * sequences[slot]
	}
}

// gatherAdd is gatherScaled, but adds to out.
func (x *Treeplex) gatherAdd(out []float64, scale float64, sequences []float64) {
	out[0] += float64(scale * sequences[0])
	for i, slot := range x.Slot {
		out[1+i] += float64(scale * sequences[slot])
	}
}

// realize sets plan to the realization plan of a policy. The two may be one slice.
func (x *Treeplex) realize(plan, policy []float64) {
	plan[0] = 1
	realizeTiers(x.Tiers, plan, policy)
}

// realizeTiers sets plan(Ia) = plan(parent of I)·policy(Ia) for each action a of each decision I in the tiers.
func realizeTiers(tiers []Tier, plan, policy []float64) {
	for i := range tiers {
		t := &tiers[i]
		vec.Descend(t.of(plan), t.of(policy), plan, t.Parent)
	}
}

// maximize turns a gradient into the values of a best response: to each sequence it adds the best value of each
// decision that follows it. It returns the value of the empty sequence. The scratch space must hold maxLanes.
func (x *Treeplex) maximize(value, scratch []float64) float64 {
	for i := len(x.Tiers) - 1; i >= 0; i-- {
		t := &x.Tiers[i]
		best := scratch[:len(t.Parent)]
		vec.MaxOverActions(best, t.of(value))
		vec.Ascend(value, best, t.Parent)
	}
	return value[0]
}
