package learners

import (
	"errors"
	"fmt"
	"slices"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/internal/engine"
	"github.com/nashlab/nashlab/internal/num/vec"
)

// mostSwapActions bounds an iteration, which takes the cube of the number of actions.
const mostSwapActions = 1000

func swapRegret() Definition {
	return Definition{Name: "swap-rm", Summary: "Swap-regret matching: joint play approaches a correlated equilibrium",
		Suits: func(game *games.Game) error {
			if game.Form() != games.Normal {
				return errors.New("swap regret is defined for normal-form games only; use cfr+")
			}
			if most := slices.Max(engine.Unwrap(game).Normal.Shape); most > mostSwapActions {
				return fmt.Errorf("%d actions are past its limit of %d; use rm", most, mostSwapActions)
			}
			return nil
		},
		New: func(game *games.Game, _ *games.Args, options Options) (Learner, error) {
			most := slices.Max(engine.Unwrap(game).Normal.Shape)
			return Local(game, &swapRule{advice: make([]float64, most*most)}, Schedule{Memory: most, Simultaneous: true}, options), nil
		}}
}

// swapRule is the reduction of Blum and Mansour (2007). Each action i has a regret
// matcher, in State[i], that advises what to play instead of i and is fed the values
// times i's probability. The policy is the distribution that their advice leaves unchanged.
// A normal-form game has one decision to a block.
type swapRule struct{ advice []float64 }

func (r *swapRule) Update(b *Block) {
	n := b.Actions
	b.Worth[0] = expectation(b, 0)
	for i, regret := range b.State[:n] {
		advice := r.advice[i*n:][:n]
		vec.Proportional(advice, regret)
		mean := vec.Dot(advice, b.Value)
		for a, v := range b.Value {
			regret[a] += float64(b.Policy[i] * (v - mean))
		}
		vec.Proportional(advice, regret)
	}
	stationary(b.Policy, r.advice[:n*n])
}

// stationary sets x to a distribution with x·P = x, and destroys P. It is the
// elimination of Grassmann, Taksar and Heyman, which never subtracts.
func stationary(x, p []float64) {
	n := len(x)
	for i := range p {
		p[i] += 1e-18 // joins all states, so that there is one answer
	}
	for k := n - 1; k > 0; k-- {
		row, leave := p[k*n:][:k], 0.0
		for _, chance := range row {
			leave += chance
		}
		for i := range k {
			p[i*n+k] /= leave
			vec.AddScaled(p[i*n:], p[i*n+k], row)
		}
	}
	x[0] = 1
	for k := 1; k < n; k++ {
		x[k] = 0
		for i := range k {
			x[k] += float64(x[i] * p[i*n+k])
		}
	}
	vec.Proportional(x, x)
}
