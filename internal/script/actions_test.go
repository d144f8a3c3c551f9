package script

import (
	"fmt"
	"testing"

	"github.com/nashlab/nashlab/internal/engine"
)

func TestActionsAreReusedOnlyWhereTheyCannotDiffer(t *testing.T) {
	const rest = "\ndef start(p): return go(0)\ndef step(p, s, a, b): return end(0) if s else go(1)"
	for actions, want := range map[string]string{
		"def actions(p, s, player): return [player]":                             "[0][0][1][1]",
		"def actions(p, s, player): return [s]":                                  "[0][1][0][1]",
		"def actions(p, s, player): return [(s, 1)]":                             "[(0, 1)][(1, 1)][(0, 1)][(1, 1)]",
		"def actions(p, s, player): return (lambda: [s])()":                      "[0][1][0][1]",
		"def actions(*all): return [all[1]]":                                     "[0][1][0][1]",
		"def actions(p, s, player): return [9]\nactions = lambda p, s, who: [s]": "[0][1][0][1]",
	} {
		game, err := compileQuickly(t, actions+rest, "")
		if err != nil {
			t.Fatal(err)
		}
		got := ""
		for _, d := range engine.Unwrap(game).Decisions {
			got += fmt.Sprint(d.Actions)
		}
		if got != want {
			t.Errorf("%s gives %s, want %s", actions, got, want)
		}
	}
}
