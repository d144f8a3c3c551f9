package runner

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/nashlab/nashlab/experiments/internal/builtin"
	"github.com/nashlab/nashlab/experiments/internal/records"
	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/internal/fault"
	"github.com/nashlab/nashlab/sim"
)

func TestWorkersShardsAndRepeatsGiveTheSameTables(t *testing.T) {
	t.Parallel()
	whole := mustRun(t, smallSpec(), Options{Dir: t.TempDir(), Workers: 1})
	if whole.Jobs != smallJobs || whole.Matches != smallJobs*9*500 || len(whole.Failed()) > 0 {
		t.Fatalf("%+v", whole.Result)
	}
	again := mustRun(t, smallSpec(), Options{Dir: whole.Dir})
	again.wantNotice("reused the stored results of 6 of 6 jobs")
	if again.Matches != 0 {
		t.Errorf("%d matches were played again", again.Matches)
	}

	out := t.TempDir()
	matches := int64(0)
	for _, shard := range []int{3, 0, 2} {
		matches += mustRun(t, smallSpec(), Options{Dir: out, Shard: shard, Shards: 4, Workers: 5}).Matches
	}
	if records.Folder(out).Has("curves.csv") {
		t.Error("a shard wrote tables")
	}
	merged := mustRun(t, smallSpec(), Options{Dir: out, Workers: 3})
	merged.wantTablesOf(whole)
	if merged.Reused != 4 || matches+merged.Matches != whole.Matches {
		t.Errorf("the merge reused %d jobs, and played %d matches after %d", merged.Reused, merged.Matches, matches)
	}
}

func TestAnInterruptedRunGoesOnWhereItStopped(t *testing.T) {
	t.Parallel()
	spec := smallSpec()
	spec.Learners = records.Learners("mine")
	var steps, iterations atomic.Int64
	var interrupt func()
	own := wrapBuiltin("mine", "mccfr-os", func(n int64) {
		iterations.Add(n)
		if steps.Add(1)%7 == 0 && interrupt != nil {
			interrupt()
		}
	})
	whole := mustRun(t, spec, Options{Dir: t.TempDir(), Learners: own})
	needed := iterations.Swap(0)
	out := t.TempDir()
	interruptions := 0
	for tries := 0; ; tries++ {
		var ctx context.Context
		ctx, interrupt = context.WithCancel(t.Context())
		last, err := attempt(ctx, t, spec, Options{Dir: out, Learners: own, Workers: 1 + tries%3})
		interrupt()
		if err == nil {
			last.wantTablesOf(whole)
			break
		}
		interruptions++
		if !errors.Is(err, context.Canceled) || tries > 100 {
			t.Fatal(err)
		}
	}
	if interruptions < 3 || iterations.Load() != needed {
		t.Errorf("%d interruptions, and %d iterations in place of %d", interruptions, iterations.Load(), needed)
	}
	if left, _ := filepath.Glob(filepath.Join(out, "running", "*.json")); len(left) > 0 {
		t.Errorf("saved states are left: %v", left)
	}
}

// A kill leaves what was on disk at some instant, which is what copying the folder in mid-step gets.
func TestARunIsSavedAsItGoes(t *testing.T) {
	t.Parallel()
	spec := records.Spec{
		Games:       []string{"kuhn"},
		Learners:    records.Learners("mine"),
		Iterations:  300,
		Matches:     500,
		Checkpoints: 3,
	}
	out := t.TempDir()
	killed := t.TempDir()
	damaged := t.TempDir()
	done := int64(0)
	own := wrapBuiltin("mine", "mccfr-es", func(n int64) {
		if done < 100 && done+n >= 100 {
			if err := errors.Join(os.CopyFS(killed, os.DirFS(out)), os.CopyFS(damaged, os.DirFS(out))); err != nil {
				t.Error(err)
			}
		}
		done += n
	})
	whole := mustRun(t, spec, Options{Dir: out, Learners: own, saveEvery: time.Nanosecond})
	states, _ := filepath.Glob(filepath.Join(damaged, "running", "*.json"))
	if len(states) != 1 {
		t.Fatalf("saved states: %v", states)
	}
	resumed := mustRun(t, spec, Options{Dir: killed, Learners: own})
	resumed.wantNotice("resumed 1 interrupted job")
	resumed.wantTablesOf(whole)

	writeTestFile(t, states[0], "{")
	restarted := mustRun(t, spec, Options{Dir: damaged, Learners: own})
	restarted.wantNotice(states[0] + " is damaged")
	restarted.wantTablesOf(whole)
}

