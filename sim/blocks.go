package sim

import (
	"context"
	"math"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// fewestForPrecision keeps a small sample that happens to vary little from stopping the run.
const fewestForPrecision = 1000

// blockPlan says how matches are cut into blocks.
type blockPlan struct {
	first, full int64 // blocks grow from one size to the other, which gives the trail its early points
	perRound    int   // how many blocks a worker plays between reductions
}

var strategyBlocks = blockPlan{first: 32, full: 1 << 16, perRound: 32}

// blockPlayer plays one block of matches, from the random stream of its number. Each goroutine asks for its own.
type blockPlayer interface {
	play(ctx context.Context, seed uint64, block, matches int64, into *tally) error
}

// blockRun cuts the matches into blocks that do not depend on the number of workers,
// and reduces their tallies in order.
type blockRun struct {
	options   Options
	plan      blockPlan
	workers   int
	newPlayer func() blockPlayer
	result    *Result

	players []blockPlayer // by worker
	blocks  int64         // played so far
	planned int64         // the matches in those blocks and in the present round
	total   tally
}

func (r *blockRun) play(ctx context.Context) error {
	limit := r.options.Matches
	if limit == 0 {
		limit = math.MaxInt64
	}
	r.total.reset(len(r.result.origin))
	tallies := make([]tally, r.plan.perRound*min(r.workers, 1024))
	var sizes []int64
	for done := false; !done; {
		sizes = sizes[:0]
		for len(sizes) < len(tallies) && r.planned < limit {
			size := min(max(r.plan.first, r.planned/4), r.plan.full, limit-r.planned)
			sizes = append(sizes, size)
			r.planned += size
		}
		if err := r.playRound(ctx, sizes, tallies); err != nil {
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

// playRound plays the next blocks, of the given sizes, each into its own tally.
func (r *blockRun) playRound(ctx context.Context, sizes []int64, tallies []tally) error {
	var group errgroup.Group
	var taken atomic.Int64
	for w := range min(r.workers, len(sizes)) {
		if w == len(r.players) {
			r.players = append(r.players, r.newPlayer())
		}
		player := r.players[w]
		group.Go(func() error {
			for i := taken.Add(1) - 1; i < int64(len(sizes)); i = taken.Add(1) - 1 {
				tallies[i].reset(len(r.total.players))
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

func (r *blockRun) preciseEnough() bool {
	if r.options.Precision == 0 || r.total.matches < fewestForPrecision {
		return false
	}
	for p := range r.total.players {
		if z95*r.result.cautiousStderr(p) > r.options.Precision {
			return false
		}
	}
	return true
}

// extendTrail records the present estimate if it is the first or the last, or the matches have grown by a fifth.
func (r *blockRun) extendTrail(last bool) {
	result := r.result
	if n := len(result.Trail); n > 0 && !last {
		previous := result.Trail[n-1].Matches
		if result.Matches-previous < previous/5 {
			return
		}
	}
	estimate := Estimate{Matches: result.Matches, Mean: slices.Clone(result.Mean), Stderr: slices.Clone(result.Stderr)}
	result.Trail = append(result.Trail, estimate)
}
