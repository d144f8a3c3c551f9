package runner

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math"
	"slices"
	"sync"
	"time"

	"github.com/nashlab/nashlab/experiments/internal/records"
	"github.com/nashlab/nashlab/experiments/internal/reference"
	"github.com/nashlab/nashlab/experiments/internal/store"
	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/games/gamefile"
	"github.com/nashlab/nashlab/internal/num/vec"
	"github.com/nashlab/nashlab/internal/text"
	"github.com/nashlab/nashlab/learners"
)

// A learningWork is one learner on one game from one seed.
type learningWork struct {
	series *series
	seed   uint64
}

func (w learningWork) String() string {
	return records.JobName(w.series.source.name, w.series.Label, w.seed)
}

func (w learningWork) describe() Job {
	return Job{Game: w.series.source.name, Learner: w.series.Label, Seed: w.seed, Iterations: w.series.Iterations}
}

func (learningWork) verify(folder records.Folder, key string) error {
	_, err := folder.ReadJob(key)
	return err
}

func (w learningWork) run(ctx context.Context, r *runner, key string) error {
	j := &job{runner: r, learningWork: w, key: key, batch: 1, saveAt: time.Now().Add(r.options.saveEvery)}
	defer func() { r.worked.Add(unitProgress - j.reported) }()
	var err error
	j.loadedGame, err = w.series.source.load(ctx)
	if err != nil {
		return err
	}
	memory := min(w.series.source.footprint, r.memoryLimit())
	if err := r.memory.Acquire(ctx, memory); err != nil {
		return err
	}
	defer r.memory.Release(memory)
	if err := guarded(j.start); err != nil {
		return err
	}
	j.queue = j.startSimulations(ctx)
	defer j.queue.stop()
	if j.restored {
		j.addProgress(&r.skipped)
	}
	err = j.learn(ctx)
	if err == nil {
		return j.finish(ctx)
	}
	if ctx.Err() != nil && errors.Is(err, ctx.Err()) && j.Iteration > 0 {
		j.queue.stop()
		if err := j.save(); err != nil {
			r.options.Warn(fmt.Sprintf("the progress of %s was not saved: %v", w, err))
		}
	}
	return err
}

// jobState is a job under way, as it is saved.
type jobState struct {
	Iteration int64                `json:"iteration"`
	Seconds   float64              `json:"seconds"`
	MatchTime float64              `json:"match_seconds"`
	StoppedBy string               `json:"stopped_by"` // set once the last checkpoint is measured
	Curve     []records.Checkpoint `json:"curve"`
	Pending   []pendingCheckpoint  `json:"unplayed"`
	Learner   []byte               `json:"learner"` // only in the saved copy
}

// A job is a [learningWork] under way.
type job struct {
	*runner
	learningWork
	*loadedGame
	jobState
	curveMu sync.Mutex // guards Curve, Pending and MatchTime, which the queue changes too

	key     string
	learner learners.Learner
	queue   *simulationQueue

	batch    int64 // iterations in one call of Step
	saveAt   time.Time
	restored bool  // from a saved state
	reported int64 // progress so far, out of unitProgress
}

// batchTime is how long one call of Step should take: enough that reading the clock costs nothing,
// and little enough that an interruption is heeded at once.
const batchTime = 25 * time.Millisecond

// start makes the learner, and brings it to the saved state if there is an intact one, or else to the end of
// a shorter job.
func (j *job) start() error {
	options := learners.Options{Seed: j.seed, Workers: j.workersPerUnit(), Joint: j.recordsJoint(j.game)}
	options.Regret = !j.definition.Timed
	if path := j.series.startFile; path != "" {
		start, hash, err := j.loadStart(path, j.game)
		if err != nil {
			return err
		}
		if hash != j.series.startHash {
			return fmt.Errorf("%s changed during the run", path)
		}
		options.Start = start
	}
	var err error
	j.learner, err = j.series.learner.New(j.game, options)
	if err != nil {
		return err
	}
	err = j.restore()
	switch {
	case errors.Is(err, store.ErrDamaged):
		j.options.Warn(fmt.Sprintf("%v; starting %s again", err, j.learningWork))
		j.learner, err = j.series.learner.New(j.game, options) // the first may be partly overwritten
	case errors.Is(err, fs.ErrNotExist):
		return j.extend(options)
	}
	return err
}

