package repeated

import (
	"slices"

	"github.com/nashlab/nashlab/internal/engine"
)

// symmetricTable is a normal-form game that looks the same from every seat. It numbers all players' actions as the
// first player's are numbered.
type symmetricTable struct {
	*engine.Normal
	numbers *engine.Numbers
	own     [][]int // by player and action, the player's own number for it
}

// newSymmetricTable matches the players' actions by name if they have the same names, and otherwise by place.
func newSymmetricTable(game *engine.Game) (t symmetricTable, ok bool) {
	t = symmetricTable{Normal: game.Normal(), numbers: game.Numbers}
	first := game.Decisions[0].Actions
	for _, d := range game.Decisions {
		if len(d.Actions) != len(first) {
			return t, false
		}
		own := make([]int, len(first))
		for a, name := range first {
			own[a] = slices.Index(d.Actions, name)
		}
		if slices.Contains(own, -1) {
			for a := range own {
				own[a] = a
			}
		}
		t.own = append(t.own, own)
	}
	return t, t.isSymmetric()
}

// payoff returns an index into the game's numbers, so equal payoffs have equal ones.
func (t symmetricTable) payoff(player int, actions []int) int32 {
	profile := 0
	for p, action := range actions {
		profile = profile*t.Shape[p] + t.own[p][action]
	}
	return t.Payoff[player][profile]
}

// isSymmetric checks that two players who swap actions swap payoffs, and change nobody else's.
// Swaps with the first player generate all permutations.
func (t symmetricTable) isSymmetric() bool {
	actions := make([]int, len(t.Shape))
	swapped := make([]int, len(t.Shape))
	for other := 1; other < len(t.Shape); other++ {
		partner := make([]int, len(t.Shape))
		for p := range partner {
			partner[p] = p
		}
		partner[0] = other
		partner[other] = 0
		for range t.Profiles() {
			for p, q := range partner {
				swapped[q] = actions[p]
			}
			for p, q := range partner {
				if t.payoff(p, actions) != t.payoff(q, swapped) {
					return false
				}
			}
			t.Advance(actions)
		}
	}
	return true
}

// against returns what an action pays when all the others play a common one.
func (t symmetricTable) against(action, common int) int32 {
	actions := slices.Repeat([]int{common}, len(t.Shape))
	actions[0] = action
	return t.payoff(0, actions)
}

// bestOutcome returns the action that pays most when all play it.
func (t symmetricTable) bestOutcome() int {
	best := 0
	for a := range t.Shape[0] {
		if t.numbers.Less(t.against(best, best), t.against(a, a)) {
			best = a
		}
	}
	return best
}

// worstEquilibrium returns the action of the symmetric pure equilibrium that pays least, or -1 if there is none.
func (t symmetricTable) worstEquilibrium() int {
	worst := -1
	for a := range t.Shape[0] {
		if t.isEquilibrium(a) && (worst < 0 || t.numbers.Less(t.against(a, a), t.against(worst, worst))) {
			worst = a
		}
	}
	return worst
}

func (t symmetricTable) isEquilibrium(common int) bool {
	for a := range t.Shape[0] {
		if t.numbers.Less(t.against(common, common), t.against(a, common)) {
			return false
		}
	}
	return true
}
