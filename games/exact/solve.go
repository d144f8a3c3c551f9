// Package exact finds equilibria and proves them.
//
// Every answer carries a certificate computed by best responses, apart from the
// solver that found it: NashConv exactly 0 in rationals, or bounds on the value.
package exact

import (
	"context"
	"fmt"
	"math/big"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/internal/engine"
	"github.com/nashlab/nashlab/internal/fault"
	"github.com/nashlab/nashlab/internal/workpool"
)

// Options say what to look for. The zero value asks for the most useful answer that is quick to find.
type Options struct {
	All     bool // every extreme equilibrium of a two-player normal-form game, however long it takes
	Pure    bool // every pure equilibrium of a normal-form game, and no others
	Workers int  // default all cores

	// Progress, if set, is told now and then how a long solve is going.
	Progress func(status string)
}

// Solution is what was found.
type Solution struct {
	Equilibria []Equilibrium
	Complete   bool     // the list is provably all that was asked for
	Method     string   // in a few words
	Notes      []string // what could not be proved or was not searched, in sentences

	// Bounds holds a certified low and high on the first player's value in a
	// two-player constant-sum game, and is nil in any other.
	Bounds []float64
}

// Equilibrium is one equilibrium, or a strategy within NashConv of one.
type Equilibrium struct {
	Strategy     games.Strategy
	Payoffs      []float64
	ExactPayoffs []*big.Rat // only if NashConv was proved to be 0 in rationals
	NashConv     float64    // certified not to be more

	// The first player's value of each state of a markov game, in the order of that player's decisions.
	StateValues      []float64
	ExactStateValues []*big.Rat // only if proved
}

// Solve finds equilibria of a game. It stops with the context's error when that is cancelled.
func Solve(ctx context.Context, game *games.Game, options Options) (*Solution, error) {
	if err := options.suit(game); err != nil {
		return nil, err
	}
	if err := options.checkMemory(engine.Unwrap(game)); err != nil {
		return nil, err
	}
	if options.Progress == nil {
		options.Progress = func(string) {}
	}
	options.Workers = workpool.Workers(options.Workers)
	solution, err := search(ctx, game, options)
	if err != nil {
		return nil, err
	}
	if err := solution.prove(ctx, game); err != nil {
		return nil, err
	}
	return solution, nil
}

// search runs the form's solver, which fills in no more of an equilibrium than its strategy.
func search(ctx context.Context, game *games.Game, options Options) (*Solution, error) {
	switch game.Form() {
	case games.Normal:
		return solveNormal(ctx, game, options)
	case games.Markov:
		return solveMarkov(ctx, game, options)
	default:
		return solveTree(ctx, game, options)
	}
}

// add lists a solver's strategy: in rationals if it has them, and else in floats. Its certificate comes later.
func (s *Solution) add(game *games.Game, exact []*big.Rat, probs []float64) (err error) {
	var strategy games.Strategy
	if exact != nil {
		strategy, err = game.NewExactStrategy(exact)
	} else {
		strategy, err = game.NewStrategy(probs)
	}
	if err != nil { // not wrapped, since it would pass for bad input
		return fmt.Errorf("the answer found for %s is not a strategy (%s); this is a fault in nashlab", game.Name(), err.Error())
	}
	s.Equilibria = append(s.Equilibria, Equilibrium{Strategy: strategy})
	return nil
}

// suit refuses a list of equilibria where there could be too many to list.
func (o Options) suit(game *games.Game) error {
	flag := "--all"
	if o.Pure {
		flag = "--pure"
	}
	switch {
	case !o.All && !o.Pure:
	case game.Form() == games.Markov:
		return fault.Inputf("%s lists the equilibria of a game of one move, and %s is played over states; it is zero-sum, so all its equilibria pay the same: leave %[1]s out to get one", flag, game.Name())
	case game.Form() == games.Tree:
		return fault.Inputf("%s lists the equilibria of a game of one move, and %s is a tree, where they multiply with every decision off the path: leave %[1]s out to get one", flag, game.Name())
	}
	return nil
}
