package mdp

import (
	"math"
	"slices"
)

// tangle is a component's linear system, with each row divided by its chance of leaving its state.
type tangle struct {
	start []int32
	terms []term
	exit  []float64
}

// iterate fills in the totals of component k by restarted generalized conjugate residuals,
// and reports whether that converged. Play mixes quickly in a component that elimination
// fills in, so the one slow direction is nearly constant, and each restart begins with it.
func (c *Chain) iterate(k int, reward, totals []float64) bool {
	const restarts, directions, wanted, enough = 40, 20, 1e-10, 1e-4
	states := c.parts.Members(k)
	t, residual := c.tangleOf(k, reward, totals)
	unit := max(slices.Max(residual), -slices.Min(residual))
	if unit == 0 {
		return true
	}
	for i := range residual {
		residual[i] /= unit
	}
	x := make([]float64, len(states))
	var steps, images [][]float64
	first := norm(residual)
	for restart, before := 0, math.Inf(1); restart < restarts && norm(residual) < 0.9*before; restart++ {
		before = norm(residual)
		for j := 0; j < directions && norm(residual) > wanted*first && !halted(c.p.Done); j++ {
			if j == len(steps) {
				steps, images = append(steps, make([]float64, len(x))), append(images, make([]float64, len(x)))
			}
			step, image := steps[j], images[j]
			t.direction(step, residual, j == 0)
			t.apply(image, step)
			for i := range j {
				overlap := dot(image, images[i])
				addScaled(image, -overlap, images[i])
				addScaled(step, -overlap, steps[i])
			}
			if length := norm(image); length > 0 {
				for i := range image {
					image[i], step[i] = image[i]/length, step[i]/length
				}
			}
			along := dot(residual, image)
			addScaled(x, along, step)
			addScaled(residual, -along, image)
		}
	}
	if !(norm(residual) <= enough*first) {
		return false
	}
	for i, s := range states {
		totals[s] = x[i] * unit
	}
	return true
}

// tangleOf numbers the states as Members does, so that a sweep meets successors first.
func (c *Chain) tangleOf(k int, reward, totals []float64) (t tangle, right []float64) {
	states := c.parts.Members(k)
	position := make([]int32, len(states))
	for i, s := range states {
		position[c.parts.Within(k, s)] = int32(i)
	}
	t, right = tangle{start: []int32{0}, exit: make([]float64, len(states))}, make([]float64, len(states))
	for i, s := range states {
		leave := 0.0
		for e := c.p.Edges[s]; e < c.p.Edges[s+1]; e++ {
			if c.p.Next[e] == s {
				continue
			}
			leave += c.p.Prob[e]
			if j := c.parts.Within(k, c.p.Next[e]); j == End {
				t.exit[i] += c.p.Prob[e]
			} else {
				t.terms = append(t.terms, term{position[j], c.p.Prob[e]})
			}
		}
		for j := int(t.start[i]); j < len(t.terms); j++ {
			t.terms[j].chance /= leave
		}
		t.start, t.exit[i], right[i] = append(t.start, int32(len(t.terms))), t.exit[i]/leave, c.takings(s, reward, totals)/leave
	}
	return t, right
}

// direction sets step to all ones, or to what Gauss–Seidel sweeps make of the residual.
func (t *tangle) direction(step, residual []float64, constant bool) {
	if constant {
		for i := range step {
			step[i] = 1
		}
		return
	}
	clear(step)
	for range 3 {
		for i, sum := range residual {
			for _, u := range t.terms[t.start[i]:t.start[i+1]] {
				sum += float64(u.chance * step[u.at])
			}
			step[i] = sum
		}
	}
}

func (t *tangle) apply(image, x []float64) {
	for i, here := range x {
		sum := float64(t.exit[i] * here)
		for _, u := range t.terms[t.start[i]:t.start[i+1]] {
			sum += float64(u.chance * (here - x[u.at]))
		}
		image[i] = sum
	}
}

func norm(x []float64) float64 { return math.Sqrt(dot(x, x)) }

func dot(x, y []float64) (sum float64) {
	for i, v := range x {
		sum += float64(v * y[i])
	}
	return sum
}

func addScaled(y []float64, a float64, x []float64) {
	for i, v := range x {
		y[i] += float64(a * v)
	}
}
