//go:build unix

package slurm

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/nashlab/nashlab/internal/fault"
)

// awkward would break, or run something, wherever it was not kept as text.
const awkward = "it's \"a\" $(touch owned) `x` %j\\\nEND\n; 波波攒"

// record is an sbatch that keeps its arguments and script, and numbers jobs from 41.
const record = `id=41; [ -e "$FAKE/41.args" ] && id=42
printf '%s\0' "$@" >"$FAKE/$id.args"
/bin/cat >"$FAKE/$id.sh"
`

// fakeCluster makes the given scripts the only commands there are, and returns their folder.
func fakeCluster(t *testing.T, commands map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, script := range commands {
		if err := os.WriteFile(filepath.Join(dir, name), []byte("#!/bin/sh\n"+script+"\n"), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("PATH", dir)
	t.Setenv("FAKE", dir)
	return dir
}

func newPlan(t *testing.T) Plan {
	t.Helper()
	work := filepath.Join(t.TempDir(), awkward)
	if err := os.Mkdir(work, 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("LOGS", filepath.Join(t.TempDir(), "100% logs"))
	return Plan{Resources: Resources{CPUs: 2, Time: "1:00", Extra: []string{"--comment=" + awkward}}, Name: "study",
		Command: []string{"/bin/sh", "-c", `printf '%s|' "$PWD" "$@"`, "sh", awkward}, WorkDir: work,
		LogDir: os.Getenv("LOGS"), Shards: 3}
}

func recorded(t *testing.T, dir, id string) Job {
	t.Helper()
	args, err := os.ReadFile(filepath.Join(dir, id+".args"))
	script, errToo := os.ReadFile(filepath.Join(dir, id+".sh"))
	err = errors.Join(err, errToo)
	if err != nil {
		t.Fatal(err)
	}
	return Job{strings.Split(strings.TrimSuffix(string(args), "\x00"), "\x00"), string(script)}
}

func TestSubmitQueuesAnArrayAndItsMerge(t *testing.T) {
	p := newPlan(t)
	dir := fakeCluster(t, map[string]string{"sbatch": record + `echo "Welcome"; echo "$id;east"`})
	var receipt Receipt
	if _, err := p.Submit(t.Context(), false, func(r Receipt) { receipt = r }); err != nil ||
		receipt != (Receipt{"41", "42", "east"}) {
		t.Fatal(receipt, err)
	}
	t.Setenv("SLURM_ARRAY_TASK_ID", "1")
	logs := "--output=" + filepath.Dir(p.LogDir) + "/100%% logs/"
	for id, want := range map[string][3]string{
		"41": {"--array=0-2", "--shard|1/3|", logs + "shard-%A-%a.log"},
		"42": {"--dependency=afterany:41", "", logs + "merge-%j.log"},
	} {
		job := recorded(t, dir, id)
		for _, arg := range []string{
			want[0],
			"--cpus-per-task=2",
			"--time=1:00",
			"--requeue",
			"--comment=" + awkward,
			want[2],
		} {
			if !slices.Contains(job.Args, arg) {
				t.Errorf("job %s lacks %q: %q", id, arg, job.Args)
			}
		}
		got, err := exec.Command("/bin/sh", "-c", job.Script).CombinedOutput()
		if string(got) != p.WorkDir+"|"+awkward+"|--workers|2|"+want[1] {
			t.Errorf("job %s ran with %q, %v", id, got, err)
		}
	}
}

func TestAPrintedJobCanBePasted(t *testing.T) {
	job := newPlan(t).Array()
	dir := fakeCluster(t, map[string]string{"sbatch": record})
	if output, err := exec.Command("/bin/sh", "-c", job.String()).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	if got := recorded(t, dir, "41"); got.Script != job.Script || !slices.Equal(got.Args, job.Args) {
		t.Errorf("got %q, want %q", got, job)
	}
}

func TestHowASubmissionEnds(t *testing.T) {
	const merged = `echo $id; [ $id = 41 ] && exit; echo merged >"$LOGS/merge-42.log"; `
	for _, c := range []struct{ sbatch, log, err string }{
		{merged + `case "$*" in *--wait) exit 0; esac; exit 9`, "merged\n", ""},
		{merged + "exit 1", "merged\n", "the merge job 42 failed"},
		{"echo $id", "", "left no log"},
		{"echo 'sbatch: error: invalid partition' >&2; exit 1", "", "invalid partition"},
		{"[ $id = 41 ] && echo $id || { echo 'too many jobs' >&2; exit 1; }", "", "queued as job 41, but its merge is not (too many jobs)"},
		{"echo hello", "", "did not print a job's number"},
	} {
		fakeCluster(t, map[string]string{"sbatch": record + c.sbatch})
		log, err := newPlan(t).Submit(t.Context(), true, func(Receipt) {})
		if log != c.log || (err == nil) != (c.err == "") || err != nil && !strings.Contains(err.Error(), c.err) {
			t.Errorf("%s: log %q, error %v", c.sbatch, log, err)
		}
	}
}

func TestAnInterruptedWaitNamesTheJobs(t *testing.T) {
	fakeCluster(t, map[string]string{"sbatch": record + "echo $id; [ $id = 41 ] || exec /bin/sleep 60"})
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var receipt Receipt
	_, err := newPlan(t).Submit(ctx, true, func(r Receipt) {
		receipt = r
		cancel()
	})
	if !errors.Is(err, ErrStoppedWaiting) || receipt != (Receipt{"41", "42", ""}) {
		t.Error(receipt, err)
	}
}

func TestWithoutSlurmNothingIsWritten(t *testing.T) {
	fakeCluster(t, nil)
	p := newPlan(t)
	_, err := p.Submit(t.Context(), false, nil)
	if _, missing := os.Stat(p.LogDir); !fault.IsInput(err) || missing == nil {
		t.Error(err, missing)
	}
}

func TestABackslashInTheLogFolderIsRefused(t *testing.T) {
	fakeCluster(t, map[string]string{"sbatch": record + "echo $id"})
	p := newPlan(t)
	p.LogDir = p.WorkDir
	if _, err := p.Submit(t.Context(), false, func(Receipt) {}); !fault.IsInput(err) {
		t.Error(err)
	}
}

func TestWithoutArraysOneJobDoesAll(t *testing.T) {
	p := newPlan(t)
	dir := fakeCluster(t, map[string]string{"sbatch": record + "echo $id"})
	p.Shards = 0
	if _, err := p.Submit(t.Context(), false, func(Receipt) {}); err != nil {
		t.Fatal(err)
	}
	args := strings.Join(recorded(t, dir, "41").Args, " ")
	if strings.Contains(args, "--array") || strings.Contains(args, "--dependency") {
		t.Error(args)
	}
}

func TestATemporaryExecutableIsKept(t *testing.T) {
	p := newPlan(t)
	dir := fakeCluster(t, map[string]string{"sbatch": record + "echo $id", "go-build123": "echo still here"})
	p.Command = []string{filepath.Join(dir, "go-build123")}
	if _, err := p.Submit(t.Context(), false, func(Receipt) {}); errors.Join(err, os.Remove(p.Command[0])) != nil {
		t.Fatal(err)
	}
	got, err := exec.Command("/bin/sh", "-c", recorded(t, dir, "42").Script).CombinedOutput()
	if string(got) != "still here\n" {
		t.Errorf("%q, %v", got, err)
	}
}

func TestShards(t *testing.T) {
	for _, c := range []struct {
		scontrol                 string
		wanted, jobs, cpus, want int
	}{
		{"exit 1", 0, 9, 4, 3},
		{"exit 1", 0, 5000, 1, 100},
		{"exit 1", 4000, 5000, 1, 1001},
		{"exit 1", 20, 9, 1, 9},
		{"echo 'MaxArraySize            = 40000'", 4000, 5000, 1, 4000},
		{"echo 'MaxArraySize = 50'; echo 'SchedulerParameters = bf_continue,max_array_tasks=7'", 30, 99, 1, 7},
		{"echo 'MaxArraySize = 0'", 0, 99, 1, 0},
	} {
		fakeCluster(t, map[string]string{"scontrol": c.scontrol})
		got, why := (Resources{CPUs: c.cpus}).Shards(t.Context(), c.wanted, c.jobs)
		if got != c.want || (why != "") != (got < c.wanted) {
			t.Errorf("%+v: %d, %q", c, got, why)
		}
	}
}

func TestExtraOptionsAreChecked(t *testing.T) {
	for arg, ok := range map[string]bool{
		"--account=a b": true, "-Alab": true, "--exclusive": true, "--wait-all-nodes=1": true,
		"": false, "lab": false, "--": false, "--account lab": false,
		"--array=1-5": false, "-a1-5": false, "--wrap=ls": false,
		"--arr=1-5": false, "--out=x": false, "--cpus-per-t=2": false, "--test": false, "--wai": false, "--=x": false,
		"-HW": false, "-vQ": false, "-Oa1-5": false, "-HAwao": true, "-vv": true, "--cpus-per-gpu=2": true,
	} {
		if err := (Resources{Extra: []string{arg}}).Check(); (err == nil) != ok {
			t.Errorf("%q: %v", arg, err)
		}
	}
}

func TestTheMergeFollowsTheArrayToItsCluster(t *testing.T) {
	p := newPlan(t)
	p.Extra = []string{"--clusters=east,west"}
	dir := fakeCluster(t, map[string]string{"sbatch": record + `echo "$id;west"`})
	var receipt Receipt
	if _, err := p.Submit(t.Context(), false, func(r Receipt) { receipt = r }); err != nil {
		t.Fatal(err)
	}
	if args := recorded(t, dir, "42").Args; args[len(args)-1] != "--clusters=west" {
		t.Error(args)
	}
	if got := receipt.CancelCommand(); got != "scancel --clusters=west 42 41" {
		t.Error(got)
	}
}

func TestTheArrayFitsEachClusterThatMayGetIt(t *testing.T) {
	fakeCluster(t, map[string]string{
		"scontrol": `case $1 in --clusters=east) n=20;; --clusters=west) n=10;; *) n=30;; esac; echo "MaxArraySize = $n"`,
	})
	for _, c := range []struct {
		variable, option string
		want             int
	}{
		{"", "-H", 30},
		{"", "--clusters=east,west", 10},
		{"west", "-Meast", 20},
		{"west,east", "-H", 10},
	} {
		t.Setenv("SBATCH_CLUSTERS", c.variable)
		if got, _ := (Resources{CPUs: 1, Extra: []string{c.option}}).Shards(t.Context(), 50, 50); got != c.want {
			t.Errorf("%+v: %d shards", c, got)
		}
	}
}

func TestReservedVariablesDoNotReachSbatch(t *testing.T) {
	p := newPlan(t)
	const seen = `[ "$SBATCH_ARRAY_INX$SBATCH_WAIT$SBATCH_ERROR$SBATCH_ACCOUNT" = 1 ] && echo $id`
	fakeCluster(t, map[string]string{"sbatch": record + seen})
	for _, name := range []string{"SBATCH_ARRAY_INX", "SBATCH_WAIT", "SBATCH_ERROR", "SBATCH_ACCOUNT"} {
		t.Setenv(name, "1")
	}
	if _, err := p.Submit(t.Context(), false, func(Receipt) {}); err != nil || len(IgnoredVariables()) != 3 {
		t.Error(err, IgnoredVariables())
	}
}
