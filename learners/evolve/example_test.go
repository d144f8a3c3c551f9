package evolve_test

import (
	"context"
	"fmt"
	"log"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/games/catalog"
	"github.com/nashlab/nashlab/learners/evolve"
)

func Example() {
	ctx := context.Background()
	game, err := catalog.Open(ctx, "rock-paper-scissors", games.Options{})
	if err != nil {
		log.Fatal(err)
	}
	result, err := evolve.Run(ctx, game, evolve.Options{Dynamics: evolve.Fermi, Population: 50, Selection: 1})
	if err != nil {
		log.Fatal(err)
	}
	f := result.Fixation[2]
	fmt.Printf("%s takes over %s with chance %.3f\n", f.Mutant, f.Resident, f.Exact)
	// Output: paper takes over rock with chance 0.640
}
