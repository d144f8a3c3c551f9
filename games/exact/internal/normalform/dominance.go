package normalform

import (
	"context"
	"math/big"
	"slices"

	"github.com/nashlab/nashlab/games/exact/internal/rational"
	"github.com/nashlab/nashlab/internal/num/ratio"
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

	// floats has the payoffs rounded, by action and beside others. Rounding keeps their order, but can make ties.
	floats [][]float64
}

func (t Table) view(actions [][]int, player int) *view {
	v := &view{t, player, actions[player], t.combine(actions, player), make([][]float64, t.sizes[player])}
	for _, action := range v.own {
		v.floats[action] = make([]float64, len(v.others))
		for i, others := range v.others {
			v.floats[action][i] = ratio.Float(t.against(player, action, others))
		}
	}
	return v
}

// compare compares the payoffs of two actions against the others' profile number i.
func (v *view) compare(a, b, i int) int {
	switch x, y := v.floats[a][i], v.floats[b][i]; {
	case x < y:
		return -1
	case x > y:
		return 1
	}
	return rational.Compare(v.against(v.player, a, v.others[i]), v.against(v.player, b, v.others[i]))
}

// dominance is how strongly one action dominates another.
func (v *view) dominance(better, worse int) Strength {
	wins := 0
	for i := range v.others {
		order := v.compare(better, worse, i)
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
		removed := map[[2]int]bool{}
		for i := before; i < len(steps); i++ {
			steps[i].Round = round
			removed[[2]int{steps[i].Player, steps[i].Action}] = true
		}
		for player := range left {
			left[player] = slices.DeleteFunc(left[player], func(a int) bool { return removed[[2]int{player, a}] })
		}
	}
}

// dominated lists the player's actions that are dominated with at least the given strength.
func (v *view) dominated(ctx context.Context, least Strength, mixtures bool) ([]Removal, error) {
	// A best response is not strictly dominated, and a unique best response is not weakly dominated either.
	undominated := make([]bool, v.sizes[v.player])
	var winners []int
	for _, others := range v.others {
		winners = v.bestOf(winners, v.player, v.own, others)
		for _, action := range winners {
			undominated[action] = undominated[action] || least == Strict || len(winners) == 1
		}
	}
	rivals, err := v.frontier(ctx)
	if err != nil {
		return nil, err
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
		step := v.byAction(action, rivals)
		if mixtures && step.Strength < Strict {
			mixed, err := v.byMixture(ctx, action, rivals, least == Weak && step.Strength == None)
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

// byAction finds the first of the rivals that dominates an action most strongly.
func (v *view) byAction(action int, rivals []int) Removal {
	step := Removal{Player: v.player, Action: action}
	for _, rival := range rivals {
		if s := v.dominance(rival, action); s > step.Strength {
			step.By = []int{rival}
			step.Probs = []*big.Rat{big.NewRat(1, 1)}
			step.Strength = s
		}
		if step.Strength == Strict {
			break
		}
	}
	return step
}

// frontier lists in order the player's actions that no other dominates even weakly, and of equal ones the first.
// Whatever dominates an action, one of these or a mixture of them does so at least as strongly.
func (v *view) frontier(ctx context.Context) ([]int, error) {
	var frontier []int
	for _, action := range v.own {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(frontier, func(rival int) bool { return v.neverWorse(rival, action) }) {
			frontier = slices.DeleteFunc(frontier, func(rival int) bool { return v.neverWorse(action, rival) })
			frontier = append(frontier, action)
		}
	}
	return frontier, nil
}

func (v *view) neverWorse(action, rival int) bool {
	for i := range v.others {
		if v.compare(action, rival, i) < 0 {
			return false
		}
	}
	return true
}
