// Package learnerref finds the learner that a person means by what they typed, and
// tells what an experiment needs to know of it.
package learnerref

import (
	"github.com/nashlab/nashlab/internal/parse"
	"github.com/nashlab/nashlab/internal/starts"
	"github.com/nashlab/nashlab/learners"
)

// Ref is a learner that has been found but not yet started.
type Ref struct{ learners.Spec }

// Find reads "name" or "name:key=value,…". It looks among extra first.
func Find(typed string, extra ...learners.Definition) (Ref, error) {
	spec, err := learners.Parse(typed, extra...)
	return Ref{spec}, err
}

// Name returns the method's name.
func (r Ref) Name() string { return r.Definition().Name }

// Label returns the name with the parameters that differ from their defaults.
func (r Ref) Label() string { return (*parse.Args)(r.Args()).Label(r.Name()) }

// Sampled reports whether the method learns from played matches.
func (r Ref) Sampled() bool { return r.Definition().Sampled }

// Seeded reports whether the seed makes a difference.
func (r Ref) Seeded() bool { return r.Sampled() || starts.Random(r.Args()) }

// StartFile returns the strategy file named by start, or "".
func (r Ref) StartFile() string { return starts.File(r.Args()) }
