package evolve

import (
	"context"
	"math"

	"github.com/nashlab/nashlab/internal/fault"
	"github.com/nashlab/nashlab/internal/num/portable"
	"github.com/nashlab/nashlab/internal/text"
)

// The Runge–Kutta pair of Dormand and Prince (1980). The last stage is the solution of fifth order, and errorWeights
// give its difference from that of fourth.
var (
	stageWeights = [][]float64{
		{1.0 / 5},
		{3.0 / 40, 9.0 / 40},
		{44.0 / 45, -56.0 / 15, 32.0 / 9},
		{19372.0 / 6561, -25360.0 / 2187, 64448.0 / 6561, -212.0 / 729},
		{9017.0 / 3168, -355.0 / 33, 46732.0 / 5247, 49.0 / 176, -5103.0 / 18656},
		{35.0 / 384, 0, 500.0 / 1113, 125.0 / 192, -2187.0 / 6784, 11.0 / 84},
	}
	errorWeights = []float64{71.0 / 57600, 0, -71.0 / 16695, 71.0 / 1920, -17253.0 / 339200, 22.0 / 525, -1.0 / 40}
)

const (
	stepTolerance = 1e-13 // of a coordinate in one step, and relative beyond 1
	pathWork      = 1e9   // the most steps times the cost of each
	leastPoints   = 200   // of a path
	mostPoints    = 2000
	restInterval  = 2000 // steps between tests of whether the shares have come to rest
)

// A stepper holds the coordinates y, and the slopes of one step from there.
type stepper struct {
	*field
	y, next []float64
	slopes  [7][]float64
}

// follow integrates from the shares start for the options' time.
func (f *field) follow(ctx context.Context, start []float64) (path Path, err error) {
	s := stepper{field: f, y: f.coordinates(start), next: make([]float64, f.size)}
	for i := range s.slopes {
		s.slopes[i] = make([]float64, f.size)
	}
	f.slope(s.slopes[0], s.y)
	path.add(0, f.split(start))
	earlier := f.coordinates(start)
	mostSteps := int(pathWork / float64(f.cost()+60*f.size))
	h := 1e-3 / max(largestSize(s.slopes[0]), 1/f.Time)
	taken, stride := 0, 1
	for tried, now := 1, 0.0; now < f.Time; tried++ {
		h = min(h, f.Time/leastPoints, f.Time-now)
		excess := s.try(h)
		if excess <= 1 {
			s.accept()
			now += h
			taken++
			if taken%stride == 0 && now < f.Time {
				path.add(now, f.split(f.normalized(f.sharesAt(s.y))))
			}
			if len(path.Times) > mostPoints {
				path.thin()
				stride *= 2
			}
		}
		h *= min(max(0.9*portable.Pow(excess, -0.2), 0.2), 5)
		if tried%restInterval == 0 {
			if ctx.Err() != nil || s.restsSince(earlier) {
				break
			}
			copy(earlier, s.y)
		}
		if tried > mostSteps || !(h > 0) {
			return path, fault.Inputf("the shares still move at time %s, after the limit of %s steps; ask for a shorter time",
				text.Digits(now, 3), text.Count(mostSteps))
		}
	}
	path.add(f.Time, f.split(f.normalized(f.sharesAt(s.y))))
	return path, ctx.Err()
}

// try works out a step of length h, and returns its error as a multiple of the tolerance.
func (s *stepper) try(h float64) (excess float64) {
	for stage, weights := range stageWeights {
		for t, y := range s.y {
			s.next[t] = y + float64(h*s.combine(weights, t))
		}
		s.slope(s.slopes[stage+1], s.next)
	}
	for t, y := range s.y {
		excess = max(excess, math.Abs(h*s.combine(errorWeights, t))/(stepTolerance*(1+math.Abs(y))))
	}
	if math.IsNaN(excess) { // the step was so long that it overflowed
		return math.Inf(1)
	}
	return excess
}

func (s *stepper) combine(weights []float64, t int) (sum float64) {
	for i, weight := range weights {
		sum += float64(weight * s.slopes[i][t])
	}
	return sum
}

func (s *stepper) accept() {
	s.y, s.next = s.next, s.y
	s.slopes[0], s.slopes[6] = s.slopes[6], s.slopes[0]
}

// restsSince reports whether the coordinates have moved by no more than noise, but for shares that are dying out.
// Near a stable rest point steps cannot grow, so a long time or large payoffs would otherwise take for ever.
func (s *stepper) restsSince(earlier []float64) bool {
	const extinct = -750 // the logarithm of a share that rounds to 0
	for t, y := range s.y {
		dying := y < extinct && y <= earlier[t]
		if !dying && math.Abs(y-earlier[t]) > 100*stepTolerance*(1+math.Abs(y)) {
			return false
		}
	}
	return true
}

func (p *Path) add(time float64, shares Shares) {
	p.Times = append(p.Times, time)
	p.Shares = append(p.Shares, shares)
}

// thin drops every second point.
func (p *Path) thin() {
	var kept Path
	for i := 0; i < len(p.Times); i += 2 {
		kept.add(p.Times[i], p.Shares[i])
	}
	*p = kept
}
