package runner

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/nashlab/nashlab/games/gamefile"
	"github.com/nashlab/nashlab/internal/records"
	"github.com/nashlab/nashlab/internal/store"
	"github.com/nashlab/nashlab/internal/text"
	"github.com/nashlab/nashlab/learners"
)

// jobState is a job under way, as it is saved.
type jobState struct {
	Iteration int64                `json:"iteration"`
	Seconds   float64              `json:"seconds"`
	MatchTime float64              `json:"match_seconds"`
	StoppedBy string               `json:"stopped_by"` // once the last checkpoint is measured
	Curve     []records.Checkpoint `json:"curve"`
	Unplayed  []fixture            `json:"unplayed"`
	Learner   []byte               `json:"learner"`
}

// job is a job under way.
type job struct {
	*runner
	unit
	jobState
	*subject
	learner learners.Learner
	arena   *arena

	slice    int64 // iterations in one call of Step
	saveAt   time.Time
	resuming bool
	credited int64 // progress reported so far
}

// A slice of learning is long enough for the clock to cost nothing, and short enough for Ctrl-C.
const sliceTime = 25 * time.Millisecond

func (r *runner) runJob(ctx context.Context, u unit) error {
	j := &job{runner: r, unit: u, slice: 1, saveAt: time.Now().Add(r.options.saveEvery)}
	defer func() { r.parts.Add(wholeUnit - j.credited) }()
	var err error
	if j.subject, err = u.series.game.load(ctx); err != nil {
		return err
	}
	room := min(footprint(j.game), r.memoryLimit())
	if err := r.memory.Acquire(ctx, room); err != nil {
		return err
	}
	defer r.memory.Release(room)
	if err := guarded(j.begin); err != nil {
		return err
	}
	j.arena = j.openArena(ctx)
	defer j.arena.close()
	if j.resuming {
		j.credit(&r.partsSkipped)
	}
	if err = j.learn(ctx); err == nil {
		err = j.arena.finish()
	}
	if ctx.Err() != nil && errors.Is(err, ctx.Err()) && j.Iteration > 0 {
		j.arena.close()
		if err := j.save(); err != nil {
			r.options.Notice(fmt.Sprintf("the progress of %s was not saved: %v", u, err))
		}
	}
	if err != nil {
		return err
	}
	return j.finish()
}

// begin makes the learner, and brings it to the saved state if there is one.
func (j *job) begin() (err error) {
	options := learners.Options{Seed: j.seed, Workers: j.share(), Joint: j.recordsJoint(j.game)}
	if j.series.start != "" {
		var id string
		if options.Start, id, err = j.loadStart(j.series.start, j.game); err != nil {
			return err
		} else if id != j.series.startID {
			return fmt.Errorf("%s changed during the run", j.series.start)
		}
	}
	if j.learner, err = j.series.learner.New(j.game, options); err != nil {
		return err
	}
	var saved jobState
	err = j.folder.States().Get(j.key, &saved)
	if err == nil {
		if err = j.learner.UnmarshalBinary(saved.Learner); err == nil {
			j.jobState, j.Learner = saved, nil
			j.resumed.Add(1)
			j.resuming = true
			return nil
		}
		err = fmt.Errorf("%s %w (%w)", j.folder.States().Path(j.key), store.ErrDamaged, err)
	}
	if errors.Is(err, store.ErrDamaged) {
		j.options.Notice(fmt.Sprintf("%v; starting %s again", err, j.unit))
		j.learner, err = j.series.learner.New(j.game, options)
	} else if store.Lost(err) {
		return nil
	}
	return err
}

// learn goes from checkpoint to checkpoint, and leaves their matches to the arena.
func (j *job) learn(ctx context.Context) error {
	for j.StoppedBy == "" {
		if err := j.arena.room(); err != nil {
			return err
		}
		if err := j.cores.Acquire(ctx, 1); err != nil {
			return err
		}
		err := j.learnWhileRoom(ctx)
		j.cores.Release(1)
		if err != nil {
			return err
		}
	}
	return nil
}

func (j *job) learnWhileRoom(ctx context.Context) error {
	for j.StoppedBy == "" && !j.arena.full() {
		if err := j.advance(ctx, j.nextCheckpoint()); err != nil {
			return err
		}
		if err := guarded(j.measure); err != nil {
			return err
		}
	}
	return nil
}

