package exact

import (
	"context"
	"slices"

	"github.com/nashlab/nashlab/games/exact/internal/normalform"
	"github.com/nashlab/nashlab/games/exact/internal/nplayer"
)

// pathMethod is the Method of a solution that has one mixed equilibrium of three or more players.
const pathMethod = "logit path, then Newton's method"

// solveManyPlayers lists the pure equilibria of three or more players. With Options.All it adds the isolated mixed
// ones, and if the list is still empty, it finds one.
func (g normalSolver) solveManyPlayers(ctx context.Context, options Options) (*Solution, error) {
	s, err := g.solvePure(ctx)
	if err != nil {
		return nil, err
	}
	if len(s.Equilibria) == 0 {
		s.Notes = []string{"No equilibrium is pure."}
	}
	var survivors [][]int
	if s.Complete && (options.All || len(s.Equilibria) == 1) {
		_, survivors, err = g.table.Eliminate(ctx, normalform.Strict, false)
		if err != nil {
			return nil, err
		}
	}
	s.Complete = false
	switch {
	case len(slices.Concat(survivors...)) == len(g.Players):
		s.Complete = true
		s.Notes = append(s.Notes, "There is no mixed equilibrium: iterated strict dominance leaves only this outcome.")
	case options.All && survivors != nil:
		err = g.addMixed(ctx, s, survivors, options)
	case options.All:
		s.Notes = append(s.Notes, "Mixed equilibria were not searched for.")
	case len(s.Equilibria) > 0:
		s.Notes = append(s.Notes, "These are the pure equilibria; mixed ones were not searched for, as --all does.")
	default:
		s.Notes = []string{"No equilibrium is pure. This is one mixed equilibrium; --all searches for others."}
	}
	if err == nil && len(s.Equilibria) == 0 {
		err = g.addOne(ctx, s)
	}
	return s, err
}

// addOne adds the equilibrium that a logit path leads to.
func (g normalSolver) addOne(ctx context.Context, s *Solution) error {
	table, err := g.floatTable()
	if err != nil {
		return err
	}
	probs, solved, err := table.Equilibrium(ctx)
	if err != nil {
		return err
	}
	s.Method = pathMethod
	s.Complete = false
	if !solved {
		s.Notes = append(s.Notes, "The search used up its budget, and this is the nearest that it came to an equilibrium.")
	}
	return s.add(g.public, g.exactTable().Fractions(ctx, probs), probs)
}

// floatTable returns the game in floats, with payoffs in the game's Unit.
func (g normalSolver) floatTable() (*nplayer.Table, error) {
	if err := checkMemory(g.Game, nplayer.Bytes(g.Normal().Shape)); err != nil {
		return nil, err
	}
	payoffs := make([][]float64, len(g.Players))
	for player, numbers := range g.Normal().Payoff {
		payoffs[player] = make([]float64, len(numbers))
		for profile, number := range numbers {
			payoffs[player][profile] = g.ScaledPayoff(player, number)
		}
	}
	return nplayer.New(g.Normal().Shape, payoffs), nil
}

func (g normalSolver) exactTable() nplayer.Exact {
	return nplayer.Exact{Shape: g.Normal().Shape, Payoff: g.table.Payoff}
}

func (g normalSolver) quantal(ctx context.Context, lambda float64) ([]float64, error) {
	table, err := g.floatTable()
	if err != nil {
		return nil, err
	}
	return table.Quantal(ctx, lambda*g.Unit)
}
