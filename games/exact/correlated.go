package exact

import (
	"context"
	"errors"
	"math/big"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/games/exact/internal/normalform"
	"github.com/nashlab/nashlab/internal/fault"
	"github.com/nashlab/nashlab/internal/num/ratio"
)

// maxProductOutcomes limits the outcomes of a Nash equilibrium that is written as a lottery.
const maxProductOutcomes = 15_000

// Correlated finds a correlated equilibrium (Aumann 1974) of greatest total payoff in a normal-form game: a mediator
// draws an outcome and tells each player only their own action, and nobody gains by disobeying. That is checked in
// rationals from the definition, and an exact dual solution proves that no other correlated equilibrium totals more.
// The result holds the outcomes of positive probability, with the last player's action changing fastest.
func Correlated(ctx context.Context, game *games.Game) ([]Outcome, error) {
	g, err := asNormal(game, "correlated equilibria", true)
	if err != nil {
		return nil, err
	}
	find := g.table.Correlated
	if g.TwoPlayerConstantSum() {
		find = g.nashLottery // every outcome has the same total, so a Nash equilibrium is as good as any
	}
	lottery, err := find(ctx)
	if err != nil {
		return nil, err
	}
	if !normalform.IsLottery(lottery) || g.table.DeviationGain(lottery).Sign() != 0 {
		return nil, errors.New("the solver's correlated equilibrium fails its certificate")
	}
	return g.outcomes(lottery), nil
}

// nashLottery returns the product distribution of an equilibrium of two players.
func (g normalSolver) nashLottery(ctx context.Context) ([]normalform.Chance, error) {
	s, err := Solve(ctx, g.public, Options{})
	if err != nil {
		return nil, err
	}
	probs := s.Equilibria[0].Strategy.Exact()
	rows := g.Normal().Shape[0]
	cols := g.Normal().Shape[1]
	if probs == nil || ratio.SupportSize(probs[:rows])*ratio.SupportSize(probs[rows:]) > maxProductOutcomes {
		return nil, fault.Inputf("the lottery of %s is past the limit for listing; in a constant-sum game, the plain equilibrium is a best correlated one", g.Name)
	}
	var lottery []normalform.Chance
	for profile := range rows * cols {
		if p, q := probs[profile/cols], probs[rows+profile%cols]; p.Sign() > 0 && q.Sign() > 0 {
			lottery = append(lottery, normalform.Chance{Profile: profile, Prob: new(big.Rat).Mul(p, q)})
		}
	}
	return lottery, nil
}
