package agents_test

import (
	"context"
	"fmt"
	"log"

	"github.com/nashlab/nashlab/games/gamefile"
	"github.com/nashlab/nashlab/sim"
	"github.com/nashlab/nashlab/sim/agents"
)

func ExampleOpen() {
	ctx := context.Background()
	game, err := gamefile.Open(ctx, "../../examples/tic-tac-toe.star", "", gamefile.Options{})
	if err != nil {
		log.Fatal(err)
	}
	var seats []sim.Contestant
	for _, name := range []string{"mcts:simulations=2000", "exact"} {
		seat, err := agents.Open(ctx, game, name, agents.Options{})
		if err != nil {
			log.Fatal(err)
		}
		seats = append(seats, seat)
	}
	result, err := sim.Play(ctx, game, seats, sim.Options{Matches: 10, Seed: 1})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("draws:", result.DrawRate[0], "exact expectation:", result.HasExpectation())
	// Output: draws: 1 exact expectation: false
}
