package homotopy

import (
	"context"
	"errors"
	"math"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/mat"
)

// planeCurve is one equation in x and the parameter t, with a Jacobian by finite differences.
type planeCurve func(x, t float64) float64

func (f planeCurve) Residual(h, x []float64) { h[0] = f(x[0], x[1]) }

func (f planeCurve) Jacobian(jacobian *mat.Dense, x []float64) {
	gradient := fd.Gradient(nil, func(x []float64) float64 {
		return f(x[0], x[1])
	}, x, &fd.Settings{Formula: fd.Central})
	jacobian.SetRow(0, gradient)
}

func follow(ctx context.Context, f planeCurve, from []float64, to float64) (x float64, err error) {
	path, err := Start(Dense(f, 1), from, 2000)
	if err != nil {
		return 0, err
	}
	err = path.AdvanceTo(ctx, to)
	return path.X[0], err
}

func TestPathReachesKnownPoints(t *testing.T) {
	cubic := func(x, t float64) float64 { return x*x*x - 3*x - t }
	for name, c := range map[string]struct {
		curve    planeCurve
		from     []float64
		to, want float64
	}{
		"past two turning points":     {cubic, []float64{-3, -18}, 18, 3},
		"to the first of three roots": {cubic, []float64{-3, -18}, 0, -math.Sqrt(3)},
		"straight across a bifurcation": {
			func(x, t float64) float64 { return x * (t - 1 - x*x) }, []float64{0, 0}, 5, 0,
		},
		// The two arms of x·(t − 1) = −1e-4 nearly touch, and a long step would jump from one to the other.
		"round a sharp bend": {
			func(x, t float64) float64 { return x*(t-1-x) + 1e-4 },
			[]float64{(math.Sqrt(1.0004) - 1) / 2, 0},
			3,
			1 + math.Sqrt(1.0001),
		},
		"far away": {
			func(x, t float64) float64 { return x + math.Log(1+math.Exp(-t)) + t },
			[]float64{-math.Ln2, 0},
			1e9,
			-1e9,
		},
	} {
		got, err := follow(t.Context(), c.curve, c.from, c.to)
		if err != nil || math.Abs(got-c.want) > 1e-11*max(1, math.Abs(c.want)) {
			t.Errorf("%s: got %v (%v), want %v", name, got, err, c.want)
		}
	}
}

func TestPathGivesUp(t *testing.T) {
	circle := func(x, t float64) float64 { return x*x + t*t - 1 }
	if _, err := follow(t.Context(), circle, []float64{1, 0}, 2); !errors.Is(err, ErrBudget) {
		t.Errorf("on a closed curve: %v", err)
	}
	ends := func(x, t float64) float64 { return x - math.Sqrt(1-t) }
	if _, err := follow(t.Context(), ends, []float64{1, 0}, 2); !errors.Is(err, ErrStalled) {
		t.Errorf("on a curve that ends: %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := follow(ctx, circle, []float64{1, 0}, 0.5); !errors.Is(err, context.Canceled) {
		t.Errorf("when cancelled: %v", err)
	}
}
