package repeated

import (
	"slices"

	"github.com/nashlab/nashlab/internal/engine"
)

// symmetricTable finds the actions that cooperate and defect in a symmetric game.
type symmetricTable struct {
	*engine.Symmetric
	numbers *engine.Numbers
}

func newSymmetricTable(game *engine.Game) (t symmetricTable, ok bool) {
	table, ok := game.Symmetric()
	return symmetricTable{table, game.Numbers}, ok
}

// against returns what an action pays when all the others play a common one.
func (t symmetricTable) against(action, common int) int32 {
	actions := slices.Repeat([]int{common}, len(t.Table.Shape))
	actions[0] = action
	return t.PayoffOf(0, actions)
}

// bestOutcome returns the action that pays most when all play it.
func (t symmetricTable) bestOutcome() int {
	best := 0
	for a := range t.Table.Shape[0] {
		if t.numbers.Less(t.against(best, best), t.against(a, a)) {
			best = a
		}
	}
	return best
}

// worstEquilibrium returns the action of the symmetric pure equilibrium that pays least, or -1 if there is none.
func (t symmetricTable) worstEquilibrium() int {
	worst := -1
	for a := range t.Table.Shape[0] {
		if t.isEquilibrium(a) && (worst < 0 || t.numbers.Less(t.against(a, a), t.against(worst, worst))) {
			worst = a
		}
	}
	return worst
}

func (t symmetricTable) isEquilibrium(common int) bool {
	for a := range t.Table.Shape[0] {
		if t.numbers.Less(t.against(common, common), t.against(a, common)) {
			return false
		}
	}
	return true
}
