package tree

import (
	"math/big"
	"slices"
)

// A chart gives coordinates to a seat's plans, with a pure strategy at the origin. That
// strategy's sequences are the defaults. The chances z of all others are the
// coordinates, and a default gets what they leave. The equations of the sequence form
// thus become inequalities, one a decision, and no variable is free of sign:
//
//	z ≥ 0,  limit(k)·z ≤ 0 or 1
type chart struct {
	*seat
	defaults []int // by decision
	others   []int // by coordinate: its sequence
	owner    []int // by sequence: its decision
	place    []int // by sequence: its coordinate, or -1
}

func newChart(own *seat, defaults []int) *chart {
	c := &chart{seat: own, defaults: defaults, owner: make([]int, own.size), place: slices.Repeat([]int{-1}, own.size)}
	for k, d := range own.decisions {
		for a := d.first; a < d.first+d.count; a++ {
			c.owner[a] = k
			if a != defaults[k] {
				c.place[a], c.others = len(c.others), append(c.others, a)
			}
		}
	}
	return c
}

// charts returns coordinates for two seats, such that the second's origin is a best
// response to the first's. Against uniform play, both are as good as that allows.
func (f *form) charts() [2]*chart {
	uniform := f.uniform()
	first := f.respond(0, uniform)
	second := f.respond(1, [][]*big.Rat{f.seats[0].purePlan(first), nil}, uniform)
	return [2]*chart{newChart(&f.seats[0], first), newChart(&f.seats[1], second)}
}

// limit tells term the coefficients of the inequality that keeps the chance of a
// decision's default from falling below zero, and returns its right-hand side.
func (c *chart) limit(k int, term func(coordinate int, coefficient int64)) int64 {
	for {
		d := c.decisions[k]
		for _, j := range c.place[d.first:][:d.count] {
			if j >= 0 {
				term(j, 1)
			}
		}
		if d.parent == 0 {
			return 1
		}
		if j := c.place[d.parent]; j >= 0 {
			term(j, -1)
			return 0
		}
		k = c.owner[d.parent]
	}
}

// plan returns the plan at the coordinates z.
func (c *chart) plan(z []*big.Rat) []*big.Rat {
	plan := c.emptyPlan()
	for k, d := range c.decisions {
		rest := new(big.Rat).Set(plan[d.parent])
		for a := d.first; a < d.first+d.count; a++ {
			if j := c.place[a]; j >= 0 {
				plan[a] = z[j]
				rest.Sub(rest, z[j])
			}
		}
		plan[c.defaults[k]] = rest
	}
	return plan
}

// nearPlan returns a plan near coordinates that may be a little outside their limits.
func (c *chart) nearPlan(z []float64) []*big.Rat {
	const whole = 1 << 60
	shares := make([]int64, c.size)
	shares[0] = whole
	for k, d := range c.decisions {
		rest := shares[d.parent]
		for a := d.first; a < d.first+d.count; a++ {
			if j := c.place[a]; j >= 0 && z[j] > 0 {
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
func (c *chart) reduce(line []big.Int, step int) {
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

// A bilinear function of two seats' coordinates is a payoff. It is indexed by their
// sequences, of which the empty one stands for the constant 1.
type bilinear struct {
	cells []big.Int
	width int
}

func (m bilinear) at(own, other int) *big.Int { return &m.cells[own*m.width+other] }

// payoff returns the payoff of the seat own.
func payoff(own, other *chart) bilinear {
	m := bilinear{make([]big.Int, own.size*other.size), other.size}
	for end, weight := range own.weights {
		cell := m.at(int(own.last[end]), int(other.last[end]))
		cell.Add(cell, weight)
	}
	for a := range own.size {
		other.reduce(m.cells[a*m.width:], 1)
	}
	for b := range other.size {
		if b == 0 || other.place[b] >= 0 {
			own.reduce(m.cells[b:], m.width)
		}
	}
	return m
}
