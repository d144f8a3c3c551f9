// Mylab is nashlab with one more game and two more learners.
package main

import (
	"github.com/nashlab/nashlab/cmd/cli"
	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/learners"
)

func main() {
	cli.Main(cli.Extras{
		Games:    []games.Definition{morraGame},
		Learners: []learners.Definition{squaresLearner, cfrPlusLearner},
	})
}
