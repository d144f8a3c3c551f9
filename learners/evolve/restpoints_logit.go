package evolve

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/nashlab/nashlab/internal/num/portable"
	"github.com/nashlab/nashlab/internal/num/vec"
)

// logitResponses replaces the replicator's rest points by shares that are the logit response to themselves. At a high
// precision those lie near the former, so it starts from them, as well as from the path's end and from random shares.
func (s *restSearch) logitResponses(ctx context.Context, end []float64) {
	starts := append([][]float64{end, s.even()}, s.found...)
	var types []int
	for t := range s.size {
		types = append(types, t)
	}
	for range newtonStarts {
		starts = append(starts, s.randomShares(types))
	}
	affordable := max(1, int(searchWork)/(s.cost()+s.size*s.size*s.size))
	s.found = nil
	for _, start := range starts[:min(len(starts), affordable)] {
		if ctx.Err() != nil {
			return
		}
		if x := s.solveLogit(start); x != nil && !isAmong(x, s.found) {
			s.found = append(s.found, x)
		}
	}
	slices.SortFunc(s.found, slices.Compare)
}

// logitGap returns the shares x with the logits z, and z − λu(x) less its mean in each population.
func (f *field) logitGap(z []float64) (x, gap []float64) {
	x = make([]float64, f.size)
	gap = make([]float64, f.size)
	for _, p := range f.populations {
		softmax(p.of(x), p.of(z))
	}
	f.payoffsAt(f.u, x)
	for t := range gap {
		gap[t] = z[t] - float64(f.Selection*f.u[t])
	}
	for _, p := range f.populations {
		mean := vec.SumInOrder(p.of(gap)) / float64(len(p.Actions))
		for a := range p.Actions {
			gap[p.first+a] -= mean
		}
	}
	return x, gap
}

// solveLogit closes the logitGap by Newton's method, with steps halved until they help. It returns nil if it fails.
func (f *field) solveLogit(start []float64) []float64 {
	z := make([]float64, f.size)
	for t, share := range start {
		z[t] = portable.Log(max(share, 1e-100))
	}
	tolerance := 1e-13 * (1 + f.Selection*f.largestPayoff())
	x, gap := f.logitGap(z)
	for range 60 {
		if largestSize(gap) <= tolerance {
			return x
		}
		var jacobian mat.Dense
		jacobian.Mul(f.payoffSlopes(x), f.softmaxSlopes(x))
		jacobian.Scale(f.Selection, &jacobian)
		subtractIdentity(&jacobian)
		var step mat.VecDense
		_ = step.SolveVec(&jacobian, mat.NewVecDense(f.size, gap)) // a poor step fails the test below
		before := largestSize(gap)
		next := make([]float64, f.size)
		for length := 1.0; !(largestSize(gap) < before); length /= 2 {
			if length < 1e-6 {
				return nil
			}
			for t := range z {
				next[t] = z[t] + float64(length*step.AtVec(t))
			}
			x, gap = f.logitGap(next)
		}
		z = next
	}
	return nil
}
