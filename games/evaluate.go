package games

import (
	"github.com/nashlab/nashlab/internal/engine"
	"github.com/nashlab/nashlab/internal/num/vec"
)

// Evaluation is what a strategy earns and how far it is from an equilibrium.
// It is computed over the whole game, in float64, without sampling.
type Evaluation struct {
	Payoffs      []float64 `json:"payoffs"`       // expected, for each player
	BestResponse []float64 `json:"best_response"` // the most that each could get against the others
	Gain         []float64 `json:"-"`             // the differences, accurate even where large payoffs round them away
	NashConv     float64   `json:"nash_conv"`     // the sum of the gains
}

// Evaluate returns the strategy's payoffs, best responses and NashConv.
func (s Strategy) Evaluate() Evaluation {
	var e Evaluation
	e.Payoffs, e.BestResponse, e.Gain = engine.Unwrap(s.game).Evaluate(s.probs)
	e.NashConv = vec.SumInOrder(e.Gain)
	return e
}

// BestResponse returns the strategy with one player's part replaced by a pure best
// response to the others. In a game with cycles it stalls for ever where that pays
// best, and never where it only seems to.
func (s Strategy) BestResponse(player int) Strategy {
	return Strategy{game: s.game, probs: engine.Unwrap(s.game).BestResponse(s.probs, player)}
}

// ActionValues returns, in the order of [Strategy.Probs], what each action pays its
// player once its decision is reached, if everyone follows the strategy afterwards.
//
// It also returns a weight for each decision: in a tree the chance that chance and
// the other players lead there, and in the other forms 1. Value times weight is the
// counterfactual value. Where the weight is 0, so are the values.
func (s Strategy) ActionValues() (values, weights []float64) {
	return engine.Unwrap(s.game).ActionValues(s.probs)
}
