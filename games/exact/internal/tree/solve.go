package tree

import (
	"context"
	"errors"
	"math/big"

	"github.com/nashlab/nashlab/internal/engine"
)

// Errors that say why no equilibrium was found.
var (
	ErrTooLarge = errors.New("the tree is too large for Lemke's algorithm")
	ErrMemory   = errors.New("a piece of the tree needs more memory than the limit")
	ErrNotFound = errors.New("no equilibrium of three or more players was found")
)

// Method is a way to solve a piece. They are in order of cost.
type Method int

// The methods, which the package comment describes.
const (
	Induction Method = iota
	OnePlayer
	LinearProgram
	Lemke
	PureSearch
	Logit
	Regret
)

// Options limit a solve and report its progress.
type Options struct {
	MaxBits  int          // of an exact number; longer ones are rounded
	Workers  int          // changes only the time taken
	Progress func(string) // may be nil
}

// Result is a strategy for all players.
type Result struct {
	Probs  []float64
	Exact  []*big.Rat // nil if anything was rounded
	Method Method     // the costliest that was used

	SubgamePerfect bool  // every subgame was solved, and exactly
	Ties           []Tie // met by backward induction, from the leaves up
	Iterations     int64 // of regret minimization
	PastMemory     bool  // regret minimization ran because of the limit on memory
}

// Tie is a decision at which the mover is indifferent between two actions, and some other player is not.
type Tie struct{ Decision, Taken, Other int }

// Tolerance is the NashConv, as a fraction of the payoff range, that regret minimization aims at.
const Tolerance = 1e-6

// Solve returns an equilibrium, or for a large two-player constant-sum tree a strategy near one.
func Solve(ctx context.Context, g *engine.Game, options Options) (Result, error) {
	if options.Progress == nil {
		options.Progress = func(string) {}
	}
	roots := SubgameRoots(g)
	if g.TwoPlayerConstantSum() && !programsFit(g, roots) {
		return minimizeRegret(ctx, standardized(g), options)
	}
	result, err := newSolver(ctx, g, options).solveAll(roots)
	if errors.Is(err, ErrNotFound) && HasProperSubgame(g, roots) {
		// A subgame that could not be solved may lie off the path of an equilibrium.
		clear(roots[1:])
		result, err = newSolver(ctx, g, options).solveAll(roots)
		result.SubgamePerfect = false
	}
	if errors.Is(err, ErrMemory) && g.TwoPlayerConstantSum() {
		result, err = minimizeRegret(ctx, standardized(g), options)
		result.PastMemory = true
		return result, err
	}
	if err != nil || result.Exact != nil || !g.TwoPlayerConstantSum() {
		return result, err
	}
	return checkRounded(ctx, g, result, options)
}

// checkRounded checks a rounded answer to a constant-sum tree, which the simplex method in floats may have left far
// from an equilibrium. If so, it also runs regret minimization, and returns the better of the two.
func checkRounded(ctx context.Context, g *engine.Game, result Result, options Options) (Result, error) {
	standard := standardized(g)
	if nashConv(standard, result.Probs) <= Tolerance {
		return result, nil
	}
	byRegret, err := minimizeRegret(ctx, standard, options)
	if err != nil || nashConv(standard, byRegret.Probs) < nashConv(standard, result.Probs) {
		return byRegret, err
	}
	return result, nil
}
