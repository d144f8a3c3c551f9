// Package starts reads start, the parameter that every learner takes beside its own.
package starts

import (
	"slices"
	"strings"

	"github.com/nashlab/nashlab/games"
)

var param = games.Param{Name: "start", Default: "uniform", Help: "the first strategy: uniform, random or a strategy file"}

// With returns a learner's own parameters and start.
func With(own []games.Param) []games.Param { return append(slices.Clone(own), param) }

// Uniform reports whether learning begins with the uniform strategy.
func Uniform(args *games.Args) bool { return strings.EqualFold(args.Text(param.Name), "uniform") }

// Random reports whether learning begins with a strategy drawn from the seed.
func Random(args *games.Args) bool { return strings.EqualFold(args.Text(param.Name), "random") }

// File returns the strategy file that learning begins with, or "".
func File(args *games.Args) string {
	if Uniform(args) || Random(args) {
		return ""
	}
	return args.Text(param.Name)
}