func TestDamagedFilesAreNamedAndMadeAgain(t *testing.T) {
	t.Parallel()
	spec := records.Spec{Games: []string{"kuhn"}, Learners: records.Learners("cfr", "fp"), Iterations: 10}
	whole := mustRun(t, spec, Options{Dir: t.TempDir()})
	out := t.TempDir()
	mustRun(t, spec, Options{Dir: out})
	for pattern, reused := range map[string]int{"jobs/*": 1, "strategies/*": 1, "games/*": 2, "manifest.json": 2} {
		paths, _ := filepath.Glob(filepath.Join(out, pattern))
		data, _ := os.ReadFile(paths[0])
		writeTestFile(t, paths[0], strings.Replace(string(data), "0,", "1,", 1))
		mended := mustRun(t, spec, Options{Dir: out})
		mended.wantNotice(paths[0] + " is damaged")
		mended.wantTablesOf(whole)
		if mended.Reused != reused {
			t.Errorf("%s: reused %d jobs", pattern, mended.Reused)
		}
	}
}

func TestAFolderThatCannotBeWrittenStopsTheRunAndLosesNothing(t *testing.T) {
	t.Parallel()
	whole := mustRun(t, smallSpec(), Options{Dir: t.TempDir()})
	out := t.TempDir()
	for _, name := range []string{"strategies", "figures"} {
		mustRun(t, smallSpec(), Options{Dir: out, Shard: 9, Shards: 10})
		obstacle := writeTestFile(t, filepath.Join(out, name), "")
		if _, err := attempt(t.Context(), t, smallSpec(), Options{Dir: out}); err == nil ||
			!strings.Contains(err.Error(), obstacle) {
			t.Fatalf("%s: %v", name, err)
		}
		if err := os.Remove(obstacle); err != nil {
			t.Fatal(err)
		}
	}
	last := mustRun(t, smallSpec(), Options{Dir: out})
	last.wantTablesOf(whole)
	if last.Reused != smallJobs {
		t.Errorf("reused %d jobs", last.Reused)
	}
}

func TestTwoRunsShareAFolder(t *testing.T) {
	t.Parallel()
	whole := mustRun(t, smallSpec(), Options{Dir: t.TempDir()})
	out := t.TempDir()
	var both [2]testRun
	var errs [2]error
	var wg sync.WaitGroup
	for i := range both {
		wg.Go(func() { both[i], errs[i] = attempt(t.Context(), t, smallSpec(), Options{Dir: out, Workers: 2}) })
	}
	wg.Wait()
	if errors.Join(errs[:]...) != nil {
		t.Fatal(errs)
	}
	both[0].wantTablesOf(whole)
	if both[0].Matches+both[1].Matches != whole.Matches {
		t.Errorf("%d and %d matches, of %d", both[0].Matches, both[1].Matches, whole.Matches)
	}
}

func TestOneFailingJobDoesNotStopTheRest(t *testing.T) {
	t.Parallel()
	spec := records.Spec{
		Games:      []string{"kuhn"},
		Learners:   records.Learners("mine", "cfr"),
		Iterations: 10,
		Matches:    10,
	}
	tr := mustRun(t, spec, Options{Dir: t.TempDir(),
		Learners: wrapBuiltin("mine", "cfr", func(int64) { panic("no deck") })})
	failed := tr.Failed()
	if len(failed) != 1 || failed[0].Name != "mine on kuhn, seed 0 finishes" ||
		!strings.Contains(failed[0].Detail, "no deck") {
		t.Errorf("%+v", failed)
	}
	runs := tr.runs()
	if len(runs) != 1 || runs[0].Learner != "cfr" || !strings.Contains(tr.file("report.html"), "no deck") {
		t.Errorf("%d runs", len(runs))
	}
}

func TestMoreSeedsAndLearnersReuseFinishedJobs(t *testing.T) {
	t.Chdir(t.TempDir())
	more := smallSpec()
	more.Seeds = 3
	more.Learners = records.Learners("fp", "mccfr-os", "cfr+")
	fresh := mustRun(t, more, Options{Dir: "fresh"})
	for _, out := range []string{"", "out"} {
		first := mustRun(t, smallSpec(), Options{Dir: out})
		second := mustRun(t, more, Options{Dir: out})
		second.wantTablesOf(fresh)
		if second.Reused != smallJobs || (first.Dir == second.Dir) != (out != "") {
			t.Errorf("%s after %s reused %d jobs", second.Dir, first.Dir, second.Reused)
		}
	}
}

