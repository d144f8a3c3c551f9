package games_test

import (
	"context"
	"fmt"
	"log"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/games/catalog"
	"github.com/nashlab/nashlab/internal/fault"
)

// relay is a game of two turns, in which the player who is not to move has the one action "idle".
// The second player's only real move is called "wait".
type relay struct{}

func (relay) Start() games.Outcome[int]   { return games.Go(0) }
func (relay) Waits(turn, player int) bool { return turn != player }

func (relay) Actions(turn, player int) []string {
	if turn != player {
		return []string{"idle"}
	}
	return [][]string{{"small", "large"}, {"wait"}}[turn]
}

func (relay) Step(turn, a, _ int) games.Outcome[int] {
	if turn == 0 {
		return games.Go(1, games.Int(a))
	}
	return games.End[int](games.Int(10))
}

func TestMatchFollowsTurnsAndRewards(t *testing.T) {
	game, err := games.NewMarkov(t.Context(), relay{}, games.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for _, match := range []*games.Match{game.NewMatch(), game.NewMatchByRules()} {
		if match.Waits(0) || !match.Waits(1) || match.Rewards() != nil || match.StateName() != "0" {
			t.Errorf("at the start, state %q pays %v", match.StateName(), match.Rewards())
		}
		other := match.Clone()
		other.Step(0, 0)
		match.Step(1, 0)
		if !match.Waits(0) || match.Waits(1) || !slices.Equal(match.Rewards(), []float64{1, -1}) {
			t.Errorf("the first turn pays %v", match.Rewards())
		}
		match.Step(0, 0)
		if !match.Over() || !slices.Equal(match.Payoffs(), []float64{11, -11}) || other.Over() ||
			other.Payoffs()[0] != 0 {
			t.Errorf("the match pays %v, and its copy %v", match.Payoffs(), other.Payoffs())
		}
		match.Reset()
		if match.Over() || match.Payoffs()[0] != 0 {
			t.Errorf("after a reset the payoffs are %v", match.Payoffs())
		}
	}
}

func TestMatchRefusesCallsOutOfTurn(t *testing.T) {
	game, err := catalog.Open(t.Context(), "kuhn", games.Options{})
	if err != nil {
		t.Fatal(err)
	}
	dealt := game.NewMatch()
	for dealt.Chance() != nil {
		dealt.Follow(0)
	}
	for want, call := range map[string]func(){
		"1 actions for 0 movers": func() { game.NewMatch().Step(0) },
		"no action 2":            func() { dealt.Step(2) },
		"1 is not to move":       func() { dealt.Key(1) },
		"no chance event":        func() { dealt.Follow(0) },
	} {
		err := func() (err error) {
			defer fault.Catch("the match", &err)
			call()
			return nil
		}()
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestMatchOnTheArraysDoesNotAllocate(t *testing.T) {
	for _, name := range []string{"rps", "leduc", "goofspiel"} {
		game, err := catalog.Open(t.Context(), name, games.Options{})
		if err != nil {
			t.Fatal(err)
		}
		match := game.NewMatch()
		source := rand.NewPCG(1, 2)
		first := make([]int, 2)
		allocations := testing.AllocsPerRun(20, func() {
			for match.Reset(); !match.Over(); {
				if match.Chance() != nil {
					match.Draw(source)
				} else {
					match.Step(first[:len(match.Movers())]...)
				}
			}
		})
		if allocations > 0 {
			t.Errorf("a match of %s allocates %v times", name, allocations)
		}
	}
}

func ExampleMatch() {
	game, err := catalog.Open(context.Background(), "kuhn", games.Options{})
	if err != nil {
		log.Fatal(err)
	}
	match := game.NewMatch()
	for !match.Over() {
		if match.Chance() != nil {
			match.Follow(0) // or match.Draw(source)
			continue
		}
		player := match.Movers()[0]
		fmt.Printf("%d sees %s, and can %q\n", player, match.DecisionName(player), match.Actions(player))
		match.Step(1)
	}
	fmt.Println(match.Payoffs())
	// Output:
	// 0 sees J, and can ["pass" "bet"]
	// 1 sees Q: bet, and can ["pass" "bet"]
	// [-2 2]
}