// restore reads the saved state into the job and its learner.
func (j *job) restore() error {
	var saved jobState
	if err := j.folder.States().Get(j.key, &saved); err != nil {
		return err
	}
	if err := j.learner.UnmarshalBinary(saved.Learner); err != nil {
		return fmt.Errorf("%s %w (%w)", j.folder.States().Path(j.key), store.ErrDamaged, err)
	}
	saved.Learner = nil
	j.jobState = saved
	j.restored = true
	j.resumed.Add(1)
	return nil
}

// learn goes from checkpoint to checkpoint, and returns when the matches of the last are played.
// It gives up its core while the queue is full.
func (j *job) learn(ctx context.Context) error {
	for j.StoppedBy == "" {
		if err := j.queue.waitUntilAtMost(maxPending - 1); err != nil {
			return err
		}
		if err := j.learnUntilQueueIsFull(ctx); err != nil {
			return err
		}
	}
	return j.queue.waitUntilAtMost(0)
}

func (j *job) learnUntilQueueIsFull(ctx context.Context) error {
	if err := j.cores.Acquire(ctx, 1); err != nil {
		return err
	}
	defer j.cores.Release(1)
	for j.StoppedBy == "" && j.queue.len() < maxPending {
		if err := j.advance(ctx, j.nextCheckpoint()); err != nil {
			return err
		}
		if err := guarded(func() error { return j.measure(ctx) }); err != nil {
			return err
		}
	}
	return nil
}

// nextCheckpoint returns the iteration of the first checkpoint after the last one measured.
func (j *job) nextCheckpoint() int64 {
	j.curveMu.Lock()
	defer j.curveMu.Unlock()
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
		if err := j.saveIfDue(); err != nil {
			return err
		}
		if j.Iteration >= target || j.outOfTime() {
			return nil
		}
		if err := guarded(func() error { return j.step(min(j.batch, target-j.Iteration)) }); err != nil {
			return err
		}
		j.addProgress(&j.worked)
	}
}

// step runs n iterations, and doubles or halves the batch to bring its time towards batchTime.
func (j *job) step(n int64) error {
	start := time.Now()
	j.learner.Step(n)
	took := time.Since(start)
	j.Iteration += n
	j.Seconds += took.Seconds()

	aim := batchTime
	if j.spec.Budget > 0 {
		aim = min(aim, j.spec.Budget/20)
	}
	if took < aim && n == j.batch {
		j.batch *= 2
	} else if took > 4*aim {
		j.batch = max(n/2, 1)
	}
	return nil
}

func (j *job) outOfTime() bool { return j.spec.Budget > 0 && j.Seconds >= j.spec.Budget.Seconds() }

