package agents

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/nashlab/nashlab/internal/fault"
	"github.com/nashlab/nashlab/internal/parse"
	"github.com/nashlab/nashlab/internal/text"
)

const (
	maxLine = 1 << 20
	// gracePeriod is how long a program has to exit once its input has ended.
	gracePeriod = 2 * time.Second
)

var errTooSlow = errors.New("too slow")

// process is a running program that is spoken to in lines. Whatever it starts is killed with it.
type process struct {
	name    string // the command line
	timeout time.Duration
	input   io.WriteCloser
	output  *bufio.Scanner
	stderr  stderrTail

	ctx    context.Context // done once the program is to be killed
	kill   context.CancelCauseFunc
	timer  *time.Timer // kills it as too slow
	exited chan struct{}
	status string // such as "exit status 1"; set before exited is closed
}

func startProcess(ctx context.Context, words []string, dir string, timeout time.Duration) (*process, error) {
	// Wait would close the pipe of Cmd.StdoutPipe, even with a last line unread.
	output, programsEnd, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer func() { _ = programsEnd.Close() }()
	p := &process{name: text.Shell(words...), timeout: timeout, output: bufio.NewScanner(output)}
	p.output.Buffer(nil, maxLine)
	p.ctx, p.kill = context.WithCancelCause(ctx)
	context.AfterFunc(p.ctx, func() { _ = output.Close() })

	cmd := exec.CommandContext(p.ctx, words[0], words[1:]...)
	cmd.Dir = dir
	cmd.Stdout = programsEnd
	cmd.Stderr = io.MultiWriter(&p.stderr, os.Stderr)
	cmd.SysProcAttr = ownGroup()
	cmd.Cancel = func() error { return killGroup(cmd.Process) }
	cmd.WaitDelay = 200 * time.Millisecond // for a child that holds on to standard error
	p.input, err = cmd.StdinPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		p.kill(err)
		return nil, fault.Inputf(`the program %s cannot be started: %w; name a script's interpreter too, as in "exec:python3 bot.py"`,
			p.name, err)
	}
	p.timer = time.AfterFunc(timeout, func() { p.kill(errTooSlow) })
	p.timer.Stop()
	p.exited = make(chan struct{})
	go func() {
		defer close(p.exited)
		_ = cmd.Wait() // the status says as much
		_ = killGroup(cmd.Process)
		p.status = cmd.ProcessState.String()
	}()
	return p, nil
}

// tell writes a line that needs no answer.
func (p *process) tell(line []byte) error {
	p.timer.Reset(p.timeout)
	defer p.timer.Stop()
	return p.write(line)
}

// write fails only if the time runs out. If the program has gone, the next read finds its last words.
func (p *process) write(line []byte) error {
	_, _ = p.input.Write(append(line, '\n'))
	if errors.Is(context.Cause(p.ctx), errTooSlow) {
		return p.fail("did not read its input within %s", text.Duration(p.timeout))
	}
	return nil
}

// ask writes a line, and returns the answer.
func (p *process) ask(line []byte) (string, error) {
	p.timer.Reset(p.timeout)
	defer p.timer.Stop()
	if err := p.write(line); err != nil {
		return "", err
	}
	if answer := p.read(); answer != "" {
		return answer, nil
	}
	if errors.Is(p.output.Err(), bufio.ErrTooLong) {
		return "", p.fail("wrote a line longer than the limit of %d MiB", maxLine>>20)
	}
	<-p.exited // or, if it only closed its output, the timer kills it
	switch cause := context.Cause(p.ctx); {
	case cause == nil:
		return "", p.fail("ended without an answer (%s)", p.status)
	case errors.Is(cause, errTooSlow):
		return "", p.fail("gave no answer within %s; have it end and flush each line, or raise %s",
			text.Duration(p.timeout), fault.Option("Timeout"))
	}
	return "", p.ctx.Err()
}

// read returns the next line that is not blank, or "" at the end of the output.
func (p *process) read() string {
	for p.output.Scan() {
		if p.ctx.Err() != nil { // the line may be cut short
			break
		}
		if line := strings.TrimSpace(p.output.Text()); line != "" {
			return line
		}
	}
	return ""
}

// fail kills the program, and returns an error that says what it did.
func (p *process) fail(format string, args ...any) error {
	p.kill(nil)
	<-p.exited
	lastWords := ""
	if line := p.stderr.lastLine(); line != "" {
		lastWords = "; its last line on standard error was: " + line
	}
	return fault.Inputf("the program %s %w%s", p.name, fault.Inputf(format, args...), lastWords)
}

// Close ends the program's input, and kills it unless it exits soon. A line left over is an error: some answer was
// then taken for that of a later question.
func (p *process) Close() error {
	defer func() {
		p.timer.Stop()
		p.kill(nil)
		<-p.exited
	}()
	_ = p.input.Close()
	p.timer.Reset(gracePeriod)
	if line := p.read(); line != "" {
		return p.fail(`wrote more lines than it was asked for, such as %s; it must answer each "act" once, and nothing else`,
			parse.Quote(line))
	}
	<-p.exited
	return nil
}

// stderrTail keeps the end of what is written to it.
type stderrTail struct{ data []byte }

func (t *stderrTail) Write(data []byte) (int, error) {
	const kept = 4096
	t.data = append(t.data, data...)
	t.data = t.data[max(0, len(t.data)-kept):]
	return len(data), nil
}

func (t *stderrTail) lastLine() string {
	tail := strings.TrimSpace(string(t.data))
	return text.Truncate(text.Visible(tail[strings.LastIndexByte(tail, '\n')+1:]), 200)
}
