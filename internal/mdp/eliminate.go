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

// factors is an LU factorisation of one component of a chain.
type factors struct {
	states       []int32
	lower, upper [][]term
	leave        []float64 // the pivots
}

// eliminate removes the states of component k one by one, as Grassmann, Taksar and
// Heyman do: a pivot is the sum of the chances of leaving, never 1 minus the chance
// of staying, so nothing cancels however rarely play ends. It returns nil after
// more than budget operations, or when halted.
func (c *Chain) eliminate(k, budget int) *factors {
	states := c.parts.Ranked(k)
	n := len(states)
	f := &factors{states: states, lower: make([][]term, n), upper: make([][]term, n), leave: make([]float64, n)}
	exit := make([]float64, n)
	row := sparseRow{value: make([]float64, n), used: make([]uint64, n/64+1)}
	for i, s := range states {
		row.low, row.high = n, 0
		for e := c.p.Edges[s]; e < c.p.Edges[s+1]; e++ {
			if j := c.parts.Within(k, c.p.Next[e]); j != End {
				row.add(int(j), c.p.Prob[e])
			} else {
				exit[i] += c.p.Prob[e]
			}
		}
		for t, ok := row.pop(); ok; t, ok = row.pop() {
			switch j := int(t.at); {
			case j < i:
				f.lower[i] = append(f.lower[i], t)
				exit[i] += float64(t.chance * exit[j])
				for _, u := range f.upper[j] {
					row.add(int(u.at), float64(t.chance*u.chance))
				}
				budget -= len(f.upper[j])
			case j > i:
				f.upper[i] = append(f.upper[i], t)
				f.leave[i] += t.chance
			}
		}
		if budget < 0 || i%64 == 63 && halted(c.p.Done) {
			return nil
		}
		f.leave[i] = max(f.leave[i]+exit[i], math.SmallestNonzeroFloat64)
		exit[i] /= f.leave[i]
		for j := range f.upper[i] {
			f.upper[i][j].chance /= f.leave[i]
		}
	}
	return f
}

// substitute fills in the totals of one component, which are still zero, from those of later ones.
func (c *Chain) substitute(f *factors, reward, totals []float64) {
	x := make([]float64, len(f.states))
	for i, s := range f.states {
		sum := c.takings(s, reward, totals)
		for _, t := range f.lower[i] {
			sum += float64(t.chance * x[t.at])
		}
		x[i] = sum / f.leave[i]
	}
	for i, s := range slices.Backward(f.states) {
		for _, t := range f.upper[i] {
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

func (r *sparseRow) add(at int, x float64) {
	r.value[at] += x
	r.used[at/64] |= 1 << (at % 64)
	r.low, r.high = min(r.low, at/64), max(r.high, at/64)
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
