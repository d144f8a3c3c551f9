package exact

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"slices"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/internal/bimatrix"
	"github.com/nashlab/nashlab/internal/engine"
	"github.com/nashlab/nashlab/internal/matrixgame"
	"github.com/nashlab/nashlab/internal/normal"
	"github.com/nashlab/nashlab/internal/num/ratio"
	"github.com/nashlab/nashlab/internal/text"
)

// What a search for all equilibria may take when nobody insists on it. The work is
// counted, not timed, so that every machine gives the same answer.
const (
	quickWork       = 400_000_000 // about a second
	quickActions    = 20          // of the player with fewer, after dominance
	quickEquilibria = 1000
	uniquenessWork  = 20_000_000
	uniquenessCells = 40_000
)

// pureMethod is the Method of a solution that lists pure equilibria only.
const pureMethod = "best responses at every outcome"

// matrixDigits is the longest denominator that a zero-sum table is solved exactly with.
const matrixDigits = 1000

// Limits on memory.
const (
	maxListed      = 100_000    // equilibria in a list
	maxListedProbs = 20_000_000 // probabilities in a list
)

// A normalForm is a game of one simultaneous move, ready for its solvers.
type normalForm struct {
	*engine.Game
	public *games.Game
	table  normal.Table
}

func newNormalForm(game *games.Game) normalForm {
	g := engine.Unwrap(game)
	return normalForm{g, game, normal.Of(g)}
}

func solveNormal(ctx context.Context, game *games.Game, options Options) (*Solution, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	g := newNormalForm(game)
	switch {
	case options.Pure || len(g.Players) != 2:
		return g.solvePure(ctx, options)
	case g.TwoPlayerConstantSum():
		return g.solveConstantSum(ctx, options)
	}
	return g.solveBimatrix(ctx, options)
}

func (g normalForm) listLimit() int { return max(1, min(maxListed, maxListedProbs/g.Size)) }

func (g normalForm) payoffs(player int) []*big.Rat {
	payoffs := make([]*big.Rat, g.table.Profiles())
	for profile, number := range g.Normal.Payoff[player] {
		payoffs[profile] = g.Numbers.Exact[number]
	}
	return payoffs
}

func (g normalForm) solvePure(ctx context.Context, options Options) (*Solution, error) {
	profiles, err := g.table.Pure(ctx)
	if err != nil {
		return nil, err
	}
	s := &Solution{Method: pureMethod, Complete: true}
	if len(profiles) == 0 {
		s.Notes = append(s.Notes, "No equilibrium is pure. Every finite game has an equilibrium, so this one has a mixed one.")
	}
	if limit := g.listLimit(); len(profiles) > limit {
		s.Notes = append(s.Notes, fmt.Sprintf("There are %s pure equilibria; the first %s are listed.", text.Count(len(profiles)), text.Count(limit)))
		profiles, s.Complete = profiles[:limit], false
	}
	if !options.Pure && len(g.Players) > 2 {
		sole, err := g.dominanceSolvable(ctx, profiles)
		if err != nil {
			return nil, err
		}
		note := "With more than two players only pure equilibria are listed; mixed ones were not searched for."
		if sole {
			note += " There are none here: iterated strict dominance leaves only this outcome."
		}
		s.Notes, s.Complete = append(s.Notes, note), sole
	}
	for _, profile := range profiles {
		if err := g.add(s, g.pureMixes(profile)...); err != nil {
			return nil, err
		}
	}
	return s, nil
}

func (g normalForm) dominanceSolvable(ctx context.Context, pure []int) (bool, error) {
	if len(pure) != 1 {
		return false, nil
	}
	steps, _, err := g.table.Eliminate(ctx, normal.Strict, false)
	return len(steps) == g.Size-len(g.Players), err
}

func (g normalForm) pureMixes(profile int) [][]*big.Rat {
	zero, one := new(big.Rat), big.NewRat(1, 1)
	mixes := make([][]*big.Rat, len(g.Players))
	for player, chosen := range g.table.Actions(profile) {
		mixes[player] = make([]*big.Rat, g.Normal.Shape[player])
		for action := range mixes[player] {
			mixes[player][action] = zero
		}
		mixes[player][chosen] = one
	}
	return mixes
}

// add lists an equilibrium, given each player's mix.
func (g normalForm) add(s *Solution, mixes ...[]*big.Rat) error {
	return s.add(g.public, slices.Concat(mixes...), nil)
}

