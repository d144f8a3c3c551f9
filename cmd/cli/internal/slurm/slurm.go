// Package slurm submits an experiment to a Slurm cluster: a job array with one task
// for each shard, and a job that waits for them all, does what they left, and merges.
package slurm

import (
	"fmt"
	"slices"
	"strings"

	"github.com/nashlab/nashlab/internal/fault"
	"github.com/nashlab/nashlab/internal/parse"
	"github.com/nashlab/nashlab/internal/text"
)

// Resources are what each task, and the merge, asks for. Slurm itself checks the
// texts, and where one is empty the cluster's default holds.
type Resources struct {
	CPUs                    int
	Partition, Time, Memory string
	Extra                   []string // more options for sbatch
}

// Plan is an experiment ready to submit. Its paths are absolute.
type Plan struct {
	Resources
	Name    string
	Command []string // runs the whole experiment, and takes --shard and --workers
	WorkDir string   // where to run it
	LogDir  string
	Shards  int // 0 for no array: the merge job then does everything
}

// Job is one call of sbatch.
type Job struct {
	Args   []string `json:"sbatch_args"`
	Script string   `json:"script"`
}

// String returns a shell command that submits the job.
func (j Job) String() string {
	end := "END"
	for strings.Contains(j.Script, "\n"+end+"\n") {
		end += "_"
	}
	return fmt.Sprintf("sbatch %s <<'%s'\n%s%s\n", text.Shell(j.Args...), end, j.Script, end)
}

// reserved are the options of sbatch that the plan depends on, with their short forms.
var reserved = []string{
	"--array", "-a", "--output", "-o", "--wait", "-W", "--cpus-per-task", "-c",
	"--wrap", "--test-only", "--quiet", "-Q",
}

// Check refuses extra options that would break the plan.
func (r Resources) Check() error {
	for _, arg := range r.Extra {
		name, _, _ := strings.Cut(arg, "=")
		if len(arg) < 2 || arg[0] != '-' || arg == "--" || strings.HasPrefix(arg, "--") && strings.Contains(name, " ") {
			return fault.Inputf("--sbatch-arg takes one option with its value, as in --sbatch-arg=--account=lab, but got %s", parse.Quote(arg))
		}
		if arg[1] != '-' {
			name = arg[:2]
		}
		if slices.Contains(reserved, name) {
			return fault.Inputf("--sbatch-arg cannot set %s, which submit needs for itself; see --shards, --cpus, --out, --wait and --dry-run", name)
		}
	}
	return nil
}

// Array returns the job whose tasks do the shards.
func (p Plan) Array() Job {
	shard := fmt.Sprintf(` --shard "$SLURM_ARRAY_TASK_ID/%d"`, p.Shards)
	return p.job(p.Name, shard, p.output("shard-%A-%a.log"), fmt.Sprintf("--array=0-%d", p.Shards-1))
}

// Merge returns the job that follows the array with the given id, however its tasks end.
func (p Plan) Merge(array string) Job {
	options := []string{p.output(mergeLog("%j"))}
	if p.Shards > 0 {
		options = append(options, "--dependency=afterany:"+array)
	}
	return p.job(p.Name+"-merge", "", options...)
}

func mergeLog(id string) string { return "merge-" + id + ".log" }

func (p Plan) output(pattern string) string {
	return "--output=" + strings.ReplaceAll(p.LogDir, "%", "%%") + "/" + pattern
}

// job returns a call of sbatch. Options are arguments and not #SBATCH lines, which have their own rules for quoting
// users' text. The job's own options come last, since sbatch takes the later of two.
func (p Plan) job(name, shard string, own ...string) Job {
	args := []string{"--parsable", "--job-name=" + name, "--nodes=1", "--ntasks=1",
		fmt.Sprint("--cpus-per-task=", p.CPUs), "--requeue", "--open-mode=append"}
	for _, option := range [][2]string{{"--partition=", p.Partition}, {"--time=", p.Time}, {"--mem=", p.Memory}} {
		if option[1] != "" {
			args = append(args, option[0]+option[1])
		}
	}
	// With exec, the program itself gets the signal that warns of preemption, and saves its jobs.
	script := fmt.Sprintf("#!/bin/sh\ncd %s || exit\nexec %s --workers %d%s\n",
		text.Shell(p.WorkDir), text.Shell(p.Command...), p.CPUs, shard)
	return Job{slices.Concat(args, p.Extra, own), script}
}
