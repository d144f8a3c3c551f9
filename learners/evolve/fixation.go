package evolve

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/nashlab/nashlab/internal/fault"
	"github.com/nashlab/nashlab/internal/num/portable"
	"github.com/nashlab/nashlab/internal/num/random"
	"github.com/nashlab/nashlab/internal/text"
)

const (
	maxPureStates   = 1000 // in which each population has one action
	maxInvasions    = 100_000
	maxInvasionWork = 200_000_000 // invasions times individuals

	// All trials together may take so many changes of a population, or so many for each run asked for if that is more.
	changeBudget  = 3e9
	changesPerRun = 2000

	// Fixation is worked out against selection for at most so many invasions, and so many invasions times individuals.
	maxCurves    = 24
	maxCurveWork = 2_000_000
	curvePoints  = 33
)

// pureStates returns the number of states in which each population has one action, and of the invasions of those.
func (m *model) pureStates() (states, invasions int) {
	states = 1
	for _, p := range m.populations {
		states *= len(p.Actions)
	}
	return states, states * (m.size - len(m.populations))
}

func (m *model) checkInvasions(individuals int) error {
	states, invasions := m.pureStates()
	switch {
	case states > maxPureStates || invasions > maxInvasions:
		return fault.Inputf("the game has %s pure states and %s mutants to try in them, past the limits of %s and %s for finite populations",
			text.Count(states), text.Count(invasions), text.Count(maxPureStates), text.Count(maxInvasions))
	case invasions*individuals > maxInvasionWork:
		return fault.Inputf("with %s mutants to try, the population must stay within the limit of %s",
			text.Count(invasions), text.Count(maxInvasionWork/invasions))
	}
	return nil
}

// pureState returns the one type of each population in a pure state. The last population's changes fastest.
func (m *model) pureState(state int) []int {
	types := make([]int, len(m.populations))
	for i, p := range slices.Backward(m.populations) {
		types[i] = p.first + state%len(p.Actions)
		state /= len(p.Actions)
	}
	return types
}

// A takeover is the change from one pure state to another by a mutant's fixation.
type takeover struct{ from, to, population, mutant int }

func (m *model) takeovers() (all []takeover) {
	states, _ := m.pureStates()
	stride := states
	for i, p := range m.populations {
		stride /= len(p.Actions)
		for mutant := range p.Actions {
			for from := range states {
				if resident := from / stride % len(p.Actions); resident != mutant {
					all = append(all, takeover{from, from + (mutant-resident)*stride, i, mutant})
				}
			}
		}
	}
	return all
}

// addFixation works out every takeover, and from those the shares as mutation gets rare.
func (p *process) addFixation(ctx context.Context, r *Result) error {
	takeovers := p.takeovers()
	if len(takeovers) <= maxCurves && len(takeovers)*p.Population <= maxCurveWork {
		r.Selections = p.selections()
	}
	states, _ := p.pureStates()
	chain := newLogChain(states, states-1)
	var slow []Fixation
	for _, t := range takeovers {
		f, err := p.fixation(ctx, t, len(takeovers), r.Selections)
		if err != nil {
			return err
		}
		r.Fixation = append(r.Fixation, f)
		if p.Runs > 0 && f.Runs == 0 {
			slow = append(slow, f)
		}
		mutants := len(p.populations[t.population].Actions) - 1
		*chain.at(t.from, t.to) = float64(f.Log10Exact*math.Ln10) - portable.Log(float64(mutants))
	}
	if len(slow) > 0 {
		r.note("%d of %d chances of fixation are exact alone, since %s trials would take too long: with %s among %s, one takes %s steps on average.",
			len(slow), len(takeovers), text.Count(p.Runs), slow[0].Mutant, slow[0].Resident,
			text.PowerOfTen(slow[0].Log10Steps, 2))
	}
	chances, err := chain.stationary(ctx)
	shares := make([]float64, p.size)
	for state, chance := range chances {
		for _, t := range p.pureState(state) {
			shares[t] += chance
		}
	}
	r.RareMutationShares = p.split(shares)
	return err
}

// fixation works out one takeover, and tries it if the trials fit its part of the budget.
func (p *process) fixation(ctx context.Context, t takeover, takeovers int, selections []float64) (Fixation, error) {
	own := &p.populations[t.population]
	types := p.pureState(t.from)
	resident := types[t.population] - own.first
	f := Fixation{Population: t.population, Mutant: own.Actions[t.mutant], Resident: own.Actions[resident]}
	for i, other := range p.populations {
		if i != t.population {
			f.Against = append(f.Against, other.Actions[types[i]-other.first])
		}
	}
	v := p.invade(own, t.mutant, resident, slices.Delete(types, t.population, t.population+1))
	logExact := v.logFixation()
	logSteps, logChanges := v.logDuration()
	f.Exact = portable.Exp(logExact)
	f.Log10Exact = logExact / math.Ln10
	f.Log10Steps = logSteps / math.Ln10
	for _, selection := range selections {
		other := *v
		other.Selection = selection
		f.BySelection = append(f.BySelection, portable.Exp(other.logFixation()))
	}
	runs := float64(p.Runs)
	if p.Runs <= 0 || runs*portable.Exp(logChanges) > max(changeBudget, changesPerRun*runs)/float64(takeovers) {
		return f, ctx.Err()
	}
	wins, err := v.takeovers(ctx, random.Derive(p.Seed, fmt.Sprint(t.from, t.to)))
	smoothed := (float64(wins) + 1) / (runs + 2) // so that no wins at all do not look like certainty
	f.Runs = p.Runs
	f.Estimate = new(float64(wins) / runs)
	f.Stderr = new(math.Sqrt(smoothed * (1 - smoothed) / runs))
	const falseAlarm = 1e-6 // at most, over all takeovers
	f.Disagrees = surprise(wins, p.Runs, logExact) > portable.Log(2*float64(takeovers)/falseAlarm)
	return f, err
}

// selections returns strengths on a logarithmic scale from nearly neutral to strong, which reach the process's own.
func (p *process) selections() (selections []float64) {
	scale := p.largestPayoff()
	if scale == 0 {
		return nil
	}
	low := 0.1 / scale / float64(p.Population)
	high := max(10/scale, p.Selection)
	if p.Selection > 0 {
		low = min(low, p.Selection)
	}
	for i := range curvePoints {
		selection := low * portable.Pow(high/low, float64(i)/(curvePoints-1))
		if selection <= maxStrength && (p.Dynamics == Fermi || p.checkFitness(selection) == nil) {
			selections = append(selections, selection)
		}
	}
	if p.Selection > 0 {
		selections = append(selections, p.Selection)
	}
	slices.Sort(selections)
	return selections
}
