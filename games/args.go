package games

import (
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/nashlab/nashlab/internal/fault"
	"github.com/nashlab/nashlab/internal/parse"
)

// Param is a parameter of a game or of a learner.
type Param struct {
	Name    string `json:"name"`
	Default string `json:"default"` // as it would be typed; empty if it depends on other parameters
	Help    string `json:"help"`
}

// Args holds the values of parameters. A method that finds a bad value returns a
// harmless one and keeps the error for [Args.Err], so that callers check once.
// Asking for a parameter that was not declared panics.
type Args struct {
	params []Param
	values []string
	err    error
}

// ParseArgs reads "key=value,key=value". Keys ignore case; those left out get their defaults.
func ParseArgs(params []Param, text string) (*Args, error) {
	a := &Args{params: params, values: make([]string, len(params))}
	names := make([]string, len(params))
	for i, p := range params {
		names[i] = p.Name
	}
	// A Chinese keyboard types wide commas and equals signs.
	for field := range strings.SplitSeq(strings.NewReplacer("，", ",", "＝", "=").Replace(text), ",") {
		if strings.TrimSpace(field) == "" {
			continue
		}
		key, value, ok := strings.Cut(field, "=")
		key, value = strings.TrimSpace(key), strings.TrimSpace(value)
		i := slices.Index(names, key)
		if i < 0 {
			i = parse.Find(key, names)
		}
		switch {
		case !ok && i < 0:
			return nil, fault.Inputf("%s is not of the form key=value (write decimals with a point)", parse.Quote(field))
		case i < 0:
			return nil, parse.Unknown("parameter", key, names)
		case value == "":
			return nil, fault.Inputf("%s has no value; write %s=VALUE", names[i], names[i])
		case a.values[i] != "":
			return nil, fault.Inputf("%s is given twice", names[i])
		}
		a.values[i] = value
	}
	return a, nil
}

func (a *Args) index(name string) int {
	i := slices.IndexFunc(a.params, func(p Param) bool { return p.Name == name })
	if i < 0 {
		panic("games: undeclared parameter " + name)
	}
	return i
}

// Given reports whether the parameter was typed.
func (a *Args) Given(name string) bool { return a.values[a.index(name)] != "" }

// Text returns the parameter as typed, or its default.
func (a *Args) Text(name string) string {
	i := a.index(name)
	if a.values[i] != "" {
		return a.values[i]
	}
	return a.params[i].Default
}

// Int returns a whole number from least to most. It may be typed as 1e6, 1M or 1_000_000.
func (a *Args) Int(name string, least, most int) int {
	n, err := parse.Int(a.Text(name))
	switch {
	case err != nil:
		a.fail(fmt.Errorf("%s: %w", name, err))
	case n < int64(least):
		a.Reject(name, fmt.Sprint("be at least ", least))
	case n > int64(most):
		a.Reject(name, fmt.Sprint("stay within the limit of ", most))
	default:
		return int(n)
	}
	return least
}

// Number returns an exact number, typed as 0.25 or 1/4.
func (a *Args) Number(name string) Number {
	x, err := ParseNumber(a.Text(name))
	if err != nil {
		a.fail(fmt.Errorf("%s: %w", name, err))
		return Int(1)
	}
	return x
}

// Bool returns a parameter typed as true or false, yes or no, on or off, 1 or 0.
func (a *Args) Bool(name string) bool {
	i := parse.Find(a.Text(name), []string{"true", "yes", "on", "1", "false", "no", "off", "0"})
	if i < 0 {
		a.Reject(name, "be true or false")
	}
	return i >= 0 && i < 4
}

// Choice returns the one of choices that the parameter names, ignoring case.
func (a *Args) Choice(name string, choices ...string) string {
	i := parse.Find(a.Text(name), choices)
	if i < 0 {
		a.fail(parse.Unknown(name, a.Text(name), choices))
	}
	return choices[max(i, 0)]
}

// Reject records that a parameter must meet a requirement, such as "be positive", and does not.
func (a *Args) Reject(name, requirement string) {
	a.fail(fault.Inputf("%s must %s, but is %s", name, requirement, parse.Quote(a.Text(name))))
}

func (a *Args) fail(err error) {
	if a.err == nil {
		a.err = err
	}
}

// Err returns the first problem that a method found.
func (a *Args) Err() error { return a.err }

// Label returns "name:key=value,…" with the parameters that differ from their defaults, in their declared order.
func (a *Args) Label(name string) string {
	separator := ":"
	for i, p := range a.params {
		if value := a.values[i]; value != "" && !strings.EqualFold(canonical(value), canonical(p.Default)) {
			name += separator + p.Name + "=" + value
			separator = ","
		}
	}
	return name
}

// String returns every parameter, with numbers in lowest terms, so that equal settings read the same.
func (a *Args) String() string {
	fields := make([]string, len(a.params))
	for i, p := range a.params {
		fields[i] = p.Name + "=" + canonical(a.Text(p.Name))
	}
	return strings.Join(fields, ",")
}

func canonical(value string) string {
	x, err := parse.Rat(value)
	if err != nil {
		n, err := parse.Int(value)
		if err != nil {
			return value
		}
		x = big.NewRat(n, 1)
	}
	return x.RatString()
}
