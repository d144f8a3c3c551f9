package builtin

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/nashlab/nashlab/experiments/internal/analysis"
	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/games/catalog"
	"github.com/nashlab/nashlab/games/exact"
	"github.com/nashlab/nashlab/internal/text"
	"github.com/nashlab/nashlab/learners"
	"github.com/nashlab/nashlab/plots"
)

// This file holds the measurements that the tasks of several built-in experiments take.

// equilibrium solves a built-in game that has a value.
func (env Env) equilibrium(ctx context.Context, name string) (exact.Equilibrium, error) {
	game, err := env.Open(ctx, name)
	if err != nil {
		return exact.Equilibrium{}, err
	}
	solution, err := env.Solve(ctx, game, exact.Options{})
	if err != nil {
		return exact.Equilibrium{}, err
	}
	if len(solution.Equilibria) == 0 {
		return exact.Equilibrium{}, errors.New("the solver found no equilibrium of " + name)
	}
	return solution.Equilibria[0], nil
}

// A playedValue is the value of one game, solved and played.
type playedValue struct {
	Game         string
	Value        float64
	Mean, Stderr float64
	Agrees       bool // the mean is within 5 standard errors of Value
}

const valueMatches = 200_000

// solveAndPlay solves a built-in game that has a value, and simulates its equilibrium.
func (env Env) solveAndPlay(ctx context.Context, game string) (playedValue, error) {
	e, err := env.equilibrium(ctx, game)
	if err != nil {
		return playedValue{}, err
	}
	played, err := env.Simulate(ctx, e.Strategy, valueMatches)
	if err != nil {
		return playedValue{}, err
	}
	played.Expected.Payoffs = e.Payoffs // so that Agrees checks the solver, and not only the simulator
	return playedValue{game, e.Payoffs[0], played.Mean[0], played.Stderr[0], played.Agrees()}, nil
}

// addTo appends the mean and its 95% interval to a series, in the unit that convert gives.
func (t playedValue) addTo(s *plots.Series, x float64, convert func(value float64) float64) {
	analysis.AddPoint(s, x, convert(t.Mean))
	analysis.AddInterval(s, convert(t.Mean-analysis.Z95*t.Stderr), convert(t.Mean+analysis.Z95*t.Stderr))
}

// score turns the value of a game that pays 1, 0 or -1 into wins plus half the draws.
func score(value float64) float64 { return (1 + value) / 2 }

// checkPlayed adds one check that every simulated mean agrees with its value.
func checkPlayed(f *analysis.Findings, subject string, played []playedValue) {
	name := subject + ": simulated means are within 5 standard errors of the solver's values"
	for _, t := range played {
		if !t.Agrees {
			f.Check(name, false, "%s: %s ± %s against %s",
				t.Game, text.Number(t.Mean), text.Digits(t.Stderr, 2), text.Number(t.Value))
			return
		}
	}
	f.Check(name, len(played) > 0, "%s matches in each of %s",
		text.Count(valueMatches), text.Plural(len(played), "game"))
}

// knownFigure returns a fact of the catalogue's closed form, or with the name "value" the value.
// It is NaN if the catalogue has none, which fails any check.
func knownFigure(game, name string) float64 {
	known, err := catalog.Known(game)
	if err != nil {
		return math.NaN()
	}
	if name == "value" && known.Value != nil {
		return known.Value.Float
	}
	if fact, ok := known.Fact(name); ok {
		return fact.Float
	}
	return math.NaN()
}

// A traceSpec is a learning run to be observed more often than a job's checkpoints allow.
type traceSpec struct {
	learner    string
	start      []float64 // a strategy; uniform if nil
	iterations int64
	growth     float64 // of the iteration from one observation to the next; 1 observes every iteration
}

// An observer records something of a learner.
type observer func(iteration int64, l learners.Learner) error

// trace runs a learner, and calls observe at the start, on the way and at the end.
func (env Env) trace(ctx context.Context, game *games.Game, c traceSpec, observe observer) error {
	spec, err := learners.Parse(c.learner, env.Learners...)
	if err != nil {
		return err
	}
	options := learners.Options{Seed: env.Seed, Workers: 1}
	if c.start != nil {
		start, err := game.NewStrategy(c.start)
		if err != nil {
			return fmt.Errorf("the start of %s: %w", c.learner, err)
		}
		options.Start = &start
	}
	l, err := spec.New(game, options)
	if err != nil {
		return err
	}
	for done := int64(0); ctx.Err() == nil; {
		if err := observe(done, l); err != nil || done == c.iterations {
			return err
		}
		next := min(max(done+1, int64(float64(done)*c.growth)), c.iterations)
		l.Step(next - done)
		done = next
	}
	return ctx.Err()
}

// finalAverage runs a learner from a uniform start, and returns its average strategy.
func (env Env) finalAverage(ctx context.Context, game *games.Game, learner string, n int64) (games.Strategy, error) {
	var average games.Strategy
	run := traceSpec{learner: learner, iterations: n, growth: 2}
	err := env.trace(ctx, game, run, func(_ int64, l learners.Learner) error {
		average = l.Average()
		return nil
	})
	return average, err
}

// A trajectory is a learner's path in a plane, or in a simplex of three actions by the first two probabilities.
type trajectory struct{ X, Y []float64 }

func (r *trajectory) add(x, y float64) {
	r.X = append(r.X, x)
	r.Y = append(r.Y, y)
}

func (r trajectory) end() (x, y float64) { return r.X[len(r.X)-1], r.Y[len(r.Y)-1] }

func (r trajectory) series(name string) plots.Series {
	return plots.Series{Name: name, Kind: plots.Path, X: r.X, Y: r.Y}
}

// endError is the larger difference between the trajectory's end and a point.
func (r trajectory) endError(x, y float64) float64 {
	endX, endY := r.end()
	return max(math.Abs(endX-x), math.Abs(endY-y))
}

const pathCaption = "A path starts at its ring and ends at its marker."
