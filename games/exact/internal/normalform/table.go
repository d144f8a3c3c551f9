// Package normalform works exactly on the payoff table of a game with any number of players:
// pure and correlated equilibria, dominance and Pareto efficiency.
package normalform

import (
	"context"
	"math/big"

	"github.com/nashlab/nashlab/games/exact/internal/rational"
)

// A Table is a game in normal form. A profile is one action for each player. Profiles are numbered with the last
// player's action changing fastest.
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

// Payoff returns what a profile pays a player, which must not be changed.
func (t Table) Payoff(player, profile int) *big.Rat { return t.payoff(player, profile) }

// Actions returns each player's action in a profile.
func (t Table) Actions(profile int) []int {
	actions := make([]int, len(t.sizes))
	for player := range actions {
		actions[player] = t.action(player, profile)
	}
	return actions
}

func (t Table) action(player, profile int) int { return profile / t.strides[player] % t.sizes[player] }

// against is the payoff of an action against the others' part of a profile, in which the player's own action is 0.
func (t Table) against(player, action, others int) *big.Rat {
	return t.payoff(player, others+action*t.strides[player])
}

// allActions lists all actions of all players.
func (t Table) allActions() [][]int {
	actions := make([][]int, len(t.sizes))
	for player, n := range t.sizes {
		for action := range n {
			actions[player] = append(actions[player], action)
		}
	}
	return actions
}

// combine lists in order the profiles made of the given actions. The player skip, if that is not -1, stays at action
// 0.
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

// bestResponses tells for each profile whether the player can do no better there.
func (t Table) bestResponses(ctx context.Context, player int) ([]bool, error) {
	best := make([]bool, t.profiles)
	actions := t.allActions()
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
		switch rational.Compare(payoff, top) {
		case 1:
			top = payoff
			dst = append(dst[:0], action)
		case 0:
			dst = append(dst, action)
		}
	}
	return dst
}

// Pure lists every pure equilibrium, in order.
func (t Table) Pure(ctx context.Context) ([]int, error) {
	deviates := make([]bool, t.profiles)
	for player := range t.sizes {
		best, err := t.bestResponses(ctx, player)
		if err != nil {
			return nil, err
		}
		for profile, ok := range best {
			deviates[profile] = deviates[profile] || !ok
		}
	}
	var equilibria []int
	for profile, no := range deviates {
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
