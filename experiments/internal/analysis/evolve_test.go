package analysis

import (
	"testing"

	"github.com/nashlab/nashlab/learners/evolve"
)

func TestADisagreeingSimulationFailsItsCheck(t *testing.T) {
	f := &Findings{result: &Result{}}
	f.CheckEvolution("game", &evolve.Result{
		Populations: []evolve.Population{{}},
		Fixation:    []evolve.Fixation{{Runs: 100, Estimate: new(0.5), Stderr: new(0.05), Disagrees: true}},
		LongRun: &evolve.LongRun{
			Mean:      evolve.Shares{{0}},
			Expected:  evolve.Shares{{1}},
			Mixed:     true,
			Disagrees: true,
		},
	})
	if failed := f.result.Failed(); len(failed) != 2 {
		t.Errorf("the failed checks are %v", failed)
	}
}
