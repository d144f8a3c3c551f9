package experiments

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/nashlab/nashlab/plots"
)

// noiseFloor is the share of the payoff range below which a gap is rounding error.
const noiseFloor = 1e-14

// A measure reads one number from a checkpoint, or NaN if it has none.
type measure func(*checkpoint) float64

func iterationOf(c *checkpoint) float64    { return float64(c.Iteration) }
func secondsOf(c *checkpoint) float64      { return c.Seconds }
func nashConvOf(c *checkpoint) float64     { return c.NashConv }
func lastNashConvOf(c *checkpoint) float64 { return c.LastNashConv }
func valueErrorOf(c *checkpoint) float64   { return orNaN(c.ValueError) }
func distanceOf(c *checkpoint) float64     { return orNaN(c.Distance) }
func correlatedOf(c *checkpoint) float64   { return orNaN(c.CorrelatedGap) }
func coarseOf(c *checkpoint) float64       { return orNaN(c.CoarseGap) }

func nodesOf(c *checkpoint) float64 {
	if c.Nodes == 0 {
		return math.NaN()
	}
	return float64(c.Nodes)
}

func orNaN(x *float64) float64 {
	if x == nil {
		return math.NaN()
	}
	return *x
}

// quantiles interpolates between the sorted values, as R and NumPy do. It ignores NaN.
func quantiles(values []float64, shares ...float64) []float64 {
	values = slices.DeleteFunc(slices.Sorted(slices.Values(values)), math.IsNaN)
	found := slices.Repeat([]float64{math.NaN()}, len(shares))
	for i := 0; i < len(shares) && len(values) > 0; i++ {
		whole, part := math.Modf(shares[i] * float64(len(values)-1))
		if found[i] = values[int(whole)]; part > 0 && values[int(whole)+1] != found[i] {
			found[i] += part * (values[int(whole)+1] - found[i])
		}
	}
	return found
}

// median returns the median over the seeds of something about a run.
func (l *learnerResults) median(of func(*jobRecord) float64) float64 {
	values := make([]float64, len(l.runs))
	for i, run := range l.runs {
		values[i] = of(run)
	}
	return quantiles(values, 0.5)[0]
}

// final returns the median over the seeds of a measure at the end.
func (l *learnerResults) final(of measure) float64 {
	return l.median(func(run *jobRecord) float64 { return of(run.final()) })
}

// series returns the median of y against that of x, with a band from 10% to 90% if there are several seeds.
// A run that stopped early keeps its last values, and the series ends when half of the runs have.
func (l *learnerResults) series(x, y measure) plots.Series {
	s := plots.Series{Name: l.label}
	xs, ys := make([]float64, len(l.runs)), make([]float64, len(l.runs))
	for i := range int(math.Ceil(l.median(func(run *jobRecord) float64 { return float64(len(run.Curve)) }))) {
		for k, run := range l.runs {
			c := &run.Curve[min(i, len(run.Curve)-1)]
			xs[k], ys[k] = x(c), y(c)
		}
		spread := quantiles(ys, 0.1, 0.5, 0.9)
		s.X, s.Y = append(s.X, quantiles(xs, 0.5)[0]), append(s.Y, spread[1])
		if len(l.runs) > 1 {
			s.Low, s.High = append(s.Low, spread[0]), append(s.High, spread[2])
		}
	}
	return s
}

// fittedRate is the least-squares slope of log NashConv against log iteration, over the
// last two factors of ten before NashConv is lost in rounding. It is nil if too few points are left.
func fittedRate(curve []checkpoint, payoffRange float64) *float64 {
	curve = slices.DeleteFunc(slices.Clone(curve), func(c checkpoint) bool { return c.NashConv <= noiseFloor*payoffRange })
	var x, y []float64
	for _, c := range curve {
		if 100*c.Iteration >= curve[len(curve)-1].Iteration {
			x, y = append(x, math.Log(float64(c.Iteration))), append(y, math.Log(c.NashConv))
		}
	}
	if len(x) < 4 {
		return nil
	}
	_, slope := stat.LinearRegression(x, y, nil, false)
	return new(math.Round(slope*1000)/1000 + 0) // gonum's last bits depend on alignment
}
