package exact

import (
	"context"
	"fmt"
	"math/big"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/games/exact/internal/certify"
	"github.com/nashlab/nashlab/internal/engine"
	"github.com/nashlab/nashlab/internal/num/ratio"
)

// promisedGap is the NashConv, as a fraction of the payoff range, above which an answer is called approximate.
const promisedGap = 1e-9

// prove replaces all that a solver claims of its strategies by what their certificates say.
func (s *Solution) prove(ctx context.Context, game *games.Game) error {
	s.Bounds = nil
	for i := range s.Equilibria {
		e := &s.Equilibria[i]
		*e = Equilibrium{Strategy: e.Strategy}
		var err error
		if exact := e.Strategy.Exact(); exact != nil {
			err = s.proveExact(ctx, engine.Unwrap(game), e, exact)
		} else {
			err = s.proveFloat(ctx, engine.Unwrap(game), e)
		}
		if err != nil {
			return err
		}
	}
	return ctx.Err()
}

func (s *Solution) proveExact(ctx context.Context, g *engine.Game, e *Equilibrium, strategy []*big.Rat) error {
	proof, err := certify.Exact(ctx, g, strategy)
	if err != nil {
		return err
	}
	if proof.NashConv.Sign() != 0 || g.Markov != nil && proof.StateValues == nil {
		return fmt.Errorf("the answer found for %s (%s) failed its certificate: a player can do better; this is a fault in nashlab", g.Name, s.Method)
	}
	e.ExactPayoffs, e.Payoffs = ratio.Clone(proof.Payoffs), ratio.Floats(proof.Payoffs)
	if g.Markov != nil {
		e.ExactStateValues, e.StateValues = ratio.Clone(proof.StateValues), ratio.Floats(proof.StateValues)
	}
	if g.TwoPlayerConstantSum() {
		low, high := certify.Enclose(proof.Payoffs[0])
		s.Bounds = []float64{low, high}
	}
	return nil
}

func (s *Solution) proveFloat(ctx context.Context, g *engine.Game, e *Equilibrium) error {
	bounds, err := certify.Float(ctx, g, e.Strategy.Probs())
	if err != nil {
		return err
	}
	e.Payoffs, e.NashConv, e.StateValues = bounds.Payoffs, bounds.NashConv, bounds.StateValues
	if s.Bounds == nil {
		s.Bounds = bounds.Value
	}
	switch promised := promisedGap * g.Range; {
	case bounds.NashConv > promised:
		s.Complete = false
		s.Notes = append(s.Notes, fmt.Sprintf("The strategy is approximate: best responses gain up to %.2g in all, which is %.2g of the payoff range.",
			bounds.NashConv, bounds.NashConv/g.Range))
	case bounds.StateNashConv > promised:
		s.Notes = append(s.Notes, fmt.Sprintf("In some states that play seldom or never reaches, the strategy and the value are proved only to within %.2g.", bounds.StateNashConv))
	}
	return nil
}
