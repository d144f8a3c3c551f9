// Package play plays single matches by a game's uncompiled rules, for a person
// to read or to take part in.
package play

import (
	"fmt"
	"io"
	"strings"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/internal/engine"
	"github.com/nashlab/nashlab/internal/num/random"
	"github.com/nashlab/nashlab/internal/text"
)

// maxMoves is how many moves in a row are drawn before a match is given up, as play can be endless.
const maxMoves = 1000

// table is one match under way. It writes what happens as lines for people.
type table struct {
	game     *engine.Game
	strategy []float64
	stream   *random.Stream

	lines    []string
	totals   []float64
	payments int
	drawn    int  // moves since a person last chose
	stopped  bool // before the rules ended the match

	first string // in a markov game, the first player's move, kept back until the second has moved
}

func newTable(strategy games.Strategy, seed uint64, number int64) *table {
	game := engine.Unwrap(strategy.Game())
	return &table{game: game, strategy: strategy.Probs(), stream: random.New(seed, "single match", number), totals: make([]float64, len(game.Players))}
}

// play runs the match. Choose returns an action, or a negative number to stop.
func (t *table) play(choose func(d *engine.Decision) int) {
	t.game.Replay(engine.Table{See: t.see, Draw: t.draw, Pay: t.pay, Move: func(decision int) int {
		d := &t.game.Decisions[decision]
		action := choose(d)
		if t.stopped = action < 0; !t.stopped {
			t.move(d, action)
		}
		return action
	}})
}

// pick draws an action from the strategy.
func (t *table) pick(d *engine.Decision) int {
	if t.drawn++; t.drawn > maxMoves {
		return -1
	}
	return t.stream.Pick(d.Of(t.strategy))
}

func (t *table) see(state string) { t.lines = append(t.lines, "State: "+state) }

func (t *table) draw(names []string, odds []float64) int {
	i := t.stream.Pick(odds)
	if name := names[i]; name != "" {
		t.lines = append(t.lines, fmt.Sprintf("  chance: %s (%s)", name, text.Percent(odds[i])))
	} else if len(odds) > 1 {
		t.lines = append(t.lines, fmt.Sprintf("  chance: branch %d of %d (%s)", i+1, len(odds), text.Percent(odds[i])))
	}
	return i
}

func (t *table) move(d *engine.Decision, action int) {
	line := "  " + t.game.Players[d.Player]
	if t.game.Tree != nil {
		line += " [" + d.Name + "]"
	}
	line += ": " + d.Actions[action]
	if t.game.Markov == nil {
		t.lines = append(t.lines, line)
		return
	}
	if len(d.Actions) == 1 && d.Actions[0] == "wait" { // it is the other's turn
		line = ""
	}
	if d.Player == 0 {
		t.first = line
		return
	}
	for _, line := range []string{t.first, line} {
		if line != "" {
			t.lines = append(t.lines, line)
		}
	}
}

func (t *table) pay(payoffs []float64) {
	for p, x := range payoffs {
		t.totals[p] += x
	}
	t.payments++
	t.lines = append(t.lines, "  "+t.byPlayer(payoffs))
}

func (t *table) byPlayer(payoffs []float64) string {
	parts := make([]string, len(payoffs))
	for p, x := range payoffs {
		parts[p] = t.game.Players[p] + " gets " + text.Number(x)
	}
	return strings.Join(parts, ", ")
}

// flush writes the lines so far, and how the match ended if it has.
func (t *table) flush(w io.Writer, over bool) error {
	switch {
	case !over:
	case t.drawn > maxMoves:
		t.lines = append(t.lines, fmt.Sprintf("Stopped after %d moves, with no end in sight. So far: %s", maxMoves, t.byPlayer(t.totals)))
	case t.stopped:
		t.lines = append(t.lines, "Left unfinished.")
	case t.payments > 1:
		t.lines = append(t.lines, "In all: "+t.byPlayer(t.totals))
	}
	var b strings.Builder
	for _, line := range t.lines {
		b.WriteString("  " + text.Visible(line) + "\n")
	}
	t.lines = nil
	_, err := io.WriteString(w, b.String())
	return err
}
