package learners

import (
	"slices"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/internal/engine"
	"github.com/nashlab/nashlab/internal/fault"
	"github.com/nashlab/nashlab/internal/num/vec"
)

// maxSwapActions bounds an iteration, which takes the cube of the number of actions.
const maxSwapActions = 1000

func swapRegret() Definition {
	return Definition{
		Name:    "swap-rm",
		Summary: "Swap-regret matching: joint play approaches a correlated equilibrium",
		Suits:   swapRegretSuits,
		New: func(game *games.Game, _ *games.Args, options Options) (Learner, error) {
			actions := slices.Max(engine.Unwrap(game).Normal().Shape)
			rule := &swapRule{transitions: make([]float64, actions*actions)}
			return Local(game, rule, Schedule{Memory: actions, Simultaneous: true}, options), nil
		},
	}
}

func swapRegretSuits(game *games.Game) error {
	table, isTable := engine.Unwrap(game).Form.(*engine.Normal)
	if !isTable {
		return fault.Inputf("swap regret is defined for normal-form games only; use cfr+")
	}
	if actions := slices.Max(table.Shape); actions > maxSwapActions {
		return fault.Inputf("%d actions are past its limit of %d; use rm", actions, maxSwapActions)
	}
	return nil
}

// swapRule is the reduction from swap regret to external regret of Blum and Mansour (2007). Each action i has a regret
// matcher, with its regrets in State[i], whose policy Qᵢ says what to play in place of i. With v the actions' values:
//
//	Rᵢ ← Rᵢ + π(i)·(v − Qᵢ·v),  Qᵢ ∝ Rᵢ⁺,  π = πQ
//
// It relies on a normal-form game having one decision to a block.
type swapRule struct{ transitions []float64 } // scratch for Q, row by row

func (r *swapRule) Update(b *Block) {
	n := b.Actions
	b.Worth[0] = policyValue(b, 0)
	for i, regret := range b.State[:n] {
		row := r.transitions[i*n:][:n]
		vec.Proportional(row, regret)
		mean := vec.Dot(row, b.Value)
		for a, v := range b.Value {
			regret[a] += float64(b.Policy[i] * (v - mean))
		}
		vec.Proportional(row, regret)
	}
	stationaryDistribution(b.Policy, r.transitions[:n*n])
}

// stationaryDistribution sets x to a distribution with xP = x, and overwrites P. It is the
// elimination of Grassmann, Taksar and Heyman (1985), which is stable because it never subtracts.
func stationaryDistribution(x, p []float64) {
	n := len(x)
	for i := range p {
		p[i] += 1e-18 // makes the chain irreducible, so that there is one answer
	}
	for k := n - 1; k > 0; k-- {
		row := p[k*n:][:k]
		outflow := vec.SumInOrder(row)
		for i := range k {
			p[i*n+k] /= outflow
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
