package sim

import (
	"context"
	"math"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

const (
	// Blocks grow from the first size to the last, which gives the trail its early points.
	firstBlock, fullBlock = 32, 1 << 16
	// blocksPerRound is how many blocks a worker plays between reductions.
	blocksPerRound = 32
	// fewestForPrecision keeps a lucky streak from passing for a narrow interval.
	fewestForPrecision = 1000
)

// player plays one block of matches. Each goroutine has its own.
type player interface {
	play(ctx context.Context, seed uint64, block, matches int64, into *tally) error
}

// run cuts the matches into blocks that do not depend on the number of workers,
// and reduces their tallies in order.
type run struct {
	options   Options
	workers   int
	newPlayer func() player
	result    *Result

	players         []player
	blocks, planned int64
	total           tally
}

func (r *run) play(ctx context.Context) error {
	limit := r.options.Matches
	if limit == 0 {
		limit = math.MaxInt64
	}
	r.total.reset(len(r.result.Expected.Payoffs))
	tallies := make([]tally, blocksPerRound*min(r.workers, 1024))
	var sizes []int64
	for done := false; !done; {
		for sizes = sizes[:0]; len(sizes) < len(tallies) && r.planned < limit; {
			size := min(max(firstBlock, r.planned/4), fullBlock, limit-r.planned)
			sizes, r.planned = append(sizes, size), r.planned+size
		}
		if err := r.round(ctx, sizes, tallies); err != nil {
			return err
		}
		for i := 0; i < len(sizes) && !done; i++ {
			r.total.merge(&tallies[i])
			r.result.fill(&r.total)
			done = r.total.matches == limit || r.preciseEnough()
			r.extendTrail(done)
		}
		if r.options.Progress != nil {
			r.options.Progress(r.total.matches)
		}
	}
	return nil
}

func (r *run) round(ctx context.Context, sizes []int64, tallies []tally) error {
	var group errgroup.Group
	var taken atomic.Int64
	for w := range min(r.workers, len(sizes)) {
		if w == len(r.players) {
			r.players = append(r.players, r.newPlayer())
		}
		player := r.players[w]
		group.Go(func() error {
			for i := taken.Add(1) - 1; i < int64(len(sizes)); i = taken.Add(1) - 1 {
				tallies[i].reset(len(r.total.seats))
				if err := player.play(ctx, r.options.Seed, r.blocks+i, sizes[i], &tallies[i]); err != nil {
					return err
				}
			}
			return nil
		})
	}
	err := group.Wait()
	r.blocks += int64(len(sizes))
	return err
}

func (r *run) preciseEnough() bool {
	if r.options.Precision == 0 || r.total.matches < fewestForPrecision {
		return false
	}
	for p := range r.total.seats {
		if z95*r.result.cautiousStderr(p) > r.options.Precision {
			return false
		}
	}
	return true
}

func (r *run) extendTrail(last bool) {
	result := r.result
	if n := len(result.Trail); last || n == 0 || result.Matches-result.Trail[n-1].Matches >= result.Trail[n-1].Matches/5 {
		result.Trail = append(result.Trail, Estimate{result.Matches, slices.Clone(result.Mean), slices.Clone(result.Stderr)})
	}
}
