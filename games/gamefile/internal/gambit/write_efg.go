package gambit

import (
	"context"
	"io"
	"strconv"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/internal/engine"
	"github.com/nashlab/nashlab/internal/fault"
	"github.com/nashlab/nashlab/internal/text"
)

// WriteTree writes an .efg file. Simultaneous moves become turns in which the later
// player does not see the earlier move. A markov game must have no cycles.
func WriteTree(ctx context.Context, to io.Writer, game *games.Game) error {
	f := formOf(game)
	if err := f.checkTree(); err != nil {
		return err
	}
	w := &treeWriter{writer: newWriter(ctx, to, game, "EFG 2")}
	w.print("\"\"\n\n") // an empty comment
	f.writeTree(w)
	return w.Flush()
}

// maxNodes bounds the tree that a game of another form is unrolled to.
const maxNodes = 10_000_000

func checkNodes(game string, nodes float64) error {
	if nodes > maxNodes {
		return fault.Inputf("as a tree, %s has %s nodes, more than the limit of %s; make the game smaller",
			game, shortCount(nodes), text.Short(maxNodes))
	}
	return nil
}

// treeWriter writes the nodes of an .efg file, one a line.
type treeWriter struct {
	*writer
	chanceSets int
}

// decision writes a player's node in an information set, which is numbered from 1 for each player.
// It repeats the description of the set at each node, as not every reader lets that be left out.
func (w *treeWriter) decision(d *engine.Decision, set int) {
	w.print(`p "" `, strconv.Itoa(d.Player+1), " ", strconv.Itoa(set), " ", quote(d.Name), " ", list(d.Actions), " 0\n")
}

func (w *treeWriter) chance(names []string, probabilities []games.Number) {
	w.chanceSets++
	w.print(`c "" `, strconv.Itoa(w.chanceSets), ` "" { `)
	for i, name := range names {
		w.print(quote(name), " ", probabilities[i].String(), " ")
	}
	w.print("} 0\n")
}

func (w *treeWriter) terminal(payoffs ...games.Number) {
	number, written, _ := w.outcome(payoffs)
	w.print(`t "" `, number, ` "" { `, written, " }\n")
}
