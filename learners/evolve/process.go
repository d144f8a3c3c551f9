package evolve

import (
	"context"

	"golang.org/x/sync/errgroup"

	"github.com/nashlab/nashlab/internal/num/portable"
)

// A process is the Moran or Fermi process of finite populations. Its state is the count of each type.
// Where there are several populations, each step is in one of them, drawn evenly.
type process struct {
	*model
	Options
}

func (p *process) run(ctx context.Context, r *Result) error {
	if err := p.addFixation(ctx, r); err != nil {
		return err
	}
	if p.Mutation > 0 {
		if err := p.addLongRun(ctx, r); err != nil {
			return err
		}
	}
	return p.addSamples(ctx, r)
}

// payoffsAmong sets u to each type's mean payoff against opponents drawn without replacement, itself left out.
func (p *process) payoffsAmong(u []float64, counts []int) {
	clear(u)
	for i := range p.populations {
		own := &p.populations[i]
		for j := range own.crowds {
			c := &own.crowds[j]
			for a, payoff := range c.payoffs {
				u[own.first+a] += float64(p.chanceOf(c, own.first+a, counts) * payoff)
			}
		}
	}
}

// chanceOf returns the chance that an individual of the type self meets a crowd.
func (p *process) chanceOf(c *crowd, self int, counts []int) float64 {
	chance := c.seatings
	left, pool := 0, p.Population
	for i, t := range c.types {
		if i == 0 || t != c.types[i-1] {
			left = counts[t]
			if t == self {
				left--
			}
		}
		if p.symmetric {
			pool--
		}
		chance *= float64(left) / float64(pool)
		left--
	}
	return chance
}

// fitness is that of a payoff in the Moran process.
func (o *Options) fitness(own *population, payoff float64) float64 {
	return 1 - o.Selection + float64(o.Selection*(own.origin+payoff))
}

// logAdoption returns the logarithm of the chance that a step without mutation in a population turns an individual of
// the type from into one of the type to, at the payoffs u.
func (p *process) logAdoption(own *population, from, to int, counts []int, u []float64) float64 {
	n := float64(p.Population)
	pairs := float64(counts[from]) * float64(counts[to]) / n
	if pairs == 0 {
		return logZero
	}
	if p.Dynamics == Fermi {
		return portable.Log(pairs/(n-1)) - logAdd(0, float64(p.Selection*(u[from]-u[to])))
	}
	total := 0.0
	for a, payoff := range own.of(u) {
		total += float64(float64(counts[own.first+a]) * p.fitness(own, payoff))
	}
	return portable.Log(pairs * (p.fitness(own, u[to]) / total))
}

// inParallel calls do for 0 up to n, on so many goroutines, until an error.
func inParallel(ctx context.Context, workers, n int, do func(i int) error) error {
	group, inner := errgroup.WithContext(ctx)
	group.SetLimit(workers)
	for i := 0; i < n && inner.Err() == nil; i++ {
		group.Go(func() error { return do(i) })
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return ctx.Err()
}
