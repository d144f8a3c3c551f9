// Package records is the format of a result folder: the spec and the manifest, and what is stored of each game and
// job. Whatever it has once written, it must always read, so JSON names never change.
package records

import "slices"

// Check is one verdict of an experiment.
type Check struct {
	Name   string `json:"name"`
	OK     bool   `json:"ok"`
	Detail string `json:"detail"` // the figures that were compared
}

// Unfinished returns the failed check of a job, a task or a solver that gave no result.
func Unfinished(what, reason string) Check { return Check{Name: what + " finishes", Detail: reason} }

// Task is the stored result of a task of a built-in experiment.
type Task[T any] struct {
	Result T `json:"result"`
}

// Failed returns the checks that failed.
func Failed(checks []Check) []Check {
	return slices.DeleteFunc(slices.Clone(checks), func(c Check) bool { return c.OK })
}
