package engine

import (
	"cmp"
	"slices"

	"github.com/nashlab/nashlab/internal/num/vec"
)

// families is a union-find structure in which the least member heads its family.
type families []int32

func newFamilies(n int) families {
	f := make(families, n)
	for i := range f {
		f[i] = int32(i)
	}
	return f
}

func (f families) head(i int32) int32 {
	for f[i] != i {
		f[i] = f[f[i]]
		i = f[i]
	}
	return i
}

func (f families) join(a, b int32) {
	a, b = f.head(a), f.head(b)
	f[max(a, b)] = min(a, b)
}

// kinship gives the same number to decisions whose actions end the game against the
// same sequence of another player. In a card game those are one public history under
// different private cards; laid side by side, their payoffs form small dense blocks.
func (g *Game) kinship() []int32 {
	kin := newFamilies(len(g.Decisions))
	if len(g.Players) != 2 {
		return kin
	}
	owner := make([]int32, g.Size)
	for i, d := range g.Decisions {
		for a := range d.Actions {
			owner[d.Offset+a] = int32(i)
		}
	}
	// A sequence can end the game against several public histories; the number of actions tells most apart.
	type meeting struct{ other, actions, action int32 }
	met := map[meeting]int32{}
	g.Tree.EachTerminal(func(_ int32, _ float64, last []int32) {
		for p, own := range last {
			if own < 0 {
				continue
			}
			d := &g.Decisions[owner[own]]
			key := meeting{last[1-p], int32(len(d.Actions)), own - int32(d.Offset)}
			if last[1-p] < 0 {
				key.other = int32(-1 - p)
			}
			if first, ok := met[key]; ok {
				kin.join(first, owner[own])
			} else {
				met[key] = owner[own]
			}
		}
	})
	for i := range kin {
		kin[i] = kin.head(int32(i))
	}
	return kin
}

const (
	// branchSize is about how many sequences make a task worth handing to another core.
	branchSize = 4096
	// mostBranches bounds the padding that branches add.
	mostBranches = 64
)

// branchOut sets the part of each member. Decisions less deep than the depth that it
// returns form the trunk; the subtrees below, with their kin, are dealt out to branches
// of about equal size. None of this depends on the number of cores, so neither do the sums.
func branchOut(members []member, owner []int32) (trunkDepth int32) {
	branches := min(len(owner)/branchSize/2*2, mostBranches)
	if branches < 2 {
		return 0
	}
	for trunkDepth = 1; trunkDepth <= 8; trunkDepth++ {
		subtrees := newFamilies(len(members))
		for i, m := range members {
			if m.depth > trunkDepth {
				subtrees.join(int32(i), owner[m.parent])
			}
			if m.depth >= trunkDepth && members[m.kin].depth == m.depth {
				subtrees.join(int32(i), m.kin)
			}
		}
		size, trunk := make([]int, len(members)), 0
		for i, m := range members {
			if m.depth < trunkDepth {
				trunk += int(m.actions)
			} else {
				size[subtrees.head(int32(i))] += int(m.actions)
			}
		}
		if 8*trunk > len(owner) {
			break
		}
		if 3*slices.Max(size) > len(owner) {
			continue
		}
		part := dealOut(size, branches)
		for i := range members {
			if members[i].depth >= trunkDepth {
				members[i].part = part[subtrees.head(int32(i))]
			}
		}
		return trunkDepth
	}
	return 0
}

// dealOut gives each subtree of positive size, the largest first, to the branch that holds least. Branches count from 1.
func dealOut(size []int, branches int) []int32 {
	order := vec.UpTo(len(size))
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(size[b], size[a]) })
	part, load := make([]int32, len(size)), make([]int, branches)
	for _, i := range order {
		if size[i] > 0 {
			least := slices.Index(load, slices.Min(load))
			part[i], load[least] = int32(least+1), load[least]+size[i]
		}
	}
	return part
}
