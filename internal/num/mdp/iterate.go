package mdp

import (
	"math"
	"slices"

	"github.com/nashlab/nashlab/internal/num/vec"
)

// tangle is a component's linear system, with each row divided by its chance of leaving its state.
type tangle struct {
	rows
	exit, leave []float64
	done        <-chan struct{}
	hopeless    bool // elimination was tried after all, and given up
}

// iterate fills in the totals of component k, and reports whether it converged.
func (c *Chain) iterate(k int, reward, totals []float64, wanted float64) bool {
	t, states := c.tangleOf(k), c.parts.Members(k)
	right := make([]float64, len(states))
	for i, s := range states {
		right[i] = c.takings(s, reward, totals) / t.leave[i]
	}
	x, left := t.solve(right, wanted)
	for i, s := range states {
		totals[s] = x[i]
	}
	return left <= max(wanted, 1e-4)
}

// drains reports whether play provably leaves component k within 1e13 moves or so. If it
// does not, a small residual can hide a large error, and iteration is not to be trusted.
func (c *Chain) drains(k int) bool {
	t := c.tangleOf(k)
	image := slices.Repeat([]float64{1}, len(t.exit))
	moves, _ := t.solve(image, 0.4/norm(image))
	t.apply(image, moves)
	return slices.Min(image) >= 0.5 && slices.Max(moves) <= 1e13
}

// solve uses restarted generalized conjugate residuals, and returns the share of the residual that is
// left in place of the right-hand side. Play mixes quickly in a component that elimination fills
// in, so the one slow direction is nearly constant, and each restart begins with it.
func (t *tangle) solve(residual []float64, wanted float64) (x []float64, left float64) {
	const restarts, directions = 40, 20
	x = make([]float64, len(residual))
	unit := max(slices.Max(residual), -slices.Min(residual))
	if unit == 0 {
		return x, 0
	}
	for i := range residual {
		residual[i] /= unit
	}
	var steps, images [][]float64
	first := norm(residual)
	for restart, before := 0, math.Inf(1); restart < restarts && norm(residual) < 0.9*before; restart++ {
		before = norm(residual)
		for j := 0; j < directions && norm(residual) > wanted*first && !halted(t.done); j++ {
			if j == len(steps) {
				steps, images = append(steps, make([]float64, len(x))), append(images, make([]float64, len(x)))
			}
			step, image := steps[j], images[j]
			t.direction(step, residual, j == 0)
			t.apply(image, step)
			for i := range j {
				overlap := vec.DotInOrder(image, images[i])
				vec.AddScaled(image, -overlap, images[i])
				vec.AddScaled(step, -overlap, steps[i])
			}
			if length := norm(image); length > 0 {
				for i := range image {
					image[i], step[i] = image[i]/length, step[i]/length
				}
			}
			along := vec.DotInOrder(residual, image)
			vec.AddScaled(x, along, step)
			vec.AddScaled(residual, -along, image)
		}
	}
	for i := range x {
		x[i] *= unit
	}
	return x, norm(residual) / first
}

// tangleOf numbers the states as Members does, so that a sweep meets successors first.
func (c *Chain) tangleOf(k int) *tangle {
	if c.tangles[k] != nil {
		return c.tangles[k]
	}
	states := c.parts.Members(k)
	position := make([]int32, len(states))
	for i, s := range states {
		position[c.parts.Within(k, s)] = int32(i)
	}
	t := &tangle{exit: make([]float64, len(states)), leave: make([]float64, len(states)), done: c.p.Done}
	for i, s := range states {
		for e := c.p.Edges[s]; e < c.p.Edges[s+1]; e++ {
			if c.p.Next[e] == s {
				continue
			}
			t.leave[i] += c.p.Prob[e]
			if j := c.parts.Within(k, c.p.Next[e]); j == End {
				t.exit[i] += c.p.Prob[e]
			} else {
				t.terms = append(t.terms, term{position[j], c.p.Prob[e]})
			}
		}
		t.closeRow()
		t.exit[i] /= t.leave[i]
		for j := range t.row(i) {
			t.row(i)[j].chance /= t.leave[i]
		}
	}
	c.tangles[k] = t
	return t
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
			for _, u := range t.row(i) {
				sum += float64(u.chance * step[u.at])
			}
			step[i] = sum
		}
	}
}

func (t *tangle) apply(image, x []float64) {
	for i, here := range x {
		sum := float64(t.exit[i] * here)
		for _, u := range t.row(i) {
			sum += float64(u.chance * (here - x[u.at]))
		}
		image[i] = sum
	}
}

func norm(x []float64) float64 { return math.Sqrt(vec.DotInOrder(x, x)) }
