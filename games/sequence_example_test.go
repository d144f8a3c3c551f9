package games_test

import (
	"context"
	"fmt"
	"log"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/games/catalog"
)

// Fictitious play in a tree: mix each best response into the average by realization plans.
func ExampleSequenceForm_Mix() {
	game, err := catalog.Open(context.Background(), "kuhn", games.Options{})
	if err != nil {
		log.Fatal(err)
	}
	form, err := game.SequenceForm()
	if err != nil {
		log.Fatal(err)
	}
	average := game.Uniform()
	for t := 1.0; t <= 2000; t++ {
		responses := average.BestResponse(0).With(1, average.BestResponse(1))
		average, err = form.Mix([]games.Strategy{average, responses}, []float64{t, 1})
		if err != nil {
			log.Fatal(err)
		}
	}
	fmt.Printf("%.2f\n", average.Evaluate().Payoffs[0])
	// Output: -0.06
}
