package play

import (
	"context"
	"fmt"
	"io"

	"github.com/nashlab/nashlab/games"
)

// Trace writes whole matches in which everyone follows the strategy: each state,
// move, chance event and payment. It gives up a match that goes on and on, and says so.
func Trace(ctx context.Context, w io.Writer, strategy games.Strategy, matches int64, seed uint64) error {
	for number := range matches {
		if err := ctx.Err(); err != nil {
			return err
		}
		t := newTranscript(strategy, seed, number)
		t.play(t.pick)
		fmt.Fprintf(w, "Match %d\n", number+1)
		if err := t.finish(w); err != nil {
			return err
		}
		fmt.Fprintln(w)
	}
	return nil
}
