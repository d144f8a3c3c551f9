package normalform

import (
	"context"
	"math/big"
	"slices"

	"github.com/nashlab/nashlab/games/exact/internal/rational"
	"github.com/nashlab/nashlab/games/exact/internal/simplex"
	"github.com/nashlab/nashlab/games/exact/internal/zerosum"
)

// Strength is how one strategy compares with another, whatever the others do.
type Strength int

// A strategy dominates weakly if it is never worse and sometimes better, and strictly
// if it is always better.
const (
	None Strength = iota
	Weak
	Strict
)

// A view is one player's decision problem in a game restricted to some actions.
type view struct {
	Table
	player int
	own    []int // the player's actions
	others []int // the others' profiles, as Table.against takes them
}

func (t Table) view(actions [][]int, player int) view {
	return view{t, player, actions[player], t.combine(actions, player)}
}

// dominance is how strongly one action dominates another.
func (v view) dominance(better, worse int) Strength {
	wins := 0
	for _, others := range v.others {
		order := rational.Compare(v.against(v.player, better, others), v.against(v.player, worse, others))
		if order < 0 {
			return None
		}
		wins += order
	}
	return strength(wins, len(v.others))
}

// strength classifies a strategy that never does worse, and does better in wins of so many cases.
func strength(wins, cases int) Strength {
	switch wins {
	case 0:
		return None
	case cases:
		return Strict
	}
	return Weak
}

// A Removal is one step of iterated dominance.
type Removal struct {
	Round, Player, Action int
	// By lists the actions that dominate it when mixed with the probabilities Probs.
	By       []int
	Probs    []*big.Rat
	Strength Strength
}

// Eliminate removes dominated actions until none is left, and returns the steps and
// each player's survivors. A round, counted from 1, removes at once all that are
// dominated with at least the given strength in the game that the last round left.
func (t Table) Eliminate(ctx context.Context, least Strength, mixtures bool) ([]Removal, [][]int, error) {
	var steps []Removal
	left := t.allActions()
	for round := 1; ; round++ {
		before := len(steps)
		for player := range left {
			found, err := t.view(left, player).dominated(ctx, least, mixtures)
			if err != nil {
				return nil, nil, err
			}
			steps = append(steps, found...)
		}
		if len(steps) == before {
			return steps, left, nil
		}
		for i := before; i < len(steps); i++ {
			step := &steps[i]
			step.Round = round
			left[step.Player] = slices.DeleteFunc(left[step.Player], func(a int) bool { return a == step.Action })
		}
	}
}

// dominated lists the player's actions that are dominated with at least the given strength.
func (v view) dominated(ctx context.Context, least Strength, mixtures bool) ([]Removal, error) {
	// A best response is not strictly dominated, and a unique best response is not weakly dominated either.
	undominated := make([]bool, v.sizes[v.player])
	var winners []int
	for _, others := range v.others {
		winners = v.bestOf(winners, v.player, v.own, others)
		for _, action := range winners {
			undominated[action] = undominated[action] || least == Strict || len(winners) == 1
		}
	}
	var steps []Removal
	for _, action := range v.own {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if undominated[action] {
			continue
		}
		// A mixture is preferred to a single action only if it dominates more strongly.
		step := v.byAction(action)
		if mixtures && step.Strength < Strict {
			mixed, err := v.byMixture(ctx, action, least == Weak && step.Strength == None)
			if err != nil {
				return nil, err
			}
			if mixed.Strength > step.Strength {
				step = mixed
			}
		}
		if step.Strength >= least {
			steps = append(steps, step)
		}
	}
	return steps, nil
}

// byAction finds the action that dominates one most strongly. It prefers a rival that no other dominates in turn.
func (v view) byAction(action int) Removal {
	step := Removal{Player: v.player, Action: action}
	for _, rival := range v.own {
		if rival == action {
			continue
		}
		s := v.dominance(rival, action)
		if s > step.Strength || s > None && v.dominance(rival, step.By[0]) > None {
			step.By = []int{rival}
			step.Probs = []*big.Rat{big.NewRat(1, 1)}
			step.Strength = s
		}
	}
	return step
}

// byMixture finds a mixed strategy that dominates an action (Pearce 1984). It solves the zero-sum game
//
//	G[rival][others] = u(rival, others) − u(action, others)
//
// The action is strictly dominated if the value of G is positive, and can be weakly dominated only if that is zero.
func (v view) byMixture(ctx context.Context, action int, weakToo bool) (Removal, error) {
	step := Removal{Player: v.player, Action: action}
	rivals := slices.DeleteFunc(slices.Clone(v.own), func(a int) bool { return a == action })
	var gains []*big.Rat
	for _, rival := range rivals {
		for _, others := range v.others {
			gain := new(big.Rat).Sub(v.against(v.player, rival, others), v.against(v.player, action, others))
			gains = append(gains, gain)
		}
	}
	var solver zerosum.Solver
	solution, err := solver.Exact(ctx, len(rivals), len(v.others), gains, 0)
	if err != nil {
		return step, err
	}
	probs := solution.Row
	switch sign := solution.Value.Sign(); {
	case sign > 0:
		step.Strength = Strict
	case sign == 0 && weakToo:
		probs, err = improvingMixture(ctx, len(rivals), len(v.others), gains)
		if probs == nil {
			return step, err
		}
		step.Strength = Weak
	default:
		return step, nil
	}
	for i, p := range probs {
		if p.Sign() > 0 {
			step.By = append(step.By, rivals[i])
			step.Probs = append(step.Probs, p)
		}
	}
	return step, nil
}

// improvingMixture finds a mixture x of the rows of a matrix of gains G that loses in no column and gains in some,
// or nil:
//
//	maximize Σ (xᵀ·G)[j]  subject to  xᵀ·G ≥ 0, Σx ≤ 1, x ≥ 0
func improvingMixture(ctx context.Context, rows, cols int, gains []*big.Rat) ([]*big.Rat, error) {
	integers, _ := rational.Integers(gains, 0)
	p := newProgram(cols, rows)
	for at, gain := range integers {
		row, col := at/cols, at%cols
		p.A[col*rows+row].Neg(gain)
		p.C[row].Add(&p.C[row], gain)
	}
	x, y, err := simplex.Maximize(ctx, p, simplex.Basis{})
	// Only Σx ≤ 1 has a nonzero right-hand side, so its dual variable equals the optimum.
	if err != nil || y.Num[cols].Sign() == 0 {
		return nil, err
	}
	return x.Over(x.Den), nil
}

// newProgram returns a program with constraints A·x ≤ 0 that are still to be filled in, and after them Σx ≤ 1.
func newProgram(constraints, variables int) simplex.Program {
	p := simplex.NewProgram(constraints+1, variables)
	p.B[constraints].SetInt64(1)
	for j := range variables {
		p.A[constraints*variables+j].SetInt64(1)
	}
	return p
}
