package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/term"

	"github.com/nashlab/nashlab/internal/fault"
	"github.com/nashlab/nashlab/internal/text"
)

// console is standard output and standard error, with a line of progress that keeps
// out of their way. Goroutines may share it.
type console struct {
	out, errOut io.Writer // results, and everything else; neither is buffered

	abandoned atomic.Bool // Ctrl-C has cut the output short, and no more of it is written

	mu       sync.Mutex
	terminal *os.File  // standard error, if a person is watching it
	shown    int       // the width of the progress line on screen
	nextDraw time.Time // so that quick commands show no progress, and slow ones do not flicker
	reported bool      // progress has been given since busy began
	writeErr error     // the first failure on out
}

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(p []byte) (int, error) { return f(p) }

func newConsole(out, errOut io.Writer) *console {
	c := &console{nextDraw: time.Now().Add(300 * time.Millisecond)}
	if file, ok := errOut.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		c.terminal = file
	}
	c.out = writerFunc(func(p []byte) (int, error) {
		if c.abandoned.Load() {
			return 0, context.Canceled
		}
		c.mu.Lock()
		defer c.mu.Unlock()
		c.erase()
		n, err := out.Write(p)
		c.writeErr = cmp.Or(c.writeErr, err)
		return n, err
	})
	c.errOut = writerFunc(func(p []byte) (int, error) {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.erase()
		return errOut.Write(p)
	})
	return c
}

// erase uses spaces, because not every Windows console knows escape codes.
func (c *console) erase() {
	if c.shown > 0 {
		fmt.Fprint(c.terminal, "\r", strings.Repeat(" ", c.shown), "\r")
		c.shown = 0
	}
}

// progress replaces the line of progress on a terminal; an empty status removes it. It may be called often.
func (c *console) progress(status string) {
	if c.terminal == nil {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.reported = true
	c.draw(status)
}

// busy shows a clock beside what is being done, until that is done or reports its own progress.
func (c *console) busy(doing string) (done func()) {
	if c.terminal == nil {
		return func() {}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.reported = false
	start := time.Now()
	var clock *time.Timer
	clock = time.AfterFunc(time.Second, func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		if !c.reported {
			c.draw(fmt.Sprintf("%s, %.0f s", doing, time.Since(start).Seconds()))
			clock.Reset(time.Second)
		}
	})
	return func() {
		c.progress("")
		clock.Stop()
	}
}

func (c *console) draw(status string) {
	if status == "" {
		c.erase()
	} else if now := time.Now(); now.After(c.nextDraw) {
		columns, _, err := term.GetSize(int(c.terminal.Fd()))
		if err != nil || columns < 2 {
			columns = 80
		}
		status = text.Truncate(text.Visible(status), columns-1)
		width := text.Width(status)
		fmt.Fprint(c.terminal, "\r", status, strings.Repeat(" ", max(c.shown-width, 0)))
		c.shown = width
		c.nextDraw = now.Add(100 * time.Millisecond)
	}
}

// printUnlessInterrupted calls a function that only lays out results and prints them, which for a large game takes
// seconds. When the context is cancelled it returns at once, and drops whatever that function still writes.
func (c *console) printUnlessInterrupted(ctx context.Context, print func() error) error {
	done := make(chan error, 1)
	go func() {
		var err error
		defer func() { done <- err }()
		defer fault.Catch("the program", &err)
		err = print()
	}()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		c.abandoned.Store(true)
		return ctx.Err()
	}
}

// say writes one line to standard error.
func (c *console) say(message string) {
	fmt.Fprintln(c.errOut, "nashlab: "+text.Visible(strings.ReplaceAll(strings.TrimSpace(message), "\n", "; ")))
}

func (c *console) warn(message string) { c.say("warning: " + message) }

// printf writes to standard output. A failure is reported when the command ends.
func (c *console) printf(format string, args ...any) { fmt.Fprintf(c.out, format, args...) }

// table prints a table after an empty line, indented below its title.
func (c *console) table(t text.Table) { c.printf("\n%s", t.Indented()) }

// paragraphs prints each paragraph after an empty line, wrapped to 80 columns.
func (c *console) paragraphs(paragraphs ...string) {
	for _, paragraph := range paragraphs {
		c.printf("\n%s\n", strings.Join(text.Wrap(text.Visible(paragraph), 80), "\n"))
	}
}
