package main

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/games/repeated"
	"github.com/nashlab/nashlab/sim"
)

var counterAgent = sim.Definition{
	Name:    "counter",
	Summary: "Makes the best response to the other's last move",
	Suits: func(game *games.Game) error {
		if repeated.Of(game) == nil || len(game.Players()) != 2 {
			return errors.New("it needs a repeated game for two")
		}
		return nil
	},
	New: func(_ context.Context, game *games.Game, _ *games.Args, seat sim.Seat) (sim.Agent, error) {
		stage := repeated.Of(game).Stage
		other := 1 - seat.Player
		return &counter{stage: stage, own: seat.Player, other: other, theirs: stage.Decisions()[other].Actions}, nil
	},
}

type counter struct {
	stage      *games.Game
	own, other int
	theirs     []string // the other's actions
	expected   int      // the one that it will answer
}

func (c *counter) Start(source rand.Source) error {
	c.expected = rand.New(source).IntN(len(c.theirs))
	return nil
}

func (c *counter) Act(view *sim.View) (int, error) {
	payoff := func(action int) games.Number {
		moves := make([]int, 2)
		moves[c.own] = action
		moves[c.other] = c.expected
		return c.stage.Payoffs(moves)[c.own]
	}
	best := 0
	for action := range view.Actions() {
		if payoff(action).Cmp(payoff(best)) > 0 {
			best = action
		}
	}
	return best, nil
}

func (c *counter) Observe(observation *sim.Observation) error {
	c.expected = slices.Index(c.theirs, observation.Moves[c.other])
	return nil
}
