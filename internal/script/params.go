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

// paramOverrides replaces a script's defaults by the parameters that were typed.
// That happens as params is assigned, so that tables built from it at the top level agree with p.
type paramOverrides struct {
	typed    string
	args     *games.Args
	mistyped error // an error in what was typed, which has no line in the script
}

// apply returns a dict of defaults with the typed values in their place.
func (o *paramOverrides) apply(value starlark.Value) (*starlark.Dict, error) {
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
	args, mistyped := parse.NewArgs(declared, o.typed)
	o.args = (*games.Args)(args)
	o.mistyped = mistyped
	if mistyped != nil {
		return nil, o.mistyped
	}
	values := starlark.NewDict(len(declared))
	for key, value := range defaults.Entries() {
		if name := string(key.(starlark.String)); o.args.Given(name) {
			value = o.read(name, value)
		}
		if err := values.SetKey(key, value); err != nil {
			return nil, err
		}
	}
	o.mistyped = o.args.Err()
	return values, o.mistyped
}

// read returns a typed value, in the type of its default.
func (o *paramOverrides) read(name string, defaultValue starlark.Value) starlark.Value {
	switch defaultValue.(type) {
	case starlark.Bool:
		return starlark.Bool(o.args.Bool(name))
	case starlark.Int:
		if x, err := parse.Rat(o.args.Text(name)); err == nil && !x.IsInt() {
			o.args.Reject(name,
				fmt.Sprintf("be a whole number like its default (a default of %s.0 allows fractions)", defaultValue))
		}
		return starlark.MakeInt(o.args.Int(name, math.MinInt, math.MaxInt))
	case starlark.Float:
		if n, err := parse.Int(o.args.Text(name)); err == nil {
			return starlark.Float(n)
		}
		return starlark.Float(o.args.Number(name).Float())
	case starlark.String:
		return starlark.String(o.args.Text(name))
	}
	typeName := strconv.Quote(defaultValue.Type())
	o.args.Reject(name, "be changed in the script, as its default is of the type "+typeName)
	return defaultValue
}

// final returns p, given the script's params, which may be nil.
func (o *paramOverrides) final(params starlark.Value) (starlark.Value, *games.Args, error) {
	if params == nil {
		params = starlark.NewDict(0)
	}
	values, ok := params.(*starlark.Dict)
	if !ok || o.args == nil {
		var err error
		values, err = o.apply(params)
		if err != nil {
			return nil, nil, err
		}
	}
	fields := starlark.StringDict{}
	for key, value := range values.Entries() {
		fields[nameOf(key)] = value
	}
	return starlarkstruct.FromStringDict(starlark.String("params"), fields), o.args, nil
}
