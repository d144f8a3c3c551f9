package tree

import (
	"math/big"
	"slices"
)

// A reducedSequenceForm is a player's sequence form with its equations eliminated. One pure strategy is put at the
// origin, and its sequences are the defaults. The probabilities z of all other sequences are the coordinates, and a
// default has the probability of its parent less that of its siblings. The equations thus become inequalities, one a
// decision, and every variable is non-negative:
//
//	z ≥ 0,  E·z ≤ e,  where each entry of e is 0 or 1
type reducedSequenceForm struct {
	*playerSequences
	defaults   []int // by decision
	sequences  []int // by coordinate: its sequence
	owner      []int // by sequence: its decision
	coordinate []int // by sequence: its coordinate, or -1
}

func newReducedSequenceForm(own *playerSequences, defaults []int) *reducedSequenceForm {
	c := &reducedSequenceForm{
		playerSequences: own,
		defaults:        defaults,
		owner:           make([]int, own.size),
		coordinate:      slices.Repeat([]int{-1}, own.size),
	}
	for k, d := range own.decisions {
		for a := d.first; a < d.first+d.count; a++ {
			c.owner[a] = k
			if a != defaults[k] {
				c.coordinate[a] = len(c.sequences)
				c.sequences = append(c.sequences, a)
			}
		}
	}
	return c
}

// reduced returns the reduced forms of two players, such that the second's origin is a best response to the first's.
// Subject to that, both origins are best responses to uniform play.
func (f *sequenceForm) reduced() [2]*reducedSequenceForm {
	uniform := f.uniform()
	first := f.bestResponse(0, uniform)
	second := f.bestResponse(1, [][]*big.Rat{f.players[0].purePlan(first), nil}, uniform)
	return [2]*reducedSequenceForm{
		newReducedSequenceForm(&f.players[0], first),
		newReducedSequenceForm(&f.players[1], second),
	}
}

// constraint is row k of E·z ≤ e, which keeps the probability of decision k's default from falling below zero. It calls
// term with each coefficient, and returns the right-hand side.
func (c *reducedSequenceForm) constraint(k int, term func(coordinate int, coefficient int64)) int64 {
	for {
		d := c.decisions[k]
		for _, j := range c.coordinate[d.first:][:d.count] {
			if j >= 0 {
				term(j, 1)
			}
		}
		if d.parent == 0 {
			return 1
		}
		if j := c.coordinate[d.parent]; j >= 0 {
			term(j, -1)
			return 0
		}
		k = c.owner[d.parent]
	}
}

// plan returns the plan at the coordinates z.
func (c *reducedSequenceForm) plan(z []*big.Rat) []*big.Rat {
	plan := c.emptyPlan()
	for k, d := range c.decisions {
		rest := new(big.Rat).Set(plan[d.parent])
		for a := d.first; a < d.first+d.count; a++ {
			if j := c.coordinate[a]; j >= 0 {
				plan[a] = z[j]
				rest.Sub(rest, z[j])
			}
		}
		plan[c.defaults[k]] = rest
	}
	return plan
}

// roundedPlan returns a plan near coordinates that may violate their constraints by rounding.
func (c *reducedSequenceForm) roundedPlan(z []float64) []*big.Rat {
	const whole = 1 << 60
	shares := make([]int64, c.size)
	shares[0] = whole
	for k, d := range c.decisions {
		rest := shares[d.parent]
		for a := d.first; a < d.first+d.count; a++ {
			if j := c.coordinate[a]; j >= 0 && z[j] > 0 {
				shares[a] = min(int64(min(z[j], 1)*whole), rest)
				rest -= shares[a]
			}
		}
		shares[c.defaults[k]] = rest
	}
	plan := make([]*big.Rat, c.size)
	for a, share := range shares {
		plan[a] = big.NewRat(share, whole)
	}
	return plan
}

// reduce turns a linear function of plans, whose coefficients lie step apart, into one
// of coordinates. Sequence 0 gets the constant, and each sequence with a coordinate
// what it gains over its default when defaults follow.
func (c *reducedSequenceForm) reduce(line []big.Int, step int) {
	for k, d := range slices.Backward(c.decisions) {
		base := &line[c.defaults[k]*step]
		if base.Sign() == 0 {
			continue
		}
		line[d.parent*step].Add(&line[d.parent*step], base)
		for a := d.first; a < d.first+d.count; a++ {
			if a != c.defaults[k] {
				line[a*step].Sub(&line[a*step], base)
			}
		}
	}
}

// A bilinear function of two players' coordinates is a payoff. It is indexed by their
// sequences, of which the empty one stands for the constant 1.
type bilinear struct {
	cells []big.Int
	width int
}

func (m bilinear) at(own, other int) *big.Int { return &m.cells[own*m.width+other] }

// payoff returns the payoff of the player own, in both players' coordinates.
func payoff(own, other *reducedSequenceForm) bilinear {
	m := bilinear{make([]big.Int, own.size*other.size), other.size}
	for leaf, weight := range own.weights {
		cell := m.at(int(own.last[leaf]), int(other.last[leaf]))
		cell.Add(cell, weight)
	}
	for a := range own.size {
		other.reduce(m.cells[a*m.width:], 1)
	}
	for b := range other.size {
		if b == 0 || other.coordinate[b] >= 0 {
			own.reduce(m.cells[b:], m.width)
		}
	}
	return m
}
