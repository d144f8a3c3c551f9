package exact

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"slices"

	"github.com/nashlab/nashlab/games/exact/internal/bimatrix"
	"github.com/nashlab/nashlab/games/exact/internal/normalform"
	"github.com/nashlab/nashlab/games/exact/internal/zerosum"
	"github.com/nashlab/nashlab/internal/num/ratio"
	"github.com/nashlab/nashlab/internal/text"
)

// The budget of a search for all equilibria without Options.All. The work is
// counted, not timed, so that every machine gives the same answer.
const (
	quickWork       = 400_000_000 // about a second
	quickActions    = 20          // of the player with fewer, after dominance
	quickEquilibria = 1000
	uniquenessWork  = 20_000_000
	uniquenessCells = 40_000
)

// matrixDigits is the longest denominator that a zero-sum table is solved exactly with.
const matrixDigits = 1000

func (g normalSolver) payoffs(player int) []*big.Rat {
	payoffs := make([]*big.Rat, g.table.Profiles())
	for profile, number := range g.Normal().Payoff[player] {
		payoffs[profile] = g.Numbers.Exact[number]
	}
	return payoffs
}

// solveMatrix finds one pair of optimal strategies, in floats if they need more than
// maxDigits digits (0 for no limit).
func (g normalSolver) solveMatrix(ctx context.Context, maxDigits int) (*Solution, error) {
	var solver zerosum.Solver
	found, err := solver.Exact(ctx, g.Normal().Shape[0], g.Normal().Shape[1], g.payoffs(0), maxDigits)
	if errors.Is(err, zerosum.ErrDigits) {
		s := &Solution{Method: "simplex method in floating point"}
		s.Notes = append(s.Notes, fmt.Sprintf("Exact fractions are past the budget (%s digits, and the pivoting that those allow), so the answer is in floating point, with certified bounds.", text.Count(maxDigits)))
		return s, s.add(g.public, nil, slices.Concat(found.Rounded.Row, found.Rounded.Col))
	}
	if err != nil {
		return nil, err
	}
	s := &Solution{Method: "simplex method, proved in rationals"}
	if ratio.SupportSize(found.Row)+ratio.SupportSize(found.Col) == 2 {
		s.Method = "saddle point"
	}
	return s, g.add(s, found.Row, found.Col)
}

// solveConstantSum finds one equilibrium, and then looks for others: briefly, or with Options.All for all extreme
// ones.
func (g normalSolver) solveConstantSum(ctx context.Context, options Options) (*Solution, error) {
	digits := matrixDigits
	limits := bimatrix.Limits{Work: uniquenessWork, Equilibria: 2}
	if options.All {
		if err := normalform.CheckIntegral(g.Game); err != nil {
			return nil, err
		}
		digits = 0
		limits = g.exhaustiveLimits(options)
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
		rows := g.Normal().Shape[0]
		all, err = g.bimatrix().AllOptimal(ctx, bimatrix.Equilibrium{probs[:rows], probs[rows:]}, limits)
	}
	switch {
	case err != nil && !errors.Is(err, bimatrix.ErrTooMany):
		return nil, err
	case options.All && len(all) > 0:
		return g.listAll("simplex method, then the vertices of both sets of optimal strategies", all, err == nil)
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

func (g normalSolver) bimatrix() *bimatrix.Game {
	return bimatrix.New(g.Normal().Shape[0], g.Normal().Shape[1], g.payoffs(0), g.payoffs(1))
}

// exhaustiveLimits bounds a search for all equilibria by memory alone.
func (g normalSolver) exhaustiveLimits(options Options) bimatrix.Limits {
	return bimatrix.Limits{Equilibria: g.listLimit(), Progress: func(share float64, found int) {
		options.Progress(fmt.Sprintf("%.1f%% of the search tree, %s equilibria so far", 100*share, text.Count(found)))
	}}
}

// solveBimatrix lists all extreme equilibria if that is quick or asked for, and otherwise finds one.
func (g normalSolver) solveBimatrix(ctx context.Context, options Options) (*Solution, error) {
	if err := normalform.CheckIntegral(g.Game); err != nil {
		return nil, err
	}
	game := g.bimatrix()
	limits := g.exhaustiveLimits(options)
	if !options.All {
		limits.Work = quickWork
		limits.Equilibria = quickEquilibria
	}
	if rows, cols := game.Size(); options.All || min(rows, cols) <= quickActions {
		all, err := game.All(ctx, limits)
		if err != nil && !errors.Is(err, bimatrix.ErrTooMany) {
			return nil, err
		}
		if err == nil || options.All && len(all) > 0 {
			return g.listAll("search of both best-response polytopes", all, err == nil)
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

func (g normalSolver) listAll(method string, all []bimatrix.Equilibrium, complete bool) (*Solution, error) {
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
