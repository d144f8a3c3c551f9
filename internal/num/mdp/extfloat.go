package mdp

import "math"

// minPivot is the pivot below which underflow may have lost a significant part of it.
const minPivot = 1e-280

// extFloat is fraction·2^exponent. Its range holds probabilities such as that of 2,000 heads in a row.
type extFloat struct {
	fraction float64
	exponent int
}

func newExtFloat(x float64, exponent int) extFloat {
	fraction, shift := math.Frexp(x)
	return extFloat{fraction, exponent + shift}
}

func (x extFloat) plus(y extFloat) extFloat {
	if x.fraction == 0 || y.fraction != 0 && y.exponent > x.exponent {
		x, y = y, x
	}
	return newExtFloat(x.fraction+math.Ldexp(y.fraction, y.exponent-x.exponent), x.exponent)
}

func (x extFloat) times(y extFloat) extFloat {
	return newExtFloat(x.fraction*y.fraction, x.exponent+y.exponent)
}

func (x extFloat) over(y extFloat) extFloat {
	return newExtFloat(x.fraction/y.fraction, x.exponent-y.exponent)
}

// substituteExtended is substitute for factors that underflowed. It uses only their
// sparsity pattern, and repeats the elimination in extFloat.
func (c *Chain) substituteExtended(f *factors, reward, totals []float64) {
	n := len(f.states)
	k := int(c.parts.Of[f.states[0]])
	_, position := c.eliminationOrder(k)
	row := make([]extFloat, n)
	exit := make([]extFloat, n)
	x := make([]extFloat, n)
	upper := make([][]extFloat, n)
	for i, s := range f.states {
		if cancelled(c.p.Done) {
			return
		}
		x[i] = newExtFloat(c.rhs(s, reward, totals), 0)
		for e := c.p.Edges[s]; e < c.p.Edges[s+1]; e++ {
			sum := &exit[i]
			if j := c.parts.IndexIn(k, c.p.Next[e]); j != End {
				sum = &row[position[j]]
			}
			*sum = sum.plus(newExtFloat(c.p.Prob[e], 0))
		}
		for _, t := range f.lower.row(i) {
			prob := row[t.at]
			row[t.at] = extFloat{}
			exit[i] = exit[i].plus(prob.times(exit[t.at]))
			x[i] = x[i].plus(prob.times(x[t.at]))
			for j, u := range f.upper.row(int(t.at)) {
				row[u.at] = row[u.at].plus(prob.times(upper[t.at][j]))
			}
		}
		leave := exit[i]
		for _, u := range f.upper.row(i) {
			leave = leave.plus(row[u.at])
		}
		for _, u := range f.upper.row(i) {
			upper[i] = append(upper[i], row[u.at].over(leave))
			row[u.at] = extFloat{}
		}
		row[i] = extFloat{}
		exit[i] = exit[i].over(leave)
		x[i] = x[i].over(leave)
	}
	for i := n - 1; i >= 0; i-- {
		for j, u := range f.upper.row(i) {
			x[i] = x[i].plus(upper[i][j].times(x[u.at]))
		}
		totals[f.states[i]] = math.Ldexp(x[i].fraction, x[i].exponent)
	}
}
