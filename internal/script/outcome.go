package script

import (
	"errors"
	"fmt"

	"go.starlark.net/starlark"

	"github.com/nashlab/nashlab/games"
)

// maxBranches bounds the ways that one outcome can go. Nested chance events that
// share their parts multiply, so a few lines can describe more than memory holds.
const maxBranches = 1_000_000

// outcome is what go, end and chance return.
type outcome struct {
	opaque
	games.Outcome[state]
	kind     uint8
	branches int32
}

// The kinds of outcome.
const (
	goes = iota
	ends
	draws
)

func (o *outcome) String() string { return o.maker() + "(...)" }
func (o *outcome) Type() string   { return "outcome" }

func (o *outcome) maker() string { return [...]string{"go", "end", "chance"}[o.kind] }

// opaque is the part of starlark.Value that this package's own types share.
type opaque struct{}

func (opaque) Freeze()               {}
func (opaque) Truth() starlark.Bool  { return true }
func (opaque) Hash() (uint32, error) { return 0, errors.New("this value is not hashable") }

func (m *machine) goTo(_ *starlark.Thread, _ *starlark.Builtin, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	if len(args) == 1 && len(kwargs) == 0 { // the common case, kept quick
		return m.goOn(args[0], nil)
	}
	var value, reward starlark.Value
	if err := starlark.UnpackArgs("go", args, kwargs, "state", &value, "reward?", &reward); err != nil {
		return nil, err
	}
	return m.goOn(value, reward)
}

func (m *machine) goOn(value, reward starlark.Value) (starlark.Value, error) {
	next, err := m.pack(value)
	if err == nil && m.merges {
		err = m.keep(next)
	}
	if err != nil {
		return nil, fmt.Errorf("the state %w", err)
	}
	m.newest, m.newestValue = next, value
	if reward == nil {
		return &outcome{Outcome: games.Go(next), branches: 1}, nil
	}
	numbers, err := m.payment("a reward", reward)
	return &outcome{Outcome: games.Go(next, numbers...), branches: 1}, err
}

func (m *machine) end(_ *starlark.Thread, _ *starlark.Builtin, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	if len(args) == 1 && len(kwargs) == 0 {
		return m.ending(args[0])
	}
	var payoff starlark.Value
	if len(args) > 1 {
		return nil, errors.New("end takes one payoff: the first player's, or a list such as end([3, 1])")
	} else if err := starlark.UnpackArgs("end", args, kwargs, "payoff", &payoff); err != nil {
		return nil, err
	}
	return m.ending(payoff)
}

func (m *machine) ending(payoff starlark.Value) (starlark.Value, error) {
	if whole, ok := payoff.(starlark.Int); ok {
		middle := int64(len(m.endings) / 2)
		if n, ok := whole.Int64(); ok && -middle <= n && n < middle {
			if m.endings[middle+n] == nil {
				m.endings[middle+n] = &outcome{Outcome: games.End[state](games.Int(int(n))), kind: ends, branches: 1}
			}
			return m.endings[middle+n], nil
		}
	}
	numbers, err := m.payment("a payoff", payoff)
	return &outcome{Outcome: games.End[state](numbers...), kind: ends, branches: 1}, err
}

// payment reads a number, or a list with one for each player. The result is good until the next call.
func (m *machine) payment(what string, value starlark.Value) ([]games.Number, error) {
	items, isList := listed(value)
	switch {
	case !isList:
		items = starlark.Tuple{value}
	case len(items) == 0 || m.players != 0 && len(items) != m.players:
		return nil, fmt.Errorf("%s needs one number for each of the %d players, but is %s", what, max(m.players, 1), brief(value))
	}
	m.numbers = m.numbers[:0]
	for _, item := range items {
		x, err := m.number(what, item)
		if err != nil {
			return nil, err
		}
		m.numbers = append(m.numbers, x)
	}
	return m.numbers, nil
}

// listed returns the items of a list or a tuple.
func listed(value starlark.Value) (starlark.Tuple, bool) {
	switch v := value.(type) {
	case starlark.Tuple:
		return v, true
	case *starlark.List:
		items := make(starlark.Tuple, v.Len())
		for i := range items {
			items[i] = v.Index(i)
		}
		return items, true
	}
	return nil, false
}

func (m *machine) chance(_ *starlark.Thread, _ *starlark.Builtin, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	const usage = "chance takes one list of (weight, outcome) pairs"
	if len(args) != 1 || len(kwargs) != 0 {
		return nil, errors.New(usage)
	}
	pairs, ok := listed(args[0])
	if !ok {
		return nil, fmt.Errorf("%s, but got %s", usage, brief(args[0]))
	}
	branches := make([]games.Branch[state], 0, min(len(pairs), maxBranches))
	ways := int32(0)
	for _, item := range pairs {
		pair, _ := listed(item)
		if len(pair) != 2 {
			return nil, fmt.Errorf("%s, but one item is %s", usage, brief(item))
		}
		next, ok := pair[1].(*outcome)
		if !ok {
			return nil, fmt.Errorf("%s, but one pair is %s; an outcome is go(state) or end(payoff)", usage, brief(item))
		}
		weight, err := m.number("a weight", pair[0])
		switch {
		case err != nil:
			return nil, err
		case weight.Sign() < 0:
			return nil, fmt.Errorf("a weight cannot be negative, but is %s", brief(pair[0]))
		case weight.Sign() == 0: // what cannot happen need not make sense, such as drawing a card that is gone
			continue
		}
		if ways += next.branches; ways > maxBranches {
			return nil, fmt.Errorf("a chance event has more branches than the limit of %d", maxBranches)
		}
		branches = append(branches, games.Branch[state]{Weight: weight, Outcome: next.Outcome})
	}
	if len(branches) == 0 {
		return nil, errors.New("chance needs a branch of positive weight, but has none")
	}
	return &outcome{Outcome: games.Chance(branches...), kind: draws, branches: ways}, nil
}
