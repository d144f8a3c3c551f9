package sim_test

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/games/gamefile"
	"github.com/nashlab/nashlab/internal/gameref"
	"github.com/nashlab/nashlab/sim"
)

// funcAgent plays by a function, and hands on what it observes.
type funcAgent struct {
	source  rand.Source
	act     func(view *sim.View, source rand.Source) int
	observe func(*sim.Observation)
}

func (a *funcAgent) Start(source rand.Source) error {
	a.source = source
	return nil
}

func (a *funcAgent) Act(view *sim.View) (int, error) { return a.act(view, a.source), nil }

func (a *funcAgent) Observe(observation *sim.Observation) error {
	if a.observe != nil {
		a.observe(observation)
	}
	return nil
}

func (a funcAgent) contestant() sim.Contestant {
	newAgent := func(context.Context, sim.Seat) (sim.Agent, error) { return new(a), nil }
	return sim.Contestant{Name: "mine", New: newAgent}
}

func evenly(view *sim.View, source rand.Source) int {
	return rand.New(source).IntN(len(view.Actions()))
}

func lastAction(view *sim.View, _ rand.Source) int { return len(view.Actions()) - 1 }

func openNamed(t *testing.T, name string) *games.Game {
	t.Helper()
	game, err := gameref.Resolver{}.Open(t.Context(), name, gamefile.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return game
}

// amongUniform puts a contestant in the first seat, and the uniform strategy in the others.
func amongUniform(game *games.Game, first sim.Contestant) []sim.Contestant {
	seats := slices.Repeat([]sim.Contestant{{Strategy: new(game.Uniform())}}, len(game.Players()))
	seats[0] = first
	return seats
}

func playSeats(t *testing.T, game *games.Game, seats []sim.Contestant, options sim.Options) *sim.Result {
	t.Helper()
	result, err := sim.Play(t.Context(), game, seats, options)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestAnAgentThatPlaysEvenlyEarnsWhatUniformPlayIsExpectedTo(t *testing.T) {
	for _, name := range []string{"boxed-pigs", "kuhn:players=3", "bobozan", "pd@repeated:discount=0.7,noise=0.1"} {
		game := openNamed(t, name)
		options := sim.Options{Matches: 4000, Seed: 1}
		want := playSeats(t, game, amongUniform(game, sim.Contestant{Strategy: new(game.Uniform())}), options)
		got := playSeats(t, game, amongUniform(game, funcAgent{act: evenly}.contestant()), options)
		if !want.HasExpectation() || got.HasExpectation() {
			t.Fatalf("%s: only strategies have an expectation", name)
		}
		for p, mean := range got.Mean {
			stderr := want.Expected.Deviation[p] / math.Sqrt(4000)
			if math.Abs(mean-want.Expected.Payoffs[p]) > 5*stderr || math.Abs(got.Stderr[p]/stderr-1) > 0.15 ||
				math.Abs(got.WinRate[p]-want.WinRate[p]) > 0.05 || math.Abs(got.Moves/want.Expected.Moves-1) > 0.1 {
				t.Errorf("%s, player %d: got %+v, want %+v", name, p, got, want.Expected)
			}
		}
	}
}

func TestAgentsThatRememberMatchesGiveTheSameBitsOnAnyWorkers(t *testing.T) {
	game := openNamed(t, "kuhn")
	for _, external := range []bool{false, true} {
		counting := sim.Contestant{External: external, New: func(context.Context, sim.Seat) (sim.Agent, error) {
			moves := 0
			return &funcAgent{act: func(*sim.View, rand.Source) int {
				moves++
				return moves % 3 % 2
			}}, nil
		}}
		one := playSeats(t, game, amongUniform(game, counting), sim.Options{Precision: 0.04, Workers: 1})
		many := playSeats(t, game, amongUniform(game, counting), sim.Options{Precision: 0.04, Workers: 5})
		if one.Matches != many.Matches || !slices.Equal(one.Mean, many.Mean) || !slices.Equal(one.Stderr, many.Stderr) {
			t.Errorf("external %v: %+v on one worker, %+v on five", external, one, many)
		}
	}
}

// The rewards are an independent witness to the moves, since no two profiles of the dilemma pay the same.
func TestMovesAreObservedAsTheyCameOut(t *testing.T) {
	stage := openNamed(t, "pd")
	actions := stage.Decisions()[0].Actions
	for _, params := range []string{"rounds=4,noise=0.3,memory=0", "discount=0.8,noise=0.3", "rounds=4"} {
		game := openNamed(t, "pd@repeated:"+params)
		rounds := 0
		witness := funcAgent{act: lastAction, observe: func(o *sim.Observation) {
			rounds++
			made := []int{slices.Index(actions, o.Moves[0]), slices.Index(actions, o.Moves[1])}
			if want := stage.Payoffs(made)[0].Float(); o.Reward != want {
				t.Errorf("%s: the moves %v pay %v, not %v", params, o.Moves, want, o.Reward)
			}
		}}
		result := playSeats(t, game, amongUniform(game, witness.contestant()), sim.Options{Matches: 64, Workers: 1})
		if float64(rounds) != 64*result.Moves {
			t.Errorf("%s: %d observations of %v rounds", params, rounds, 64*result.Moves)
		}
	}
}

func TestAnAgentSeesNothingHidden(t *testing.T) {
	for name, hidden := range map[string]bool{"kuhn": true, "bobozan": false} {
		game := openNamed(t, name)
		spy := funcAgent{
			act: func(view *sim.View, source rand.Source) int {
				if (view.Match() == nil) != hidden {
					t.Errorf("%s: the match is %v", name, view.Match())
				}
				return evenly(view, source)
			},
			observe: func(o *sim.Observation) {
				if (len(o.Moves) == 0) != hidden {
					t.Errorf("%s: the moves are %v", name, o.Moves)
				}
			},
		}
		playSeats(t, game, amongUniform(game, spy.contestant()), sim.Options{Matches: 10})
	}
}

func TestOnlyPlayThatCanBeEndlessIsCutOff(t *testing.T) {
	stubborn := funcAgent{act: lastAction}.contestant()
	for name, endless := range map[string]float64{
		"bobozan":                   1,
		"pd@repeated:rounds=20":     0,
		"pd@repeated:discount=0.95": 0,
	} {
		options := sim.Options{Matches: 100, Cutoff: 5}
		result := playSeats(t, openNamed(t, name), []sim.Contestant{stubborn, stubborn}, options)
		if result.Endless != endless || (result.Moves == 5) != (endless == 1) {
			t.Errorf("%s: %v of the matches were cut off, with %v moves", name, result.Endless, result.Moves)
		}
	}
}

func TestFaultySeatsAreNamed(t *testing.T) {
	game := openNamed(t, "rps")
	for want, seats := range map[string][]sim.Contestant{
		"mine chose action 3": amongUniform(game,
			funcAgent{act: func(*sim.View, rand.Source) int { return 3 }}.contestant()),
		"an agent panicked": amongUniform(game, funcAgent{}.contestant()),
		"seat 1 is empty":   amongUniform(game, sim.Contestant{}),
		"cannot play rock":  amongUniform(game, sim.Contestant{Strategy: new(openNamed(t, "kuhn").Uniform())}),
		"has 2 players":     nil,
	} {
		_, err := sim.Play(t.Context(), game, seats, sim.Options{Matches: 100})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
