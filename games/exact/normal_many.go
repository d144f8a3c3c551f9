package exact

import (
	"context"

	"github.com/nashlab/nashlab/games/exact/internal/normalform"
	"github.com/nashlab/nashlab/games/exact/internal/nplayer"
)

// solveManyPlayers lists the pure equilibria of three or more players, and finds a mixed one if there is none.
func (g normalSolver) solveManyPlayers(ctx context.Context, _ Options) (*Solution, error) {
	s, err := g.solvePure(ctx)
	if err != nil {
		return nil, err
	}
	if len(s.Equilibria) == 0 {
		return g.solveMixed(ctx)
	}
	solvable := false
	if s.Complete && len(s.Equilibria) == 1 {
		removals, _, err := g.table.Eliminate(ctx, normalform.Strict, false)
		if err != nil {
			return nil, err
		}
		solvable = len(removals) == g.Size-len(g.Players)
	}
	note := "With more than two players only pure equilibria are listed; mixed ones were not searched for."
	if solvable {
		note += " There are none here: iterated strict dominance leaves only this outcome."
	}
	s.Notes = append(s.Notes, note)
	s.Complete = solvable
	return s, nil
}

// solveMixed finds one equilibrium of a table that has no pure one.
func (g normalSolver) solveMixed(ctx context.Context) (*Solution, error) {
	table, err := g.floatTable()
	if err != nil {
		return nil, err
	}
	probs, solved, err := table.Equilibrium(ctx)
	if err != nil {
		return nil, err
	}
	s := &Solution{Method: "logit path, then Newton's method"}
	s.Notes = append(s.Notes, "No equilibrium is pure. This is one mixed equilibrium; --all searches for others.")
	if !solved {
		s.Notes = []string{"No equilibrium is pure. The search for a mixed one used up its budget, and this is the nearest that it came."}
	}
	return s, s.add(g.public, g.exactTable().Fractions(ctx, probs), probs)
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
