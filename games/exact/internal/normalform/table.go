// Package normalform reasons exactly about the payoff table of a game with any number of
// players: best responses, pure and correlated equilibria, dominance and efficiency.
package normalform

import (
	"context"
	"math/big"

	"github.com/nashlab/nashlab/games/exact/internal/tableau"
)

// A Table is a game in normal form. A profile, one action for each player, goes by a
// number in which the last player's action changes fastest.
type Table struct {
	sizes, strides []int
	profiles       int
	payoff         func(player, profile int) *big.Rat
}

// New takes the number of actions of each player. It never changes what payoff returns.
func New(sizes []int, payoff func(player, profile int) *big.Rat) Table {
	t := Table{sizes: sizes, strides: make([]int, len(sizes)), profiles: 1, payoff: payoff}
	for player := len(sizes) - 1; player >= 0; player-- {
		t.strides[player] = t.profiles
		t.profiles *= sizes[player]
	}
	return t
}

// Profiles is the number of profiles.
func (t Table) Profiles() int { return t.profiles }

// Actions spells a profile out.
func (t Table) Actions(profile int) []int {
	actions := make([]int, len(t.sizes))
	for player := range actions {
		actions[player] = t.action(player, profile)
	}
	return actions
}

func (t Table) action(player, profile int) int { return profile / t.strides[player] % t.sizes[player] }

// against is the payoff of an action, where others is a profile with the player's first action.
func (t Table) against(player, action, others int) *big.Rat {
	return t.payoff(player, others+action*t.strides[player])
}

// everything lists all actions of all players.
func (t Table) everything() [][]int {
	actions := make([][]int, len(t.sizes))
	for player, n := range t.sizes {
		for action := range n {
			actions[player] = append(actions[player], action)
		}
	}
	return actions
}

// combine lists in order the profiles made of some actions. The player skip, if that
// is not -1, stays at the first action.
func (t Table) combine(actions [][]int, skip int) []int {
	profiles := []int{0}
	for player, own := range actions {
		if player == skip {
			continue
		}
		longer := make([]int, 0, len(profiles)*len(own))
		for _, profile := range profiles {
			for _, action := range own {
				longer = append(longer, profile+action*t.strides[player])
			}
		}
		profiles = longer
	}
	return profiles
}

// BestResponses tells for each profile whether the player can do no better there.
func (t Table) BestResponses(ctx context.Context, player int) ([]bool, error) {
	best := make([]bool, t.profiles)
	actions := t.everything()
	var winners []int
	for _, others := range t.combine(actions, player) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		winners = t.bestOf(winners, player, actions[player], others)
		for _, action := range winners {
			best[others+action*t.strides[player]] = true
		}
	}
	return best, nil
}

// bestOf overwrites dst with those of the actions that pay most against others.
func (t Table) bestOf(dst []int, player int, actions []int, others int) []int {
	dst = dst[:0]
	top := t.against(player, actions[0], others)
	for _, action := range actions {
		payoff := t.against(player, action, others)
		switch tableau.Compare(payoff, top) {
		case 1:
			top, dst = payoff, append(dst[:0], action)
		case 0:
			dst = append(dst, action)
		}
	}
	return dst
}

// Pure lists every pure equilibrium, in order.
func (t Table) Pure(ctx context.Context) ([]int, error) {
	refuted := make([]bool, t.profiles)
	for player := range t.sizes {
		best, err := t.BestResponses(ctx, player)
		if err != nil {
			return nil, err
		}
		for profile, ok := range best {
			refuted[profile] = refuted[profile] || !ok
		}
	}
	var equilibria []int
	for profile, no := range refuted {
		if !no {
			equilibria = append(equilibria, profile)
		}
	}
	return equilibria, nil
}

// A Chance is the probability of a profile.
type Chance struct {
	Profile int
	Prob    *big.Rat
}
