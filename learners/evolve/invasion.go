package evolve

import (
	"context"
	"math"
	"slices"
	"sync/atomic"

	"github.com/nashlab/nashlab/internal/num/portable"
	"github.com/nashlab/nashlab/internal/num/random"
)

// An invasion is a population of mutants and residents alone: a chain of births and deaths on the number of mutants.
type invasion struct {
	process              // of two types, the mutants first
	payoffs [][2]float64 // of both, by the number of mutants
}

// invade returns the invasion of one action by another. The other populations, if any, consist of the types others.
func (p *process) invade(own *population, mutant, resident int, others []int) *invasion {
	var crowds []crowd
	for _, c := range own.crowds {
		mutants := count(c.types, mutant)
		residents := count(c.types, resident)
		var types []int
		if p.symmetric && mutants+residents == len(c.types) {
			types = append(make([]int, mutants), slices.Repeat([]int{1}, residents)...)
		} else if p.symmetric || !slices.Equal(c.types, others) {
			continue
		}
		crowds = append(crowds, crowd{types, c.seatings, []float64{c.payoffs[mutant], c.payoffs[resident]}})
	}
	pair := &model{symmetric: true}
	pair.add(own.Name, []string{own.Actions[mutant], own.Actions[resident]}, own.origin, crowds)
	v := &invasion{process{pair, p.Options}, make([][2]float64, p.Population)}
	for j := 1; j < p.Population; j++ {
		v.payoffsAmong(v.payoffs[j][:], []int{j, p.Population - j})
	}
	return v
}

func count(types []int, wanted int) (n int) {
	for _, t := range types {
		if t == wanted {
			n++
		}
	}
	return n
}

// logRatio returns log γⱼ, where γⱼ is the chance of one mutant fewer over that of one more, among j mutants.
func (v *invasion) logRatio(j int) float64 {
	mutant, resident := v.payoffs[j][0], v.payoffs[j][1]
	if v.Dynamics == Fermi {
		return float64(v.Selection * (resident - mutant))
	}
	return portable.Log(v.fitness(&v.populations[0], resident) / v.fitness(&v.populations[0], mutant))
}

// logStep returns the logarithm of the chance that a step among j mutants turns the type from into the other.
func (v *invasion) logStep(j, from int) float64 {
	return v.logAdoption(&v.populations[0], from, 1-from, []int{j, v.Population - j}, v.payoffs[j][:])
}

// logFixation returns the logarithm of 1/(1 + Σₖ Πⱼ≤ₖ γⱼ), the chance that one mutant takes over.
func (v *invasion) logFixation() float64 {
	sum, product := 0.0, 0.0
	lost := 0.0 // by rounding the product, which Kahan's summation makes up for
	for j := 1; j < v.Population; j++ {
		term := v.logRatio(j) + lost
		next := product + term
		lost = term - (next - product)
		product = next
		sum = logAdd(sum, product)
	}
	return 0 - sum // never −0
}

// logDuration returns the logarithms of the expected steps from one mutant until one type is gone, and of those steps
// that change the population.
//
// From j mutants, let rⱼ be the chance of taking over before there are j − 1, and tⱼ the expected steps until either
// happens. Then rⱼ = rⱼ₊₁/(γⱼ + rⱼ₊₁) and tⱼ = (1/upⱼ + tⱼ₊₁)/(γⱼ + rⱼ₊₁). Counting changes alone, 1/upⱼ is 1 + γⱼ.
func (v *invasion) logDuration() (steps, changes float64) {
	steps, changes = logZero, logZero
	reach := 0.0
	for j := v.Population - 1; j > 0; j-- {
		ratio := v.logRatio(j)
		divisor := logAdd(ratio, reach)
		reach -= divisor
		steps = logAdd(-v.logStep(j, 1)-divisor, steps-divisor)
		changes = logAdd(logAdd(0, ratio)-divisor, changes-divisor)
	}
	return steps, changes
}

// trialBlock is how many trials share a random stream.
const trialBlock = 1 << 12

// takeovers returns in how many trials the mutant takes over. A trial skips the steps that change nothing.
func (v *invasion) takeovers(ctx context.Context, seed uint64) (int64, error) {
	rises := make([]int64, v.Population) // the chance of one mutant more, in units of 2⁻⁶²
	for j := 1; j < v.Population; j++ {
		rises[j] = int64(logistic(v.logStep(j, 1)-v.logStep(j, 0)) * 0x1p62)
	}
	var total atomic.Int64
	blocks := int((v.Runs + trialBlock - 1) / trialBlock)
	err := inParallel(ctx, v.Workers, blocks, func(block int) error {
		stream := random.New(seed, "fixation", int64(block))
		total.Add(walk(ctx, stream, rises, min(trialBlock, v.Runs-int64(block)*trialBlock)))
		return nil
	})
	return total.Load(), err
}

// walk counts the random walks from 1 that reach len(rises) before 0. It gives up if the context ends.
func walk(ctx context.Context, stream *random.Stream, rises []int64, trials int64) (won int64) {
	moves := 0
	for range trials {
		j := 1
		for j > 0 && j < len(rises) {
			rose := (int64(stream.Uint64()>>2) - rises[j]) >> 63 // −1 or 0, without a branch to mispredict
			j -= 1 + 2*int(rose)
			moves++
			if moves%(1<<22) == 0 && ctx.Err() != nil {
				return won
			}
		}
		if j > 0 {
			won++
		}
	}
	return won
}

// surprise returns the exponent of Chernoff's bound: so many wins, or a number further from the mean, come with a
// chance below e^−surprise. Unlike a count of standard errors, it holds for rare events too.
func surprise(wins, trials int64, logChance float64) float64 {
	term := func(times int64, logChance float64) float64 {
		if times == 0 {
			return 0
		}
		return float64(float64(times) * (portable.Log(float64(times)/float64(trials)) - logChance))
	}
	return term(wins, logChance) + term(trials-wins, portable.Log(math.Max(1-portable.Exp(logChance), 0x1p-53)))
}
