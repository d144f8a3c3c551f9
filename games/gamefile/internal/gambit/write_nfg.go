package gambit

import (
	"context"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/nashlab/nashlab/games"
)

// table is a game in normal form.
type table struct {
	actions [][]string // by player
	payoffs func(choices []int) []games.Number
}

// WriteNormal writes an .nfg file in the payoff version, the only one that OpenSpiel reads.
// A tree becomes its reduced normal form, with a whole plan for each action.
func WriteNormal(ctx context.Context, to io.Writer, game *games.Game, options WriteOptions) error {
	t, err := formOf(game).table()
	if err != nil {
		return err
	}
	w := newWriter(ctx, to, game, "NFG 1", options)
	w.actions(t.actions)
	choices := make([]int, len(t.actions))
	for more := true; more && !w.failed(); {
		if err := ctx.Err(); err != nil {
			return err
		}
		w.print(strings.Join(w.numbers(t.payoffs(choices)), " "))
		more = t.advance(choices)
		if choices[0] == 0 { // a line has all the first player's actions
			w.print("\n")
		} else {
			w.print("  ")
		}
	}
	return w.Flush()
}

// actions lists each player's actions, or only counts them, as OpenSpiel needs.
func (w *writer) actions(byPlayer [][]string) {
	counted := w.Portable || !slices.ContainsFunc(byPlayer, hasOwnNames)
	if !counted {
		w.warnOnce("OpenSpiel cannot read an .nfg file that names its actions; %s leaves the names out", portableOption)
	}
	w.print("{ ")
	for _, names := range byPlayer {
		if counted {
			w.print(strconv.Itoa(len(names)), " ")
		} else {
			w.print(list(w.labels(names)), " ")
		}
	}
	w.print("}\n\n")
}

// hasOwnNames reports whether any action is named otherwise than by its position, from 1.
func hasOwnNames(actions []string) bool {
	for i, name := range actions {
		if name != strconv.Itoa(i+1) {
			return true
		}
	}
	return false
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
