package agents

import (
	"slices"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/games/repeated"
	"github.com/nashlab/nashlab/sim"
)

// history is what scripts and programs are told of the match so far. In a repeated game an entry has the moves of a
// round as they were made, the agent's own first. Elsewhere it has one of the agent's decisions, and its action there.
type history struct {
	player     int
	isRepeated bool
	add        func(entry []string)
}

func newHistory(game *games.Game, seat sim.Seat, add func(entry []string)) history {
	return history{player: seat.Player, isRepeated: repeated.Of(game) != nil, add: add}
}

func (h history) acted(view *sim.View, action int) {
	if !h.isRepeated {
		h.add([]string{view.Decision(), view.Actions()[action]})
	}
}

func (h history) observed(observation *sim.Observation) {
	if moves := observation.Moves; h.isRepeated && len(moves) > 0 {
		h.add(slices.Concat(moves[h.player:h.player+1], moves[:h.player], moves[h.player+1:]))
	}
}
