// Package specfile reads experiment specs from YAML. It expands sweeps and checks
// the shape of everything, and leaves it to the caller to look up games and learners.
package specfile

import (
	"fmt"
	"io"
	"math"
	"os"
	"strings"
	"time"

	"github.com/nashlab/nashlab/internal/fault"
	"github.com/nashlab/nashlab/internal/parse"
)

const maxBytes = 1 << 20

// File is a spec. What it leaves out is zero, or nil where zero has a meaning.
type File struct {
	Name            string
	Games, Learners []Entry
	Iterations      int64
	Seeds           int64
	Checkpoints     int64
	MaxMoves        int64
	Seed, Matches   *int64
	Until           float64
	Budget          time.Duration
	Exact, Joint    bool

	MaxNashConv, MaxValueError *float64
}

// Read reads the spec at path. Its errors name the file and the line.
func Read(path string) (*File, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, fault.Input(err)
	}
	defer func() { _ = f.Close() }()
	data, err := io.ReadAll(io.LimitReader(f, maxBytes+1))
	if err != nil {
		return nil, fault.Input(err)
	}
	if len(data) > maxBytes {
		return nil, fault.Inputf("%s is larger than the limit of 1 MiB for a spec", path)
	}
	file, err := Parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return file, nil
}

// Parse reads a spec from the bytes of a file.
func Parse(data []byte) (*File, error) {
	root, err := parseYAML(data)
	if err != nil {
		return nil, err
	}
	if root.kind != mapping {
		return nil, root.errorf(`a spec is a list of settings that starts like "games: [kuhn]"`)
	}
	f := &File{}
	err = readFields(root, "key", []field{
		{"games", func(n *node) (err error) { f.Games, err = entries(n, "game"); return err }},
		{"learners", func(n *node) (err error) { f.Learners, err = entries(n, "learner"); return err }},
		{"iterations", value(positive, &f.Iterations)},
		{"seeds", value(positive, &f.Seeds)},
		{"seed", optional(parse.Count, &f.Seed)},
		{"matches", optional(parse.Count, &f.Matches)},
		{"checkpoints", value(positive, &f.Checkpoints)},
		{"max_moves", value(positive, &f.MaxMoves)},
		{"until", value(Gap, &f.Until)},
		{"budget", value(parse.Duration, &f.Budget)},
		{"exact", value(boolean, &f.Exact)},
		{"joint", value(boolean, &f.Joint)},
		{"name", value(func(text string) (string, error) { return text, nil }, &f.Name)},
		{"version", value(version, new(int64))},
		{"checks", func(n *node) error {
			if n.kind != mapping {
				return n.errorf("checks are written like {nash_conv: 1e-3}")
			}
			return readFields(n, "check", []field{
				{"nash_conv", optional(limit, &f.MaxNashConv)},
				{"value_error", optional(limit, &f.MaxValueError)},
			})
		}},
	})
	if err != nil {
		return nil, err
	}
	if len(f.Games) == 0 {
		return nil, fault.Inputf(`the spec names no games; add a line like "games: [kuhn]"`)
	}
	return f, nil
}

// A field is a key that a mapping may have, and what to do with its value.
type field struct {
	name string
	read func(*node) error
}

func readFields(n *node, kind string, fields []field) error {
	names := make([]string, len(fields))
	for i, f := range fields {
		names[i] = f.name
	}
	seen := make([]bool, len(fields))
	for k, key := range n.keys {
		i := parse.Find(strings.ReplaceAll(key.text, "-", "_"), names)
		switch {
		case i < 0:
			return key.errorf("%w", parse.Unknown(kind, key.text, names))
		case seen[i]:
			return key.errorf("%s is given twice", names[i])
		case n.items[k].kind == empty:
			return key.errorf("%s has no value", names[i])
		}
		seen[i] = true
		if err := fields[i].read(n.items[k]); err != nil {
			if strings.HasPrefix(err.Error(), "line ") {
				return err
			}
			return key.errorf("%s: %w", names[i], err)
		}
	}
	return nil
}

// value reads a scalar into a variable.
func value[T any](read func(string) (T, error), to *T) func(*node) error {
	return func(n *node) (err error) {
		if n.kind != scalar {
			return fault.Inputf("give one value, not a list")
		}
		*to, err = read(n.text)
		return err
	}
}

func optional[T any](read func(string) (T, error), to **T) func(*node) error {
	return func(n *node) error {
		*to = new(T)
		return value(read, *to)(n)
	}
}

func positive(text string) (int64, error) {
	n, err := parse.Count(text)
	if err == nil && n == 0 {
		err = fault.Inputf("must be at least 1")
	}
	return n, err
}

func version(text string) (int64, error) {
	if text != "1" {
		return 0, fault.Inputf("this nashlab reads specs of version 1, not %s", parse.Quote(text))
	}
	return 1, nil
}

func boolean(text string) (bool, error) {
	i := parse.Find(text, []string{"true", "yes", "on", "false", "no", "off"})
	if i < 0 {
		return false, fault.Inputf("%s is neither true nor false", parse.Quote(text))
	}
	return i < 3, nil
}

func limit(text string) (float64, error) {
	exact, err := parse.Rat(text)
	if err != nil {
		return 0, err
	}
	x, _ := exact.Float64()
	if x < 0 || math.IsInf(x, 0) {
		return 0, fault.Inputf("%s is not a gap that play can have", parse.Quote(text))
	}
	return x, nil
}

// Gap reads a positive NashConv, such as 1e-6 or 1/1000.
func Gap(text string) (float64, error) {
	x, err := limit(text)
	if err == nil && x == 0 {
		err = fault.Inputf("must be more than 0")
	}
	return x, err
}
