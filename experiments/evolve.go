package experiments

import "github.com/nashlab/nashlab/learners/evolve"

// Evolution is what one entry of [Spec.Evolve] gave on one game, from one seed.
type Evolution struct {
	Game     string
	Dynamics string // the entry, with the seed if there are several
	Result   *evolve.Result
}
