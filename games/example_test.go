package games_test

import (
	"context"
	"fmt"
	"log"

	"github.com/nashlab/nashlab/games"
)

// pennies is matching pennies until one player has won twice.
type pennies struct{}

type score struct{ first, second int }

func (pennies) Start() games.Outcome[score] { return games.Go(score{}) }

func (pennies) Actions(score, int) []string { return []string{"heads", "tails"} }

func (pennies) Step(s score, a, b int) games.Outcome[score] {
	if a == b {
		s.first++
	} else {
		s.second++
	}
	switch 2 {
	case s.first:
		return games.End[score](games.Int(1))
	case s.second:
		return games.End[score](games.Int(-1))
	}
	return games.Go(s)
}

func ExampleNewMarkov() {
	game, err := games.NewMarkov(context.Background(), pennies{}, games.Options{Name: "best of three"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(len(game.Decisions()), "decisions; NashConv of coin flipping:", game.Uniform().Evaluate().NashConv)
	// Output: 8 decisions; NashConv of coin flipping: 0
}

func ExampleStrategy_Evaluate() {
	n := games.Int
	sides := []string{"left", "right"}
	game, err := games.NewTable(context.Background(), games.Table{
		Rows:    sides,
		Columns: sides,
		First:   [][]games.Number{{n(3), n(-2)}, {n(-1), n(1)}},
	}, games.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%+v\n", game.Uniform().Evaluate())
	// Output: {Payoffs:[0.25 -0.25] BestResponse:[0.5 0.5] Gain:[0.25 0.75] NashConv:1}
}
