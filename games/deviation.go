package games

import (
	"context"

	"github.com/nashlab/nashlab/internal/engine"
	"github.com/nashlab/nashlab/internal/fault"
)

// Deviation is a state of a markov game from which a player gains by a best response.
type Deviation struct {
	Player int
	State  string
	Action string  // the first of the best response
	Gain   float64 // counted from that state on
	OnPath bool    // play by the strategy can reach the state
}

// FindDeviation checks a strategy of a markov game from every state, where [Strategy.Evaluate] does from the start.
// It returns nil if nobody gains more than the tolerance anywhere: the strategy is then subgame perfect. Otherwise it
// prefers a state off the path of play, and among those the largest gain.
func (s Strategy) FindDeviation(ctx context.Context, tolerance float64) (*Deviation, error) {
	form, ok := engine.Unwrap(s.game).Form.(*engine.Markov)
	if !ok {
		return nil, fault.Inputf("%s is a %s game, and has no states", s.game.Name(), s.game.Form())
	}
	found := form.FindDeviation(ctx, s.probs, tolerance)
	if found == nil {
		return nil, ctx.Err()
	}
	d := form.Decision(int32(found.State), found.Player)
	return &Deviation{found.Player, d.Name, d.Actions[found.Action], found.Gain, found.OnPath}, nil
}
