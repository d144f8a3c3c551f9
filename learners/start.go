package learners

import (
	"slices"
	"strings"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/internal/engine"
	"github.com/nashlab/nashlab/internal/num/portable"
	"github.com/nashlab/nashlab/internal/num/random"
)

// startParam is the parameter that every learner takes beside its own.
var startParam = games.Param{
	Name:    "start",
	Default: "uniform",
	Help:    "the first strategy: uniform, random or a strategy file",
}

// AllParams returns the method's own parameters, and start, which every method takes.
func (d Definition) AllParams() []games.Param { return append(slices.Clone(d.Params), startParam) }

func (s Spec) startsUniform() bool { return strings.EqualFold(s.args.Text(startParam.Name), "uniform") }
func (s Spec) startsRandom() bool  { return strings.EqualFold(s.args.Text(startParam.Name), "random") }

// StartFile returns the strategy file that the parameter start names, or "". For seats, see [Spec.Load].
func (s Spec) StartFile() string {
	if s.seats != nil || s.startsUniform() || s.startsRandom() {
		return ""
	}
	return s.args.Text(startParam.Name)
}

// Seeded reports whether the seed makes a difference: the method samples, or starts at random.
func (s Spec) Seeded() bool {
	if s.seats != nil {
		return slices.ContainsFunc(s.learningSeats(), Spec.Seeded)
	}
	return s.definition.Sampled || s.startsRandom()
}

// randomStrategy draws each decision uniformly from its simplex, by normalising exponential variates.
func randomStrategy(game *games.Game, seed uint64) games.Strategy {
	stream := random.New(seed, "start", 0)
	weights := make([]float64, engine.Unwrap(game).Size)
	for i := range weights {
		weights[i] = -portable.Log(1 - stream.Float64())
	}
	engine.Unwrap(game).Normalize(weights)
	return strategyOf(game, weights)
}
