package runner

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/internal/num/random"
	"github.com/nashlab/nashlab/internal/records"
	"github.com/nashlab/nashlab/sim"
)

// A fixture is the matches of one checkpoint, still to be played.
type fixture struct {
	Checkpoint int       `json:"checkpoint"`
	Last       bool      `json:"last"`
	Probs      []float64 `json:"probs"`
}

// maxFixtures is how many checkpoints learning may be ahead of the matches. It bounds a job's memory.
const maxFixtures = 3

// An arena plays a job's fixtures in order, while the job learns on.
type arena struct {
	job    *job
	queue  chan fixture
	played chan struct{} // signalled after each fixture
	cancel func()
	closed chan struct{}
	err    error // why it closed

	mu sync.Mutex // guards the job's Curve, Unplayed and MatchTime
}

func (j *job) openArena(ctx context.Context) *arena {
	ctx, cancel := context.WithCancel(ctx)
	a := &arena{job: j, cancel: cancel, closed: make(chan struct{}), played: make(chan struct{}, 1),
		queue: make(chan fixture, max(maxFixtures, len(j.Unplayed)))}
	for _, f := range j.Unplayed {
		a.queue <- f
	}
	go func() {
		defer close(a.closed)
		for a.err == nil {
			select {
			case f := <-a.queue:
				a.err = a.play(ctx, f)
			case <-ctx.Done():
				a.err = ctx.Err()
			}
		}
	}()
	return a
}

// close stops the matches, and waits until they have stopped.
func (a *arena) close() {
	a.cancel()
	<-a.closed
}

// add records a checkpoint and queues its matches. The arena must not be full.
func (a *arena) add(c records.Checkpoint, average games.Strategy) {
	a.mu.Lock()
	defer a.mu.Unlock()
	j := a.job
	j.Curve = append(j.Curve, c)
	if j.spec.Matches > 0 {
		f := fixture{len(j.Curve) - 1, j.StoppedBy != "", average.Probs()}
		j.Unplayed = append(j.Unplayed, f)
		a.queue <- f
	}
}

func (a *arena) waiting() int {
	a.mu.Lock()
	defer a.mu.Unlock()
	return len(a.job.Unplayed)
}

func (a *arena) full() bool { return a.waiting() >= maxFixtures }

// room waits until another checkpoint can be added.
func (a *arena) room() error { return a.await(maxFixtures - 1) }

// finish waits until every fixture is played.
func (a *arena) finish() error { return a.await(0) }

// await waits until at most so many fixtures are left. Matches can take long, so it saves meanwhile.
func (a *arena) await(most int) error {
	for a.waiting() > most {
		select {
		case <-a.closed:
			return a.err
		case <-a.played:
		}
		a.job.credit(&a.job.parts)
		if time.Now().After(a.job.saveAt) {
			if err := a.job.save(); err != nil {
				return err
			}
		}
	}
	return nil
}

// snapshot returns the job's state, without the learner's.
func (a *arena) snapshot() jobState {
	a.mu.Lock()
	defer a.mu.Unlock()
	state := a.job.jobState
	state.Curve, state.Unplayed = slices.Clone(state.Curve), slices.Clone(state.Unplayed)
	return state
}

func (a *arena) play(ctx context.Context, f fixture) error {
	j := a.job
	if err := j.cores.Acquire(ctx, 1); err != nil {
		return err
	}
	workers := 1
	for workers < j.share() && j.cores.TryAcquire(1) {
		workers++
	}
	defer j.cores.Release(int64(workers))

	a.mu.Lock()
	c := j.Curve[f.Checkpoint]
	a.mu.Unlock()
	seed := random.Derive(j.seed, "matches", j.series.game.digest, j.series.Learner, fmt.Sprint(c.Iteration))
	start := time.Now()
	err := guarded(func() error {
		strategy, err := j.game.NewStrategy(f.Probs)
		if err != nil {
			return err
		}
		result, err := j.options.simulate(ctx, strategy, sim.Options{Matches: j.spec.Matches, Seed: seed, Workers: workers, MaxMoves: float64(j.spec.MaxMoves)})
		if errors.Is(err, sim.ErrTooLong) {
			c.Skipped = err.Error()
			return nil
		} else if err == nil {
			recordMatches(&c, result, f.Last)
		}
		return err
	})
	if ctx.Err() != nil && err != nil {
		return ctx.Err()
	} else if err != nil {
		return err
	}
	j.matches.Add(c.Matches)

	a.mu.Lock()
	j.Curve[f.Checkpoint], j.Unplayed = c, slices.Delete(j.Unplayed, 0, 1)
	j.MatchTime += time.Since(start).Seconds()
	a.mu.Unlock()
	select {
	case a.played <- struct{}{}:
	default:
	}
	return nil
}

// recordMatches notes what the simulator saw.
func recordMatches(c *records.Checkpoint, result *sim.Result, last bool) {
	// The means are held against the learner's evaluation, not only the simulator's own forecast.
	against := *result
	against.Expected.Payoffs = c.Payoffs
	c.Matches, c.Mean, c.Stderr, c.Strays = result.Matches, result.Mean, result.Stderr, !against.Agrees()
	if last {
		c.Trail = &records.Trail{Win: result.WinRate[0], Draw: result.DrawRate[0], Loss: result.LossRate[0]}
		for _, step := range result.Trail {
			c.Trail.Matches = append(c.Trail.Matches, float64(step.Matches))
			c.Trail.Mean, c.Trail.Stderr = append(c.Trail.Mean, step.Mean[0]), append(c.Trail.Stderr, step.Stderr[0])
		}
	}
}
