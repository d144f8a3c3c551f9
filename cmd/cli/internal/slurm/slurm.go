// Package slurm submits an experiment to a Slurm cluster: a job array with one task
// for each shard, and a job that waits for them all, does what they left, and merges.
package slurm

import (
	"fmt"
	"slices"
	"strings"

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

// Array returns the job whose tasks do the shards.
func (p Plan) Array() Job {
	shard := fmt.Sprintf(` --shard "$SLURM_ARRAY_TASK_ID/%d"`, p.Shards)
	return p.job(p.Name, shard, p.output("shard-%A-%a.log"), fmt.Sprintf("--array=0-%d", p.Shards-1))
}

// Merge returns the job that follows the array with the given id, however its tasks end. Ids count within a
// cluster, so if sbatch named the array's cluster then the merge must go there too.
func (p Plan) Merge(array, cluster string) Job {
	options := []string{p.output(mergeLog("%j"))}
	if p.Shards > 0 {
		options = append(options, "--dependency=afterany:"+array)
	}
	if cluster != "" {
		options = append(options, "--clusters="+cluster)
	}
	return p.job(p.Name+"-merge", "", options...)
}

// Preview returns the jobs that [Plan.Submit] would queue, with placeholders for what the first sbatch prints.
func (p Plan) Preview() []Job {
	if p.Shards == 0 {
		return []Job{p.Merge("", "")}
	}
	cluster := ""
	if len(p.clusters()) > 0 {
		cluster = "ARRAY_CLUSTER"
	}
	return []Job{p.Array(), p.Merge("ARRAY_JOB", cluster)}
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
	// With exec, the program itself gets the SIGTERM that ends the job, and has KillWait seconds to save its work.
	// The earlier warning, at the start of a preemption's GraceTime, reaches job steps only.
	script := fmt.Sprintf("#!/bin/sh\ncd %s || exit\nexec %s --workers %d%s\n",
		text.Shell(p.WorkDir), text.Shell(p.Command...), p.CPUs, shard)
	return Job{slices.Concat(args, p.Extra, own), script}
}
