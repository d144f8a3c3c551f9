package script

import (
	"context"
	"fmt"
	"runtime/metrics"
	"time"

	"github.com/nashlab/nashlab/internal/text"
)

// watch runs work, which calls the script, until it ends, ctx is done or one call passes the limits.
// It returns a [scriptError] with which work panics.
//
// Work has a goroutine of its own, because Starlark cannot be stopped inside a built-in function. One that is stuck
// there is left behind, and ends when the built-in does. So after an error, work may still be running.
func (in *interpreter) watch(ctx context.Context, work func() error) error {
	done := make(chan error, 1)
	go func() { done <- in.catch(work) }()

	ticker := time.NewTicker(5 * time.Millisecond)
	defer ticker.Stop()
	dog := watchdog{limits: in.limits}
	for {
		select {
		case err := <-done:
			return err
		case <-ctx.Done():
			in.thread.Cancel("interrupted")
			return ctx.Err()
		case <-ticker.C:
			c := in.current()
			if reason := dog.check(c); reason != "" {
				return in.stop(c, reason, done)
			}
		}
	}
}

// catch runs work, and turns a panic into an error.
func (in *interpreter) catch(work func() error) (err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case scriptError:
			err = cause.error
		default:
			err = in.errorIn(in.current(), "the script could not be run: %v", cause)
		}
	}()
	return work()
}

// stop cancels a call. If Starlark stops soon, its error has the very line; otherwise the line is the function's.
func (in *interpreter) stop(c call, reason string, done <-chan error) error {
	in.thread.Cancel(reason)
	select {
	case err := <-done:
		if err != nil {
			return err
		}
	case <-time.After(250 * time.Millisecond):
	}
	return in.errorIn(c, "%s", reason)
}

// watchdog follows the time and the memory that one call takes.
type watchdog struct {
	limits  limits
	serial  uint64 // of the call
	heap    uint64 // when the call was first seen
	checked time.Time
	spent   time.Duration
}

// check returns the limit that a call has passed, as a message, or "".
func (w *watchdog) check(c call) string {
	sample := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(sample)
	heap := sample[0].Value.Uint64()
	gap := time.Since(w.checked)
	w.checked = time.Now()
	if !c.running || c.serial != w.serial {
		w.serial = c.serial
		w.heap = heap
		w.spent = 0
		return ""
	}
	w.spent += min(gap, 200*time.Millisecond) // a longer gap means that the process was suspended
	switch {
	case heap > 2*w.heap+w.limits.memory: // garbage alone can double the heap
		return fmt.Sprintf("one call took more memory than the limit of %d MiB; look for a list or a string that keeps growing",
			w.limits.memory>>20)
	case w.spent > w.limits.time:
		return fmt.Sprintf("one call ran past the limit of %s; look for work on a huge list or number",
			text.Duration(w.limits.time))
	}
	return ""
}
