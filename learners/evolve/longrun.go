package evolve

import (
	"context"
	"math"
	"slices"
	"time"

	"github.com/nashlab/nashlab/internal/text"
)

// The steps are shared among independent chains, which start from pure states. Each leaves out its first quarter.
// The spread of their means then gives an interval, however strongly the steps of one chain are correlated.
const (
	chains      = 32
	chainProbes = 128 // at which the shares of a chain's counted part are read
)

// A trace is what is kept of one chain. Its lists of shares are flat.
type trace struct {
	early  [][]float64 // the shares after 1, 2, 4… steps, in the part left out
	probes [][]float64
	mean   []float64
}

// addLongRun simulates the process with mutation, and solves it if it is small.
func (p *process) addLongRun(ctx context.Context, r *Result) error {
	traces := make([]trace, chains)
	began := time.Now()
	err := inParallel(ctx, p.Workers, chains, func(i int) error {
		traces[i] = p.trace(ctx, i)
		return nil
	})
	if err != nil {
		return err
	}
	// Chains that have seen hardly any mutants agree, and tell nothing.
	long := &LongRun{Seconds: time.Since(began).Seconds(), Mixed: p.Mutation*float64(p.Steps) >= 10*chains}
	mean := make([]float64, p.size)
	stderr := make([]float64, p.size)
	for t := range p.size {
		var mixed bool
		mean[t], stderr[t], mixed = p.estimate(traces, t)
		long.Mixed = long.Mixed && mixed
	}
	long.Mean = p.split(mean)
	long.Stderr = p.split(stderr)
	r.LongRun = long
	if !long.Mixed {
		r.note("%s steps are too few for populations to forget their start, so the simulated long-run shares may be further off than their standard errors say.",
			text.Count(p.Steps))
	}
	expected, err := p.stationaryShares(ctx)
	if expected == nil {
		r.note("The populations have too many states for exact long-run shares.")
		return err
	}
	long.Expected = p.split(expected)
	const limit = 6.5 // standard errors, which Student's t of 31 degrees passes once in three million times
	for t := range expected {
		if long.Mixed && math.Abs(mean[t]-expected[t]) > limit*stderr[t] {
			long.Disagrees = true
		}
	}
	return nil
}

func (p *process) trace(ctx context.Context, chain int) (t trace) {
	states, _ := p.pureStates()
	counts := make([]int, p.size)
	for _, only := range p.pureState(chain * states / chains) {
		counts[only] = p.Population
	}
	w := p.newWalker(counts, "long run", chain)
	steps := (p.Steps + int64(chain)) / chains
	counted := steps - steps/4
	for done := int64(0); done < steps/4; {
		next := min(max(2*done, 1), steps/4)
		w.advance(ctx, next-done)
		t.early = append(t.early, w.shares())
		done = next
	}
	clear(w.sums)
	for probe := range int64(chainProbes) {
		w.advance(ctx, (counted+probe)/chainProbes)
		t.probes = append(t.probes, w.shares())
	}
	for _, sum := range w.sums {
		t.mean = append(t.mean, sum/float64(counted)/float64(p.Population))
	}
	return t
}

// estimate returns one type's mean share over the chains, and whether they agree: as in Gelman and Rubin (1992), their
// means must vary far less than the share does within one.
func (p *process) estimate(traces []trace, t int) (mean, stderr float64, mixed bool) {
	var means, seen []float64
	within := 0.0
	for _, trace := range traces {
		means = append(means, trace.mean[t])
		for _, shares := range trace.probes {
			seen = append(seen, shares[t])
		}
		_, variance := meanAndVariance(seen[len(seen)-chainProbes:])
		within += variance / chains
	}
	mean, between := meanAndVariance(means)

	// A state that is seldom reached, and slowly left, may have been missed altogether. So the error allows for one
	// stay as long as the slowest chain took to come from its start to the usual shares.
	slices.Sort(seen)
	low := seen[len(seen)/20]
	high := seen[len(seen)-1-len(seen)/20]
	stay := 1
	for _, trace := range traces {
		doublings := slices.IndexFunc(trace.early, func(shares []float64) bool {
			return low <= shares[t] && shares[t] <= high
		})
		if doublings < 0 {
			doublings = len(trace.early)
		}
		stay = max(stay, 1<<doublings)
	}
	missed := float64(stay) / float64(p.Steps)
	constant := seen[0] == seen[len(seen)-1]
	return mean, math.Sqrt(between/chains + float64(missed*missed)), between <= within/5 || constant
}

func meanAndVariance(values []float64) (mean, variance float64) {
	n := float64(len(values))
	for _, x := range values {
		mean += x / n
	}
	for _, x := range values {
		variance += float64((x-mean)*(x-mean)) / (n - 1)
	}
	return mean, variance
}
