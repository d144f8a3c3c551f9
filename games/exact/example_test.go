package exact_test

import (
	"context"
	"fmt"
	"log"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/games/catalog"
	"github.com/nashlab/nashlab/games/exact"
)

func ExampleSolve() {
	ctx := context.Background()
	game, err := catalog.Open(ctx, "kuhn", games.Options{})
	if err != nil {
		log.Fatal(err)
	}
	solution, err := exact.Solve(ctx, game, exact.Options{})
	if err != nil {
		log.Fatal(err)
	}
	found := solution.Equilibria[0]
	fmt.Println(found.ExactPayoffs, "with NashConv", found.NashConv)
	// Output: [-1/18 1/18] with NashConv 0
}

func ExampleSolve_all() {
	ctx := context.Background()
	n := games.Int
	chicken, err := games.NewTable(ctx, games.Table{
		Rows: []string{"yield", "dare"}, Columns: []string{"yield", "dare"},
		First:  [][]games.Number{{n(6), n(2)}, {n(7), n(0)}},
		Second: [][]games.Number{{n(6), n(7)}, {n(2), n(0)}},
	}, games.Options{})
	if err != nil {
		log.Fatal(err)
	}
	solution, err := exact.Solve(ctx, chicken, exact.Options{All: true})
	if err != nil {
		log.Fatal(err)
	}
	for _, found := range solution.Equilibria {
		fmt.Println(found.Strategy.Exact())
	}
	fmt.Println("complete:", solution.Complete)
	// Unordered output:
	// [1/1 0/1 0/1 1/1]
	// [0/1 1/1 1/1 0/1]
	// [2/3 1/3 2/3 1/3]
	// complete: true
}
