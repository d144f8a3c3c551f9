// Mylab is nashlab with one more game and one more learner.
package main

import (
	"github.com/nashlab/nashlab/cmd/cli"
	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/learners"
)

func main() {
	cli.Main(cli.Extras{Games: []games.Definition{morraGame}, Learners: []learners.Definition{squaresLearner}})
}
