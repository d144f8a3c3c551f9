package gambit

import (
	"bufio"
	"context"
	"io"
	"strconv"
	"strings"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/games/gamefile/internal/textfile"
	"github.com/nashlab/nashlab/internal/engine"
	"github.com/nashlab/nashlab/internal/fault"
)

// writer is what both formats share. After a failure it writes nothing more, and Flush reports it.
type writer struct {
	*bufio.Writer
	game     *engine.Game
	out      *limited
	numbers  []games.Number
	outcomes map[string]int // by their payoffs as written
}

// limited stops at an interruption, and before a file grows too large to be read back.
type limited struct {
	ctx  context.Context
	w    io.Writer
	size int
	err  error
}

func (l *limited) Write(p []byte) (n int, err error) {
	if l.size += len(p); l.size > textfile.MaxSize {
		l.err = fault.Inputf("the file would be larger than the limit of %d MiB; make the game smaller", textfile.MaxSize>>20)
	} else if l.err = l.ctx.Err(); l.err == nil {
		n, l.err = l.w.Write(p)
	}
	return n, l.err
}

func newWriter(ctx context.Context, to io.Writer, game *games.Game, format string) *writer {
	out := &limited{ctx: ctx, w: to}
	w := &writer{Writer: bufio.NewWriterSize(out, 64<<10), game: engine.Unwrap(game), out: out, outcomes: map[string]int{}}
	for _, x := range w.game.Numbers.Exact {
		w.numbers = append(w.numbers, games.FromRat(x))
	}
	w.print(format, " R ", quote(w.game.Name), " ", list(w.game.Players), "\n")
	return w
}

func (w *writer) print(texts ...string) {
	for _, text := range texts {
		_, _ = w.WriteString(text) // the error stays until Flush
	}
}

func (w *writer) failed() bool { return w.out.err != nil }

// outcome returns the number of the outcome with these payoffs, and the payoffs as written.
func (w *writer) outcome(payoffs []games.Number) (number, written string, isNew bool) {
	parts := make([]string, len(payoffs))
	for p, x := range payoffs {
		parts[p] = x.String()
	}
	written = strings.Join(parts, ", ")
	if isNew = w.outcomes[written] == 0; isNew {
		w.outcomes[written] = len(w.outcomes) + 1
	}
	return strconv.Itoa(w.outcomes[written]), written, isNew
}

// lookUp returns every player's payoff at a profile or an outcome.
func (w *writer) lookUp(payoff [][]int32, at int) []games.Number {
	payoffs := make([]games.Number, len(payoff))
	for p, ids := range payoff {
		payoffs[p] = w.numbers[ids[at]]
	}
	return payoffs
}

// quote doubles a backslash only where it would start an escape, as Gambit itself knows no escape but \".
func quote(text string) string {
	var b strings.Builder
	b.WriteByte('"')
	for i := range len(text) {
		if c := text[i]; c == '"' || c == '\\' && (i+1 == len(text) || text[i+1] == '"' || text[i+1] == '\\') {
			b.WriteByte('\\')
		}
		b.WriteByte(text[i])
	}
	b.WriteByte('"')
	return b.String()
}

func list(names []string) string {
	var b strings.Builder
	b.WriteString("{ ")
	for _, name := range names {
		b.WriteString(quote(name) + " ")
	}
	return b.String() + "}"
}
