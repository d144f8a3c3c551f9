package nplayer

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// An expansion holds what each of a player's actions earns beyond the first of a support, as polynomials in the
// unknowns: the probabilities of all but the first action in each player's support.
//
// They are affine in each opponent's mix, so their coefficients form a tensor with an axis for each opponent. On an
// axis, index 0 stands for the factor 1, and each later index for an unknown. The last axis picks the polynomial.
type expansion struct {
	equations int       // the first so many must be 0; the rest, of unused actions, at most 0
	count     int       // of polynomials
	axes      [][]int   // by opponent, the unknowns
	monomials [][]int   // by row of the tensor, the unknowns that it multiplies
	atZero    []float64 // the tensor about the origin
	slack     float64   // a bound on the rounding error of any sum of terms within the unit box

	// The rest describes the polynomials on one box.
	centred   []float64 // the tensor about the centre, whose first row is the values there
	linear    []float64 // by polynomial, a bound on the terms of degree 1
	remainder []float64 // by polynomial, a bound on the terms of higher degree and on rounding
}

// newExpansion takes the start of each row of payoffs within the opponents' supports, in order, and the player's own
// support.
func newExpansion(payoffs ranked, rows, used []int, axes [][]int) *expansion {
	actions := slices.Clone(used[1:])
	for action := range payoffs.actions {
		if !slices.Contains(used, action) {
			actions = append(actions, action)
		}
	}
	e := &expansion{equations: len(used) - 1, count: len(actions), axes: axes, monomials: [][]int{nil}}
	e.atZero = make([]float64, len(rows)*e.count)
	for f, action := range actions {
		scale := 1e-290
		for _, row := range rows {
			scale = max(scale, -payoffs.regrets[row+action], -payoffs.regrets[row+used[0]])
		}
		for i, row := range rows {
			e.atZero[i*e.count+f] = (payoffs.regrets[row+action] - payoffs.regrets[row+used[0]]) / scale
		}
	}
	e.alongAxes(e.atZero, func(constant, term []float64, _ int) { floats.Sub(term, constant) })

	// An entry of the table is at most 1, and reaches a sum of terms with a total weight of at most growth.
	growth := 1.0
	operations := 8 + len(rows)
	for _, unknowns := range axes {
		var longer [][]int
		for _, monomial := range e.monomials {
			longer = append(longer, monomial)
			for _, unknown := range unknowns {
				longer = append(longer, append(slices.Clip(monomial), unknown))
			}
		}
		e.monomials = longer
		growth *= float64(1 + 2*len(unknowns))
		operations += 3 * len(unknowns)
	}
	e.slack = 0x1p-51 * float64(operations) * growth
	e.centred = make([]float64, len(e.atZero))
	e.linear = make([]float64, e.count)
	e.remainder = make([]float64, e.count)
	return e
}

// alongAxes calls visit with each slab of a tensor that holds an unknown, and the slab that holds 1 in its place.
func (e *expansion) alongAxes(tensor []float64, visit func(constant, term []float64, unknown int)) {
	size := len(tensor)
	for _, unknowns := range e.axes {
		block := size
		size /= len(unknowns) + 1
		for start := 0; start < len(tensor); start += block {
			for i, unknown := range unknowns {
				visit(tensor[start:][:size], tensor[start+(i+1)*size:][:size], unknown)
			}
		}
	}
}

// centre expands the polynomials about the centre of a box.
func (e *expansion) centre(b box) {
	copy(e.centred, e.atZero)
	e.alongAxes(e.centred, func(constant, term []float64, unknown int) {
		floats.AddScaled(constant, b.centre[unknown], term)
	})
	for f := range e.count {
		e.linear[f] = 0
		e.remainder[f] = e.slack
	}
	for row := 1; row < len(e.monomials); row++ {
		weight := 1.0
		for _, unknown := range e.monomials[row] {
			weight *= b.radius[unknown]
		}
		bounds := e.remainder
		if len(e.monomials[row]) == 1 {
			bounds = e.linear
		}
		for f, coefficient := range e.centred[row*e.count:][:e.count] {
			bounds[f] += float64(weight * math.Abs(coefficient))
		}
	}
}

// gradient sets out to the derivatives of a polynomial at the centre.
func (e *expansion) gradient(out []float64, f int) {
	clear(out)
	rows := len(e.monomials)
	for _, unknowns := range e.axes {
		rows /= len(unknowns) + 1
		for i, unknown := range unknowns {
			out[unknown] += e.centred[(i+1)*rows*e.count+f]
		}
	}
}

// excludes reports whether one polynomial fails its condition all over the box.
func (e *expansion) excludes() bool {
	for f, value := range e.centred[:e.count] {
		spread := e.linear[f] + e.remainder[f]
		if value > spread || f < e.equations && value < -spread {
			return true
		}
	}
	return false
}

// isStrict reports whether every unused action earns less all over the box.
func (e *expansion) isStrict() bool {
	for f := e.equations; f < e.count; f++ {
		if e.centred[f]+e.linear[f]+e.remainder[f] >= 0 {
			return false
		}
	}
	return true
}
