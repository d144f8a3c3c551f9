package explain

import (
	"context"
	"errors"
	"math/big"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/games/exact"
	"github.com/nashlab/nashlab/internal/fault"
	"github.com/nashlab/nashlab/internal/normal"
	"github.com/nashlab/nashlab/internal/num/ratio"
)

// Lottery is a draw among the outcomes of a normal-form game.
type Lottery struct {
	Outcomes     []Outcome  `json:"outcomes"` // those with a chance, in the order of the table
	Payoffs      []float64  `json:"payoffs"`  // expected, for each player
	ExactPayoffs []*big.Rat `json:"payoffs_exact"`
}

// Outcome is one action for each player, and its chance in a [Lottery].
type Outcome struct {
	Actions   []string `json:"actions"`
	Prob      float64  `json:"prob"`
	ExactProb *big.Rat `json:"prob_exact"`
}

// Correlated finds a correlated equilibrium of greatest total payoff in a normal-form
// game: a mediator draws an outcome and tells each player only their own action, and
// nobody gains by disobeying. That is checked in rationals from the definition. An exact
// dual solution proves that no other correlated equilibrium totals more.
func Correlated(ctx context.Context, game *games.Game) (*Lottery, error) {
	if game.Form() != games.Normal {
		return nil, fault.Inputf("correlated equilibria are found for normal-form games, and %s is a %s game", game.Name(), game.Form())
	}
	g := newNormalForm(game)
	if err := normal.CheckIntegral(g.Game); err != nil {
		return nil, err
	}
	chances, err := g.bestCorrelated(ctx, game)
	if err != nil {
		return nil, err
	}
	if !normal.IsLottery(chances) || g.table.Temptation(chances).Sign() != 0 {
		return nil, errors.New("the solver's correlated equilibrium fails its certificate")
	}
	return g.lottery(chances), nil
}

func (g normalForm) bestCorrelated(ctx context.Context, game *games.Game) ([]normal.Chance, error) {
	if !g.TwoPlayerConstantSum() {
		return g.table.Correlated(ctx)
	}
	// Every outcome has the same total, so a Nash equilibrium is as good as any.
	s, err := exact.Solve(ctx, game, exact.Options{})
	if err != nil {
		return nil, err
	}
	probs, rows, cols := s.Equilibria[0].Strategy.Exact(), g.Normal.Shape[0], g.Normal.Shape[1]
	if probs == nil || ratio.Support(probs[:rows])*ratio.Support(probs[rows:]) > maxCorrelatedOutcomes {
		return nil, fault.Inputf("the lottery of %s is past the limit for listing; in a constant-sum game, the plain equilibrium is a best correlated one", g.Name)
	}
	var chances []normal.Chance
	for profile := range rows * cols {
		if p, q := probs[profile/cols], probs[rows+profile%cols]; p.Sign() > 0 && q.Sign() > 0 {
			chances = append(chances, normal.Chance{Profile: profile, Prob: new(big.Rat).Mul(p, q)})
		}
	}
	return chances, nil
}

const maxCorrelatedOutcomes = 15_000

func (g normalForm) lottery(chances []normal.Chance) *Lottery {
	expected := g.table.Expected(chances)
	l := &Lottery{Payoffs: ratio.Floats(expected), ExactPayoffs: ratio.Clone(expected)}
	for _, c := range chances {
		prob, _ := c.Prob.Float64()
		l.Outcomes = append(l.Outcomes, Outcome{g.actionNames(c.Profile), prob, c.Prob})
	}
	return l
}

func (g normalForm) actionNames(profile int) []string {
	names := make([]string, len(g.Players))
	for player, action := range g.table.Actions(profile) {
		names[player] = g.Decisions[player].Actions[action]
	}
	return names
}
