package runner

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/nashlab/nashlab/experiments/internal/records"
	"github.com/nashlab/nashlab/experiments/internal/store"
	"github.com/nashlab/nashlab/internal/text"
	"github.com/nashlab/nashlab/learners"
)

// A finalState is the end of a finished job, from which one with more iterations can go on.
type finalState struct {
	jobState
	// Strategies is a hash of the average and the last iterate. It exposes a user's learner that restores too little.
	Strategies string `json:"strategies_sha256"`
}

// finalKey is shared by all jobs that differ only in their iterations.
func (j *job) finalKey() string { return store.Key("final", j.series.lineage, fmt.Sprint(j.seed)) }

// extendable reports whether the job goes on from shorter ones, and keeps its end for longer ones.
// A race is timed from its start.
func (j *job) extendable() bool { return !j.definition.Timed }

// keepFinalState stores the end of the job, unless the folder has that of a longer one.
// The job's result does not depend on it, so a failure is only a warning.
func (j *job) keepFinalState() {
	if !j.extendable() || j.StoppedBy == records.StoppedByBudget {
		return
	}
	var kept finalState
	if j.folder.FinalStates().Get(j.finalKey(), &kept) == nil && kept.Iteration > j.Iteration {
		return
	}
	state := finalState{jobState: j.jobState}
	err := guarded(func() (err error) {
		state.Strategies = hashStrategies(j.learner)
		state.Learner, err = j.learner.MarshalBinary()
		return err
	})
	if err == nil {
		err = j.folder.FinalStates().Put(j.finalKey(), state)
	}
	if err != nil {
		j.options.Warn(fmt.Sprintf("more iterations of %s will start from the beginning: %v", j.series.Label, err))
	}
}

func hashStrategies(learner learners.Learner) string {
	var probs bytes.Buffer
	_ = binary.Write(&probs, binary.LittleEndian, slices.Concat(learner.Average().Probs(), learner.Current().Probs()))
	return store.Sum(probs.Bytes())
}

// longestShorterRun looks in the folder and its siblings. It returns nil if none has an intact state.
func (j *job) longestShorterRun() (longest *finalState) {
	for _, folder := range append([]records.Folder{j.folder}, j.siblings...) {
		state := &finalState{}
		if folder.FinalStates().Get(j.finalKey(), state) != nil || len(state.Curve) == 0 {
			continue
		}
		if state.Iteration < j.series.Iterations && (longest == nil || state.Iteration > longest.Iteration) {
			longest = state
		}
	}
	return longest
}

// extend brings the job to the end of a shorter one, if there is one. Otherwise it changes nothing.
func (j *job) extend(options learners.Options) error {
	if !j.extendable() {
		return nil
	}
	shorter := j.longestShorterRun()
	if shorter == nil {
		return nil
	}
	learner, err := j.series.learner.New(j.game, options)
	if err != nil {
		return err
	}
	if learner.UnmarshalBinary(shorter.Learner) != nil || hashStrategies(learner) != shorter.Strategies {
		j.options.Warn(j.series.Label + " did not restore the state that it saved, so it starts from the beginning")
		return nil //nolint:nilerr // the job is simply run
	}
	j.learner = learner
	j.jobState = shorter.jobState
	j.Learner = nil
	j.reopen()
	j.restored = true
	j.options.Warn("going on from the finished run of " + text.Plural(int(j.Iteration), "iteration"))
	return nil
}

// reopen undoes what a shorter job did only because it was at its end, so that the curve is that of a fresh run.
func (j *job) reopen() {
	last := len(j.Curve) - 1
	switch {
	case records.CheckpointAfter(j.Iteration-1, j.spec.Checkpoints) != j.Iteration:
		j.Curve = j.Curve[:last]
	case j.StoppedBy == records.StoppedByUntil: // a fresh run would stop here too
		return
	default:
		j.Curve[last].RunningMean = nil
	}
	j.StoppedBy = ""
}
