package gambit

import (
	"bufio"
	"context"
	"io"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/internal/fault"
	"github.com/nashlab/nashlab/internal/text"
	"github.com/nashlab/nashlab/internal/textfile"
)

// WriteOptions say what to do where a game does not fit what Gambit or OpenSpiel can read.
type WriteOptions struct {
	Portable bool        // give up what either cannot read, rather than warn of it
	Warn     func(error) // not nil; a warning is an error so that it can name an option
}

const portableOption = fault.Option("Portable")

// writer is what both formats share. After a failure it writes nothing more, and Flush reports it.
type writer struct {
	*bufio.Writer
	WriteOptions
	out    *limitedWriter
	warned map[string]bool // by the format of the message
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
func newWriter(ctx context.Context, to io.Writer, game *games.Game, format string, options WriteOptions) *writer {
	out := &limitedWriter{ctx: ctx, w: to}
	w := &writer{Writer: bufio.NewWriterSize(out, 64<<10), WriteOptions: options, out: out, warned: map[string]bool{}}
	w.print(format, " R ", quote(w.label(game.Name())), " ", list(w.playerLabels(game.Players())), "\n")
	return w
}

func (w *writer) print(texts ...string) {
	for _, s := range texts {
		_, _ = w.WriteString(s) // the error stays until Flush
	}
}

func (w *writer) failed() bool { return w.out.err != nil }

// warnOnce gives the first warning of each kind.
func (w *writer) warnOnce(format string, args ...any) {
	if !w.warned[format] {
		w.warned[format] = true
		w.Warn(fault.Inputf(format, args...))
	}
}

// shortCount writes a count for a message. It may have overflowed to infinity.
func shortCount(n float64) string { return text.Short(min(n, 1e300)) }
