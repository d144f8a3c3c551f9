package evolve

import (
	"context"
	"slices"

	"github.com/nashlab/nashlab/internal/num/portable"
)

// A field is the differential equation of infinite populations.
//
// The replicator's coordinates are the logarithms of the shares. So no share turns negative, and one that has become
// tiny keeps its digits for when it returns. The coordinates of the other dynamics are the shares themselves.
type field struct {
	*model
	Options
	x, u []float64 // scratch for shares and payoffs
}

func newField(m *model, options Options) *field {
	return &field{m, options, make([]float64, m.size), make([]float64, m.size)}
}

func (f *field) run(ctx context.Context, r *Result) (err error) {
	r.Path, err = f.follow(ctx, f.normalized(f.Start))
	if err != nil {
		return err
	}
	r.Final = r.Path.Shares[len(r.Path.Shares)-1]
	for _, x := range f.grid() {
		r.Flow = append(r.Flow, Velocity{f.split(x), f.split(f.velocity(x))})
	}
	return f.addRestPoints(ctx, r)
}

func (f *field) coordinates(x []float64) []float64 {
	y := slices.Clone(x)
	if f.Dynamics == Replicator {
		for t := range y {
			y[t] = portable.Log(y[t])
		}
	}
	return y
}

// sharesAt is the inverse of coordinates. Its result lasts until the field's next use.
func (f *field) sharesAt(y []float64) []float64 {
	if f.Dynamics != Replicator {
		return y
	}
	for _, p := range f.populations {
		softmax(p.of(f.x), p.of(y))
	}
	return f.x
}

// slope sets dy to the derivative of the coordinates y.
func (f *field) slope(dy, y []float64) {
	shares := f.sharesAt(y)
	f.payoffsAt(f.u, shares)
	for i := range f.populations {
		p := &f.populations[i]
		change := p.of(dy)
		x := p.of(shares)
		u := p.of(f.u)
		switch f.Dynamics {
		case Replicator:
			mean := dot(x, u)
			for a := range change {
				change[a] = u[a] - mean
			}
		case Logit:
			for a := range u {
				u[a] *= f.Selection
			}
			softmax(change, u)
			for a := range change {
				change[a] -= x[a]
			}
		case Moran, Fermi:
			f.drift(p, change, x, u)
		}
	}
}

// drift sets change to the mean change of a large finite population in a generation.
func (f *field) drift(p *population, change, x, u []float64) {
	mean := dot(x, u)
	for a := range change {
		growth := 0.0
		if f.Dynamics == Moran {
			growth = f.Selection * (u[a] - mean) / f.fitness(p, mean)
		} else {
			for b, share := range x {
				growth += float64(share * portable.Tanh(f.Selection*(u[a]-u[b])/2))
			}
		}
		change[a] = float64((1 - f.Mutation) * x[a] * growth)
		if len(x) > 1 {
			change[a] += float64(f.Mutation * ((1-x[a])/float64(len(x)-1) - x[a]))
		}
	}
}

// velocity returns the derivative of the shares x.
func (f *field) velocity(x []float64) []float64 {
	change := make([]float64, f.size)
	f.slope(change, f.coordinates(x))
	if f.Dynamics == Replicator {
		for t := range change {
			change[t] *= x[t]
		}
	}
	return change
}

// grid returns evenly spaced shares if they lie on a line, a triangle or a square, and else none.
func (f *field) grid() (points [][]float64) {
	switch {
	case len(f.populations) == 1 && f.size == 2:
		const n = 200
		for i := 0.0; i <= n; i++ {
			points = append(points, []float64{i / n, (n - i) / n})
		}
	case len(f.populations) == 1 && f.size == 3:
		const n = 15
		for i := 0.0; i <= n; i++ {
			for j := 0.0; i+j <= n; j++ {
				points = append(points, []float64{i / n, j / n, (n - i - j) / n})
			}
		}
	case len(f.populations) == 2 && f.size == 4 && len(f.populations[0].Actions) == 2:
		const n = 13
		for i := 0.0; i <= n; i++ {
			for j := 0.0; j <= n; j++ {
				points = append(points, []float64{i / n, (n - i) / n, j / n, (n - j) / n})
			}
		}
	}
	return points
}
