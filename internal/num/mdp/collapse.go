package mdp

import "slices"

// Stall is the origin of a choice that keeps play inside an end component for ever, which is worth 0.
const Stall = -1

// collapsed is a graph in which each maximal end component has become one state, with the
// choices that leave it and one that stalls by ending. Play ends in it whatever is
// chosen, so its optimal values are the only ones that no choice improves on.
type collapsed struct {
	Graph
	Of     []int32 // what each original state has become
	Origin []int32 // the original of each choice, or Stall
	Stalls []bool  // of each original state: it lies in an end component

	original *Graph
	source   []int32 // the original of each edge, or Stall
	stays    []bool  // of each original choice
}

func (g *Graph) collapse() collapsed {
	region, stays := g.EndComponents()
	c := collapsed{Graph: emptyGraph(), Of: make([]int32, g.States()), Stalls: make([]bool, g.States()), original: g, stays: stays}
	leader := slices.Repeat([]int32{-1}, g.States()) // the first state of each region
	follower := slices.Repeat([]int32{-1}, g.States())
	var leaders []int32
	for s, r := range region {
		if c.Stalls[s] = r >= 0; r >= 0 && leader[r] >= 0 {
			first := leader[r]
			c.Of[s], follower[s], follower[first] = c.Of[first], follower[first], int32(s)
			continue
		}
		if c.Of[s], leaders = int32(len(leaders)), append(leaders, int32(s)); r >= 0 {
			leader[r] = int32(s)
		}
	}
	for _, first := range leaders {
		for s := first; s >= 0; s = follower[s] {
			for choice := g.Choices[s]; choice < g.Choices[s+1]; choice++ {
				if !stays[choice] {
					c.copyChoice(choice)
				}
			}
		}
		if c.Stalls[first] {
			c.Next, c.source = append(c.Next, End), append(c.source, Stall)
			c.Edges, c.Origin = append(c.Edges, int32(len(c.Next))), append(c.Origin, Stall)
		}
		c.Choices = append(c.Choices, int32(len(c.Origin)))
	}
	return c
}

func (c *collapsed) copyChoice(choice int32) {
	g := c.original
	for e := g.Edges[choice]; e < g.Edges[choice+1]; e++ {
		next := g.Next[e]
		if next != End {
			next = c.Of[next]
		}
		c.Next, c.source = append(c.Next, next), append(c.source, e)
	}
	c.Edges, c.Origin = append(c.Edges, int32(len(c.Next))), append(c.Origin, choice)
}

// spell turns a policy into the position of a choice in each original state. Inside
// an end component, play heads for the state whose choice leaves it.
func (c *collapsed) spell(policy []int32) []int32 {
	g := c.original
	type way struct{ state, choice int32 }
	into := map[int32][]way{}
	positions := slices.Repeat([]int32{-1}, g.States())
	var reached []int32
	for s := range int32(g.States()) {
		first, end := g.Choices[s], g.Choices[s+1]
		switch taken := c.Origin[policy[c.Of[s]]]; {
		case taken == Stall:
			positions[s] = int32(slices.Index(c.stays[first:end], true))
		case first <= taken && taken < end:
			positions[s], reached = taken-first, append(reached, s)
		default:
			for choice := first; choice < end; choice++ {
				for _, t := range g.Targets(choice) {
					if c.stays[choice] {
						into[t] = append(into[t], way{s, choice - first})
					}
				}
			}
		}
	}
	for i := 0; i < len(reached); i++ {
		for _, w := range into[reached[i]] {
			if positions[w.state] < 0 {
				positions[w.state], reached = w.choice, append(reached, w.state)
			}
		}
	}
	return positions
}
