package explain

import (
	"context"
	"fmt"
	"iter"
	"math/big"
	"slices"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/games/exact"
	"github.com/nashlab/nashlab/internal/engine"
	"github.com/nashlab/nashlab/internal/fault"
	"github.com/nashlab/nashlab/internal/num/vec"
	"github.com/nashlab/nashlab/internal/text"
)

// A table is a normal-form game. A profile of it is one action for each player.
type table struct {
	*engine.Game
	public *games.Game
}

func newTable(game *games.Game) table { return table{engine.Unwrap(game), game} }

func (t table) explain(ctx context.Context, solution *exact.Solution, options Options) (*Explanation, error) {
	small := t.Normal().Profiles() <= explainedOutcomes
	removals, err := exact.IteratedDominance(ctx, t.public, exact.DominanceOptions{Weak: options.Weak, Mixed: small})
	if small && fault.IsInput(err) { // the payoffs are too long for linear programs
		small = false
		removals, err = exact.IteratedDominance(ctx, t.public, exact.DominanceOptions{Weak: options.Weak})
	}
	if err != nil {
		return nil, err
	}
	e := &Explanation{Dominant: t.dominantActions()}
	e.Removals, e.Survivors = t.describeRemovals(removals)
	if options.Weak {
		e.Notes = append(e.Notes, t.weakDominanceWarning(removals, solution))
	}
	if small {
		e.BestResponses = t.listBestResponses()
	} else {
		e.Notes = append(e.Notes, fmt.Sprintf("Past %s outcomes, best responses are not listed, and mixtures are not tried for dominance or Pareto improvements.", text.Count(explainedOutcomes)))
	}
	return e, t.explainEfficiency(ctx, e, solution, small)
}

// payoff returns the game's own number, which must not be changed.
func (t table) payoff(player int, profile []int) *big.Rat {
	index := 0
	for p, action := range profile {
		index = index*t.Normal().Shape[p] + action
	}
	return t.Numbers.Exact[t.Normal().Payoff[player][index]]
}

// allActions lists the actions of each player.
func (t table) allActions() [][]int {
	actions := make([][]int, len(t.Players))
	for player, n := range t.Normal().Shape {
		actions[player] = vec.UpTo(n)
	}
	return actions
}

// opponentProfiles yields each combination of the other players' given actions, in the order of the table.
// The slice is reused, and the player's own entry is the caller's to set.
func opponentProfiles(actions [][]int, player int) iter.Seq[[]int] {
	return func(yield func([]int) bool) {
		profile := make([]int, len(actions))
		var fill func(p int) bool
		fill = func(p int) bool {
			switch p {
			case len(actions):
				return yield(profile)
			case player:
				return fill(p + 1)
			}
			for _, action := range actions[p] {
				profile[p] = action
				if !fill(p + 1) {
					return false
				}
			}
			return true
		}
		fill(0)
	}
}

// bestResponses returns the player's best actions against the others' part of a profile, and what those pay.
func (t table) bestResponses(player int, profile []int) (actions []int, best *big.Rat) {
	for action := range t.Normal().Shape[player] {
		profile[player] = action
		payoff := t.payoff(player, profile)
		if best == nil || payoff != best && payoff.Cmp(best) > 0 {
			best = payoff
			actions = actions[:0]
		}
		if payoff == best || payoff.Cmp(best) == 0 {
			actions = append(actions, action)
		}
	}
	return actions, best
}

func (t table) listBestResponses() (responses []BestResponse) {
	for player := range t.Players {
		for profile := range opponentProfiles(t.allActions(), player) {
			actions, payoff := t.bestResponses(player, profile)
			responses = append(responses, BestResponse{
				Player:  player,
				Against: slices.Delete(t.profileNames(profile), player, player+1),
				Actions: t.actionNames(player, actions),
				Payoff:  new(big.Rat).Set(payoff),
			})
		}
	}
	return responses
}

func (t table) actionNames(player int, actions []int) []string {
	names := make([]string, len(actions))
	for i, action := range actions {
		names[i] = t.Decisions[player].Actions[action]
	}
	return names
}

func (t table) profileNames(profile []int) []string {
	names := make([]string, len(profile))
	for player, action := range profile {
		names[player] = t.Decisions[player].Actions[action]
	}
	return names
}
