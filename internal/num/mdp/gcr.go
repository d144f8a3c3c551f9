package mdp

import (
	"math"
	"slices"

	"github.com/nashlab/nashlab/internal/num/vec"
)

// linearSystem is A = I − P for one component of a chain. Self-loops are left out, and each row is divided by the
// probability of leaving its state, so that the diagonal is 1.
type linearSystem struct {
	sparseMatrix // P

	exit  []float64 // the probability of leaving the component, divided likewise
	leave []float64 // what each row was divided by
	done  <-chan struct{}

	eliminationFailed bool // so it is not tried again
}

// iterate sets the totals of component k by GCR, and reports whether that converged.
func (c *Chain) iterate(k int, reward, totals []float64, tolerance float64) bool {
	a := c.systemOf(k)
	states := c.parts.Members(k)
	b := make([]float64, len(states))
	for i, s := range states {
		b[i] = c.rhs(s, reward, totals) / a.leave[i]
	}
	x, relativeResidual := a.solve(b, tolerance)
	for i, s := range states {
		totals[s] = x[i]
	}
	return relativeResidual <= max(tolerance, 1e-4)
}

// exitsSoon reports whether play provably leaves component k within 1e13 moves or so. If it does not, the system is
// ill-conditioned: a small residual can hide a large error.
//
// A⁻¹ has no negative entry, and A⁻¹·1 is the expected number of moves. So any x with Ax ≥ 1/2 bounds that by 2x.
func (c *Chain) exitsSoon(k int) bool {
	a := c.systemOf(k)
	b := slices.Repeat([]float64{1}, len(a.exit))
	moves, _ := a.solve(b, 0.4/norm(b))
	a.multiply(b, moves)
	return slices.Min(b) >= 0.5 && slices.Max(moves) <= 1e13
}

// solve solves Ax = b by restarted GCR (Eisenstat, Elman and Schultz, 1983), and overwrites b. Each step takes a
// direction d, makes Ad orthonormal to the images of the earlier ones, and minimises the residual r along it:
//
//	α = r·Ad,  x += α·d,  r −= α·Ad
//
// The directions are preconditioned residuals, but for the first after each restart, which is constant: play mixes
// quickly in a component that elimination fills in, so the one mode that converges slowly is nearly constant.
func (a *linearSystem) solve(b []float64, tolerance float64) (x []float64, relativeResidual float64) {
	const maxRestarts, maxDirections = 40, 20
	x = make([]float64, len(b))
	unit := max(slices.Max(b), -slices.Min(b))
	if unit == 0 {
		return x, 0
	}
	residual := b
	for i := range residual {
		residual[i] /= unit
	}
	var directions, images [][]float64
	initial := norm(residual)
	previous := math.Inf(1) // the norm at the last restart
	for restart := 0; restart < maxRestarts && norm(residual) < 0.9*previous; restart++ {
		previous = norm(residual)
		for j := 0; j < maxDirections && norm(residual) > tolerance*initial && !cancelled(a.done); j++ {
			if j == len(directions) {
				directions = append(directions, make([]float64, len(x)))
				images = append(images, make([]float64, len(x)))
			}
			if j == 0 {
				for i := range directions[j] {
					directions[j][i] = 1
				}
			} else {
				a.precondition(directions[j], residual)
			}
			a.multiply(images[j], directions[j])
			orthonormalize(images, directions, j)
			alpha := vec.DotInOrder(residual, images[j])
			vec.AddScaled(x, alpha, directions[j])
			vec.AddScaled(residual, -alpha, images[j])
		}
	}
	for i := range x {
		x[i] *= unit
	}
	return x, norm(residual) / initial
}

// orthonormalize makes images[j] orthonormal to those before it by modified Gram–Schmidt,
// and changes directions[j] alike so that it keeps that image.
func orthonormalize(images, directions [][]float64, j int) {
	image := images[j]
	direction := directions[j]
	for i := range j {
		overlap := vec.DotInOrder(image, images[i])
		vec.AddScaled(image, -overlap, images[i])
		vec.AddScaled(direction, -overlap, directions[i])
	}
	if length := norm(image); length > 0 {
		for i := range image {
			image[i] /= length
			direction[i] /= length
		}
	}
}

// systemOf returns the system of component k. It numbers the states as Members does,
// so that a Gauss–Seidel sweep meets successors first.
func (c *Chain) systemOf(k int) *linearSystem {
	if c.systems[k] != nil {
		return c.systems[k]
	}
	states := c.parts.Members(k)
	position := make([]int32, len(states))
	for i, s := range states {
		position[c.parts.IndexIn(k, s)] = int32(i)
	}
	a := &linearSystem{exit: make([]float64, len(states)), leave: make([]float64, len(states)), done: c.p.Done}
	for i, s := range states {
		for e := c.p.Edges[s]; e < c.p.Edges[s+1]; e++ {
			if c.p.Next[e] == s {
				continue
			}
			a.leave[i] += c.p.Prob[e]
			if j := c.parts.IndexIn(k, c.p.Next[e]); j == End {
				a.exit[i] += c.p.Prob[e]
			} else {
				a.terms = append(a.terms, term{position[j], c.p.Prob[e]})
			}
		}
		a.closeRow()
		a.exit[i] /= a.leave[i]
		for j := range a.row(i) {
			a.row(i)[j].prob /= a.leave[i]
		}
	}
	c.systems[k] = a
	return a
}

// precondition sets out to three Gauss–Seidel sweeps on A·out = residual, from 0.
func (a *linearSystem) precondition(out, residual []float64) {
	clear(out)
	for range 3 {
		for i, sum := range residual {
			for _, t := range a.row(i) {
				sum += float64(t.prob * out[t.at])
			}
			out[i] = sum
		}
	}
}

// multiply sets image to Ax. It sums differences of x, so that a tiny exit is not lost in 1 − Σ P.
func (a *linearSystem) multiply(image, x []float64) {
	for i, here := range x {
		sum := float64(a.exit[i] * here)
		for _, t := range a.row(i) {
			sum += float64(t.prob * (here - x[t.at]))
		}
		image[i] = sum
	}
}

func norm(x []float64) float64 { return math.Sqrt(vec.DotInOrder(x, x)) }
