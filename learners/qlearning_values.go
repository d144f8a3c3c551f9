package learners

import "math"

// A qPlayer is how one player of a [qLearner] explores and learns.
type qPlayer struct {
	alpha, keep float64 // keep is 1 − alpha
	epsilon     float64 // the chance of exploring at the next move
	decay       float64 // what each move multiplies epsilon by
	fixed       bool    // see fixedQPlayer

	place int // in a strategy, of the action just chosen
}

// age lowers epsilon for the next move. The tiny term keeps it from becoming subnormal, which is slow.
func (p *qPlayer) age() { p.epsilon = float64(p.epsilon*p.decay) + 0x1p-200 }

// blend returns an action's new value.
func (p *qPlayer) blend(old, target float64) float64 {
	return float64(p.keep*old) + float64(p.alpha*target)
}

// A qDecision keeps track of the greatest value at one decision, so that most updates need not look at the others.
type qDecision struct {
	best     float64 // the value of the greedy action
	runnerUp float64 // at least the value of every other action
	reward   float64 // in a markov game, on the first outcome of everyone's greedy play

	first, actions int // its place in a strategy, and its length
	greedy         int // the place of the first action of the greatest value
}

// note takes in the new value at a place in a strategy. It reports whether the greedy action is then known.
func (d *qDecision) note(place int, value float64) bool {
	switch {
	case place == d.greedy:
		d.best = value
	case value > d.best:
		d.runnerUp = d.best
		d.best = value
		d.greedy = place
	case value > d.runnerUp:
		d.runnerUp = value
	}
	return d.best > d.runnerUp
}

// rank finds the greedy action afresh. It compares integers, which the compiler does without branches.
func (d *qDecision) rank(q []float64) {
	values := q[d.first:][:d.actions]
	best := flipNegative(int64(math.Float64bits(math.Inf(-1))))
	runnerUp := best
	greedy := 0
	for action, value := range values {
		key := flipNegative(int64(math.Float64bits(value)))
		if key > best {
			greedy = action
		}
		runnerUp = max(runnerUp, min(key, best))
		best = max(best, key)
	}
	d.best = math.Float64frombits(uint64(flipNegative(best)))
	d.runnerUp = math.Float64frombits(uint64(flipNegative(runnerUp)))
	d.greedy = d.first + greedy
}

// flipNegative turns the bits of floats into integers of the same order, with both zeros at 0, and turns them back.
func flipNegative(bits int64) int64 {
	if bits < 0 {
		bits = math.MinInt64 - bits
	}
	return bits
}