// solveMatrix finds one pair of optimal strategies, in floats if they need more than
// maxDigits digits (0 for no limit).
func (g normalForm) solveMatrix(ctx context.Context, maxDigits int) (*Solution, error) {
	var solver matrixgame.Solver
	found, err := solver.Exact(ctx, g.Normal.Shape[0], g.Normal.Shape[1], g.payoffs(0), maxDigits)
	if errors.Is(err, matrixgame.ErrDigits) {
		s := &Solution{Method: "simplex method in floating point"}
		s.Notes = append(s.Notes, fmt.Sprintf("Exact fractions are past the budget (%s digits, and the pivoting that those allow), so the answer is in floating point, with certified bounds.", text.Count(maxDigits)))
		return s, s.add(g.public, nil, slices.Concat(found.Rough.Row, found.Rough.Col))
	}
	if err != nil {
		return nil, err
	}
	s := &Solution{Method: "simplex method, proved in rationals"}
	if ratio.Support(found.Row)+ratio.Support(found.Col) == 2 {
		s.Method = "saddle point"
	}
	return s, g.add(s, found.Row, found.Col)
}

func (g normalForm) solveConstantSum(ctx context.Context, options Options) (*Solution, error) {
	digits, limits := matrixDigits, bimatrix.Limits{Work: uniquenessWork, Equilibria: 2}
	if options.All {
		if err := normal.CheckIntegral(g.Game); err != nil {
			return nil, err
		}
		digits, limits = 0, g.insisting(options)
	}
	s, err := g.solveMatrix(ctx, digits)
	if err != nil {
		return nil, err
	}
	probs := s.Equilibria[0].Strategy.Exact()
	if probs == nil {
		return s, nil
	}
	var all []bimatrix.Equilibrium
	err = bimatrix.ErrTooMany
	if options.All || g.table.Profiles() <= uniquenessCells {
		rows := g.Normal.Shape[0]
		all, err = g.bimatrix().AllOptimal(ctx, bimatrix.Equilibrium{probs[:rows], probs[rows:]}, limits)
	}
	switch {
	case err != nil && !errors.Is(err, bimatrix.ErrTooMany):
		return nil, err
	case options.All && len(all) > 0:
		return g.listAll(ctx, "simplex method, then the vertices of both sets of optimal strategies", all, err == nil)
	case options.All:
		s.Notes = append(s.Notes, "The sets of optimal strategies have too many vertices to list, so this is one equilibrium.")
	case len(all) > 1:
		s.Notes = append(s.Notes, "There are other optimal strategies, with the same value; --all lists the extreme ones.")
	case err != nil:
		s.Notes = append(s.Notes, "There may be other optimal strategies, with the same value; --all lists the extreme ones.")
	default:
		s.Complete = true
	}
	return s, nil
}

func (g normalForm) bimatrix() *bimatrix.Game {
	return bimatrix.New(g.Normal.Shape[0], g.Normal.Shape[1], g.payoffs(0), g.payoffs(1))
}

func (g normalForm) insisting(options Options) bimatrix.Limits {
	return bimatrix.Limits{Equilibria: g.listLimit(), Progress: func(share float64, found int) {
		options.Progress(fmt.Sprintf("%.1f%% of the search tree, %s equilibria so far", 100*share, text.Count(found)))
	}}
}

func (g normalForm) solveBimatrix(ctx context.Context, options Options) (*Solution, error) {
	if err := normal.CheckIntegral(g.Game); err != nil {
		return nil, err
	}
	game, limits := g.bimatrix(), g.insisting(options)
	if !options.All {
		limits.Work, limits.Equilibria = quickWork, quickEquilibria
	}
	if rows, cols := game.Size(); options.All || min(rows, cols) <= quickActions {
		all, err := game.All(ctx, limits)
		if err != nil && !errors.Is(err, bimatrix.ErrTooMany) {
			return nil, err
		}
		if err == nil || options.All && len(all) > 0 {
			return g.listAll(ctx, "search of both best-response polytopes", all, err == nil)
		}
	}
	one, err := game.One(ctx)
	if err != nil {
		return nil, err
	}
	s := &Solution{Method: "Lemke–Howson"}
	note := "Listing all equilibria would not be quick, so this is one, found by Lemke–Howson; --all insists, and --pure lists the pure ones."
	if options.All {
		note = "The equilibria are too many to list, so this is one, found by Lemke–Howson."
	}
	s.Notes = append(s.Notes, note)
	return s, g.add(s, one[:]...)
}

func (g normalForm) listAll(ctx context.Context, method string, all []bimatrix.Equilibrium, complete bool) (*Solution, error) {
	s := &Solution{Method: method, Complete: complete}
	if !complete {
		s.Notes = append(s.Notes, fmt.Sprintf("The search stopped at its limit on memory, after %s extreme equilibria; there may be more.", text.Count(len(all))))
	}
	if bimatrix.Connected(all) {
		s.Notes = append(s.Notes, "These are the extreme equilibria. Where several have one player's strategy in common, any mixture of the other's strategies in them is an equilibrium too.")
	}
	for _, e := range all {
		if err := g.add(s, e[:]...); err != nil {
			return nil, err
		}
	}
	return s, nil
}
