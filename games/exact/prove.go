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

// prove fills in each equilibrium from its certificate, and discards whatever else a solver claimed of it.
func (s *Solution) prove(ctx context.Context, game *games.Game) error {
	s.Bounds = nil
	for i := range s.Equilibria {
		e := &s.Equilibria[i]
		*e = Equilibrium{Strategy: e.Strategy, ESS: e.ESS, Refinements: e.Refinements}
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

// proveExact fails unless a rational strategy is an equilibrium exactly.
func (s *Solution) proveExact(ctx context.Context, g *engine.Game, e *Equilibrium, strategy []*big.Rat) error {
	proof, err := certify.Exact(ctx, g, strategy)
	if err != nil {
		return err
	}
	if !proof.Equilibrium {
		return fmt.Errorf("the answer found for %s (%s) failed its certificate: a player can do better; this is a fault in nashlab", g.Name, s.Method)
	}
	e.ExactPayoffs = ratio.Clone(proof.Payoffs)
	e.Payoffs = ratio.Floats(proof.Payoffs)
	if proof.StateValues != nil {
		e.ExactStateValues = ratio.Clone(proof.StateValues)
		e.StateValues = ratio.Floats(proof.StateValues)
	}
	for _, values := range proof.PlayerStateValues {
		e.ExactPlayerStateValues = append(e.ExactPlayerStateValues, ratio.Clone(values))
		e.PlayerStateValues = append(e.PlayerStateValues, ratio.Floats(values))
	}
	if g.TwoPlayerConstantSum() {
		low, high := certify.Enclose(proof.Payoffs[0])
		s.Bounds = []float64{low, high}
	}
	return nil
}

// proveFloat bounds the NashConv of a strategy in floats, and adds a note if the bound is loose.
func (s *Solution) proveFloat(ctx context.Context, g *engine.Game, e *Equilibrium) error {
	bounds, err := certify.Float(ctx, g, e.Strategy.Probs())
	if err != nil {
		return err
	}
	e.Payoffs = bounds.Payoffs
	e.NashConv = bounds.NashConv
	e.StateValues = bounds.StateValues
	e.PlayerStateValues = bounds.PlayerStateValues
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
