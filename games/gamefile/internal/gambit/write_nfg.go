package gambit

import (
	"context"
	"io"
	"strings"

	"github.com/nashlab/nashlab/games"
)

// table is a game in normal form.
type table struct {
	actions [][]string // by player
	payoffs func(choices []int) []games.Number
}

// WriteNormal writes an .nfg file in the outcome version, which has the actions' names.
// A tree becomes its reduced normal form, with a whole plan for each action.
func WriteNormal(ctx context.Context, to io.Writer, game *games.Game) error {
	t, err := formOf(game).table()
	if err != nil {
		return err
	}
	w := newWriter(ctx, to, game, "NFG 1")
	w.print("\n{ ")
	for _, names := range t.actions {
		w.print(list(names), "\n")
	}
	w.print("}\n\"\"\n\n{\n")

	// The list of outcomes is written as they turn up. The outcome of each profile follows it.
	var profiles strings.Builder
	choices := make([]int, len(t.actions))
	for more := true; more && !w.failed() && ctx.Err() == nil; {
		number, written, isNew := w.outcome(t.payoffs(choices))
		if isNew {
			w.print(`{ "" `, written, " }\n")
		}
		more = t.advance(choices)
		if choices[0] == 0 { // a line has all the first player's actions
			profiles.WriteString(number + "\n")
		} else {
			profiles.WriteString(number + " ")
		}
	}
	w.print("}\n", profiles.String())
	return w.Flush()
}

// advance steps to the next profile, with the first player's action changing fastest.
// After the last it returns false, and choices are the first again.
func (t table) advance(choices []int) bool {
	for player := range choices {
		choices[player]++
		if choices[player] < len(t.actions[player]) {
			return true
		}
		choices[player] = 0
	}
	return false
}
