package builtin

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/games/catalog"
	"github.com/nashlab/nashlab/games/exact"
	"github.com/nashlab/nashlab/internal/analysis"
	"github.com/nashlab/nashlab/internal/text"
	"github.com/nashlab/nashlab/learners"
	"github.com/nashlab/nashlab/plots"
)

// This file holds the measurements that the tasks of several built-in experiments take.

// equilibrium solves a built-in game that has a value.
func (w Workshop) equilibrium(ctx context.Context, name string) (exact.Equilibrium, error) {
	game, err := w.Open(ctx, name)
	if err != nil {
		return exact.Equilibrium{}, err
	}
	solution, err := w.Solve(ctx, game, exact.Options{})
	if err != nil {
		return exact.Equilibrium{}, err
	}
	if len(solution.Equilibria) == 0 {
		return exact.Equilibrium{}, errors.New("the solver found no equilibrium of " + name)
	}
	return solution.Equilibria[0], nil
}

// A trial is the value of one game, solved and played.
type trial struct {
	Game         string
	Value        float64
	Mean, Stderr float64
	Agrees       bool // the mean is within 5 standard errors of Value
}

const trialMatches = 200_000

func (w Workshop) trial(ctx context.Context, game string) (trial, error) {
	e, err := w.equilibrium(ctx, game)
	if err != nil {
		return trial{}, err
	}
	played, err := w.Simulate(ctx, e.Strategy, trialMatches)
	if err != nil {
		return trial{}, err
	}
	played.Expected.Payoffs = e.Payoffs // the solver's, not the simulator's own forecast
	return trial{game, e.Payoffs[0], played.Mean[0], played.Stderr[0], played.Agrees()}, nil
}

// addTo appends the mean and its 95% interval to a series, in the unit that convert gives.
func (t trial) addTo(s *plots.Series, x float64, convert func(value float64) float64) {
	addPoint(s, x, convert(t.Mean))
	s.Low, s.High = append(s.Low, convert(t.Mean-analysis.Reach95*t.Stderr)), append(s.High, convert(t.Mean+analysis.Reach95*t.Stderr))
}

func addPoint(s *plots.Series, x, y float64) { s.X, s.Y = append(s.X, x), append(s.Y, y) }

// score turns the value of a game that pays 1, 0 or -1 into wins plus half the draws.
func score(value float64) float64 { return (1 + value) / 2 }

func checkTrials(f *analysis.Findings, subject string, trials []trial) {
	name := subject + ": simulated means are within 5 standard errors of the solver's values"
	for _, t := range trials {
		if !t.Agrees {
			f.Check(name, false, "%s: %s ± %s against %s", t.Game, text.Number(t.Mean), text.Digits(t.Stderr, 2), text.Number(t.Value))
			return
		}
	}
	f.Check(name, len(trials) > 0, "%s matches in each of %s", text.Count(trialMatches), text.Plural(len(trials), "game"))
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

// A course is a run to be watched more closely than a job's checkpoints allow.
type course struct {
	learner    string
	start      []float64 // a strategy; uniform if nil
	iterations int64
	growth     float64 // of the iteration from one look to the next; 1 looks at all
}

// follow runs a course, and calls look at the start, on the way and at the end.
func (w Workshop) follow(ctx context.Context, game *games.Game, c course, look func(iteration int64, l learners.Learner)) error {
	spec, err := learners.Parse(c.learner, w.Learners...)
	if err != nil {
		return err
	}
	options := learners.Options{Seed: w.Seed, Workers: 1}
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
		if look(done, l); done == c.iterations {
			return nil
		}
		next := min(max(done+1, int64(float64(done)*c.growth)), c.iterations)
		l.Step(next - done)
		done = next
	}
	return ctx.Err()
}

// A route is a learner's way through a plane or a triangle.
type route struct{ X, Y []float64 }

func (r *route) add(x, y float64) { r.X, r.Y = append(r.X, x), append(r.Y, y) }

func (r route) end() (x, y float64) { return r.X[len(r.X)-1], r.Y[len(r.Y)-1] }

func (r route) series(name string) plots.Series {
	return plots.Series{Name: name, Kind: plots.Path, X: r.X, Y: r.Y}
}

// miss is the larger difference between the route's end and a point.
func (r route) miss(x, y float64) float64 {
	endX, endY := r.end()
	return max(math.Abs(endX-x), math.Abs(endY-y))
}

const routeCaption = "A path starts at its ring and ends at its marker."
