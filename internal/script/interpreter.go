package script

import (
	"context"
	"fmt"
	"io"
	"runtime/metrics"
	"slices"
	"sync"
	"time"

	"go.starlark.net/starlark"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/internal/intern"
	"github.com/nashlab/nashlab/internal/text"
)

// maxPrints keeps a print in step from flooding the terminal.
const maxPrints = 1000

// machine runs a script's functions, one call at a time.
type machine struct {
	filename string
	limits   limits
	thread   *starlark.Thread
	log      io.Writer
	prints   int

	players int  // 0 until the top level has run
	merges  bool // equal states are merged, so the compiler keeps them all

	endings   [64]*outcome // those of small whole payoffs, made once
	fractions map[float64]games.Number
	numbers   []games.Number
	buffer    []byte
	long      intern.Index[state] // the states and observations that are large enough to count
	longBytes int64
	room      int64 // for those, in bytes; 0 if they no longer count

	newest      state // that go was given
	newestValue starlark.Value

	mu     sync.Mutex // guards what the watchdog reads
	latest call
}

// call is one call of a function of the script, or with no function its top level.
type call struct {
	serial   uint64
	function *starlark.Function
	args     starlark.Tuple
	running  bool
}

// mistake carries an error through the compiler, whose rules have no way to return one.
type mistake struct{ error }

func newMachine(filename string, limits limits, log io.Writer) *machine {
	m := &machine{filename: filename, limits: limits, log: log, fractions: map[float64]games.Number{}}
	m.thread = &starlark.Thread{Print: m.print, OnMaxSteps: func(thread *starlark.Thread) { thread.Cancel(m.outOfSteps()) }}
	m.thread.SetMaxExecutionSteps(limits.steps)
	return m
}

func (m *machine) outOfSteps() string {
	return fmt.Sprintf("one call ran past the limit of %s steps; look for a loop that never ends", text.Count(m.limits.steps))
}

func (m *machine) print(thread *starlark.Thread, message string) {
	switch m.prints++; {
	case m.prints <= maxPrints:
		fmt.Fprintf(m.log, "%s:%d: %s\n", text.Visible(m.filename), thread.CallFrame(1).Pos.Line, text.Visible(message))
	case m.prints == maxPrints+1:
		fmt.Fprintf(m.log, "%s: only the first %d prints are shown\n", text.Visible(m.filename), maxPrints)
	}
}

func (m *machine) begin(function *starlark.Function, args starlark.Tuple) {
	m.thread.Steps = 0
	m.mu.Lock()
	m.latest = call{m.latest.serial + 1, function, append(m.latest.args[:0], args...), true}
	m.mu.Unlock()
}

func (m *machine) finish() {
	m.mu.Lock()
	m.latest.running = false
	m.mu.Unlock()
}

func (m *machine) current() call {
	m.mu.Lock()
	defer m.mu.Unlock()
	c := m.latest
	c.args = slices.Clone(c.args) // the next call reuses them
	return c
}

// call runs a function of the script, and panics with a [mistake] if that fails.
func (m *machine) call(function *starlark.Function, args ...starlark.Value) starlark.Value {
	m.begin(function, args)
	result, err := starlark.Call(m.thread, function, m.latest.args, nil)
	m.finish()
	if err != nil {
		panic(mistake{m.explainRun(err)})
	}
	return result
}

// reject panics with a [mistake] about what the latest call returned.
func (m *machine) reject(format string, args ...any) {
	c := m.current()
	panic(mistake{m.errorAt(lineOf(c.function), "%s%s", fmt.Sprintf(format, args...), c.describe())})
}

type compiled struct {
	game *games.Game
	err  error
}

// watch runs build on a goroutine of its own, because the interpreter cannot be
// stopped inside a built-in function. One that is stuck there is left behind, and
// ends when the built-in does.
func (m *machine) watch(ctx context.Context, build func() (*games.Game, error)) (*games.Game, error) {
	done := make(chan compiled, 1)
	go func() {
		var result compiled
		defer func() {
			switch r := recover().(type) {
			case nil:
			case mistake:
				result.err = r.error
			default:
				c := m.current()
				result.err = m.errorAt(lineOf(c.function), "the script could not be run: %v%s", r, c.describe())
			}
			done <- result
		}()
		result.game, result.err = build()
	}()

	ticker := time.NewTicker(5 * time.Millisecond)
	defer ticker.Stop()
	dog := watchdog{limits: m.limits}
	for {
		select {
		case result := <-done:
			return result.game, result.err
		case <-ctx.Done():
			m.thread.Cancel("interrupted")
			return nil, ctx.Err()
		case <-ticker.C:
			c := m.current()
			if complaint := dog.check(c); complaint != "" {
				return m.stop(c, complaint, done)
			}
		}
	}
}

// stop ends a call. If the interpreter obeys soon, it knows the very line.
func (m *machine) stop(c call, complaint string, done <-chan compiled) (*games.Game, error) {
	m.thread.Cancel(complaint)
	select {
	case result := <-done:
		if result.err != nil {
			return nil, result.err
		}
	case <-time.After(250 * time.Millisecond):
	}
	return nil, m.errorAt(lineOf(c.function), "%s%s", complaint, c.describe())
}

// watchdog follows the time and the memory that one call takes.
type watchdog struct {
	limits  limits
	serial  uint64
	heap    uint64 // when the call was first seen
	checked time.Time
	spent   time.Duration
}

// check returns what is wrong with a call, if anything.
func (w *watchdog) check(c call) string {
	sample := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(sample)
	heap, gap := sample[0].Value.Uint64(), time.Since(w.checked)
	w.checked = time.Now()
	if !c.running || c.serial != w.serial {
		w.serial, w.heap, w.spent = c.serial, heap, 0
		return ""
	}
	w.spent += min(gap, 200*time.Millisecond) // a longer gap means that the process was suspended
	switch {
	case heap > 2*w.heap+w.limits.memory: // garbage alone can double the heap
		return fmt.Sprintf("one call took more memory than the limit of %d MiB; look for a list or a string that keeps growing", w.limits.memory>>20)
	case w.spent > w.limits.time:
		return fmt.Sprintf("one call ran past the limit of %s; look for work on a huge list or number", text.Duration(w.limits.time))
	}
	return ""
}
