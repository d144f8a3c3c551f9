// Package explain works out the reasoning behind a solution, as a student would by hand:
// dominance, best responses, efficiency, correlated equilibria and stage matrices.
package explain

import (
	"context"
	"fmt"
	"math/big"
	"slices"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/games/exact"
	"github.com/nashlab/nashlab/internal/engine"
	"github.com/nashlab/nashlab/internal/fault"
	"github.com/nashlab/nashlab/internal/normal"
	"github.com/nashlab/nashlab/internal/text"
)

// An explanation is for reading, so its costly parts stop at these sizes.
const (
	explainedOutcomes   = 10_000 // for mixtures and the table of best responses
	explainedEquilibria = 100
	explainedCells      = 100_000 // of all stage matrices together
)

// Options say how to reason. The zero value uses strict dominance only.
type Options struct {
	Weak bool // also remove weakly dominated actions, which can lose equilibria
}

// Explanation is the reasoning about a game that a student would do by hand.
// A normal-form game has all parts but Stages, and a markov game only those.
type Explanation struct {
	Dominant      []Dominant     `json:"dominant,omitzero"`
	Removals      []Removal      `json:"removals,omitzero"`  // the steps of iterated dominance
	Survivors     [][]string     `json:"survivors,omitzero"` // each player's actions after those
	BestResponses []BestResponse `json:"best_responses,omitzero"`

	// Improvements goes beside the solution's first equilibria. Each entry pays nobody less
	// than its equilibrium and somebody more, or is nil if that is Pareto-optimal. It
	// is a single outcome where one will do.
	Improvements []*Lottery `json:"pareto_improvements,omitzero"`

	Stages []Stage  `json:"stages,omitzero"`
	Notes  []string `json:"notes,omitzero"` // warnings, and what was left out, in sentences
}

// Dominant is an action that dominates each of its player's others: strictly if it
// always pays more, and weakly if it never pays less and sometimes more.
type Dominant struct {
	Player int    `json:"player"`
	Action string `json:"action"`
	Strict bool   `json:"strict"`
}

// Removal is a dominated action. A round, counted from 1, removes at once all that are
// dominated in the game that the round before it left.
type Removal struct {
	Round  int        `json:"round"`
	Player int        `json:"player"`
	Action string     `json:"action"`
	By     []string   `json:"by"`          // the action that dominates it, or several to be mixed
	Probs  []*big.Rat `json:"probs_exact"` // beside By
	Strict bool       `json:"strict"`

	// What Action and By pay against each combination of the others' remaining actions,
	// in the order of the table. They are left out where there are many.
	Payoffs   []*big.Rat `json:"payoffs_exact,omitzero"`
	ByPayoffs []*big.Rat `json:"by_payoffs_exact,omitzero"`
}

// BestResponse is what a player does best to play against given actions of the others.
type BestResponse struct {
	Player  int      `json:"player"`
	Against []string `json:"against"` // one action for each other player, in order
	Actions []string `json:"actions"`
	Payoff  *big.Rat `json:"payoff_exact"`
}

// Solution gives the reasoning behind a solution that [exact.Solve] found for the game.
func Solution(ctx context.Context, game *games.Game, solution *exact.Solution, options Options) (*Explanation, error) {
	for _, e := range solution.Equilibria {
		if e.Strategy.Game() != game {
			return nil, fault.Inputf("the solution is not of the game %s", game.Name())
		}
	}
	switch {
	case game.Form() == games.Normal:
		return newNormalForm(game).explain(ctx, solution, options)
	case options.Weak:
		return nil, fault.Inputf("weak dominance is for normal-form games, and %s is a %s game", game.Name(), game.Form())
	case game.Form() == games.Markov && len(solution.Equilibria) > 0:
		return explainStages(ctx, engine.Unwrap(game), solution.Equilibria[0])
	}
	return &Explanation{Notes: []string{"A tree has no payoff table or stage matrices, so dominance and Pareto efficiency are not worked out."}}, nil
}

// A normalForm is a game of one simultaneous move, with its payoff table.
type normalForm struct {
	*engine.Game
	table normal.Table
}

func newNormalForm(game *games.Game) normalForm {
	g := engine.Unwrap(game)
	return normalForm{g, normal.Of(g)}
}