// measure adds a checkpoint at the present iteration, and decides whether it is the last.
// If it is interrupted it changes nothing, so that the resumed job measures this checkpoint again.
func (j *job) measure(ctx context.Context) error {
	average := j.learner.Average()
	ofAverage, err := average.EvaluateContext(ctx)
	if err != nil {
		return err
	}
	ofLast := ofAverage
	if last := j.learner.Current(); !slices.Equal(last.Probs(), average.Probs()) {
		ofLast, err = last.EvaluateContext(ctx)
		if err != nil {
			return err
		}
	}
	if sum := ofAverage.NashConv + ofLast.NashConv; !isFinite(sum) {
		return fmt.Errorf("NashConv is %v at iteration %d", sum, j.Iteration)
	}
	c := records.Checkpoint{Point: records.Point{
		Iteration:    j.Iteration,
		Seconds:      j.Seconds,
		NashConv:     ofAverage.NashConv,
		LastNashConv: ofLast.NashConv,
		Payoffs:      ofAverage.Payoffs,
		BestResponse: ofAverage.BestResponse,
	}}
	if counter, ok := j.learner.(learners.Counter); ok {
		c.Nodes = counter.Nodes()
	}
	if measurer, ok := j.learner.(learners.Measurer); ok {
		c.Measures = maps.Clone(measurer.Measures())
		maps.DeleteFunc(c.Measures, func(_ string, x float64) bool { return !isFinite(x) }) // JSON cannot hold them
	}
	if tracker, ok := j.learner.(learners.RegretTracker); ok {
		regret := tracker.Regret()
		if len(regret) == len(c.Payoffs) && isFinite(vec.SumInOrder(regret)) {
			c.Regret = slices.Clone(regret)
		}
	}
	if joint := learners.JointPlay(j.learner); joint != nil {
		c.CorrelatedGap = &joint.CorrelatedGap
		c.CoarseGap = &joint.CoarseGap
	}
	reference.Compare(j.record, average.Probs(), &c)
	if err := j.compareQuantal(ctx, &c); err != nil {
		return err
	}
	switch {
	case j.series.until > 0 && c.NashConv <= j.series.until:
		j.StoppedBy = records.StoppedByUntil
	case j.Iteration >= j.series.Iterations:
		j.StoppedBy = records.StoppedByIterations
	case j.outOfTime():
		j.StoppedBy = records.StoppedByBudget
	}
	j.queue.add(c, average)
	return nil
}

func isFinite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }

func (j *job) saveIfDue() error {
	if time.Now().After(j.saveAt) {
		return j.save()
	}
	return nil
}

// save stores the state, and puts off the next save for long enough that saving costs under 5% of the time.
func (j *job) save() error {
	start := time.Now()
	j.curveMu.Lock()
	state := j.jobState
	state.Curve = slices.Clone(state.Curve)
	state.Pending = slices.Clone(state.Pending)
	j.curveMu.Unlock()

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

// finish stores the strategies, and then the record that holds their checksums, so that no record lacks them.
func (j *job) finish(ctx context.Context) error {
	record := records.Job{Seed: j.seed, StoppedBy: j.StoppedBy, Curve: slices.Clone(j.Curve)}
	var average, last games.Strategy
	err := guarded(func() error {
		average = j.learner.Average()
		last = j.learner.Current()
		record.Warnings = j.series.learner.Warnings(average)
		if runner, ok := j.learner.(learners.LongRunner); ok {
			record.LongRunPayoffs = runner.LongRun().Payoffs
		}
		return j.describeQuantal(ctx, &record)
	})
	if err != nil {
		return err
	}
	stem := fmt.Sprintf("strategies/%s_%s_%d_%s",
		text.Slug(j.game.Name()), text.Slug(j.series.learner.Label()), j.seed, j.key[:8])
	record.StrategyFile = stem + ".json"
	record.StrategySum, err = j.writeStrategy(record.StrategyFile, average)
	if err != nil {
		return err
	}
	record.LastStrategyFile = stem + "_last.json"
	record.LastStrategySum, err = j.writeStrategy(record.LastStrategyFile, last)
	if err != nil {
		return err
	}
	j.keepFinalState()
	if err := j.folder.Jobs().Put(j.key, record); err != nil {
		return err
	}
	j.folder.States().Remove(j.key)
	return nil
}

// writeStrategy saves a strategy under a name within the folder, and returns the file's checksum.
func (j *job) writeStrategy(name string, strategy games.Strategy) (sum string, err error) {
	var file bytes.Buffer
	if err := guarded(func() error { return gamefile.WriteStrategy(&file, strategy) }); err != nil {
		return "", err
	}
	return store.Sum(file.Bytes()), store.WriteFile(j.folder.Path(name), file.Bytes())
}
