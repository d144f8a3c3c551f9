package play

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/internal/engine"
	"github.com/nashlab/nashlab/internal/fault"
	"github.com/nashlab/nashlab/internal/parse"
	"github.com/nashlab/nashlab/internal/text"
)

// Session is a person in one seat, against a strategy in all the others.
type Session struct {
	Strategy games.Strategy
	Seat     int
	Matches  int64
	Seed     uint64

	In   io.Reader
	Out  io.Writer
	Echo bool // repeat each answer, as no terminal shows it
}

// FindSeat returns the player that a name, or a number from 1, stands for.
func FindSeat(game *games.Game, typed string) (int, error) {
	players := game.Players()
	if seat := slices.Index(players, typed); seat >= 0 {
		return seat, nil
	} else if seat := parse.Find(typed, players); seat >= 0 {
		return seat, nil
	}
	n, err := strconv.Atoi(typed)
	if err != nil {
		return 0, parse.Unknown("seat", typed, players)
	} else if n < 1 || n > len(players) {
		return 0, fault.Inputf("there is no seat %d; give a player's name, or a number from 1 to %d", n, len(players))
	}
	return n - 1, nil
}

// choice is one move by the person.
type choice struct {
	decision *engine.Decision
	action   int
}

// Play runs the matches. It ends early, without an error, when the person quits or the input ends.
func (s Session) Play(ctx context.Context) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	keys := newKeyboard(ctx, s.In, s.Out, s.Echo)
	// A move is judged by what it pays against these opponents, with the best play after it.
	reply := s.Strategy.BestResponse(s.Seat)
	values, _ := reply.ActionValues()

	var paid, lost float64
	var finished int64
	for number := range s.Matches {
		if err := ctx.Err(); err != nil {
			return err
		}
		fmt.Fprintf(s.Out, "\nMatch %d\n", number+1)
		t := newTable(s.Strategy, s.Seed, number)
		choices := s.playOne(t, keys)
		if keys.err != nil {
			return keys.err
		}
		if t.game.Markov == nil && !t.stopped {
			fmt.Fprintln(s.Out, "\nWhat happened")
		} else if t.game.Markov == nil {
			t.lines = nil
		}
		if err := t.flush(s.Out, true); err != nil {
			return err
		}
		cost := s.review(t, choices, values)
		if keys.left {
			break
		}
		if !t.stopped {
			fmt.Fprintf(s.Out, "\nYou got %s, and your moves cost you %s.\n", text.Number(t.totals[s.Seat]), text.Number(cost))
			finished, paid, lost = finished+1, paid+t.totals[s.Seat], lost+cost
		}
	}
	if finished > 1 {
		fmt.Fprintf(s.Out, "\nIn %d matches you got %s a match, and your moves cost you %s a match.\n", finished, text.Number(paid/float64(finished)), text.Number(lost/float64(finished)))
	}
	if finished > 0 {
		best := reply.Evaluate().Payoffs[s.Seat]
		fmt.Fprintf(s.Out, "The best play in your seat gets %s a match on average.\n", text.Number(tidy(best, s.Strategy.Game())))
	}
	return nil
}

// playOne shows the person only what their seat may see: in a markov game all that
// has been played, and in the other forms nothing but the name of their decision.
func (s Session) playOne(t *table, keys *keyboard) (choices []choice) {
	t.play(func(d *engine.Decision) int {
		if d.Player != s.Seat || len(d.Actions) == 1 {
			return t.pick(d)
		}
		if t.game.Markov != nil {
			_ = t.flush(s.Out, false) // the last flush of the match reports a failure
		} else if t.game.Tree != nil {
			fmt.Fprintf(s.Out, "  You see: %s\n", text.Visible(d.Name))
		}
		action := keys.ask(d.Actions)
		if t.drawn = 0; action >= 0 {
			choices = append(choices, choice{d, action})
		}
		return action
	})
	return choices
}

// review prints what each move cost, and returns the total.
func (s Session) review(t *table, choices []choice, values []float64) (total float64) {
	if len(choices) == 0 {
		return 0
	}
	rows := text.Table{Header: []string{"Decision", "Your move", "Cost", "Best", "The computer would play"}, Align: "llrll"}
	for _, c := range choices {
		worth := c.decision.Of(values)
		var best, mix []string
		most := slices.Max(worth)
		for a, name := range c.decision.Actions {
			if tidy(most-worth[a], s.Strategy.Game()) == 0 {
				best = append(best, name)
			}
			if chance := c.decision.Of(t.strategy)[a]; chance >= 0.0005 {
				mix = append(mix, name+" "+text.Percent(chance))
			}
		}
		cost := tidy(most-worth[c.action], s.Strategy.Game())
		total += cost
		rows.Add(c.decision.Name, c.decision.Actions[c.action], text.Digits(cost, 4), some(best, 4), some(mix, 4))
	}
	fmt.Fprintln(s.Out, "\nWhat your moves cost, on average against these opponents")
	for line := range strings.Lines(rows.String()) {
		fmt.Fprint(s.Out, "  ", line)
	}
	return total
}

// tidy drops what is only the solver's tolerance.
func tidy(x float64, game *games.Game) float64 {
	if max(x, -x) < 1e-7*game.PayoffRange() {
		return 0
	}
	return x
}

func some(items []string, most int) string {
	if len(items) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(items[:most], ", "), len(items)-most)
	}
	return strings.Join(items, ", ")
}