func (g normalForm) explain(ctx context.Context, solution *exact.Solution, options Options) (*Explanation, error) {
	e := &Explanation{Dominant: []Dominant{}, Removals: []Removal{}}
	for player, d := range g.Decisions {
		if action, strength := g.table.Dominant(player); strength > normal.None {
			e.Dominant = append(e.Dominant, Dominant{player, d.Actions[action], strength == normal.Strict})
		}
	}
	small := g.table.Profiles() <= explainedOutcomes && normal.CheckIntegral(g.Game) == nil
	if err := g.explainDominance(ctx, e, solution, options, small); err != nil {
		return nil, err
	}
	if small {
		if err := g.explainBestResponses(ctx, e); err != nil {
			return nil, err
		}
	} else {
		e.Notes = append(e.Notes, fmt.Sprintf("Past %s outcomes, best responses are not listed, and mixtures are not tried for dominance or Pareto improvements.", text.Count(explainedOutcomes)))
	}
	return e, g.explainEfficiency(ctx, e, solution, small)
}

func (g normalForm) explainDominance(ctx context.Context, e *Explanation, solution *exact.Solution, options Options, mixtures bool) error {
	least := normal.Strict
	if options.Weak {
		least = normal.Weak
	}
	steps, left, err := g.table.Eliminate(ctx, least, mixtures)
	if err != nil {
		return err
	}
	for _, step := range steps {
		e.Removals = append(e.Removals, Removal{
			step.Round, step.Player, g.Decisions[step.Player].Actions[step.Action],
			g.named(step.Player, step.By), step.Probs, step.Strength == normal.Strict, step.Worse, step.Better,
		})
	}
	for player, actions := range left {
		e.Survivors = append(e.Survivors, g.named(player, actions))
	}
	if !options.Weak {
		return nil
	}
	warning := "Removing weakly dominated actions can delete equilibria, and what is left can depend on the order of removal."
	lost := 0
	for _, equilibrium := range solution.Equilibria {
		probs := equilibrium.Strategy.Probs()
		if slices.ContainsFunc(steps, func(s normal.Removal) bool { return g.Decisions[s.Player].Of(probs)[s.Action] > 0 }) {
			lost++
		}
	}
	if lost > 0 {
		warning += fmt.Sprintf(" Here it deletes %s of the %s found.", text.Count(lost), text.Count(len(solution.Equilibria)))
	}
	e.Notes = append(e.Notes, warning)
	return nil
}

func (g normalForm) named(player int, actions []int) []string {
	names := make([]string, len(actions))
	for i, action := range actions {
		names[i] = g.Decisions[player].Actions[action]
	}
	return names
}

func (g normalForm) explainBestResponses(ctx context.Context, e *Explanation) error {
	for player, d := range g.Decisions {
		best, err := g.table.BestResponses(ctx, player)
		if err != nil {
			return err
		}
		stride := g.Normal.Stride(player)
		for others := range best {
			if others/stride%len(d.Actions) != 0 {
				continue
			}
			response := BestResponse{Player: player, Against: slices.Delete(g.actionNames(others), player, player+1)}
			for action, name := range d.Actions {
				if profile := others + action*stride; best[profile] {
					response.Actions, response.Payoff = append(response.Actions, name), g.table.Payoffs(profile)[player]
				}
			}
			e.BestResponses = append(e.BestResponses, response)
		}
	}
	return nil
}

func (g normalForm) explainEfficiency(ctx context.Context, e *Explanation, solution *exact.Solution, lotteries bool) error {
	equilibria := solution.Equilibria
	if len(equilibria) > explainedEquilibria {
		equilibria = equilibria[:explainedEquilibria]
		e.Notes = append(e.Notes, fmt.Sprintf("Pareto efficiency is judged for the first %d equilibria.", explainedEquilibria))
	}
	e.Improvements = make([]*Lottery, len(equilibria))
	if g.Sum != nil {
		return nil // one player's gain is another's loss
	}
	for i, equilibrium := range equilibria {
		if equilibrium.ExactPayoffs == nil {
			return fault.Inputf("equilibrium %d has no exact payoffs to compare", i+1)
		}
		chances, err := g.table.Improvement(ctx, equilibrium.ExactPayoffs, lotteries)
		if err != nil {
			return err
		}
		if chances != nil {
			e.Improvements[i] = g.lottery(chances)
		}
	}
	return nil
}
