package analysis

import (
	"math"
	"slices"

	"github.com/nashlab/nashlab/experiments/internal/records"
	"github.com/nashlab/nashlab/plots"
)

// A measure reads one number from a checkpoint, or NaN if it has none.
type measure func(*records.Checkpoint) float64

// IterationOf measures the iteration.
func IterationOf(c *records.Checkpoint) float64 { return float64(c.Iteration) }

// NashConvOf measures the NashConv of the average strategy.
func NashConvOf(c *records.Checkpoint) float64 { return c.NashConv }

// ValueErrorOf measures how far the first player's payoff is from the value.
func ValueErrorOf(c *records.Checkpoint) float64 { return OrNaN(c.ValueError) }

func secondsOf(c *records.Checkpoint) float64      { return c.Seconds }
func lastNashConvOf(c *records.Checkpoint) float64 { return c.LastNashConv }
func distanceOf(c *records.Checkpoint) float64     { return OrNaN(c.Distance) }
func correlatedOf(c *records.Checkpoint) float64   { return OrNaN(c.CorrelatedGap) }
func coarseOf(c *records.Checkpoint) float64       { return OrNaN(c.CoarseGap) }

func payoffOf(player int) measure {
	return func(c *records.Checkpoint) float64 { return c.Payoffs[player] }
}

func trackedOf(i int) measure {
	return func(c *records.Checkpoint) float64 { return c.Tracked[i] }
}

func reportedAs(name string) measure {
	return func(c *records.Checkpoint) float64 {
		if x, ok := c.Measures[name]; ok {
			return x
		}
		return math.NaN()
	}
}

// NodesOf measures the nodes that learning has touched.
func NodesOf(c *records.Checkpoint) float64 {
	if c.Nodes == 0 {
		return math.NaN()
	}
	return float64(c.Nodes)
}

// OrNaN returns *x, or NaN for nil.
func OrNaN(x *float64) float64 {
	if x == nil {
		return math.NaN()
	}
	return *x
}

// quantiles returns for each share p the sorted values at position p·(n − 1), with linear interpolation.
// That is definition 7 of Hyndman and Fan (1996), the default of R and NumPy. It ignores NaN.
func quantiles(values []float64, shares ...float64) []float64 {
	values = slices.DeleteFunc(slices.Sorted(slices.Values(values)), math.IsNaN)
	found := slices.Repeat([]float64{math.NaN()}, len(shares))
	for i := 0; i < len(shares) && len(values) > 0; i++ {
		whole, part := math.Modf(shares[i] * float64(len(values)-1))
		found[i] = values[int(whole)]
		if part > 0 && values[int(whole)+1] != found[i] {
			found[i] += part * (values[int(whole)+1] - found[i])
		}
	}
	return found
}

// Median returns the median over the seeds of something about a run.
func (l *Learner) Median(of func(*records.Job) float64) float64 {
	values := make([]float64, len(l.Runs))
	for i, run := range l.Runs {
		values[i] = of(run)
	}
	return quantiles(values, 0.5)[0]
}

// Final returns the median over the seeds of a measure at the end.
func (l *Learner) Final(of measure) float64 {
	return l.Median(func(run *records.Job) float64 { return of(run.Final()) })
}

// Rate returns the median over the seeds of the fitted rate, or NaN if no run has one.
func (l *Learner) Rate(payoffRange float64) float64 {
	return l.Median(func(run *records.Job) float64 { return OrNaN(records.FittedRate(run.Curve, payoffRange)) })
}

// Series returns the median of y against that of x, with a band from 10% to 90% if there are several seeds.
// A run that stopped early keeps its last values, and the series ends when half of the runs have.
func (l *Learner) Series(x, y measure) plots.Series {
	s := plots.Series{Name: l.Label}
	xs := make([]float64, len(l.Runs))
	ys := make([]float64, len(l.Runs))
	points := math.Ceil(l.Median(func(run *records.Job) float64 { return float64(len(run.Curve)) }))
	for i := range int(points) {
		for k, run := range l.Runs {
			c := &run.Curve[min(i, len(run.Curve)-1)]
			xs[k] = x(c)
			ys[k] = y(c)
		}
		spread := quantiles(ys, 0.1, 0.5, 0.9)
		AddPoint(&s, quantiles(xs, 0.5)[0], spread[1])
		if len(l.Runs) > 1 {
			AddInterval(&s, spread[0], spread[2])
		}
	}
	return s
}

// Z95 is the half-width of a normal 95% confidence interval, in standard errors.
const Z95 = 1.96
