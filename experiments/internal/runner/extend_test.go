package runner

import (
	"encoding/json"
	"path/filepath"
	"sync/atomic"
	"testing"

	"github.com/nashlab/nashlab/experiments/internal/records"
	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/games/gamefile"
	"github.com/nashlab/nashlab/internal/testutil/testgames"
	"github.com/nashlab/nashlab/learners"
)

// wantRecordsOf compares all that the jobs store, less their clock readings.
func (tr testRun) wantRecordsOf(other testRun) {
	tr.t.Helper()
	describe := func(tr testRun) string {
		var jobs []*records.Job
		for _, run := range tr.runs() {
			for i := range run.Curve {
				run.Curve[i].Seconds = 0
			}
			jobs = append(jobs, run.Job)
		}
		data, _ := json.Marshal(jobs)
		return string(data)
	}
	if got := describe(tr); got != describe(other) || len(got) < 100 {
		tr.t.Error("the records differ from those of a fresh run, or are empty")
	}
}

func TestMoreIterationsGoOnFromTheFinishedRun(t *testing.T) {
	t.Parallel()
	var steps atomic.Int64
	options := Options{Dir: t.TempDir(), Learners: wrapBuiltin("counted", "cfr+", func(n int64) { steps.Add(n) })}
	spec := records.Spec{Games: []string{"kuhn"}, Matches: 200, Checkpoints: 2,
		Learners: records.Learners("counted", "mccfr-os:batch=7", "dcfr vs fp", "psro")}
	var longer testRun
	for _, spec.Iterations = range []int64{3, 77, 100, 450} { // some are checkpoints, and some are not
		longer = mustRun(t, spec, options)
	}
	longer.wantNotice("going on from the finished run of 100 iterations")
	if steps.Load() != 450 {
		t.Errorf("%d iterations were run in all", steps.Load())
	}
	options.Dir = t.TempDir()
	fresh := mustRun(t, spec, options)
	longer.wantRecordsOf(fresh)
	longer.wantTablesOf(fresh)
}

// NashConv falls below the target between the checkpoints at 10 and 100, where only the first run looks.
func TestALongerRunStopsWhereAFreshOneWould(t *testing.T) {
	t.Parallel()
	spec := records.Spec{Games: []string{"kuhn"}, Learners: records.Learners("cfr+"), Checkpoints: 1, Until: 0.02}
	options := Options{Dir: t.TempDir()}
	var longer testRun
	for _, spec.Iterations = range []int64{60, 500, 900} {
		longer = mustRun(t, spec, options)
		if by := longer.runs()[0].StoppedBy; by != records.StoppedByUntil {
			t.Fatalf("stopped by %s", by)
		}
	}
	longer.wantNotice("finished run of 100 iterations")
	longer.wantRecordsOf(mustRun(t, spec, Options{Dir: t.TempDir()}))
}

// forgetful is a learner that claims to restore its state, and does not.
type forgetful struct{ learners.Learner }

func (forgetful) UnmarshalBinary([]byte) error { return nil }

func TestALearnerThatRestoresNothingStartsAgain(t *testing.T) {
	t.Parallel()
	sound := wrapBuiltin("mine", "cfr", func(int64) {})[0]
	faulty := sound
	faulty.New = func(game *games.Game, args *games.Args, options learners.Options) (learners.Learner, error) {
		learner, err := sound.New(game, args, options)
		return forgetful{learner}, err
	}
	spec := records.Spec{Games: []string{"kuhn"}, Learners: records.Learners("mine"), Iterations: 10, Checkpoints: 1}
	options := Options{Dir: t.TempDir(), Learners: []learners.Definition{faulty}}
	mustRun(t, spec, options)
	spec.Iterations = 20
	longer := mustRun(t, spec, options)
	longer.wantNotice("did not restore")
	options.Dir = t.TempDir()
	longer.wantRecordsOf(mustRun(t, spec, options))
}

func TestASeatsFileCountsByItsContent(t *testing.T) {
	t.Parallel()
	game := testgames.Open(t, "kuhn")
	key := func(name string, strategy games.Strategy) string {
		path := filepath.Join(t.TempDir(), name)
		if err := gamefile.SaveStrategy(path, strategy); err != nil {
			t.Fatal(err)
		}
		spec := records.Spec{Games: []string{"kuhn"}, Learners: records.Learners("cfr vs " + path)}
		e, err := New(t.Context(), spec, Options{})
		if err != nil {
			t.Fatal(err)
		}
		return e.allSeries[0].Key
	}
	first := key("a.json", game.Uniform())
	if key("b.csv", game.Uniform()) != first || key("a.json", game.Uniform().BestResponse(1)) == first {
		t.Error("a job's key does not follow the strategy in the file")
	}
}
