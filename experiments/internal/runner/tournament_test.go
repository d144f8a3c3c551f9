package runner

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/nashlab/nashlab/experiments/internal/records"
	"github.com/nashlab/nashlab/games/gamefile"
)

func smallTournament(agents ...string) records.Spec {
	return records.Spec{
		Games:      []string{"pd@repeated:rounds=5,noise=0.1", "pd@repeated:discount=0.8"},
		Seed:       1,
		Tournament: &records.TournamentSpec{Agents: agents, Matches: 300},
	}
}

func TestTournamentsAreShardedAndReused(t *testing.T) {
	spec := smallTournament("grim", "generous", "uniform")
	whole := mustRun(t, spec, Options{Dir: t.TempDir(), Workers: 1})
	if whole.Jobs != 18 || len(whole.runs()) > 0 || len(whole.Failed()) > 0 || whole.Folder.Has("curves.csv") {
		t.Fatalf("want 18 jobs and no learning, got %+v", whole.Result)
	}
	dir := t.TempDir()
	mustRun(t, smallTournament("uniform", "grim"), Options{Dir: dir})
	if shard := mustRun(t, spec, Options{Dir: dir, Shard: 1, Shards: 2}); shard.Jobs != 9 || shard.Reused != 4 {
		t.Errorf("the shard has %d jobs and reused %d, want 9 and 4", shard.Jobs, shard.Reused)
	}
	damaged := records.Folder(dir).StudyJobs().Path(whole.Manifest.Studies[0].Jobs[0].Key)
	writeTestFile(t, damaged, "{")
	merged := mustRun(t, spec, Options{Dir: dir, Workers: 5})
	merged.wantNotice("doing prisoners-dilemma@repeated:rounds=5,noise=0.1, grim vs grim again")
	if merged.Reused != 12 || !merged.Folder.Has("earlier/1/payoffs-2.csv") {
		t.Errorf("the merge reused %d jobs, want 12, and the first tables set aside", merged.Reused)
	}
	for _, name := range []string{"payoffs-1.csv", "ranking-2.csv", "seatings-1.csv", "seatings-2.csv"} {
		if merged.file(name) != whole.file(name) {
			t.Errorf("%s differs from that of an unbroken run", name)
		}
	}
}

func TestRedrawingATournamentChecksItsRecords(t *testing.T) {
	run := mustRun(t, smallTournament("grim", "defect"), Options{Dir: t.TempDir()})
	jobs := run.Folder.StudyJobs()
	key := run.Manifest.Studies[0].Jobs[1].Key
	var record records.Seating
	if err := jobs.Get(key, &record); err != nil {
		t.Fatal(err)
	}
	record.Result.Disagrees = true
	if err := jobs.Put(key, record); err != nil {
		t.Fatal(err)
	}
	jobs.Remove(run.Manifest.Studies[1].Jobs[2].Key)
	result, err := Redraw(t.Context(), run.Dir, Options{Formats: []string{"svg"}})
	if err != nil {
		t.Fatal(err)
	}
	failed := result.Failed()
	if len(failed) != 2 || !strings.HasPrefix(failed[0].Detail, "grim vs defect: the means") ||
		!strings.HasSuffix(failed[1].Name, "defect vs grim finishes") {
		t.Errorf("the failed checks are %v", failed)
	}
}

func TestPayoffsReadBackWhateverTheAgentsAreCalled(t *testing.T) {
	volunteers, err := filepath.Abs("../../../examples/volunteer.nfg")
	if err != nil {
		t.Fatal(err)
	}
	t.Chdir(t.TempDir())
	for _, ref := range []string{"boxed-pigs", volunteers} {
		game, err := (&Experiment{}).resolver().Open(t.Context(), ref, gamefile.Options{})
		if err != nil {
			t.Fatal(err)
		}
		for _, names := range [][]string{
			{"=a, b.json", "@c;d.json", "# 策略.json"},
			{"1", "2"},
			{"payoff", "mean", "total"},
		} {
			var strategy strings.Builder
			if err := gamefile.WriteStrategy(&strategy, game.Uniform().BestResponse(0)); err != nil {
				t.Fatal(err)
			}
			for _, name := range names {
				writeTestFile(t, name, strategy.String())
			}
			spec := records.Spec{Games: []string{ref}, Tournament: &records.TournamentSpec{Agents: names, Matches: 10}}
			result := mustRun(t, spec, Options{Dir: t.TempDir()}).Tournaments[0]
			table, err := gamefile.Open(t.Context(), result.PayoffsFile, "", gamefile.Options{})
			if err != nil {
				t.Errorf("%s, %q: %v", ref, names, err)
				continue
			}
			for p, decision := range table.Decisions() {
				payoff := table.Payoffs(make([]int, len(table.Players())))[p].Float()
				if !slices.Equal(decision.Actions, names) || math.Abs(payoff-result.Seatings[0].Expected[p]) > 1e-11 {
					t.Errorf("%s, %q: player %d has the actions %q and the payoff %g",
						ref, names, p, decision.Actions, payoff)
				}
			}
		}
	}
}

func TestATournamentSparesAPayoffsFileOfTheUsers(t *testing.T) {
	dir := t.TempDir()
	path := writeTestFile(t, filepath.Join(dir, "payoffs.csv"), "mine")
	spec := smallTournament("grim")
	spec.Games = spec.Games[:1]
	_, err := attempt(t.Context(), t, spec, Options{Dir: dir})
	kept, _ := os.ReadFile(path)
	if err == nil || !strings.Contains(err.Error(), "overwritten") || string(kept) != "mine" {
		t.Errorf("got %v, and the file holds %q", err, kept)
	}
}
