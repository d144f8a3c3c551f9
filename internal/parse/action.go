package parse

import "slices"

// FindAction returns the place of the action that an agent names, or -1. The name may differ in case, or be another
// spelling of a number, as 2.0 is of 2. It is never taken as a place in the list.
func FindAction(name string, actions []string) int {
	if action := slices.Index(actions, name); action >= 0 {
		return action
	}
	if action := Find(name, actions); action >= 0 {
		return action
	}
	x, err := Rat(name)
	if err != nil {
		return -1
	}
	return slices.IndexFunc(actions, func(action string) bool {
		y, err := Rat(action)
		return err == nil && x.Cmp(y) == 0
	})
}
