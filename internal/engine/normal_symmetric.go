package engine

import "slices"

// Symmetric is a normal-form game that looks the same from every seat. It numbers all players' actions as the
// first player's are numbered.
type Symmetric struct {
	Table *Normal
	Own   [][]int // by player and action, the player's own number for it
}

// Symmetric reports whether a normal-form game is symmetric, and returns it as such if so.
// It matches the players' actions by name if they have the same names, and otherwise by place.
func (g *Game) Symmetric() (t *Symmetric, ok bool) {
	t = &Symmetric{Table: g.Normal()}
	first := g.Decisions[0].Actions
	for _, d := range g.Decisions {
		if len(d.Actions) != len(first) {
			return t, false
		}
		own := make([]int, len(first))
		for a, name := range first {
			own[a] = slices.Index(d.Actions, name)
		}
		if slices.Contains(own, -1) {
			for a := range own {
				own[a] = a
			}
		}
		t.Own = append(t.Own, own)
	}
	return t, t.isSymmetric()
}

// PayoffOf returns an index into the game's numbers, so equal payoffs have equal ones.
func (t *Symmetric) PayoffOf(player int, actions []int) int32 {
	profile := 0
	for p, action := range actions {
		profile = profile*t.Table.Shape[p] + t.Own[p][action]
	}
	return t.Table.Payoff[player][profile]
}

// isSymmetric checks that two players who swap actions swap payoffs, and change nobody else's.
// Swaps with the first player generate all permutations.
func (t *Symmetric) isSymmetric() bool {
	actions := make([]int, len(t.Table.Shape))
	swapped := make([]int, len(t.Table.Shape))
	for other := 1; other < len(t.Table.Shape); other++ {
		partner := make([]int, len(t.Table.Shape))
		for p := range partner {
			partner[p] = p
		}
		partner[0] = other
		partner[other] = 0
		for range t.Table.Profiles() {
			for p, q := range partner {
				swapped[q] = actions[p]
			}
			for p, q := range partner {
				if t.PayoffOf(p, actions) != t.PayoffOf(q, swapped) {
					return false
				}
			}
			t.Table.Advance(actions)
		}
	}
	return true
}
