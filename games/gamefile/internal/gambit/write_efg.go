package gambit

import (
	"context"
	"io"
	"strconv"
	"strings"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/internal/engine"
	"github.com/nashlab/nashlab/internal/fault"
	"github.com/nashlab/nashlab/internal/text"
)

// WriteTree writes an .efg file. Simultaneous moves become turns in which no
// player sees the earlier moves. A markov game must have no cycles.
func WriteTree(ctx context.Context, to io.Writer, game *games.Game, options WriteOptions) error {
	f := formOf(game)
	if err := f.checkTree(); err != nil {
		return err
	}
	w := &treeWriter{
		writer:      newWriter(ctx, to, game, "EFG 2", options),
		game:        engine.Unwrap(game),
		actionLists: map[*string]string{},
		outcomes:    map[string]int{},
	}
	w.sets = w.setLabels(w.game)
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
	game        *engine.Game
	sets        []string           // the label of each decision
	actionLists map[*string]string // as written, by the first of a list of actions, as decisions share their lists

	chanceSets  int
	outcomes    map[string]int // their numbers, by their payoffs as written
	lastOutcome int
}

// maxSharedOutcomes bounds the memory that is spent on giving equal payoffs one outcome.
const maxSharedOutcomes = 1 << 16

// decision writes a player's node in an information set, which is numbered from 1 for each player.
// It repeats the description of the set at each node, as not every reader lets that be left out.
func (w *treeWriter) decision(d *engine.Decision, set int, label string) {
	key := &d.Actions[0]
	if w.actionLists[key] == "" {
		w.actionLists[key] = list(w.labels(d.Actions))
	}
	w.print(`p "" `, strconv.Itoa(d.Player+1), " ", strconv.Itoa(set), " ", quote(label), " ", w.actionLists[key],
		" 0\n")
}

func (w *treeWriter) chance(names []string, probabilities []games.Number) {
	w.chanceSets++
	w.print(`c "" `, strconv.Itoa(w.chanceSets), ` "" { `)
	written := w.probabilities(probabilities)
	for i, label := range w.labels(names) {
		w.print(quote(label), " ", written[i], " ")
	}
	w.print("} 0\n")
}

func (w *treeWriter) terminal(payoffs []games.Number) {
	written := strings.Join(w.numbers(payoffs), ", ")
	outcome, known := w.outcomes[written]
	if !known {
		w.lastOutcome++
		outcome = w.lastOutcome
		if len(w.outcomes) < maxSharedOutcomes {
			w.outcomes[written] = outcome
		}
	}
	w.print(`t "" `, strconv.Itoa(outcome), ` "" { `, written, " }\n")
}
