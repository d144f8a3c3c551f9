package slurm

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/nashlab/nashlab/internal/atomicfile"
	"github.com/nashlab/nashlab/internal/fault"
	"github.com/nashlab/nashlab/internal/text"
)

const (
	defaultMaxArraySize = 1001 // Slurm's default
	defaultMaxShards    = 100  // within the limits on queued jobs that clusters commonly set
)

var arrayLimits = regexp.MustCompile(`(?m)(?:^MaxArraySize\s*=\s*|\bmax_array_tasks=)(\d+)`)

// largestArray returns how many tasks an array may have on whichever cluster sbatch chooses.
func (r Resources) largestArray(ctx context.Context) int {
	var limits []int
	for _, cluster := range r.clusters() {
		limits = append(limits, askLargestArray(ctx, "--clusters="+cluster)) // scontrol takes one at a time
	}
	if limits == nil {
		return askLargestArray(ctx)
	}
	return slices.Min(limits)
}

// askLargestArray asks one cluster, with the given options of scontrol. If it does not say, Slurm's default holds.
func askLargestArray(ctx context.Context, options ...string) int {
	ctx, cancel := context.WithTimeout(ctx, 20*time.Second)
	defer cancel()
	config, _ := exec.CommandContext(ctx, "scontrol", append(options, "show", "config")...).Output()
	largest := -1
	for _, found := range arrayLimits.FindAllSubmatch(config, -1) {
		if n, err := strconv.Atoi(string(found[1])); err == nil && (largest < 0 || n < largest) {
			largest = n
		}
	}
	if largest < 0 {
		return defaultMaxArraySize
	}
	return largest
}

// Shards returns how many shards to cut so many jobs into, given the number wanted
// or 0. If that is fewer than were wanted, it also says why.
func (r Resources) Shards(ctx context.Context, wanted, jobs int) (shards int, why string) {
	shards = cmp.Or(wanted, min((jobs+r.CPUs-1)/r.CPUs, defaultMaxShards))
	if shards > jobs {
		shards = jobs
		why = "one for each job"
	}
	if largest := r.largestArray(ctx); shards > largest {
		shards = largest
		why = "the cluster's largest array"
	}
	if shards >= wanted {
		return shards, ""
	}
	return shards, fmt.Sprintf("%d shards in place of %d: %s", shards, wanted, why)
}

// Receipt names the jobs that were submitted.
type Receipt struct {
	Array string `json:"array_job,omitempty"`
	Merge string `json:"merge_job"`

	Cluster string `json:"cluster,omitempty"` // of both jobs, if sbatch named one
}

// OnCluster returns the words that follow a job's number in a sentence, if its cluster must be named.
func (r Receipt) OnCluster() string {
	if r.Cluster == "" {
		return ""
	}
	return " on cluster " + r.Cluster
}

// CancelCommand returns the command that stops the jobs.
func (r Receipt) CancelCommand() string {
	words := []string{"scancel"}
	if r.Cluster != "" {
		words = append(words, "--clusters="+r.Cluster)
	}
	words = append(words, r.Merge)
	if r.Array != "" {
		words = append(words, r.Array)
	}
	return text.Shell(words...)
}

// ErrStoppedWaiting is the error of [Plan.Submit] when its context is cancelled after both jobs are queued.
var ErrStoppedWaiting = errors.New("stopped waiting for the merge")

