package explain

import (
	"context"
	"fmt"
	"math"
	"math/big"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/games/exact"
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

// Correlated returns what [exact.Correlated] finds, with the names of the actions and the expected payoffs.
func Correlated(ctx context.Context, game *games.Game) (*Lottery, error) {
	outcomes, err := exact.Correlated(ctx, game)
	if err != nil {
		return nil, err
	}
	return newTable(game).lottery(outcomes), nil
}

func (t table) lottery(outcomes []exact.Outcome) *Lottery {
	l := new(Lottery)
	probs := make([]*big.Rat, len(outcomes))
	for i, o := range outcomes {
		probs[i] = o.Prob
		l.Outcomes = append(l.Outcomes, Outcome{t.profileNames(o.Actions), ratio.Float(o.Prob), o.Prob})
	}
	payoffs := make([]*big.Rat, len(outcomes))
	for player := range t.Players {
		for i, o := range outcomes {
			payoffs[i] = t.payoff(player, o.Actions)
		}
		l.ExactPayoffs = append(l.ExactPayoffs, ratio.Dot(probs, payoffs))
	}
	l.Payoffs = ratio.Floats(l.ExactPayoffs)
	return l
}

// explainEfficiency looks for a Pareto improvement on each equilibrium.
func (t table) explainEfficiency(ctx context.Context, e *Explanation, solution *exact.Solution, mixed bool) error {
	equilibria := solution.Equilibria
	if len(equilibria) > explainedEquilibria {
		equilibria = equilibria[:explainedEquilibria]
		note := fmt.Sprintf("Pareto efficiency is judged for the first %d equilibria.", explainedEquilibria)
		e.Notes = append(e.Notes, note)
	}
	e.Improvements = make([]*Lottery, len(equilibria))
	if t.Sum != nil {
		return nil // in a constant-sum game every outcome is Pareto-optimal
	}
	for i, equilibrium := range equilibria {
		payoffs := equilibrium.ExactPayoffs
		if payoffs == nil {
			payoffs = t.roundedUp(equilibrium.Payoffs)
			e.Notes = append(e.Notes, fmt.Sprintf("The payoffs of equilibrium %d are not exact, so a Pareto improvement counts only if it pays everyone %g of the payoff range more.", i+1, paretoMargin))
		}
		outcomes, err := exact.ParetoImprovement(ctx, t.public, payoffs, mixed)
		if err != nil {
			return err
		}
		if outcomes != nil {
			e.Improvements[i] = t.lottery(outcomes)
		}
	}
	return nil
}

// paretoMargin is well above the error of an equilibrium's payoffs in floats, as a share of the payoff range.
const paretoMargin = 1e-8

func (t table) roundedUp(payoffs []float64) []*big.Rat {
	raised := make([]float64, len(payoffs))
	for p, payoff := range payoffs {
		raised[p] = math.Nextafter(payoff+paretoMargin*t.Range, math.Inf(1))
	}
	return ratio.FromFloats(raised)
}