func TestChangesAreNeverMixedOrOverwritten(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	game := writeTestFile(t, filepath.Join(dir, "g.csv"), "3\t-1\n-2\t1\n")
	start := filepath.Join(dir, "start.json")
	spec := records.Spec{Games: []string{game}, Learners: records.Learners("fp"), Iterations: 20}
	out := filepath.Join(dir, "out")
	last := mustRun(t, spec, Options{Dir: out})
	copyStrategy := func() {
		data, _ := os.ReadFile(last.runs()[0].StrategyPath)
		writeTestFile(t, start, string(data))
	}
	for i, change := range []func(){
		func() { writeTestFile(t, game, "4\t-1\n-2\t1\n") },
		func() { spec.Iterations++ },
		func() { spec.Matches = 10 },
		func() { spec.Seed++ },
		func() { copyStrategy(); spec.Learners = records.Learners("fp:start=" + start) },
		copyStrategy,
	} {
		before := last.file("curves.csv")
		change()
		last = mustRun(t, spec, Options{Dir: out})
		aside := filepath.Join("earlier", string(rune('1'+i)))
		last.wantNotice(filepath.Join(out, aside))
		if last.Reused != 0 || last.file("curves.csv") == before ||
			last.file(filepath.Join(aside, "curves.csv")) != before {
			t.Errorf("change %d: reused %d jobs, or lost the earlier table", i, last.Reused)
		}
	}
}

func TestOwnLearnersAndBuiltInExperimentsAreTiedToTheExecutable(t *testing.T) {
	spec := records.Spec{Games: []string{"kuhn"}, Learners: records.Learners("mine", "fp"), Iterations: 5}
	options := Options{Dir: t.TempDir(), Learners: wrapBuiltin("mine", "cfr", func(int64) {})}
	race := builtin.Bench()
	race.Games = spec.Games
	race.Learners = records.Learners("fp")
	race.Iterations = 5
	mustRun(t, spec, options)
	mustRun(t, race, options)
	defer func(real func() (string, error)) { executableDigest = real }(executableDigest)
	executableDigest = func() (string, error) { return "rebuilt", nil }
	if reused := mustRun(t, spec, options).Reused; reused != 1 {
		t.Errorf("reused %d jobs, want only that of the built-in learner", reused)
	}
	if mustRun(t, race, options).Reused != 0 {
		t.Error("a bench reused the times of another build")
	}
}

func TestOtherPeoplesFilesAreLeftAlone(t *testing.T) {
	t.Parallel()
	for name, content := range map[string]string{
		"summary.csv":     "mine",
		"manifest.json":   `{"name": "app"}`,
		"./manifest.json": `{"format": "nashlab-experiment", "version": 2}`,
	} {
		out := t.TempDir()
		writeTestFile(t, filepath.Join(out, name), content)
		_, err := attempt(t.Context(), t, smallSpec(), Options{Dir: out})
		_, errPlot := Redraw(t.Context(), out, Options{})
		if entries, _ := os.ReadDir(out); !fault.IsInput(err) || !fault.IsInput(errPlot) || len(entries) != 1 {
			t.Errorf("%s: %v, %v, %v", name, err, errPlot, entries)
		}
	}
}

func TestLearningGoesOnDuringMatchesButNotFarAhead(t *testing.T) {
	t.Parallel()
	var learned, played atomic.Int64
	ahead := make(chan struct{})
	options := Options{Dir: t.TempDir(), Workers: 2}
	options.Learners = wrapBuiltin("mine", "cfr", func(n int64) {
		if learned.Add(n) == maxPending {
			close(ahead)
		}
		if lead := learned.Load() - played.Load(); lead > maxPending {
			t.Errorf("learning is %d checkpoints ahead", lead)
		}
	})
	options.simulate = func(ctx context.Context, s games.Strategy, o sim.Options) (*sim.Result, error) {
		<-ahead
		defer played.Add(1)
		return sim.Run(ctx, s, o)
	}
	spec := records.Spec{
		Games:       []string{"kuhn"},
		Learners:    records.Learners("mine"),
		Iterations:  9,
		Checkpoints: 100,
		Matches:     100,
	}
	mustRun(t, spec, options)
}
