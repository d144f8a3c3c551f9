package script

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"strconv"

	starmath "go.starlark.net/lib/math"
	"go.starlark.net/starlark"
	"go.starlark.net/starlarkstruct"
	"go.starlark.net/syntax"
)

// maxItems is the longest list that is made in one go. A far longer one would
// exhaust the memory at once, before the watchdog could look.
const maxItems = 10_000_000

type builtin = func(*starlark.Thread, *starlark.Builtin, starlark.Tuple, []starlark.Tuple) (starlark.Value, error)

// builtins returns the outcomes, and what a Python programmer would miss most.
func (m *machine) builtins() starlark.StringDict {
	names := starlark.StringDict{"math": starmath.Module}
	for name, function := range map[string]builtin{
		"go": m.goTo, "end": m.end, "chance": m.chance,
		"struct": starlarkstruct.Make, "range": m.makeRange,
		"sum": sum, "pow": pow, "round": round, "divmod": divmod,
		checkRepeat: asFactor, addMethods: withMethods,
	} {
		names[name] = starlark.NewBuiltin(name, function)
	}
	return names
}

// countable turns False and True into 0 and 1, as Python does.
func countable(value starlark.Value) starlark.Value {
	switch value {
	case starlark.False:
		return starlark.MakeInt(0)
	case starlark.True:
		return starlark.MakeInt(1)
	}
	return value
}

func sum(_ *starlark.Thread, b *starlark.Builtin, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	var items starlark.Iterable
	var total starlark.Value = starlark.MakeInt(0)
	err := starlark.UnpackArgs(b.Name(), args, kwargs, "iterable", &items, "start?", &total)
	if err != nil {
		return nil, err
	}
	for item := range starlark.Elements(items) {
		if total, err = starlark.Binary(syntax.PLUS, total, countable(item)); err != nil {
			return nil, err
		}
	}
	return total, nil
}

func pow(_ *starlark.Thread, b *starlark.Builtin, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	var base, exponent starlark.Value
	if err := starlark.UnpackPositionalArgs(b.Name(), args, kwargs, 2, &base, &exponent); err != nil {
		return nil, err
	}
	x, ok := starlark.AsFloat(base)
	y, okToo := starlark.AsFloat(exponent)
	if !ok || !okToo {
		return nil, fmt.Errorf("pow takes numbers, but got %s and %s", brief(base), brief(exponent))
	}
	whole, ok := base.(starlark.Int)
	times, okToo := exponent.(starlark.Int)
	if !ok || !okToo || y < 0 {
		return starlark.Float(math.Pow(x, y)), nil
	}
	if float64(whole.BigInt().BitLen()-1)*y > 1e6 {
		return nil, errors.New("the power is beyond the limit of a million bits")
	}
	return starlark.MakeBigInt(new(big.Int).Exp(whole.BigInt(), times.BigInt(), nil)), nil
}

// round sends halves to the even neighbour, as Python's does.
func round(_ *starlark.Thread, b *starlark.Builtin, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	var number starlark.Value
	var digits uint8
	if err := starlark.UnpackArgs(b.Name(), args, kwargs, "number", &number, "ndigits?", &digits); err != nil {
		return nil, err
	}
	x, ok := number.(starlark.Float)
	if !ok {
		return starlark.NumberToInt(number)
	} else if len(args)+len(kwargs) == 1 {
		return starlark.NumberToInt(starlark.Float(math.RoundToEven(float64(x))))
	}
	rounded, err := strconv.ParseFloat(strconv.FormatFloat(float64(x), 'f', int(digits), 64), 64)
	return starlark.Float(rounded), err
}

func divmod(_ *starlark.Thread, b *starlark.Builtin, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	var x, y starlark.Value
	if err := starlark.UnpackPositionalArgs(b.Name(), args, kwargs, 2, &x, &y); err != nil {
		return nil, err
	}
	quotient, err := starlark.Binary(syntax.SLASHSLASH, x, y)
	if err != nil {
		return nil, err
	}
	remainder, err := starlark.Binary(syntax.PERCENT, x, y)
	return starlark.Tuple{quotient, remainder}, err
}

// factor is the right side of a multiplication, which may turn out to repeat a list.
type factor struct{ starlark.Value }

func asFactor(_ *starlark.Thread, _ *starlark.Builtin, args starlark.Tuple, _ []starlark.Tuple) (starlark.Value, error) {
	return factor{args[0]}, nil
}

func (f factor) Binary(op syntax.Token, left starlark.Value, _ starlark.Side) (starlark.Value, error) {
	for _, pair := range [...][2]starlark.Value{{left, f.Value}, {f.Value, left}} {
		if length := starlark.Len(pair[0]); length > 0 {
			if times, _ := starlark.AsFloat(pair[1]); times*float64(length) > maxItems {
				return nil, fmt.Errorf("the repeated %s would be longer than the limit of %d", pair[0].Type(), maxItems)
			}
		}
	}
	return starlark.Binary(op, left, f.Value)
}

func (m *machine) makeRange(thread *starlark.Thread, _ *starlark.Builtin, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	numbers, err := starlark.Universe["range"].(*starlark.Builtin).CallInternal(thread, args, kwargs)
	if err == nil && starlark.Len(numbers) > maxItems {
		return longRange{numbers.(starlark.Iterable), m}, nil
	}
	return numbers, err
}

// longRange hides its length, so that nothing makes room for all of it, and charges
// for each number, so that the step budget reaches inside max, list and the like.
type longRange struct {
	starlark.Iterable
	machine *machine
}

func (r longRange) Type() string { return "very long range" }

func (r longRange) Iterate() starlark.Iterator {
	return chargingIterator{r.Iterable.Iterate(), r.machine}
}

type chargingIterator struct {
	starlark.Iterator
	machine *machine
}

func (it chargingIterator) Next(value *starlark.Value) bool {
	m := it.machine
	if m.thread.Steps += 50; m.thread.Steps >= m.limits.steps {
		// Merely to stop would let the script go on with a wrong result.
		panic(mistake{m.errorAt(m.lineIn(m.thread.CallStack()), "%s%s", m.outOfSteps(), m.current().describe())})
	}
	return it.Iterator.Next(value)
}

// withMethods gives lists and tuples the count and index that they have in Python.
func withMethods(_ *starlark.Thread, _ *starlark.Builtin, args starlark.Tuple, _ []starlark.Tuple) (starlark.Value, error) {
	if items, ok := listed(args[0]); ok {
		return searchable{items: items}, nil
	}
	return args[0], nil
}

type searchable struct {
	opaque
	items starlark.Tuple
}

func (s searchable) String() string      { return s.items.String() }
func (s searchable) Type() string        { return "sequence" }
func (s searchable) AttrNames() []string { return []string{"count", "index"} }

func (s searchable) Attr(name string) (starlark.Value, error) {
	if name == "index" {
		return starlark.NewList(s.items).Attr(name)
	}
	return starlark.NewBuiltin(name, s.count), nil
}

func (s searchable) count(_ *starlark.Thread, b *starlark.Builtin, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	var wanted starlark.Value
	if err := starlark.UnpackPositionalArgs(b.Name(), args, kwargs, 1, &wanted); err != nil {
		return nil, err
	}
	n := 0
	for _, item := range s.items {
		if equal, err := starlark.Equal(item, wanted); err != nil {
			return nil, err
		} else if equal {
			n++
		}
	}
	return starlark.MakeInt(n), nil
}
