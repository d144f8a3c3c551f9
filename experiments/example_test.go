package experiments_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/nashlab/nashlab/experiments"
)

func ExampleRun() {
	dir, err := os.MkdirTemp("", "results")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()

	result, err := experiments.Run(context.Background(), "testdata/kuhn.yaml", experiments.Options{Dir: dir})
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(result.Checks[len(result.Checks)-1].Name)
	fmt.Println("all passed:", result.OK())
	// Output:
	// kuhn, cfr+: NashConv is at most 0.001
	// all passed: true
}

// A spec in code, run into a folder, with its curves read back as values.
func Example() {
	dir, err := os.MkdirTemp("", "results")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()

	ctx := context.Background()
	spec := experiments.Spec{
		Games:       []string{"kuhn"},
		Learners:    []experiments.Learner{{Name: "cfr"}, {Name: "cfr+"}},
		Iterations:  1000,
		Checkpoints: 1,
		MaxNashConv: new(0.01),
	}
	experiment, err := experiments.Plan(ctx, spec, experiments.Options{Dir: dir, Formats: []string{"svg"}})
	if err != nil {
		fmt.Println(err)
		return
	}
	result, err := experiment.Run(ctx)
	if err != nil {
		fmt.Println(err)
		return
	}
	for run, err := range result.Runs() {
		if err != nil {
			fmt.Println(err)
			return
		}
		fmt.Print(run.Learner, ":")
		for _, point := range run.Curve {
			fmt.Printf(" %.1e", point.NashConv)
		}
		fmt.Println()
	}
	fmt.Println("all checks passed:", result.OK())
	// Output:
	// cfr: 9.2e-01 1.4e-01 1.6e-02 1.9e-03
	// cfr+: 9.2e-01 6.5e-02 2.4e-03 1.7e-04
	// all checks passed: true
}

func ExampleExperiment_Jobs() {
	spec, err := experiments.Load("testdata/kuhn.yaml", experiments.Options{})
	if err != nil {
		log.Fatal(err)
	}
	spec.Learners = append(spec.Learners, experiments.Learner{Name: "mccfr-os", Iterations: 1e6})
	spec.Seeds = 2
	experiment, err := experiments.Plan(context.Background(), spec, experiments.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for job := range experiment.Jobs() {
		fmt.Printf("%s on %s, seed %d: %d iterations\n", job.Learner, job.Game, job.Seed, job.Iterations)
	}
	// Output:
	// cfr+ on kuhn, seed 1: 1000 iterations
	// mccfr-os on kuhn, seed 1: 1000000 iterations
	// mccfr-os on kuhn, seed 2: 1000000 iterations
}

// Shards may run on different machines that see one folder. A run without shards merges them.
func ExampleExperiment_Run_shards() {
	dir, err := os.MkdirTemp("", "results")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()

	ctx := context.Background()
	spec := experiments.Spec{Games: []string{"kuhn"}, Iterations: 100} // with the four default learners
	for _, options := range []experiments.Options{{Shard: 0, Shards: 2}, {Shard: 1, Shards: 2}, {}} {
		var last experiments.Progress
		options.Dir = dir
		options.Formats = []string{"svg"}
		options.Progress = func(p experiments.Progress) { last = p }
		experiment, err := experiments.Plan(ctx, spec, options)
		if err != nil {
			fmt.Println(err)
			return
		}
		result, err := experiment.Run(ctx)
		if err != nil {
			fmt.Println(err)
			return
		}
		fmt.Printf("%d of %d jobs, %d reused, %d figures\n", last.Done, last.Jobs, result.Reused, len(result.Figures))
	}
	// Output:
	// 2 of 2 jobs, 0 reused, 0 figures
	// 2 of 2 jobs, 0 reused, 0 figures
	// 4 of 4 jobs, 4 reused, 4 figures
}

func ExampleRedraw() {
	dir, err := os.MkdirTemp("", "results")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()

	ctx := context.Background()
	if _, err := experiments.Run(ctx, "testdata/kuhn.yaml", experiments.Options{Dir: dir}); err != nil {
		fmt.Println(err)
		return
	}
	result, err := experiments.Redraw(ctx, dir, experiments.Options{Formats: []string{"svg"}})
	if err != nil {
		fmt.Println(err)
		return
	}
	for _, path := range result.Figures {
		fmt.Println(filepath.Base(path))
	}
	// Output:
	// kuhn-gaps.svg
	// kuhn-payoff.svg
	// kuhn-actions.svg
	// kuhn-matches.svg
	// kuhn-regret.svg
}
