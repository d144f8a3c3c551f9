package repeated

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/internal/engine"
	"github.com/nashlab/nashlab/internal/fault"
	"github.com/nashlab/nashlab/internal/parse"
)

// The two roles that the named strategies give to actions, which are also their parameters.
const (
	cooperateRole = "cooperate"
	defectRole    = "defect"
)

// Roles returns each player's actions that the named strategies take as cooperating and as defecting, unless they
// are told others. In a symmetric stage game these are the actions of the best symmetric outcome and of the worst
// symmetric pure equilibrium, the first where several tie. Any other game has none.
func (r *Repetition) Roles() (cooperate, defect []int, err error) {
	cooperate, err = r.usualRole(cooperateRole)
	if err != nil {
		return nil, nil, err
	}
	defect, err = r.usualRole(defectRole)
	if err != nil {
		return nil, nil, err
	}
	return cooperate, defect, nil
}

// role returns each player's action in a role, as a strategy's parameter gives it or else as usual.
func (r *Repetition) role(args *games.Args, name string) ([]int, error) {
	if !args.Given(name) {
		actions, err := r.usualRole(name)
		if err != nil {
			return nil, fmt.Errorf("%w; name it with the parameter %s=ACTION", err, name)
		}
		return actions, nil
	}
	typed := args.Text(name)
	actions, err := r.findActions(slices.Repeat([]string{typed}, len(r.shape)))
	if each := strings.Split(typed, "/"); err != nil && len(each) == len(r.shape) {
		actions, err = r.findActions(each)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return actions, nil
}

// findActions returns the action that each player's word stands for.
func (r *Repetition) findActions(typed []string) ([]int, error) {
	stage := engine.Unwrap(r.Stage)
	actions := make([]int, len(typed))
	for p, d := range stage.Decisions {
		actions[p] = findAction(typed[p], d.Actions)
		switch {
		case actions[p] >= 0:
		case p == 0:
			return nil, parse.Unknown("action", typed[p], d.Actions)
		default:
			return nil, fault.Inputf("%s has no action %s; give one for each player, as in top/left",
				parse.Quote(stage.Players[p]), parse.Quote(typed[p]))
		}
	}
	return actions, nil
}

// findAction finds an action by its name, or by its number from 1 where no name is a whole number. It may return -1.
func findAction(typed string, names []string) int {
	if action := slices.Index(names, typed); action >= 0 {
		return action
	}
	isWhole := func(name string) bool {
		_, err := strconv.Atoi(name)
		return err == nil
	}
	n, err := strconv.Atoi(typed)
	if err == nil && n >= 1 && n <= len(names) && !slices.ContainsFunc(names, isWhole) {
		return n - 1
	}
	return parse.Find(typed, names)
}

func (r *Repetition) usualRole(name string) ([]int, error) {
	table, ok := newSymmetricTable(engine.Unwrap(r.Stage))
	if !ok {
		return nil, fault.Inputf("%s is not symmetric, so no action stands for %q", r.Stage.Name(), name)
	}
	action := table.bestOutcome()
	if name == defectRole {
		action = table.worstEquilibrium()
	}
	if action < 0 {
		return nil, fault.Inputf("%s has no symmetric pure equilibrium, so no action stands for %q", r.Stage.Name(), name)
	}
	actions := make([]int, len(r.shape))
	for p := range actions {
		actions[p] = table.Own[p][action]
	}
	return actions, nil
}
