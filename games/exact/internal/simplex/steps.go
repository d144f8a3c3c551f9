package simplex

import (
	"context"
	"math"

	"github.com/nashlab/nashlab/internal/num/vec"
)

// optimize alternates the primal and the dual simplex method, with ever smaller perturbations. The primal method
// runs on a perturbed copy of the right-hand side, made positive, and the dual method on one of the reduced costs.
// So each starts feasible, and removes the infeasibility that the other's perturbation left.
func (f *Float) optimize(ctx context.Context) error {
	for _, shift := range perturbations {
		if err := f.primal(ctx, shift); err != nil {
			return err
		}
		before := f.pivots
		if err := f.dual(ctx, shift); err != nil {
			return err
		}
		if f.pivots == before {
			break
		}
	}
	return nil
}

// stepLimit ends a method that cycles because of rounding.
func (f *Float) stepLimit() int { return 100 + 20*(f.m+f.n) }

// jitter is a pseudorandom number in [1, 2) that depends on i alone.
func jitter(i int) float64 {
	h := uint64(i+1) * 0x9e3779b97f4a7c15
	h = (h ^ h>>31) * 0xbf58476d1ce4e5b9
	return math.Float64frombits(0x3ff<<52 | h>>12)
}

// primal is the primal simplex method with steepest-edge pricing (Goldfarb and Reid 1977). Of the columns with a
// negative reduced cost d[j], it enters the one that maximizes
//
//	d[j]² / (1 + ‖column j‖²)
func (f *Float) primal(ctx context.Context, shift float64) error {
	m, n := f.m, f.n
	for j := range f.weights {
		f.weights[j] = 1
	}
	for i := range m {
		row := f.row(i)
		row[n+1] = max(row[n], 0) + float64(shift*jitter(i))
		for j, v := range row[:n] {
			f.weights[j] += float64(v * v)
		}
	}
	for range f.stepLimit() {
		col := -1
		steepest := 0.0
		for j, cost := range f.row(m)[:n] {
			if cost < -feasibleTol && cost*cost > steepest*f.weights[j] {
				col = j
				steepest = cost * cost / f.weights[j]
			}
		}
		if col < 0 {
			break
		}
		rates, slack := f.column(col)
		r := ratioTest(rates, slack, shift/8)
		if r < 0 {
			break
		}
		f.row(r)[n+1] = max(slack[r], shift/1024)
		f.pivot(r, col, true)
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	return nil
}

// column gathers a column and the perturbed right-hand side.
func (f *Float) column(col int) (rates, slack []float64) {
	rates = f.line[:f.m]
	slack = f.line[f.m : 2*f.m]
	for i := range f.m {
		row := f.row(i)
		rates[i] = row[col]
		slack[i] = row[f.n+1]
	}
	return rates, slack
}

// dual is the dual simplex method, in which the row that leaves is steepestRow.
func (f *Float) dual(ctx context.Context, shift float64) error {
	m, n := f.m, f.n
	slack := f.row(m + 1)[:n]
	for j, cost := range f.row(m)[:n] {
		slack[j] = max(cost, 0) + float64(shift*jitter(j))
	}
	rates := f.line[:n]
	for range f.stepLimit() {
		r := f.steepestRow()
		if r < 0 {
			break
		}
		for j, v := range f.row(r)[:n] {
			rates[j] = -v
		}
		col := ratioTest(rates, slack, shift/8)
		if col < 0 {
			f.row(r)[n] = 0 // the origin is feasible, so this was rounding
			continue
		}
		slack[col] = max(slack[col], shift/1024)
		f.pivot(r, col, false)
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	return nil
}

// steepestRow is the infeasible row i that maximizes b[i]² / (1 + ‖row i‖²), or -1 if all are feasible.
func (f *Float) steepestRow() int {
	best := -1
	steepest := 0.0
	for i := range f.m {
		row := f.row(i)
		value := row[f.n]
		if value >= -feasibleTol {
			continue
		}
		length := 1 + vec.Dot(row[:f.n], row[:f.n])
		if slope := value * value / length; slope > steepest {
			best = i
			steepest = slope
		}
	}
	return best
}

// ratioTest is the two-pass test of Harris (1973). The first pass finds the longest step that violates no bound by
// more than the tolerance,
//
//	step = min (slack[i] + tolerance) / rate[i]
//
// and the second takes, of the entries that reach zero within that step, the one with the largest rate, which is the
// most stable pivot. The result is -1 if no rate is clearly positive.
func ratioTest(rates, slack []float64, tolerance float64) int {
	largest := 1.0
	for _, rate := range rates {
		if size := math.Abs(rate); size > largest {
			largest = size
		}
	}
	floor := pivotTol * largest
	step := math.Inf(1)
	for i, rate := range rates {
		if rate > floor {
			step = min(step, (max(slack[i], 0)+tolerance)/rate)
		}
	}
	best := -1
	for i, rate := range rates {
		if rate > floor && slack[i]/rate <= step {
			best = i
			floor = rate
		}
	}
	return best
}

// pivot swaps the variables of row r and column col. With updateWeights, it also updates the squared lengths of the
// edges, in the same pass so that each row is read once.
func (f *Float) pivot(r, col int, updateWeights bool) {
	source := f.row(r)
	p := source[col]
	if updateWeights {
		clear(f.products)
		vec.AddScaled(f.products, p, source[:f.n])
	}
	source[col] = 1
	for j := range source {
		source[j] /= p
	}
	for i := range f.m + 2 {
		row := f.row(i)
		factor := row[col]
		if i == r || factor == 0 {
			continue
		}
		if updateWeights && i < f.m {
			vec.AddScaled(f.products, factor, row[:f.n])
		}
		row[col] = 0
		vec.AddScaled(row, -factor, source)
	}
	if updateWeights {
		length := 1 + f.products[col]
		for j, v := range source[:f.n] {
			w := f.weights[j] + float64(v*(float64(v*length)-float64(2*f.products[j])))
			f.weights[j] = max(w, 1+float64(v*v))
		}
		f.weights[col] = length / (p * p)
	}
	f.basic[r], f.nonbasic[col] = f.nonbasic[col], f.basic[r]
	f.pivots++
}
