// Package builtin holds the built-in experiments, one file each: what they compute,
// and what they conclude from it.
package builtin

import (
	"github.com/nashlab/nashlab/internal/analysis"
	"github.com/nashlab/nashlab/internal/parse"
	"github.com/nashlab/nashlab/internal/records"
)

// A Study is an experiment that answers one question. Each is a file of this package.
type Study struct {
	spec  records.Spec // its learning jobs, if any; Name and Question are required
	Tasks []Task       // whatever else it computes

	analysis.Style

	UntilShare float64 // if positive, runs stop at this share of the payoff range
}

func (s *Study) builtinSpec() records.Spec {
	spec := s.spec
	spec.Builtin, spec.Seed = spec.Name, 1
	return spec
}

// all studies are listed in this order.
func all() []*Study {
	return []*Study{
		tour(), ecardStakes(), goldrushThresholds(), bobozanValues(), oligopoly(), cycles(), poker(),
	}
}

// Specs returns the specs of the built-in experiments, the tour first.
func Specs() []records.Spec {
	var specs []records.Spec
	for _, b := range all() {
		specs = append(specs, b.builtinSpec())
	}
	return specs
}

// Spec returns the spec of a built-in experiment, such as "tour". Its checks are set for
// that spec: change the seed or the number of seeds and matches, but not the games or learners.
func Spec(name string) (records.Spec, error) {
	var names []string
	specs := Specs()
	for _, spec := range specs {
		names = append(names, spec.Name)
	}
	if i := parse.Find(name, names); i >= 0 {
		return specs[i], nil
	}
	return records.Spec{}, parse.Unknown("experiment", name, names)
}

// Of returns the study of a name, or an empty one for an experiment that is only its spec.
func Of(name string) *Study {
	for _, b := range append(all(), bench()) {
		if b.spec.Name == name {
			return b
		}
	}
	return &Study{}
}
