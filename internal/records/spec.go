package records

import (
	"cmp"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/nashlab/nashlab/internal/fault"
	"github.com/nashlab/nashlab/internal/specfile"
	"github.com/nashlab/nashlab/internal/text"
)

// Spec describes an experiment: every learner on every game, from every seed.
type Spec struct {
	Name     string    `json:"name"`               // for the report and the default folder; default "experiment"
	Question string    `json:"question,omitempty"` // what the experiment is for, shown in the report
	Games    []string  `json:"games"`              // as on the command line: "ecard:citizens=3" or a file
	Learners []Learner `json:"learners"`           // default fp, rm, cfr and cfr+

	// Iterations is the length of a run. The default is 10,000, or a million for a
	// learner that samples; 100 times that with Until, and no limit with Budget.
	Iterations int64 `json:"iterations,omitempty"`
	// Until, if positive, stops a run at the first checkpoint with at most this NashConv.
	Until float64 `json:"until,omitempty"`
	// Budget, if positive, stops a run after so much learning time.
	Budget time.Duration `json:"budget_ns,omitempty"`

	Seed  uint64 `json:"seed"`  // the first; the others count on from it
	Seeds int    `json:"seeds"` // default 1; a learner that draws nothing runs once

	Checkpoints int   `json:"checkpoints"` // for each factor of ten in iterations; default 8
	Matches     int64 `json:"matches"`     // played at each checkpoint
	// MaxMoves skips the matches of a checkpoint if they are expected to take more
	// moves in all. The default is 1e8, or 200 a match if that is more.
	MaxMoves int64 `json:"max_moves"`

	Exact bool `json:"exact,omitempty"` // solve each game for reference, however large it is
	Joint bool `json:"joint,omitempty"` // record joint play in normal-form games, however large

	// These, if set, are checks on the end of every run.
	MaxNashConv   *float64 `json:"max_nash_conv,omitempty"`
	MaxValueError *float64 `json:"max_value_error,omitempty"`

	Builtin string     `json:"-"` // the name of the built-in experiment that this is
	File    SpecSource `json:"-"`
}

// Learner is one learner of an experiment.
type Learner struct {
	Name       string `json:"name"`                 // with its parameters, as in "dcfr:alpha=2"
	Iterations int64  `json:"iterations,omitempty"` // if not those of the Spec
}

// SpecSource is the file that a spec was read from, if any.
type SpecSource struct {
	path, text string
	lines      map[string]int // of each game and learner
}

// DefaultMatches is how many matches commands and spec files play at a checkpoint unless told.
const DefaultMatches = 100_000

// ReadSpec reads a YAML spec. Files that it names are relative to it. Its games and learners are not looked up.
func ReadSpec(path string) (Spec, error) {
	f, err := specfile.Read(path)
	if err != nil {
		return Spec{}, err
	}
	source, err := os.ReadFile(path)
	if err != nil {
		return Spec{}, fault.Input(err)
	}
	spec := Spec{
		Name:       cmp.Or(f.Name, strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))),
		Iterations: f.Iterations, Until: f.Until, Budget: f.Budget,
		Seed: uint64(*cmp.Or(f.Seed, new(int64(1)))), Seeds: int(min(f.Seeds, math.MaxInt32)),
		Checkpoints: int(min(f.Checkpoints, math.MaxInt32)), Matches: *cmp.Or(f.Matches, new(int64(DefaultMatches))), MaxMoves: f.MaxMoves,
		Exact: f.Exact, Joint: f.Joint, MaxNashConv: f.MaxNashConv, MaxValueError: f.MaxValueError,
		File: SpecSource{path, specfile.Text(source), map[string]int{}},
	}
	for _, game := range f.Games {
		spec.Games = append(spec.Games, game.Text)
		spec.File.lines[game.Text] = game.Line
	}
	for _, learner := range f.Learners {
		spec.Learners = append(spec.Learners, Learner{learner.Text, learner.Iterations})
		spec.File.lines[learner.Text] = learner.Line
	}
	return spec, nil
}

// Locate says where in the spec file the game or learner stands that caused err.
func (s SpecSource) Locate(entry string, err error) error {
	switch {
	case s.path == "":
		return err
	case s.lines[entry] == 0:
		return fmt.Errorf("%s: %w", s.path, err)
	}
	return fmt.Errorf("%s: line %d: %w", s.path, s.lines[entry], err)
}

// Dir is the folder to which the spec's files are relative, or "" for the working one.
func (s SpecSource) Dir() string {
	if s.path == "" {
		return ""
	}
	return filepath.Dir(s.path)
}

// MaxIterations keeps counts exact as floats, and sums of them from overflowing.
const MaxIterations = 1e15

// Resolved checks the numbers and fills in the defaults.
func (s Spec) Resolved() (Spec, error) {
	s.Name, s.Seeds, s.Checkpoints = cmp.Or(s.Name, "experiment"), cmp.Or(s.Seeds, 1), cmp.Or(s.Checkpoints, 8)
	s.MaxMoves = cmp.Or(s.MaxMoves, max(1e8, 200*min(s.Matches, MaxIterations)))
	if len(s.Learners) == 0 {
		s.Learners = Named("fp", "rm", "cfr", "cfr+")
	}
	type bound struct {
		name        string
		value, most int64
	}
	bounds := []bound{
		{"iterations", s.Iterations, MaxIterations}, {"matches", s.Matches, MaxIterations}, {"max_moves", s.MaxMoves, math.MaxInt64},
		{"seeds", int64(s.Seeds), specfile.MaxJobs}, {"checkpoints", int64(s.Checkpoints), 100}, {"budget", int64(s.Budget), math.MaxInt64},
	}
	for _, l := range s.Learners {
		bounds = append(bounds, bound{"iterations", l.Iterations, MaxIterations})
	}
	for _, b := range bounds {
		if b.value < 0 {
			return s, fault.Inputf("%s cannot be negative", b.name)
		} else if b.value > b.most {
			return s, fault.Inputf("%s must stay within the limit of %s", b.name, text.Count(b.most))
		}
	}
	if len(s.Games) == 0 && s.Builtin == "" {
		return s, fault.Inputf("the experiment has no games")
	}
	return s, nil
}

// Length returns the most iterations that a learner may run.
func (s Spec) Length(l Learner, sampled bool) int64 {
	n := int64(10_000)
	if sampled {
		n *= 100
	}
	switch {
	case s.Budget > 0:
		n = MaxIterations
	case s.Until > 0:
		n *= 100
	}
	return cmp.Or(l.Iterations, s.Iterations, n)
}

// Named returns learners that run for the spec's iterations.
func Named(names ...string) []Learner {
	list := make([]Learner, len(names))
	for i, name := range names {
		list[i].Name = name
	}
	return list
}
