package evolve

import (
	"context"
	"fmt"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/internal/workpool"
)

// Shares has a number for each population and action.
type Shares [][]float64

// A Population is everybody who plays a symmetric game, or one player's role in any other.
type Population struct {
	Name    string   `json:"name"` // the player's; empty in a symmetric game
	Actions []string `json:"actions"`
}

// Result is what [Run] found. It holds plain values, and survives JSON.
type Result struct {
	Options     Options      `json:"options"` // with the defaults filled in
	Populations []Population `json:"populations"`
	Notes       []string     `json:"notes,omitempty"` // what was left out or is in doubt, and why

	// Path is that of an infinite population from the start. For Moran and Fermi it is their limit as the population
	// grows, and Samples are those of some finite ones.
	Path    Path   `json:"path,omitzero"`
	Samples []Path `json:"samples,omitempty"`

	// Of infinite populations:
	Final      Shares      `json:"final,omitempty"`
	RestPoints []RestPoint `json:"rest_points,omitempty"`
	Flow       []Velocity  `json:"flow,omitempty"` // on a grid, if the shares lie on a line, a triangle or a square

	// Of finite populations:
	Fixation []Fixation `json:"fixation,omitempty"`
	// RareMutationShares are the long-run shares as mutation gets rare. Under Fermi's rule they are
	// α-Rank (Omidshafiei et al., 2019).
	RareMutationShares Shares `json:"rare_mutation_shares,omitempty"`
	// Selections are the strengths of selection at which each Fixation has its BySelection.
	Selections []float64 `json:"selections,omitempty"`
	LongRun    *LongRun  `json:"long_run,omitempty"` // with mutation
}

// A Path is shares over time.
type Path struct {
	Times  []float64 `json:"times"`
	Shares []Shares  `json:"shares"`
}

// A Velocity is how fast the shares change at a point.
type Velocity struct {
	At     Shares `json:"at"`
	Change Shares `json:"change"`
}

// A RestPoint is shares that do not change.
type RestPoint struct {
	Shares    Shares    `json:"shares"`
	Stability Stability `json:"stability"`
}

// Stability says what becomes of shares near a rest point, by the eigenvalues of the dynamics there.
type Stability string

// The kinds of rest point.
const (
	Stable    Stability = "stable"    // they return from every direction
	Unstable  Stability = "unstable"  // they leave in some direction, and none is known in which they return
	Saddle    Stability = "saddle"    // they leave in some directions, and return in others
	Centre    Stability = "centre"    // a conserved quantity keeps them circling
	Undecided Stability = "undecided" // the linear test cannot tell
)

// Fixation is the chance that one mutant takes over a population of residents, without further mutation.
type Fixation struct {
	Population int      `json:"population"` // an index into Result.Populations
	Mutant     string   `json:"mutant"`
	Resident   string   `json:"resident"`
	Against    []string `json:"against,omitempty"` // the one action of each other population

	Exact      float64 `json:"exact"`
	Log10Exact float64 `json:"log10_exact"` // still tells when Exact has underflowed to 0
	Log10Steps float64 `json:"log10_steps"` // of the expected steps until the mutant takes over or dies out

	// Of the trials, unless there were none.
	Runs      int64    `json:"runs,omitempty"`
	Estimate  *float64 `json:"estimate,omitempty"`
	Stderr    *float64 `json:"stderr,omitempty"`
	Disagrees bool     `json:"disagrees,omitempty"` // Estimate lies further from Exact than chance explains

	BySelection []float64 `json:"by_selection,omitempty"` // Exact at each of Result.Selections
}

// LongRun is the mean shares over time under mutation.
type LongRun struct {
	Mean     Shares `json:"mean"`
	Stderr   Shares `json:"stderr"`             // allows for the correlation between steps
	Expected Shares `json:"expected,omitempty"` // exact, where the chain is small

	// Mixed reports whether the simulated populations forgot where they started. If not, Mean is not to be trusted.
	Mixed     bool    `json:"mixed"`
	Disagrees bool    `json:"disagrees,omitempty"` // though Mixed, Mean lies further from Expected than chance explains
	Seconds   float64 `json:"seconds"`             // that the steps took
}

// Run follows the populations of a normal-form game.
func Run(ctx context.Context, game *games.Game, options Options) (*Result, error) {
	m, err := newModel(game)
	if err != nil {
		return nil, err
	}
	options, err = options.resolve(m)
	if err != nil {
		return nil, err
	}
	r := &Result{Options: options}
	for _, p := range m.populations {
		r.Populations = append(r.Populations, p.Population)
	}
	options.Workers = workpool.Workers(options.Workers)
	if options.Dynamics.Finite() {
		err = (&process{m, options}).run(ctx, r)
	} else {
		err = newField(m, options).run(ctx, r)
	}
	if err != nil {
		return nil, err
	}
	return r, nil
}

func (r *Result) note(format string, args ...any) {
	r.Notes = append(r.Notes, fmt.Sprintf(format, args...))
}
