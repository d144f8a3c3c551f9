// Package experiments trains learners on games, has the simulator play what they
// learn, holds both against the exact answer, and leaves tables, figures and a
// report in a folder.
//
// An experiment is a list of jobs, one for each game, learner and seed. A job is
// stored under a hash of everything that decides its result. Running an experiment
// again, after any interruption or in any sharding, does only what is missing and
// gives the same curves.csv and summary.csv. docs/experiments.md describes the folder.
package experiments

import (
	"context"
	"time"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/games/exact"
	"github.com/nashlab/nashlab/games/gamefile"
	"github.com/nashlab/nashlab/learners"
	"github.com/nashlab/nashlab/sim"
)

// Options say where and how to run an experiment.
type Options struct {
	Out     string   // the result folder; default results/NAME-DIGEST
	Workers int      // default all cores
	Formats []string // of the figures: "png" (the default), "svg", "pdf"

	// If Shards is positive, a run does only share number Shard, counted from 0,
	// and writes no tables. A run without Shards does what is missing and merges.
	Shard, Shards int

	// Games and Learners are looked up before the built-in ones.
	Games    []games.Definition
	Learners []learners.Definition
	// Files limits the size of games, and says how to read game files.
	Files gamefile.Options

	Command string // shown in the report as the way to repeat the experiment

	// These two, if set, are called from one goroutine at a time.
	Progress func(Progress)       // a few times a second
	Notice   func(message string) // on reused, damaged or set-aside results, and on warnings from game files

	// Tests replace these, to show that the checks catch a fault in each part.
	solve     func(context.Context, *games.Game, exact.Options) (*exact.Solution, error)
	simulate  func(context.Context, games.Strategy, sim.Options) (*sim.Result, error)
	saveEvery time.Duration
}

// Progress is how far a run has come.
type Progress struct {
	Done, Jobs int
	Fraction   float64       // of the work, counting the parts of running jobs
	Matches    int64         // played so far
	Left       time.Duration // a rough estimate; 0 until there is one
}

// Job is one learner on one game from one seed, or another computation of a built-in experiment.
type Job struct {
	ID         string `json:"id"`
	Task       string `json:"task,omitempty"` // names such a computation
	Game       string `json:"game,omitempty"`
	Learner    string `json:"learner,omitempty"`
	Seed       uint64 `json:"seed"`
	Iterations int64  `json:"iterations,omitempty"` // the most that it will run
	Stored     bool   `json:"stored"`               // whether the folder has a result for it
}

// Check is one verdict of an experiment.
type Check struct {
	Name   string `json:"name"`
	OK     bool   `json:"ok"`
	Detail string `json:"detail"` // the figures that were compared
}

// Run is the result of a job. Unless it says otherwise, it describes the average strategy at the end.
type Run struct {
	Game       string  `json:"game"`
	Learner    string  `json:"learner"`
	Seed       uint64  `json:"seed"`
	Iterations int64   `json:"iterations"`
	StoppedBy  string  `json:"stopped_by"` // "iterations", "until" or "budget"
	Seconds    float64 `json:"seconds"`    // of the learning steps alone

	NashConv float64   `json:"nash_conv"`
	Payoffs  []float64 `json:"payoffs"`
	// Rate is the slope of log NashConv against log iteration over the last two factors of ten.
	Rate *float64 `json:"rate,omitempty"`
	// Nearest names the nearest known equilibrium, outside two-player constant-sum games.
	Nearest string `json:"nearest_equilibrium,omitempty"`

	Strategy     []games.Row `json:"strategy"`
	StrategyFile string      `json:"strategy_file"`
	Curve        []Point     `json:"curve"`
}

// Point is what was measured at one checkpoint. What does not apply is nil or 0.
type Point struct {
	Iteration int64   `json:"iteration"`
	Nodes     int64   `json:"nodes,omitempty"` // that learning has touched so far
	Seconds   float64 `json:"seconds"`         // of learning so far

	NashConv     float64   `json:"nash_conv"`      // of the average strategy
	LastNashConv float64   `json:"last_nash_conv"` // of the last iterate
	Payoffs      []float64 `json:"payoffs"`
	BestResponse []float64 `json:"best_response"`

	// ValueError is how far the first player's payoff is from the value of the game.
	ValueError *float64 `json:"value_error,omitempty"`
	// Distance is the largest difference from an equilibrium probability: at the decisions
	// where that is unique in a two-player constant-sum game, else in the nearest equilibrium.
	Distance *float64 `json:"distance,omitempty"`

	// The gaps of joint play in a normal-form game, as in [learners.Joint].
	CorrelatedGap *float64 `json:"correlated_gap,omitempty"`
	CoarseGap     *float64 `json:"coarse_gap,omitempty"`

	// What the simulator saw, or why it did not play.
	Matches int64     `json:"matches"`
	Mean    []float64 `json:"mean,omitempty"`
	Stderr  []float64 `json:"stderr,omitempty"`
	Skipped string    `json:"skipped,omitempty"`
}
