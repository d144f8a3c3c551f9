package mdp

import (
	"math"
	"math/bits"
	"slices"
)

type term struct {
	at     int32 // a position in factors.states
	chance float64
}

// rows is a sparse matrix that grows row by row.
type rows struct {
	terms []term
	ends  []int
}

func (r *rows) row(i int) []term {
	if i == 0 {
		return r.terms[:r.ends[0]]
	}
	return r.terms[r.ends[i-1]:r.ends[i]]
}

func (r *rows) closeRow() { r.ends = append(r.ends, len(r.terms)) }

// factors is an LU factorisation of one component of a chain.
type factors struct {
	states       []int32
	lower, upper rows
	leave        []float64 // the pivots
}

// eliminate removes the states of component k one by one, as Grassmann, Taksar and
// Heyman do: a pivot is the sum of the chances of leaving, never 1 minus the chance
// of staying, so nothing cancels however rarely play ends. It returns nil if that
// would take more than budget operations, or when halted.
func (c *Chain) eliminate(k int, budget float64) *factors {
	states, position := c.hubsLast(k)
	n := len(states)
	f := &factors{states: states, leave: make([]float64, n)}
	f.lower, f.upper = rows{make([]term, 0, 2*n), make([]int, 0, n)}, rows{make([]term, 0, 4*n), make([]int, 0, n)}
	exit := make([]float64, n)
	row := sparseRow{value: make([]float64, n), used: make([]uint64, n/64+1)}
	recent := 0.0 // operations a row
	for i, s := range states {
		row.low, row.high = n, 0
		for e := c.p.Edges[s]; e < c.p.Edges[s+1]; e++ {
			if j := c.parts.Within(k, c.p.Next[e]); j != End {
				row.add(position[j], c.p.Prob[e])
			} else {
				exit[i] += c.p.Prob[e]
			}
		}
		work := 0
		for t, ok := row.pop(); ok; t, ok = row.pop() {
			switch j := int(t.at); {
			case j < i:
				f.lower.terms = append(f.lower.terms, t)
				exit[i] += float64(t.chance * exit[j])
				work += row.addRow(f.upper.row(j), t.chance)
			case j > i:
				f.upper.terms = append(f.upper.terms, t)
				f.leave[i] += t.chance
			}
		}
		budget, recent = budget-float64(work), recent+float64((float64(work)-recent)/32)
		if recent*float64(n-i-1) > 2*budget || i%64 == 63 && halted(c.p.Done) {
			return nil
		}
		f.lower.closeRow()
		f.upper.closeRow()
		f.leave[i] = max(f.leave[i]+exit[i], math.SmallestNonzeroFloat64)
		exit[i] /= f.leave[i]
		for j := range f.upper.row(i) {
			f.upper.row(i)[j].chance /= f.leave[i]
		}
	}
	return f
}

// hubsLast orders the states of component k for elimination, and gives the position of each Ranked one.
// A state that many lead to, like the start of a turn in a dice game, would fill in all their rows.
func (c *Chain) hubsLast(k int) (states, position []int32) {
	ranked := c.parts.Ranked(k)
	position = make([]int32, len(ranked)) // at first, how many edges lead there
	edges := 0
	for _, s := range ranked {
		for _, t := range c.p.Targets(s) {
			if j := c.parts.Within(k, t); j != End {
				position[j]++
				edges++
			}
		}
	}
	incoming, many := slices.Clone(position), int32(2+3*edges/len(ranked))
	states = make([]int32, 0, len(ranked))
	for _, hubs := range []bool{false, true} {
		for j, s := range ranked {
			if incoming[j] > many == hubs {
				position[j], states = int32(len(states)), append(states, s)
			}
		}
	}
	return states, position
}

// substitute fills in the totals of one component, which are still zero, from those of later ones.
func (c *Chain) substitute(f *factors, reward, totals []float64) {
	if slices.Min(f.leave) < faintPivot {
		c.substituteFaintly(f, reward, totals)
		return
	}
	x := make([]float64, len(f.states))
	for i, s := range f.states {
		sum := c.takings(s, reward, totals)
		for _, t := range f.lower.row(i) {
			sum += float64(t.chance * x[t.at])
		}
		x[i] = sum / f.leave[i]
	}
	for i, s := range slices.Backward(f.states) {
		for _, t := range f.upper.row(i) {
			x[i] += float64(t.chance * x[t.at])
		}
		totals[s] = x[i]
	}
}

// sparseRow hands out its entries from left to right while new ones arrive to the right.
type sparseRow struct {
	value     []float64
	used      []uint64
	low, high int // the words of used that may have bits set
}

func (r *sparseRow) add(at int32, x float64) {
	r.value[at] += x
	r.used[at>>6] |= 1 << (at & 63)
	r.low, r.high = min(r.low, int(at>>6)), max(r.high, int(at>>6))
}

// addRow adds a multiple of terms, which are in order and to the right, and returns their number.
func (r *sparseRow) addRow(terms []term, multiple float64) int {
	if len(terms) == 0 {
		return 0
	}
	value, word, set := r.value, terms[0].at>>6, uint64(0)
	for _, t := range terms {
		if t.at>>6 != word {
			r.used[word] |= set
			word, set = t.at>>6, 0
		}
		value[t.at] += float64(multiple * t.chance)
		set |= 1 << (t.at & 63)
	}
	r.used[word] |= set
	r.high = max(r.high, int(word))
	return len(terms)
}

func (r *sparseRow) pop() (term, bool) {
	for ; r.low <= r.high; r.low++ {
		if word := r.used[r.low]; word != 0 {
			at := r.low*64 + bits.TrailingZeros64(word)
			t := term{int32(at), r.value[at]}
			r.used[r.low], r.value[at] = word&(word-1), 0
			return t, true
		}
	}
	return term{}, false
}