// nextCheckpoint returns the first after the last one measured.
func (j *job) nextCheckpoint() int64 {
	j.arena.mu.Lock()
	defer j.arena.mu.Unlock()
	after := int64(0)
	if len(j.Curve) > 0 {
		after = j.Curve[len(j.Curve)-1].Iteration
	}
	return min(records.CheckpointAfter(after, j.spec.Checkpoints), j.series.Iterations)
}

// advance steps the learner to an iteration, or until the budget is spent.
func (j *job) advance(ctx context.Context, target int64) error {
	for {
		if err := ctx.Err(); err != nil {
			return err
		}
		if time.Now().After(j.saveAt) {
			if err := j.save(); err != nil {
				return err
			}
		}
		if j.Iteration >= target || j.outOfTime() {
			return nil
		}
		n := min(j.slice, target-j.Iteration)
		var took time.Duration
		err := guarded(func() error {
			start := time.Now()
			j.learner.Step(n)
			took = time.Since(start)
			return nil
		})
		if err != nil {
			return err
		}
		j.Iteration, j.Seconds = j.Iteration+n, j.Seconds+took.Seconds()
		aim := sliceTime
		if j.spec.Budget > 0 {
			aim = min(aim, j.spec.Budget/20)
		}
		if took < aim && n == j.slice {
			j.slice *= 2
		} else if took > 4*aim {
			j.slice = max(n/2, 1)
		}
		j.credit(&j.parts)
	}
}

func (j *job) outOfTime() bool { return j.spec.Budget > 0 && j.Seconds >= j.spec.Budget.Seconds() }

// measure adds a checkpoint at the present iteration, and decides whether it is the last.
func (j *job) measure() error {
	average := j.learner.Average()
	evaluation := average.Evaluate()
	c := records.Checkpoint{Point: records.Point{Iteration: j.Iteration, Seconds: j.Seconds, NashConv: evaluation.NashConv,
		LastNashConv: j.learner.Current().Evaluate().NashConv, Payoffs: evaluation.Payoffs, BestResponse: evaluation.BestResponse}}
	if sum := c.NashConv + c.LastNashConv; math.IsNaN(sum) || math.IsInf(sum, 0) {
		return fmt.Errorf("NashConv is %v at iteration %d", sum, j.Iteration)
	}
	if counter, ok := j.learner.(learners.Counter); ok {
		c.Nodes = counter.Nodes()
	}
	if joint := learners.JointPlay(j.learner); joint != nil {
		c.CorrelatedGap, c.CoarseGap = &joint.CorrelatedGap, &joint.CoarseGap
	}
	j.compare(&c, average.Probs())
	switch {
	case j.series.until > 0 && c.NashConv <= j.series.until:
		j.StoppedBy = "until"
	case j.Iteration >= j.series.Iterations:
		j.StoppedBy = "iterations"
	case j.outOfTime():
		j.StoppedBy = "budget"
	}
	j.arena.add(c, average)
	return nil
}

// save stores the state, and is then left alone for long enough to cost under 5% of the time.
func (j *job) save() error {
	start := time.Now()
	state := j.arena.snapshot()
	err := guarded(func() (err error) {
		state.Learner, err = j.learner.MarshalBinary()
		return err
	})
	if err == nil {
		err = j.folder.States().Put(j.key, state)
	}
	j.saveAt = time.Now().Add(max(j.options.saveEvery, 20*time.Since(start)))
	return err
}

// finish stores the strategy, and then the record that vouches for it.
func (j *job) finish() error {
	record := records.Job{Seed: j.seed, StoppedBy: j.StoppedBy, Curve: slices.Clone(j.Curve)}
	var strategy bytes.Buffer
	err := guarded(func() error {
		average := j.learner.Average()
		record.Warnings = j.series.learner.Warnings(average)
		return gamefile.WriteStrategy(&strategy, average)
	})
	if err != nil {
		return err
	}
	record.StrategyFile = fmt.Sprintf("strategies/%s_%s_%d_%s.json", text.Slug(j.game.Name()), text.Slug(j.series.learner.Label()), j.seed, j.key[:8])
	record.StrategySum = store.Sum(strategy.Bytes())
	if err := store.WriteFile(j.folder.Path(record.StrategyFile), strategy.Bytes()); err != nil {
		return err
	}
	if err := j.folder.Jobs().Put(j.key, record); err != nil {
		return err
	}
	j.folder.States().Remove(j.key)
	return nil
}
