package explain

import (
	"fmt"
	"math/big"
	"slices"

	"github.com/nashlab/nashlab/games/exact"
	"github.com/nashlab/nashlab/internal/num/vec"
	"github.com/nashlab/nashlab/internal/text"
)

// maxComparisons is the greatest number of payoffs that a removal shows side by side.
const maxComparisons = 16

// dominantActions finds the players who have a choice and a dominant action. An action is weakly dominant if it
// alone is a best response to everything, and strictly dominant if no other action ever ties with it.
func (t table) dominantActions() []Dominant {
	dominant := []Dominant{}
	for player, d := range t.Decisions {
		alwaysBest := vec.UpTo(len(d.Actions))
		strict := true
		for profile := range opponentProfiles(t.allActions(), player) {
			best, _ := t.bestResponses(player, profile)
			strict = strict && len(best) == 1
			alwaysBest = slices.DeleteFunc(alwaysBest, func(action int) bool {
				_, found := slices.BinarySearch(best, action)
				return !found
			})
			if len(alwaysBest) == 0 {
				break
			}
		}
		if len(alwaysBest) == 1 && len(d.Actions) > 1 {
			dominant = append(dominant, Dominant{player, d.Actions[alwaysBest[0]], strict})
		}
	}
	return dominant
}

// describeRemovals names the steps of iterated dominance, and the actions that survive them.
func (t table) describeRemovals(steps []exact.Removal) (removals []Removal, survivors [][]string) {
	removals = []Removal{}
	left := t.allActions()
	removed := map[[2]int]bool{}
	endRound := func() {
		for player := range left {
			left[player] = slices.DeleteFunc(left[player], func(a int) bool { return removed[[2]int{player, a}] })
		}
	}
	for i, step := range steps {
		if i > 0 && step.Round != steps[i-1].Round {
			endRound()
		}
		removal := Removal{
			Round:  step.Round,
			Player: step.Player,
			Action: t.Decisions[step.Player].Actions[step.Action],
			By:     t.actionNames(step.Player, step.By),
			Probs:  step.Probs,
			Strict: step.Strict,
		}
		removal.Payoffs, removal.ByPayoffs = t.comparePayoffs(step, left)
		removals = append(removals, removal)
		removed[[2]int{step.Player, step.Action}] = true
	}
	endRound()
	for player, actions := range left {
		survivors = append(survivors, t.actionNames(player, actions))
	}
	return removals, survivors
}

// comparePayoffs returns what a removed action and its dominator pay against each combination of the others'
// actions, or nil if there are more than maxComparisons.
func (t table) comparePayoffs(step exact.Removal, actions [][]int) (removed, dominator []*big.Rat) {
	for profile := range opponentProfiles(actions, step.Player) {
		if len(removed) == maxComparisons {
			return nil, nil
		}
		profile[step.Player] = step.Action
		removed = append(removed, new(big.Rat).Set(t.payoff(step.Player, profile)))
		sum := new(big.Rat)
		for i, action := range step.By {
			profile[step.Player] = action
			sum.Add(sum, new(big.Rat).Mul(step.Probs[i], t.payoff(step.Player, profile)))
		}
		dominator = append(dominator, sum)
	}
	return removed, dominator
}

// weakDominanceWarning counts the equilibria that play a removed action.
func (t table) weakDominanceWarning(steps []exact.Removal, solution *exact.Solution) string {
	warning := "Removing weakly dominated actions can delete equilibria, and what is left can depend on the order of removal."
	lost := 0
	for _, equilibrium := range solution.Equilibria {
		probs := equilibrium.Strategy.Probs()
		played := func(s exact.Removal) bool { return t.Decisions[s.Player].Of(probs)[s.Action] > 0 }
		if slices.ContainsFunc(steps, played) {
			lost++
		}
	}
	if lost > 0 {
		total := len(solution.Equilibria)
		warning += fmt.Sprintf(" Here it deletes %s of the %s found.", text.Count(lost), text.Count(total))
	}
	return warning
}
