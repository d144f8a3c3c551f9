// Package play steps through single matches by a game's rules, for a person to read or to take part in.
package play

import (
	"fmt"
	"io"
	"strings"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/internal/num/random"
	"github.com/nashlab/nashlab/internal/text"
	"github.com/nashlab/nashlab/sim"
)

// maxMoves is how many moves in a row are drawn before a match is given up, as play can be endless.
const maxMoves = 1000

// transcript is one match under way. It writes what happens as lines for people.
type transcript struct {
	referee *sim.Referee
	match   *games.Match // the referee's
	players []string
	form    games.Form
	stream  *random.Stream

	lines    []string
	payments int
	drawn    int   // moves since a person last chose
	stopped  bool  // before the rules ended the match
	err      error // of an agent
}

func newTranscript(game *games.Game, referee *sim.Referee, seed uint64, number int64) *transcript {
	return &transcript{
		referee: referee,
		match:   referee.Match(),
		players: game.DisplayNames(),
		form:    game.Form(),
		stream:  random.New(seed, "single match", number),
	}
}

// play runs the match, and returns an agent's error. Choose returns a mover's action, or a negative number to stop.
func (t *transcript) play(choose func(player int) int) error {
	if err := t.referee.Start(t.stream); err != nil {
		return err
	}
	discounted := false // the last step was a discount, which pays nothing even when it ends the match
	for !t.stopped {
		if rewards := t.match.Rewards(); rewards != nil && !discounted {
			t.payments++
			t.add("  " + t.byPlayer(rewards))
		}
		discounted = t.match.Discounting()
		switch {
		case t.match.Over():
			return t.referee.End()
		case t.match.Chance() != nil:
			t.draw()
		default:
			t.move(choose)
		}
	}
	if t.err != nil {
		return t.err
	}
	return t.referee.End()
}

// pick asks the agent in a mover's seat.
func (t *transcript) pick(player int) int {
	if t.match.Waits(player) {
		t.stream.Uint64() // see pass
	}
	action, err := t.referee.Act(player)
	if err != nil {
		t.err = err
		return -1
	}
	return t.count(action)
}

// pass makes a person's only possible move. Every move that no person chooses takes a random number, even a forced
// one: otherwise a seed would show other matches than in the first release.
func (t *transcript) pass() int {
	t.stream.Uint64()
	return t.count(0)
}

// count returns a move that no person chose, or -1 after too many of them.
func (t *transcript) count(action int) int {
	t.drawn++
	if t.drawn > maxMoves {
		return -1
	}
	return action
}

func (t *transcript) add(line string) { t.lines = append(t.lines, line) }

func (t *transcript) draw() {
	probs := t.match.Chance()
	branch := t.stream.Pick(probs)
	if name := t.match.BranchName(branch); name != "" {
		t.add(fmt.Sprintf("  chance: %s (%s)", name, text.Percent(probs[branch])))
	} else if len(probs) > 1 {
		t.add(fmt.Sprintf("  chance: branch %d of %d (%s)", branch+1, len(probs), text.Percent(probs[branch])))
	}
	t.referee.Follow(branch)
}

// move writes no action down until all movers have chosen, since they move at the same time.
func (t *transcript) move(choose func(player int) int) {
	if state := t.match.StateName(); state != "" {
		t.add("State: " + state)
	}
	var actions []int
	for _, player := range t.match.Movers() {
		action := choose(player)
		if action < 0 {
			t.stopped = true
			return
		}
		actions = append(actions, action)
	}
	for i, player := range t.match.Movers() {
		who := t.players[player]
		if t.form == games.Tree {
			who += " [" + t.match.DecisionName(player) + "]"
		}
		if !t.match.Waits(player) {
			t.add("  " + who + ": " + t.match.Actions(player)[actions[i]])
		}
	}
	t.referee.Step(actions...)
}

func (t *transcript) byPlayer(payoffs []float64) string {
	parts := make([]string, len(payoffs))
	for p, x := range payoffs {
		parts[p] = t.players[p] + " gets " + text.Number(x)
	}
	return strings.Join(parts, ", ")
}

// finish writes the remaining lines, and how the match ended.
func (t *transcript) finish(w io.Writer) error {
	switch {
	case t.drawn > maxMoves:
		t.add(fmt.Sprintf("Stopped after %d moves, with no end in sight. So far: %s",
			maxMoves, t.byPlayer(t.match.Payoffs())))
	case t.stopped:
		t.add("Left unfinished.")
	case t.payments != 1:
		t.add("In all: " + t.byPlayer(t.match.Payoffs()))
	}
	return t.flush(w)
}

// flush writes the lines so far.
func (t *transcript) flush(w io.Writer) error {
	var b strings.Builder
	for _, line := range t.lines {
		b.WriteString("  " + text.Visible(line) + "\n")
	}
	t.lines = nil
	_, err := io.WriteString(w, b.String())
	return err
}
