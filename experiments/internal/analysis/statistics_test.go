package analysis

import (
	"math"
	"slices"
	"testing"

	"github.com/nashlab/nashlab/experiments/internal/records"
)

// curveOf has checkpoints up to an iteration.
func curveOf(iterations int64, nashConv func(t float64) float64) (curve []records.Checkpoint) {
	for n := int64(1); n <= iterations; n = records.CheckpointAfter(n, 8) {
		point := records.Point{Iteration: n, Nodes: 10 * n, Seconds: float64(n), NashConv: nashConv(float64(n))}
		curve = append(curve, records.Checkpoint{Point: point})
	}
	return curve
}

func TestFittedRateIsThatOfTheTail(t *testing.T) {
	for want, nashConv := range map[float64]func(float64) float64{
		-0.5: func(t float64) float64 { return min(0.1, 1/math.Sqrt(t)) },
		-5:   func(t float64) float64 { return max(1e-17, math.Pow(t, -5)) }, // ends in rounding noise
	} {
		if got := OrNaN(records.FittedRate(curveOf(1e5, nashConv), 1)); got != want {
			t.Errorf("got %v, want %v", got, want)
		}
	}
	if rate := records.FittedRate(curveOf(1000, func(float64) float64 { return 0 }), 1); rate != nil {
		t.Errorf("a curve of zeros has the rate %v", *rate)
	}
}

func TestBandIsTheMiddleEightyPercent(t *testing.T) {
	var l Learner
	for _, level := range []float64{10, 3, 7, 0, 5, 1, 9, 2, 8, 4, 6} {
		l.Runs = append(l.Runs, &records.Job{Curve: curveOf(10, func(float64) float64 { return level })})
	}
	l.Runs[3].Curve = l.Runs[3].Curve[:2] // stopped early, and still counts
	s := l.Series(IterationOf, NashConvOf)
	if last := len(s.X) - 1; s.X[last] != 10 || s.Low[last] != 1 || s.Y[last] != 5 || s.High[last] != 9 {
		t.Errorf("%+v", s)
	}
}

func TestRankings(t *testing.T) {
	learner := func(label string, slowness float64, seeds ...func(float64) float64) *Learner {
		l := &Learner{Label: label}
		for _, nashConv := range seeds {
			curve := curveOf(1e4, nashConv)
			for i := range curve {
				curve[i].Seconds *= slowness
			}
			l.Runs = append(l.Runs, &records.Job{Curve: curve})
		}
		return l
	}
	power := func(scale, rate float64) func(float64) float64 {
		return func(t float64) float64 { return scale * math.Pow(t, rate) }
	}
	g := &Game{Game: &records.Game{Range: 2}, Learners: []*Learner{
		learner("stuck", 1, power(1, 0)),
		learner("lucky once", 1, power(1, -3), power(0.5, 0), power(0.5, 0)),
		learner("sprinter", 1, power(0.001, 0)),
		learner("costly", 1000, power(1.9, -3)),
		learner("cheap", 1, power(1.9, -2)),
	}}
	var order []string
	rankings := g.rankings()
	for _, r := range rankings {
		order = append(order, r.Learner)
	}
	if !slices.Equal(order, []string{"cheap", "costly", "sprinter", "lucky once", "stuck"}) ||
		rankings[1].ByIterations != 1 || rankings[1].ByNodes != 1 {
		t.Errorf("%+v", rankings)
	}
	got := rankings[0].Targets[2]
	if got != (Target{1e-6, true, 1000, 10_000, 1000}) || rankings[3].Targets[0].Reached {
		t.Errorf("%+v, %+v", got, rankings[3])
	}
}
