package evolve

import (
	"context"
	"math"

	"github.com/nashlab/nashlab/internal/fault"
)

const (
	maxSamples   = 8
	samplePoints = 200
	sampleBudget = 4e7 // steps of all samples together, in a small game
)

// addSamples follows a few finite populations from the start, and the infinite one that they scatter round.
// A generation is one step for each individual.
func (p *process) addSamples(ctx context.Context, r *Result) error {
	generation := float64(p.Population * len(p.populations))
	steps := math.Ceil(p.Time * generation)
	stepCost := float64(p.size)
	if !p.linear() {
		stepCost = float64(p.cost())
	}
	samples := int(min(maxSamples, sampleBudget/steps/max(1, stepCost/10)))
	if samples == 0 {
		r.note("No population is followed over time, since %g generations would take too long.", p.Time)
		return nil
	}
	counts := p.nearestCounts(p.normalized(p.Start))
	start := p.newWalker(counts, "sample", 0).shares()
	path, err := newField(p.model, p.Options).follow(ctx, start)
	if fault.IsInput(err) {
		r.note("No population is followed over time: %v.", err)
		return nil
	} else if err != nil {
		return err
	}
	r.Path = path
	r.Samples = make([]Path, samples)
	return inParallel(ctx, p.Workers, samples, func(i int) error {
		w := p.newWalker(counts, "sample", i)
		done := int64(0)
		for point := range int64(samplePoints + 1) {
			next := int64(steps) * point / samplePoints
			w.advance(ctx, next-done)
			done = next
			r.Samples[i].add(float64(done)/generation, p.split(w.shares()))
		}
		return nil
	})
}

// nearestCounts rounds shares to whole individuals.
func (p *process) nearestCounts(x []float64) []int {
	counts := make([]int, p.size)
	for _, own := range p.populations {
		sum, placed := 0.0, 0
		for a, share := range own.of(x) {
			sum += share
			counts[own.first+a] = int(math.Round(sum*float64(p.Population))) - placed
			placed += counts[own.first+a]
		}
	}
	return counts
}
