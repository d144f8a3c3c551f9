package gambit

import (
	"bufio"
	"context"
	"io"
	"strconv"
	"strings"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/games/gamefile/internal/textfile"
	"github.com/nashlab/nashlab/internal/fault"
	"github.com/nashlab/nashlab/internal/text"
)

// writer is what both formats share. After a failure it writes nothing more, and Flush reports it.
type writer struct {
	*bufio.Writer
	out      *limitedWriter
	outcomes map[string]int // by their payoffs as written
}

// limitedWriter stops at an interruption, and before a file grows too large to be read back.
type limitedWriter struct {
	ctx  context.Context
	w    io.Writer
	size int
	err  error
}

func (l *limitedWriter) Write(p []byte) (n int, err error) {
	l.size += len(p)
	switch {
	case l.size > textfile.MaxSize:
		l.err = fault.Inputf("the file would be larger than the limit of %d MiB; make the game smaller", textfile.MaxSize>>20)
	case l.ctx.Err() != nil:
		l.err = l.ctx.Err()
	default:
		n, l.err = l.w.Write(p)
	}
	return n, l.err
}

// newWriter starts a file with its format, such as "NFG 1", the game's name and the players.
func newWriter(ctx context.Context, to io.Writer, game *games.Game, format string) *writer {
	out := &limitedWriter{ctx: ctx, w: to}
	w := &writer{Writer: bufio.NewWriterSize(out, 64<<10), out: out, outcomes: map[string]int{}}
	w.print(format, " R ", quote(game.Name()), " ", list(game.Players()), "\n")
	return w
}

func (w *writer) print(texts ...string) {
	for _, s := range texts {
		_, _ = w.WriteString(s) // the error stays until Flush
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
	isNew = w.outcomes[written] == 0
	if isNew {
		w.outcomes[written] = len(w.outcomes) + 1
	}
	return strconv.Itoa(w.outcomes[written]), written, isNew
}

// shortCount writes a count for a message. It may have overflowed to infinity.
func shortCount(n float64) string { return text.Short(min(n, 1e300)) }

// quote doubles a backslash only where it would start an escape, as Gambit itself knows no escape but \".
func quote(s string) string {
	var b strings.Builder
	b.WriteByte('"')
	for i := range len(s) {
		startsEscape := s[i] == '\\' && (i+1 == len(s) || s[i+1] == '"' || s[i+1] == '\\')
		if s[i] == '"' || startsEscape {
			b.WriteByte('\\')
		}
		b.WriteByte(s[i])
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
