package experiments_test

import (
	"context"
	"fmt"
	"os"

	"github.com/nashlab/nashlab/experiments"
)

func Example() {
	out, err := os.MkdirTemp("", "results")
	if err != nil {
		panic(err)
	}
	defer func() { _ = os.RemoveAll(out) }()

	spec := experiments.Spec{
		Games:      []string{"kuhn"},
		Learners:   []experiments.Learner{{Name: "cfr"}, {Name: "cfr+"}},
		Iterations: 1000,
		Matches:    1000,
	}
	ctx := context.Background()
	experiment, err := experiments.New(ctx, spec, experiments.Options{Out: out, Formats: []string{"svg"}})
	if err != nil {
		panic(err)
	}
	result, err := experiment.Run(ctx)
	if err != nil {
		panic(err)
	}
	for run, err := range result.Runs() {
		if err != nil {
			panic(err)
		}
		fmt.Printf("%s earns %.3f\n", run.Learner, run.Payoffs[0])
	}
	fmt.Println(len(result.Failed()), "checks failed")
	// Output:
	// cfr earns -0.056
	// cfr+ earns -0.056
	// 0 checks failed
}
