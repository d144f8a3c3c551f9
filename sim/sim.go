// Package sim plays matches on goroutines and reports what happened, beside what
// was to be expected.
//
// Every match is played move by move, never drawn from a computed distribution of
// outcomes, so the simulator is an independent witness to the exact figures. The
// same seed gives the same bits with any number of workers.
package sim

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/internal/engine"
	"github.com/nashlab/nashlab/internal/fault"
	"github.com/nashlab/nashlab/internal/workpool"
)

// ErrTooLong is the cause of a refusal to play matches that would take too many moves.
var ErrTooLong = errors.New("the matches would run too long")

// Options say how many matches to play, and how.
type Options struct {
	Matches int64 // with Precision, the most to play; there 0 means no limit
	Seed    uint64
	Workers int // default all cores

	// Precision, if positive, stops as soon as each player's 95% interval reaches
	// no further than this from the mean.
	Precision float64

	// Control subtracts luck: at each chance event and move, what the draw was
	// worth minus its known expectation. The mean stays unbiased. Positions are
	// valued by pilot matches, so the estimate owes nothing to the exact figures.
	Control bool

	// MaxMoves is the budget for the expected moves of all matches together.
	// The default is 1e10, or 100 a match if that is more.
	MaxMoves float64

	// Progress, if set, is told now and then how many matches are done.
	Progress func(matches int64)
}

// Run plays matches in which every player follows the strategy. It stops with the
// context's error when that is cancelled.
func Run(ctx context.Context, strategy games.Strategy, options Options) (*Result, error) {
	if options.Matches < 0 || !(options.Precision >= 0) || options.Matches == 0 && options.Precision == 0 {
		return nil, fault.Inputf("give a positive number of matches or a positive precision")
	}
	game, probs := engine.Unwrap(strategy.Game()), strategy.Probs()
	result := &Result{Expected: forecast(game, probs), origin: game.Origin, unit: game.Unit}
	if options.Control {
		result.PilotMatches, result.swing = pilotSize(result.Expected.Moves), swing(game, probs)
	}
	if err := options.checkLength(result.Expected, result.swing); err != nil {
		return nil, err
	}
	field, err := newCourse(game, probs)
	if err != nil {
		return nil, err
	}
	run := &run{options: options, workers: workpool.Workers(options.Workers), result: result}
	if !options.Control {
		machine, err := newMachine(field)
		if err != nil {
			return nil, err
		}
		run.newPlayer = func() player { return newWave(machine) }
	}
	start := time.Now()
	if options.Control {
		luck, err := newControl(ctx, field, options.Seed, result.PilotMatches)
		if err != nil {
			return nil, err
		}
		run.newPlayer = func() player { return luck }
	}
	if err := run.play(ctx); err != nil {
		return nil, err
	}
	result.Seconds = time.Since(start).Seconds()
	return result, nil
}

// checkLength refuses before the first move, since near-optimal play can make a match last billions.
func (o Options) checkLength(expected Forecast, swing float64) error {
	matches := float64(o.Matches)
	budget := cmp.Or(o.MaxMoves, max(1e10, 100*matches))
	if o.Precision > 0 {
		needed := float64(fewestForPrecision)
		for _, deviation := range expected.Deviation {
			enough := matchesFor(deviation, o.Precision/z95)
			if o.Control { // the least that could do, if no noise were left
				enough = min(enough, missable*swing*z95/o.Precision)
			}
			needed = max(needed, enough)
		}
		if matches == 0 || needed < matches {
			matches = needed
		}
	}
	moves := max(expected.Moves, 1) // a match that chance settles takes time too
	if !(matches*moves <= budget) {
		return fault.Input(fmt.Errorf("%w: %.3g matches of %.3g moves on average pass the limit of %.3g moves; play fewer, or raise --max-moves",
			ErrTooLong, matches, moves, budget))
	}
	return nil
}
