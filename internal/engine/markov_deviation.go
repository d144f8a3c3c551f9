package engine

import (
	"context"
	"math"
)

// Deviation is what a player gains by a best response from some state on.
type Deviation struct {
	Player, State, Action int // the action is the response's first
	Gain                  float64
	OnPath                bool // play by the strategy can reach the state

	immediate bool // the strategy loses in this state itself, and not only later
}

// outranks prefers a state off the path, then one where the strategy itself goes wrong, then a larger gain.
func (d *Deviation) outranks(other *Deviation) bool {
	switch {
	case d.OnPath != other.OnPath:
		return other.OnPath
	case d.immediate != other.immediate:
		return d.immediate
	}
	return d.Gain > other.Gain*(1+1e-9)
}

// FindDeviation returns the most telling deviation from a strategy that gains more than a tolerance and rounding,
// or nil if there is none in any state.
func (m *Markov) FindDeviation(ctx context.Context, strategy []float64, tolerance float64) (found *Deviation) {
	onPath := make([]bool, m.States())
	for _, s := range m.FirstStates(strategy, m.States()) {
		onPath[s] = true
	}
	play := m.Play(ctx, strategy)
	var stage Stage
	for player := range m.game.Players {
		_, played := play.ValuesOf(player)
		best, actions := m.Respond(ctx, strategy, player)
		if ctx.Err() != nil {
			return nil
		}
		for s := range int32(m.States()) {
			least := tolerance + 1e-12*math.Abs(best[s])
			if best[s]-played[s] <= least {
				continue
			}
			loss := best[s]
			for a, value := range m.stageValues(&stage, s, player, strategy, best) {
				loss -= float64(stage.Own.Of(strategy)[a] * value)
			}
			d := Deviation{player, int(s), int(actions[s]), best[s] - played[s], onPath[s], loss > least}
			if found == nil || d.outranks(found) {
				found = new(d)
			}
		}
	}
	return found
}
