package runner

import (
	"math"
	"sync"
	"sync/atomic"
	"time"
)

// wholeUnit is the progress that one job makes from start to finish.
const wholeUnit = 1 << 20

// reportProgress calls Options.Progress until stop is called.
func (r *runner) reportProgress() (stop func()) {
	start, ticker, stopped := time.Now(), time.NewTicker(200*time.Millisecond), make(chan struct{})
	var wg sync.WaitGroup
	wg.Go(func() {
		for {
			select {
			case <-stopped:
				return
			case <-ticker.C:
			}
			worked, skipped, all := float64(r.parts.Load()), float64(r.partsSkipped.Load()), float64(max(r.total, 1))*wholeUnit
			p := Progress{Done: int(r.done.Load()), Jobs: r.total, Fraction: min((worked+skipped)/all, 1), Matches: r.matches.Load()}
			if elapsed := time.Since(start); worked > 0 && elapsed > time.Second {
				p.Left = time.Duration(min(float64(elapsed)*max(all-worked-skipped, 0)/worked, 1e18))
			}
			r.options.Progress(p)
		}
	})
	return func() {
		ticker.Stop()
		close(stopped)
		wg.Wait()
		r.options.Progress(Progress{Done: int(r.done.Load()), Jobs: r.total, Fraction: 1, Matches: r.matches.Load()})
	}
}

// credit adds to a counter the progress that the job has made since the last call.
func (j *job) credit(counter *atomic.Int64) {
	now := int64(min(j.fraction(), 0.99) * wholeUnit)
	counter.Add(now - j.credited)
	j.credited = now
}

// fraction is how much of the job is done. Learning goes by iterations and matches by
// checkpoints, which are far from in step, so each is weighed by the time it has taken.
func (j *job) fraction() float64 {
	learned := float64(j.Iteration) / float64(j.series.Iterations)
	if j.spec.Budget > 0 {
		learned = min(max(learned, j.Seconds/j.spec.Budget.Seconds()), 1)
	}
	j.arena.mu.Lock()
	defer j.arena.mu.Unlock()
	played := len(j.Curve) - len(j.Unplayed)
	if j.spec.Matches == 0 || learned == 0 || j.Seconds+j.MatchTime == 0 {
		return learned
	} else if played == 0 {
		return 0
	}
	checkpoints := float64(len(j.Curve)) - float64(j.spec.Checkpoints)*math.Log10(learned)
	return (j.Seconds + j.MatchTime) / (j.Seconds/learned + j.MatchTime*checkpoints/float64(played))
}
