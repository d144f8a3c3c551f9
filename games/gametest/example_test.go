package gametest_test

import (
	"context"
	"fmt"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/games/gametest"
)

// race is matching pennies, played until one side leads by two.
type race struct{}

type lead int

func (race) Start() games.Outcome[lead] { return games.Go(lead(0)) }

func (race) Actions(lead, int) []string { return []string{"heads", "tails"} }

func (race) Step(l lead, a, b int) games.Outcome[lead] {
	point := lead(1)
	if a != b {
		point = -1
	}
	if l == point {
		return games.End[lead](games.Int(int(point)))
	}
	return games.Go(l + point)
}

func ExampleCheck() {
	err := gametest.Check(context.Background(), func(ctx context.Context) (*games.Game, error) {
		return games.NewMarkov(ctx, race{}, games.Options{})
	})
	fmt.Println(err)
	// Output: <nil>
}