// Submit queues the plan's jobs and calls queued. With wait, it then waits for the
// merge job and returns what that printed. Cancelling the context leaves the jobs running.
func (p Plan) Submit(ctx context.Context, wait bool, queued func(Receipt)) (log string, err error) {
	if _, err := exec.LookPath("sbatch"); err != nil {
		return "", fault.Inputf("there is no sbatch here; submit from a login node of a Slurm cluster, or see the jobs with --dry-run")
	}
	if strings.Contains(p.LogDir, `\`) { // it turns off the patterns that give each task its own log
		return "", fault.Inputf("Slurm cannot keep logs in %s, which has a backslash; choose another folder with --out", p.LogDir)
	}
	if err := os.MkdirAll(p.LogDir, 0o777); err != nil {
		return "", err
	}
	p.Command, err = p.lastingCommand()
	if err != nil {
		return "", err
	}
	var r Receipt
	if p.Shards > 0 {
		err := sbatch(ctx, p.Array(), func(id, cluster string) { r = Receipt{Array: id, Cluster: cluster} })
		if err != nil {
			return "", err
		}
	}
	merge := p.Merge(r.Array, r.Cluster)
	if wait {
		merge.Args = append(merge.Args, "--wait")
	}
	err = sbatch(ctx, merge, func(id, cluster string) {
		r.Merge = id
		r.Cluster = cmp.Or(r.Cluster, cluster)
		queued(r)
	})
	switch {
	case r.Merge == "" && r.Array != "":
		return "", fmt.Errorf("the array is queued as job %s%s, but its merge is not (%w); when it has ended, merge with: %s",
			r.Array, r.OnCluster(), err, text.Shell(p.Command...))
	case r.Merge == "" || !wait:
		return "", err
	case ctx.Err() != nil:
		return "", ErrStoppedWaiting
	}
	return p.readLog(r.Merge, err)
}

// readLog returns what the merge job printed. The failure is that of sbatch --wait.
func (p Plan) readLog(id string, failure error) (string, error) {
	path := filepath.Join(p.LogDir, mergeLog(id))
	_, _ = os.ReadDir(p.LogDir) // makes a network file system notice new files
	log, err := os.ReadFile(path)
	switch {
	case err != nil: // sbatch reports success for a job that was cancelled in the queue
		return "", fmt.Errorf("the merge job %s left no log, so it was cancelled or its node cannot see %s; submit again to go on", id, p.LogDir)
	case failure != nil:
		return string(log), fmt.Errorf("the merge job %s failed (%w); its log is %s", id, failure, path)
	}
	return string(log), nil
}

// lastingCommand copies an executable made by go run, which would be gone before the jobs start.
func (p Plan) lastingCommand() ([]string, error) {
	if !strings.Contains(filepath.ToSlash(p.Command[0]), "/go-build") {
		return p.Command, nil
	}
	program, err := os.ReadFile(p.Command[0])
	if err != nil {
		return nil, err
	}
	kept := filepath.Join(p.LogDir, filepath.Base(p.Command[0]))
	if err := atomicfile.WriteFile(kept, program); err != nil {
		return nil, err
	}
	return append([]string{kept}, p.Command[1:]...), os.Chmod(kept, 0o755)
}

// jobID matches what sbatch --parsable prints: an id, and perhaps a cluster. Some sites' wrappers print more around it.
var jobID = regexp.MustCompile(`^(?:Submitted batch job )?(\d+)(?:(?:;| on cluster )(\S+))?$`)

// sbatch submits a job, and reports its id and cluster as soon as they are known.
func sbatch(ctx context.Context, job Job, queued func(id, cluster string)) error {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, "sbatch", job.Args...)
	cmd.Env = environment()
	cmd.Stdin = strings.NewReader(job.Script)
	cmd.Stderr = &stderr
	cmd.WaitDelay = time.Second
	output, writer := io.Pipe()
	cmd.Stdout = writer
	ended := make(chan error, 1)
	go func() {
		err := cmd.Run()
		_ = writer.Close()
		ended <- err
	}()
	known := false
	for lines := bufio.NewScanner(output); lines.Scan(); {
		if found := jobID.FindStringSubmatch(strings.TrimSpace(lines.Text())); found != nil && !known {
			known = true
			queued(found[1], found[2])
		}
	}
	_, _ = io.Copy(io.Discard, output)
	err := <-ended
	switch message := strings.TrimSpace(stderr.String()); {
	case err != nil && message != "":
		return errors.New(text.Truncate(strings.ReplaceAll(message, "\n", "; "), 600))
	case err != nil && !known:
		return fmt.Errorf("sbatch: %w", err)
	case !known:
		return errors.New("sbatch did not print a job's number")
	}
	return err
}
