package evolve

import (
	"cmp"
	"math"
	"slices"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/internal/fault"
	"github.com/nashlab/nashlab/internal/num/vec"
	"github.com/nashlab/nashlab/internal/parse"
	"github.com/nashlab/nashlab/internal/text"
)

// Dynamics is the rule by which shares change. Below, x is the shares, u the payoffs and ū their mean.
type Dynamics string

// The first two are of infinite populations, and the others of finite ones.
const (
	// Replicator is ẋᵢ = xᵢ(uᵢ − ū).
	Replicator Dynamics = "replicator"
	// Logit is ẋ = the logit response to x, minus x. Selection is its precision.
	Logit Dynamics = "logit"
	// Moran draws an individual in proportion to the fitness 1 − w + w·u, to replace one drawn evenly. Selection is w.
	Moran Dynamics = "moran"
	// Fermi has an individual copy another with chance 1/(1 + e^(−β(theirs − own))). Selection is β.
	Fermi Dynamics = "fermi"
)

// Finite reports whether the dynamics are those of a finite population.
func (d Dynamics) Finite() bool { return d == Moran || d == Fermi }

// Options say which dynamics to follow. A setting that they do not use must be zero.
type Options struct {
	Dynamics  Dynamics `json:"dynamics"`  // Replicator by default
	Selection float64  `json:"selection"` // at 0, payoffs do not matter

	// Start has the first shares of each population in turn. They are even by default.
	Start []float64 `json:"start"`
	// Time is how long to follow them: 100 by default. In a finite population it counts generations.
	Time float64 `json:"time"`

	Population int     `json:"population,omitempty"` // the size of each; 100 by default
	Mutation   float64 `json:"mutation,omitempty"`   // the chance that a step is a change to a random other action
	Steps      int64   `json:"steps,omitempty"`      // with mutation; 10 million by default, more in a large population
	// Runs is the number of trials of each fixation, or negative for none.
	// By default it is 10,000 without mutation, and none with it.
	Runs int64 `json:"runs,omitempty"`

	Seed    uint64 `json:"-"`
	Workers int    `json:"-"` // all cores by default
}

const (
	maxPopulation = 10_000_000
	maxCount      = 1e15  // of steps and of runs
	maxStrength   = 1e100 // of selection times a payoff, so that sums over a population stay finite
	minSteps      = 10_000
	sumTolerance  = 1e-3 // lets thirds be typed as 0.333
)

// Resolve checks the options against a game, and fills in the defaults. [Run] does so too.
func (o Options) Resolve(game *games.Game) (Options, error) {
	m, err := newModel(game)
	if err != nil {
		return o, err
	}
	return o.resolve(m)
}

func (o Options) resolve(m *model) (Options, error) {
	o.Dynamics = cmp.Or(o.Dynamics, Replicator)
	names := []string{string(Replicator), string(Logit), string(Moran), string(Fermi)}
	switch {
	case !slices.Contains(names, string(o.Dynamics)):
		return o, parse.Unknown("dynamics", string(o.Dynamics), names)
	case !(o.Selection >= 0):
		return o, fault.Inputf("selection must be 0 or more, but is %g", o.Selection)
	case !(o.Selection*max(m.largestPayoff(), 1) <= maxStrength):
		return o, fault.Inputf("selection times a payoff must stay within the limit of %g", maxStrength)
	case !(o.Time >= 0) || math.IsInf(o.Time, 0):
		return o, fault.Inputf("the time must be a positive number, but is %g", o.Time)
	}
	var err error
	o.Start, err = m.startingShares(o.Start)
	if err != nil {
		return o, err
	}
	if o.Dynamics.Finite() {
		return o.resolveFinite(m)
	}
	o.Time = cmp.Or(o.Time, 100)
	switch {
	case o.Population != 0 || o.Mutation != 0 || o.Steps != 0 || o.Runs != 0:
		return o, fault.Inputf("population, mutation, steps and runs are for the dynamics moran and fermi; under %s the population is infinite",
			o.Dynamics)
	case o.Dynamics == Replicator && o.Selection != 0:
		return o, fault.Inputf("the replicator has no selection to set; logit, moran and fermi do")
	}
	return o, nil
}

func (o Options) resolveFinite(m *model) (Options, error) {
	o.Population = cmp.Or(o.Population, 100)
	least := 2
	if m.symmetric {
		least = max(least, m.opponents+1)
	}
	switch {
	case o.Population < least || o.Population > maxPopulation:
		return o, fault.Inputf("the population must be from %d to the limit of %s, but is %s",
			least, text.Count(maxPopulation), text.Count(o.Population))
	case !(o.Mutation >= 0 && o.Mutation <= 1):
		return o, fault.Inputf("mutation is a chance from 0 to 1, but is %g", o.Mutation)
	case o.Mutation == 0 && o.Steps != 0:
		return o, fault.Inputf("steps need a mutation above 0, since otherwise one action takes over for good")
	case o.Steps != 0 && o.Steps < minSteps:
		return o, fault.Inputf("an interval needs at least %s steps", text.Count(minSteps))
	case o.Steps > maxCount || o.Runs > maxCount:
		return o, fault.Inputf("steps and runs must stay within the limit of %g", maxCount)
	}
	generation := float64(o.Population * len(m.populations))
	o.Time = cmp.Or(o.Time, min(100, math.Ceil(sampleBudget/4/generation)))
	if o.Mutation > 0 {
		o.Steps = cmp.Or(o.Steps, int64(min(max(1e7, 1e4*generation), 1e9)))
	} else {
		o.Runs = cmp.Or(o.Runs, 10_000)
	}
	if err := m.checkInvasions(o.Population); err != nil {
		return o, err
	}
	if o.Dynamics == Moran {
		return o, m.checkFitness(o.Selection)
	}
	return o, nil
}

// checkFitness refuses a Moran process in which some payoff of the game gives a fitness of 0 or less.
func (m *model) checkFitness(w float64) error {
	least := math.Inf(1)
	for _, p := range m.populations {
		for _, c := range p.crowds {
			least = min(least, p.origin+slices.Min(c.payoffs))
		}
	}
	rounding := 1e-15 * (math.Abs(1-w) + math.Abs(w*least))
	if 1-w+float64(w*least) > rounding {
		return nil
	}
	return fault.Inputf("the fitness 1 − w + w·payoff is not positive at selection %s and the payoff %s; keep selection below %s, or use fermi",
		text.Number(w), text.Number(least), text.Number(1/(1-least)))
}

// startingShares checks the shares that were given, or returns even ones.
func (m *model) startingShares(given []float64) ([]float64, error) {
	if len(given) == 0 {
		return m.even(), nil
	}
	if len(given) != m.size {
		order := "one for each action"
		if len(m.populations) > 1 {
			order += " of each player in turn"
		}
		return nil, fault.Inputf("the start needs %s, %s, but has %d", text.Plural(m.size, "share"), order, len(given))
	}
	for _, p := range m.populations {
		shares := p.of(given)
		if least := slices.Min(shares); !(least >= 0) {
			return nil, fault.Inputf("a starting share must be 0 or more, but one is %g", least)
		}
		if sum := vec.SumInOrder(shares); math.Abs(sum-1) > sumTolerance*(1+1e-9) {
			whose := ""
			if len(m.populations) > 1 {
				whose = " of " + p.Name
			}
			return nil, fault.Inputf("the starting shares%s must sum to 1, but sum to %s", whose, text.Number(sum))
		}
	}
	return slices.Clone(given), nil
}
