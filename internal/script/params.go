package script

import (
	"fmt"
	"math"
	"strconv"

	"go.starlark.net/starlark"
	"go.starlark.net/starlarkstruct"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/internal/parse"
)

// settings lays the parameters that were typed over a script's defaults. That
// happens as params is assigned, so that tables built from it at the top level agree with p.
type settings struct {
	typed    string
	args     *games.Args
	mistyped error // the fault lies with what was typed, not with the script
}

func (s *settings) builtin(_ *starlark.Thread, _ *starlark.Builtin, args starlark.Tuple, _ []starlark.Tuple) (starlark.Value, error) {
	return s.apply(args[0])
}

func (s *settings) apply(value starlark.Value) (*starlark.Dict, error) {
	defaults, ok := value.(*starlark.Dict)
	if !ok {
		return nil, fmt.Errorf(`params must be a dict of defaults, such as {"rounds": 3}, but is %s`, brief(value))
	}
	var declared []games.Param
	for key, value := range defaults.Entries() {
		name, ok := key.(starlark.String)
		if !ok {
			return nil, fmt.Errorf("the names in params must be strings, but one is %s", brief(key))
		}
		declared = append(declared, games.Param{Name: string(name), Default: nameOf(value)})
	}
	args, mistyped := parse.NewArgs(declared, s.typed)
	if s.args, s.mistyped = (*games.Args)(args), mistyped; mistyped != nil {
		return nil, s.mistyped
	}
	values := starlark.NewDict(len(declared))
	for key, value := range defaults.Entries() {
		if name := string(key.(starlark.String)); s.args.Given(name) {
			value = s.read(name, value)
		}
		if err := values.SetKey(key, value); err != nil {
			return nil, err
		}
	}
	s.mistyped = s.args.Err()
	return values, s.mistyped
}

// read returns a typed value, in the type of its default.
func (s *settings) read(name string, standard starlark.Value) starlark.Value {
	switch standard.(type) {
	case starlark.Bool:
		return starlark.Bool(s.args.Bool(name))
	case starlark.Int:
		if x, err := parse.Rat(s.args.Text(name)); err == nil && !x.IsInt() {
			s.args.Reject(name, fmt.Sprintf("be a whole number like its default (a default of %s.0 allows fractions)", standard))
		}
		return starlark.MakeInt(s.args.Int(name, math.MinInt, math.MaxInt))
	case starlark.Float:
		if n, err := parse.Int(s.args.Text(name)); err == nil {
			return starlark.Float(n)
		}
		return starlark.Float(s.args.Number(name).Float())
	case starlark.String:
		return starlark.String(s.args.Text(name))
	}
	s.args.Reject(name, "be changed in the script, as its default is of the type "+strconv.Quote(standard.Type()))
	return standard
}

// final returns p, given the script's params, which may be nil.
func (s *settings) final(params starlark.Value) (starlark.Value, *games.Args, error) {
	if params == nil {
		params = starlark.NewDict(0)
	}
	values, ok := params.(*starlark.Dict)
	if !ok || s.args == nil {
		var err error
		if values, err = s.apply(params); err != nil {
			return nil, nil, err
		}
	}
	fields := starlark.StringDict{}
	for key, value := range values.Entries() {
		fields[nameOf(key)] = value
	}
	return starlarkstruct.FromStringDict(starlark.String("params"), fields), s.args, nil
}
