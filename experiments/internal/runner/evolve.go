package runner

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"strings"

	"github.com/nashlab/nashlab/experiments/internal/records"
	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/internal/fault"
	"github.com/nashlab/nashlab/internal/parse"
	"github.com/nashlab/nashlab/internal/text"
	"github.com/nashlab/nashlab/learners/evolve"
)

// planEvolve returns a job for each of the spec's dynamics, and for each seed of those that draw random numbers.
// The study's description is the seed of each job.
func planEvolve(_ context.Context, e *Experiment, game *games.Game) (*studyPlan, error) {
	if len(e.spec.Evolve) == 0 {
		return nil, nil
	}
	if jobs := len(e.spec.Evolve) * e.spec.Seeds; jobs > records.MaxJobs {
		return nil, fault.Inputf("%s jobs are past the limit of %s", text.Count(jobs), text.Count(records.MaxJobs))
	}
	plan := &studyPlan{files: []string{"populations.csv"}}
	var seeds []uint64
	seen := map[string]bool{}
	for _, entry := range e.spec.Evolve {
		options, err := parseDynamics(entry)
		if err == nil {
			options, err = options.Resolve(game)
		}
		if err != nil {
			return nil, e.spec.File.Locate(entry, err)
		}
		settings, err := json.Marshal(options)
		if err != nil {
			return nil, err
		}
		if seen[string(settings)] {
			continue
		}
		seen[string(settings)] = true
		count := 1
		if options.Dynamics.Finite() {
			count = e.spec.Seeds
		}
		for i := range uint64(count) {
			options.Seed = e.spec.Seed + i
			name := entry
			if count > 1 {
				name += fmt.Sprint(", seed ", options.Seed)
			}
			identity := []string{string(settings), fmt.Sprint(options.Seed, game.DisplayNames())}
			plan.jobs = append(plan.jobs, studyJob{name: name, identity: identity, run: evolveJob(options)})
			seeds = append(seeds, options.Seed)
		}
	}
	plan.description = seeds
	return plan, nil
}

func evolveJob(options evolve.Options) func(context.Context, studyEnv) (any, error) {
	return func(ctx context.Context, env studyEnv) (any, error) {
		options.Workers = env.workers
		return evolve.Run(ctx, env.game, options)
	}
}

// defaultSelection is weak for the Moran process, whose fitness must stay positive.
var defaultSelection = map[evolve.Dynamics]float64{evolve.Logit: 1, evolve.Moran: 0.1, evolve.Fermi: 1}

// parseDynamics reads an entry such as "moran:population=20,selection=0.1". The shares of start are set off by spaces.
func parseDynamics(entry string) (o evolve.Options, err error) {
	name, settings := parse.NameAndParams(entry)
	o.Dynamics = evolve.Dynamics(strings.ToLower(name))
	o.Selection = defaultSelection[o.Dynamics]
	var population int64
	readers := []struct {
		name string
		read func(string) error
	}{
		{"selection", readReal(&o.Selection)},
		{"mutation", readReal(&o.Mutation)},
		{"time", readReal(&o.Time)},
		{"population", readCount(&population)},
		{"steps", readCount(&o.Steps)},
		{"runs", readCount(&o.Runs)},
		{"start", readShares(&o.Start)},
	}
	var params []parse.Param
	for _, r := range readers {
		params = append(params, parse.Param{Name: r.name})
	}
	args, err := parse.NewArgs(params, settings)
	if err != nil {
		return o, err
	}
	for _, r := range readers {
		if !args.Given(r.name) {
			continue
		}
		if err := r.read(args.Text(r.name)); err != nil {
			return o, fault.Inputf("%s: %w", r.name, err)
		}
	}
	o.Population = int(min(population, math.MaxInt))

	// To evolve.Options a zero means the default.
	switch {
	case args.Given("time") && o.Time == 0:
		return o, fault.Inputf("time must be more than 0")
	case args.Given("population") && o.Population == 0:
		return o, fault.Inputf("population must be at least 2")
	case args.Given("steps") && o.Steps == 0:
		return o, fault.Inputf("steps must be more than 0")
	case args.Given("runs") && o.Runs == 0:
		o.Runs = -1
	}
	return o, nil
}

func readReal(to *float64) func(string) error {
	return func(typed string) error {
		x, err := parse.Rat(typed)
		if err == nil {
			*to, _ = x.Float64()
		}
		return err
	}
}

func readCount(to *int64) func(string) error {
	return func(typed string) (err error) {
		*to, err = parse.Count(typed)
		return err
	}
}

func readShares(to *[]float64) func(string) error {
	return func(typed string) error {
		fields := strings.Fields(typed)
		*to = make([]float64, len(fields))
		for i, field := range fields {
			if err := readReal(&(*to)[i])(field); err != nil {
				return err
			}
		}
		return nil
	}
}
