package catalog

import (
	"cmp"

	"github.com/nashlab/nashlab/games"
)

// closedForm gives the value of level or decided positions at any target, and of every position at target 3.
//
// At target 3, symmetry leaves two unknown scores: x at energy 1-0 and y at energy 2-1. Indifference in the stage
// games gives x(2y − 3) = y − 2 and x(4y² − 6y + 2) = 2 − 3y. Eliminating either unknown leaves a cubic in the other.
func (b bobozan) closedForm() *ClosedForm {
	c := &ClosedForm{}
	mine, theirs := b.start[0], b.start[1]
	switch {
	case mine == theirs:
		c.Value = symmetricValue()
	case min(mine, theirs) == 0 && max(mine, theirs) == b.target-1:
		c.Value = exactly("value", games.Int(cmp.Compare(mine, theirs)), "the last charge cannot be attacked")
	}
	if b.target != 3 {
		c.Notes = []string{"A closed form for every state is known only at target=3."}
		return c
	}

	const rootError = 1e-14
	x := cubicRoot(8, -4, -7, 4, 0.75, 1)
	y := cubicRoot(4, -8, 1, 2, 0.5, 1)
	c.Facts = []Figure{
		{Name: "score at energy 1-0", Float: x, Error: rootError, Formula: "a root of 8x³ − 4x² − 7x + 4"},
		{Name: "score at energy 2-1", Float: y, Error: rootError, Formula: "a root of 4y³ − 8y² + y + 2"},
	}
	// A score is wins plus half the draws, so the value is 2·score − 1.
	u := 2*x - 1
	v := 2*y - 1
	if c.Value == nil {
		lead := float64(mine - theirs) // 1 or −1
		c.Value = &Figure{Name: "value", Float: lead * u, Error: rootError, Formula: "from x below"}
		if mine+theirs == 3 {
			c.Value = &Figure{Name: "value", Float: lead * v, Error: rootError, Formula: "from y below"}
		}
	}
	if mixes := bobozanMixes(u, v); mixes[b.start] != nil && !b.reflect {
		c.Opening = []map[string]float64{mixes[b.start], mixes[energies{theirs, mine}]}
	}
	return c
}

// bobozanMixes returns the first player's optimal mix at target 3 without reflect, in the states where it is unique.
// The values at energy 1-0 and 2-1 are u and v.
func bobozanMixes(u, v float64) map[energies]map[string]float64 {
	return map[energies]map[string]float64{
		{0, 0}: {charge: 1},
		{1, 0}: {charge: u, attack: 1 - u},
		{0, 1}: {charge: u, defend: 1 - u},
		{1, 1}: {charge: u / (1 + u + v), attack: v / (1 + u + v), defend: 1 / (1 + u + v)},
		{2, 1}: {charge: v * v, attack: v * (1 - v), defend: 1 - v},
		{1, 2}: {charge: v - u*(1-v)/2, attack: (1 - v) / 2, defend: (1 + u) * (1 - v) / 2},
		{2, 2}: {charge: v / (2 + v), attack: 1 / (2 + v), defend: 1 / (2 + v)},
	}
}

// cubicRoot bisects ax³ + bx² + cx + d, which changes sign once between low and high.
func cubicRoot(a, b, c, d, low, high float64) float64 {
	positive := func(x float64) bool { return float64((float64((float64(a*x)+b)*x)+c)*x)+d > 0 }
	for range 60 {
		middle := (low + high) / 2
		if positive(middle) == positive(low) {
			low = middle
		} else {
			high = middle
		}
	}
	return low
}
