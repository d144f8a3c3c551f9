package explain

import (
	"context"
	"fmt"
	"math/big"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/games/exact"
	"github.com/nashlab/nashlab/internal/fault"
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
	for range t.Players {
		l.ExactPayoffs = append(l.ExactPayoffs, new(big.Rat))
	}
	var term big.Rat
	for _, o := range outcomes {
		prob, _ := o.Prob.Float64()
		l.Outcomes = append(l.Outcomes, Outcome{t.profileNames(o.Actions), prob, o.Prob})
		for player, sum := range l.ExactPayoffs {
			sum.Add(sum, term.Mul(o.Prob, t.payoff(player, o.Actions)))
		}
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
		if equilibrium.ExactPayoffs == nil {
			return fault.Inputf("equilibrium %d has no exact payoffs to compare", i+1)
		}
		outcomes, err := exact.ParetoImprovement(ctx, t.public, equilibrium.ExactPayoffs, mixed)
		if err != nil {
			return err
		}
		if outcomes != nil {
			e.Improvements[i] = t.lottery(outcomes)
		}
	}
	return nil
}
