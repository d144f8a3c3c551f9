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

// largestArray asks the cluster how many tasks an array may have. If it does not say, Slurm's default holds.
func largestArray(ctx context.Context) int {
	ctx, cancel := context.WithTimeout(ctx, 20*time.Second)
	defer cancel()
	config, _ := exec.CommandContext(ctx, "scontrol", "show", "config").Output()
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
func Shards(ctx context.Context, wanted, jobs, cpus int) (shards int, why string) {
	shards = cmp.Or(wanted, min((jobs+cpus-1)/cpus, defaultMaxShards))
	if shards > jobs {
		shards = jobs
		why = "one for each job"
	}
	if largest := largestArray(ctx); shards > largest {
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
		if err := sbatch(ctx, p.Array(), func(id string) { r.Array = id }); err != nil {
			return "", err
		}
	}
	merge := p.Merge(r.Array)
	if wait {
		merge.Args = append(merge.Args, "--wait")
	}
	err = sbatch(ctx, merge, func(id string) {
		r.Merge = id
		queued(r)
	})
	switch {
	case r.Merge == "" && r.Array != "":
		return "", fmt.Errorf("the array is queued as job %s, but its merge is not (%w); when it has ended, merge with: %s",
			r.Array, err, text.Shell(p.Command...))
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

// jobID matches what sbatch --parsable prints. Some sites' wrappers print more around it.
var jobID = regexp.MustCompile(`^(?:Submitted batch job )?(\d+)(?:;\S+)?$`)

// sbatch submits a job, and reports its id as soon as that is known.
func sbatch(ctx context.Context, job Job, queued func(id string)) error {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, "sbatch", job.Args...)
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
			queued(found[1])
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
