package learners

import (
	"fmt"

	"github.com/nashlab/nashlab/games"
)

// readBounded reads a parameter that must lie from least to most.
func readBounded(args *games.Args, name string, least, most float64) float64 {
	x := args.Number(name).Float()
	if x < least || x > most {
		args.Reject(name, fmt.Sprintf("be from %g to %g", least, most))
		return least
	}
	return x
}

func updatesParam(byDefault string) games.Param {
	return games.Param{
		Name:    "updates",
		Default: byDefault,
		Help:    "alternating (players update in turn) or simultaneous",
	}
}

func readSimultaneous(args *games.Args) bool {
	return args.Choice("updates", "alternating", "simultaneous") == "simultaneous"
}

func gammaParam(byDefault string) games.Param {
	return games.Param{Name: "gamma", Default: byDefault, Help: "iteration t has the weight t^gamma in the average"}
}

// readGamma caps gamma so that the weights cannot overflow in any run that could be finished.
func readGamma(args *games.Args) float64 { return readBounded(args, "gamma", 0, 20) }
