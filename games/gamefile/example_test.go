package gamefile_test

import (
	"context"
	"fmt"
	"log"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/games/catalog"
	"github.com/nashlab/nashlab/games/gamefile"
)

func ExampleOpen() {
	game, err := gamefile.Open(context.Background(), "../../examples/stag-hunt.csv", "", gamefile.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(game.Name(), game.Decisions()[0].Actions, game.Uniform().Evaluate().Payoffs)
	// Output: stag-hunt [stag hare] [2.25 2.25]
}

// A player who never bluffs can be exploited.
func ExampleLoadStrategy() {
	game, err := catalog.Open(context.Background(), "kuhn", games.Options{})
	if err != nil {
		log.Fatal(err)
	}
	strategy, err := gamefile.LoadStrategy("../../examples/kuhn-honest.csv", game, gamefile.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("NashConv %.4f\n", strategy.Evaluate().NashConv)
	// Output: NashConv 0.4167
}
