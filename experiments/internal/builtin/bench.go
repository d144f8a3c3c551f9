package builtin

import (
	"slices"
	"time"

	"github.com/nashlab/nashlab/experiments/internal/analysis"
	"github.com/nashlab/nashlab/experiments/internal/records"
	"github.com/nashlab/nashlab/learners"
)

// Bench returns the spec of a race between the built-in learners on six games.
func Bench() records.Spec { return bench().builtinSpec() }

func bench() *Definition {
	spec := records.Spec{Name: "bench", Question: "Which learner gets close to an equilibrium soonest?",
		Games:  []string{"ecard", "goldrush", "bobozan", "kuhn", "leduc", "random:rows=30,cols=30"},
		Budget: 300 * time.Millisecond, Seeds: 3, Checkpoints: 20}
	for _, d := range learners.All() {
		if d.Name != "q-learning" { // its answer is pure, and these games need mixing
			spec.Learners = append(spec.Learners, records.Learner{Name: d.Name})
		}
	}
	return &Definition{
		spec:       spec,
		Style:      analysis.Style{Conclude: analysis.ConcludeBench, NoGameFigures: true, Lenient: true, Timed: true},
		UntilShare: slices.Min(analysis.BenchTargets),
	}
}
