package evolve

import (
	"context"
	"math/bits"
	"sync"

	"github.com/nashlab/nashlab/internal/num/portable"
	"github.com/nashlab/nashlab/internal/num/random"
)

// A walker simulates a process step by step. It holds counts and no individuals, so a step costs the same in a
// population of any size.
type walker struct {
	*process
	stream random.Stream
	counts []int
	u      []float64 // each type's payoff

	// effects has, for each type, what one more of it adds to u. It is nil unless the game has two players.
	effects []float64

	sums  []float64 // of the counts after each step
	areas []int     // what the changes of the present stretch add to sums

	fitnessSums []float64 // scratch
}

// stretch is how many steps pass before the payoffs are worked out afresh, so that no rounding builds up.
const stretch = 1 << 13

func (p *process) newWalker(counts []int, purpose string, block int) *walker {
	// Spare capacity keeps the slices of two walkers off each other's cache lines.
	const padding = 16
	w := &walker{
		process: p,
		counts:  append(make([]int, 0, p.size+padding), counts...),
		u:       make([]float64, p.size, p.size+padding),
		sums:    make([]float64, p.size),
		areas:   make([]int, p.size, p.size+padding),

		fitnessSums: make([]float64, p.size, p.size+padding),
	}
	w.stream.Reset(p.Seed, purpose, int64(block))
	if p.opponents != 1 {
		return w
	}
	pool := float64(p.Population)
	if p.symmetric {
		pool--
	}
	w.effects = make([]float64, p.size*p.size)
	for _, own := range p.populations {
		for _, c := range own.crowds {
			for a, payoff := range c.payoffs {
				w.effects[c.types[0]*p.size+own.first+a] = payoff / pool
			}
		}
	}
	return w
}

// advance takes so many steps, or fewer if the context ends.
func (w *walker) advance(ctx context.Context, steps int64) {
	for ; steps > 0 && ctx.Err() == nil; steps -= stretch {
		length := int(min(steps, stretch))
		w.payoffsAmong(w.u, w.counts)
		for t, count := range w.counts {
			w.areas[t] = count * length
		}
		w.take(length)
		for t, area := range w.areas {
			w.sums[t] += float64(area)
		}
	}
}

// take is the inner loop. Most of its choices are a coin's toss, so it makes them by arithmetic and not by branches.
func (w *walker) take(steps int) {
	stream := w.stream
	counts := w.counts
	u := w.u
	areas := w.areas
	individuals := uint64(w.Population)
	mutation, selection := w.Mutation, w.Selection
	rescale := 1 / (1 - mutation)
	fermi := w.Dynamics == Fermi
	quantiles := logisticQuantiles()
	own := &w.populations[0]
	leading := counts[:len(own.Actions)-1] // the counts of its types but the last
	for left := steps; left > 0; left-- {
		draw := stream.Uint64() // each product's high word is a choice, and its low word is left for the next
		if len(w.populations) > 1 {
			which, _ := bits.Mul64(stream.Uint64(), uint64(len(w.populations)))
			own = &w.populations[which]
			leading = counts[own.first:][:len(own.Actions)-1]
		}
		focal, draw := bits.Mul64(draw, individuals)
		other, _ := bits.Mul64(draw, individuals-1)
		other += (focal - other - 1) >> 63 // skips the focal individual

		// Individuals stand in the order of their types.
		from := own.first + len(leading)
		to := own.first + len(leading)
		focalPlace := int(focal)
		otherPlace := int(other)
		for _, count := range leading {
			focalPlace -= count
			otherPlace -= count
			from += focalPlace >> 63
			to += otherPlace >> 63
		}
		chance := float64(int64(stream.Uint64()>>11)) * 0x1p-53 // Stream.Float64, which would not be inlined
		switch {
		case chance < mutation:
			to = own.first + (from-own.first+1+stream.IntN(len(leading)))%len(own.Actions)
		case fermi:
			uniform := (chance - mutation) * rescale
			advantage := selection * (u[to] - u[from])
			copies, sure := quantiles.below(uniform, advantage)
			if !sure {
				copies = oneIf(uniform < logistic(advantage))
			}
			to = from + (to-from)&-copies
		default:
			to = w.parent(own, (chance-mutation)*rescale)
		}
		counts[from]--
		counts[to]++
		areas[from] -= left
		areas[to] += left
		if w.effects == nil {
			if to != from {
				w.payoffsAmong(u, counts)
			}
			continue
		}
		gained := w.effects[to*len(u):][:len(u)]
		lost := w.effects[from*len(u):][:len(u)]
		for t := range u {
			u[t] += gained[t] - lost[t]
		}
	}
	w.stream = stream
}

// parent picks a type in proportion to its count times its fitness, by a uniform number.
func (w *walker) parent(own *population, uniform float64) int {
	counts := w.counts[own.first:][:len(own.Actions)]
	u := own.of(w.u)
	sums := w.fitnessSums[:len(counts)]
	base := w.fitness(own, 0)
	selection := w.Selection
	total := 0.0
	for a, count := range counts {
		total += float64(float64(count) * (base + float64(selection*u[a])))
		sums[a] = total
	}
	target := min(uniform, 1-0x1p-52) * total
	picked := own.first
	for _, sum := range sums[:len(sums)-1] {
		picked += oneIf(sum <= target)
	}
	return picked
}

// oneIf compiles to no branch.
func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

const quantileCount = 1 << 10

// quantileTable has the x at which logistic(x) is each multiple of 1/quantileCount.
type quantileTable [quantileCount + 2]float64

var logisticQuantiles = sync.OnceValue(func() *quantileTable {
	var table quantileTable
	for i := range table {
		table[i] = portable.Log(float64(i) / float64(max(quantileCount-i, 0)))
	}
	return &table
})

// below returns 1 if a uniform number is below logistic(x), and else 0. It saves an exponential, and is nearly
// always sure.
func (q *quantileTable) below(uniform, x float64) (below int, sure bool) {
	i := int(uniform * quantileCount)
	below = oneIf(x >= q[i+1])
	return below, below == oneIf(x > q[i])
}

// shares returns the present share of each type.
func (w *walker) shares() []float64 {
	x := make([]float64, w.size)
	for t, count := range w.counts {
		x[t] = float64(count) / float64(w.Population)
	}
	return x
}
