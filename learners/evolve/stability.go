package evolve

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
)

// stability classifies a rest point by the real parts of its eigenvalues.
//
// With D the derivative of the payoffs and S that of the softmax, the Jacobian within the point's face is S·D for the
// replicator, and λS·D − I for the logit dynamics. For the replicator each unused action adds the eigenvalue uᵢ − ū.
func (f *field) stability(x []float64) Stability {
	slopes := f.payoffSlopes(x)
	face := make([][]int, len(f.populations))
	var signs []int
	f.payoffsAt(f.u, x)
	for i, p := range f.populations {
		mean := dot(p.of(x), p.of(f.u))
		for t := p.first; t < p.first+len(p.Actions); t++ {
			if x[t] > 0 || f.Dynamics == Logit {
				face[i] = append(face[i], t)
			} else {
				signs = append(signs, sign(f.u[t]-mean, 1e-12*(math.Abs(mean)+sizeAt(slopes.RawRowView(t), x))))
			}
		}
	}
	directions := directionsOf(face)
	values, scale, ok := f.eigenvalues(x, slopes, directions)
	if !ok {
		return Undecided
	}
	// Rounding moves a repeated eigenvalue by its square root.
	const rounding = 1e-7
	for _, value := range values {
		signs = append(signs, sign(real(value), rounding*scale))
	}
	leaves := slices.Contains(signs, 1)
	returns := slices.Contains(signs, -1)
	switch {
	case leaves && returns:
		return Saddle
	case leaves:
		return Unstable
	case !slices.Contains(signs, 0):
		return Stable
	case f.Dynamics != Replicator || !f.linear() || len(values) < len(signs):
		return Undecided
	case slices.ContainsFunc(values, func(v complex128) bool { return math.Abs(imag(v)) <= rounding*scale }):
		return Undecided
	case len(values) == 2 && math.Abs(real(values[0])) <= 1e-14*scale, f.isZeroSum(slopes, directions):
		// In the plane, imaginary eigenvalues imply a conserved quantity (Hofbauer and Sigmund, 1998).
		return Centre
	}
	return Undecided
}

func sign(x, tolerance float64) int {
	switch {
	case x > tolerance:
		return 1
	case x < -tolerance:
		return -1
	}
	return 0
}

// sizeAt returns Σ|rowᵢ|xᵢ, the size of the terms of a product.
func sizeAt(row, x []float64) (size float64) {
	for t, share := range x {
		size += float64(math.Abs(row[t]) * share)
	}
	return size
}

// eigenvalues returns those of the dynamics along the directions, and the size of the terms that they came from.
func (f *field) eigenvalues(
	x []float64, slopes *mat.Dense, directions []direction,
) (values []complex128, scale float64, ok bool) {
	n := len(directions)
	if n == 0 {
		return nil, 0, true
	}
	softmax := f.softmaxSlopes(x)
	jacobian := mat.NewDense(n, n, nil)
	for i, row := range directions {
		for j, column := range directions {
			sum, size := 0.0, 0.0
			for t, weight := range softmax.RawRowView(row.to) {
				sum += float64(weight * along(slopes, t, column))
				size += math.Abs(weight * along(slopes, t, column))
			}
			jacobian.Set(i, j, sum)
			scale = max(scale, size)
		}
	}
	if f.Dynamics == Logit {
		jacobian.Scale(f.Selection, jacobian)
		subtractIdentity(jacobian)
		scale = 1 + float64(1e-6*f.Selection*scale) // the eigenvalues lie about −1, even at a high precision
	} else if !f.linear() {
		scale = max(scale, f.largestPayoff()) // a multiple root is found only roughly
	}
	var eigen mat.Eigen
	if !eigen.Factorize(jacobian, mat.EigenNone) {
		return nil, 0, false
	}
	return eigen.Values(nil), scale, true
}

// softmaxSlopes returns the derivative of the shares x by their logarithms: diag(x) − xxᵀ within each population.
func (m *model) softmaxSlopes(x []float64) *mat.Dense {
	slopes := mat.NewDense(m.size, m.size, nil)
	for _, p := range m.populations {
		for a, share := range p.of(x) {
			row := p.of(slopes.RawRowView(p.first + a))
			for b, other := range p.of(x) {
				row[b] = -share * other
			}
			row[a] += share
		}
	}
	return slopes
}

func subtractIdentity(square *mat.Dense) {
	for i := range square.RawMatrix().Rows {
		square.Set(i, i, square.At(i, i)-1)
	}
}

// isZeroSum reports whether a game of two players is zero-sum but for terms that no player's own action changes, and
// for a positive factor between the players. Then the replicator conserves a weighted relative entropy from an inner
// rest point.
func (m *model) isZeroSum(slopes *mat.Dense, directions []direction) bool {
	var own, other []float64
	for _, d := range directions {
		for _, e := range directions {
			if m.symmetric || d.base < e.base {
				own = append(own, along(slopes, d.to, e)-along(slopes, d.base, e))
				other = append(other, along(slopes, e.to, d)-along(slopes, e.base, d))
			}
		}
	}
	ownSize := largestSize(own)
	otherSize := largestSize(other)
	for i := range own {
		if !(math.Abs(own[i]/ownSize+other[i]/otherSize) <= 1e-14) {
			return false
		}
	}
	return true
}
