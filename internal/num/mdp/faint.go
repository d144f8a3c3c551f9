package mdp

import "math"

// faintPivot is the chance of leaving below which underflow may have eaten a part of it that matters.
const faintPivot = 1e-280

// faint is a float with an exponent of its own, for chances such as that of 2,000 heads in a row.
type faint struct {
	fraction float64
	exponent int
}

func newFaint(x float64, exponent int) faint {
	fraction, more := math.Frexp(x)
	return faint{fraction, exponent + more}
}

func (x faint) plus(y faint) faint {
	if x.fraction == 0 || y.fraction != 0 && y.exponent > x.exponent {
		x, y = y, x
	}
	return newFaint(x.fraction+math.Ldexp(y.fraction, y.exponent-x.exponent), x.exponent)
}

func (x faint) times(y faint) faint { return newFaint(x.fraction*y.fraction, x.exponent+y.exponent) }

func (x faint) over(y faint) faint { return newFaint(x.fraction/y.fraction, x.exponent-y.exponent) }

// substituteFaintly is substitute for factors that underflowed. It uses only their
// pattern, and eliminates again in numbers that cannot.
func (c *Chain) substituteFaintly(f *factors, reward, totals []float64) {
	n, k := len(f.states), int(c.parts.Of[f.states[0]])
	_, position := c.hubsLast(k)
	row, exit, x, upper := make([]faint, n), make([]faint, n), make([]faint, n), make([][]faint, n)
	for i, s := range f.states {
		x[i] = newFaint(c.takings(s, reward, totals), 0)
		for e := c.p.Edges[s]; e < c.p.Edges[s+1]; e++ {
			sum := &exit[i]
			if j := c.parts.Within(k, c.p.Next[e]); j != End {
				sum = &row[position[j]]
			}
			*sum = sum.plus(newFaint(c.p.Prob[e], 0))
		}
		for _, t := range f.lower.row(i) {
			chance := row[t.at]
			row[t.at], exit[i], x[i] = faint{}, exit[i].plus(chance.times(exit[t.at])), x[i].plus(chance.times(x[t.at]))
			for j, u := range f.upper.row(int(t.at)) {
				row[u.at] = row[u.at].plus(chance.times(upper[t.at][j]))
			}
		}
		leave := exit[i]
		for _, u := range f.upper.row(i) {
			leave = leave.plus(row[u.at])
		}
		for _, u := range f.upper.row(i) {
			upper[i], row[u.at] = append(upper[i], row[u.at].over(leave)), faint{}
		}
		row[i], exit[i], x[i] = faint{}, exit[i].over(leave), x[i].over(leave)
	}
	for i := n - 1; i >= 0; i-- {
		for j, u := range f.upper.row(i) {
			x[i] = x[i].plus(upper[i][j].times(x[u.at]))
		}
		totals[f.states[i]] = math.Ldexp(x[i].fraction, x[i].exponent)
	}
}
