// Mylab is nashlab with a game, learners and an agent of its own.
package main

import (
	"github.com/nashlab/nashlab/cmd/cli"
	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/learners"
	"github.com/nashlab/nashlab/sim"
)

func main() {
	cli.Main(cli.Extras{
		Games:    []games.Definition{morraGame},
		Learners: []learners.Definition{squaresLearner, cfrPlusLearner, monteCarloLearner},
		Agents:   []sim.Definition{counterAgent},
	})
}
