package agents

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/games/gamefile"
	"github.com/nashlab/nashlab/internal/fault"
	"github.com/nashlab/nashlab/internal/gameref"
	"github.com/nashlab/nashlab/sim"
)

func openGame(t testing.TB, name string) *games.Game {
	t.Helper()
	game, err := gameref.Resolver{}.Open(t.Context(), name, gamefile.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return game
}

func writeScript(t testing.TB, source string) (path string) {
	t.Helper()
	path = filepath.Join(t.TempDir(), "a.star")
	if err := os.WriteFile(path, []byte(source), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func tryPlay(t testing.TB, game *games.Game, matches int64, options Options, names ...string) (*sim.Result, error) {
	var seats []sim.Contestant
	for _, name := range names {
		seat, err := Open(t.Context(), game, name, options)
		if err != nil {
			return nil, err
		}
		seats = append(seats, seat)
	}
	return sim.Play(t.Context(), game, seats, sim.Options{Matches: matches, Seed: 1})
}

func play(t testing.TB, game string, matches int64, names ...string) *sim.Result {
	t.Helper()
	result, err := tryPlay(t, openGame(t, game), matches, Options{AllowExec: true}, names...)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestIDsAreEqualJustWherePlayIs(t *testing.T) {
	const source = "params = {'n': 1}\ndef act(p, view): return 'defect'\n"
	script := writeScript(t, source)
	game := openGame(t, "pd@repeated:rounds=3")
	var ids []string
	for _, alike := range [][]string{
		{"tit-for-tat", "TFT", "generous:forgive=0"},
		{"defect", "memory-one:first=0,cc=0,cd=0,dc=0,dd=0"},
		{"mcts", "mcts:simulations=1k"},
		{"mcts:simulations=5"},
		{script, writeScript(t, source) + ":n=1"},
		{script + ":n=2"},
		{writeScript(t, strings.Replace(source, "defect", "cooperate", 1))},
		{"exec:bot 'a'", "exec: bot  a"},
	} {
		for i, name := range alike {
			c, err := Open(t.Context(), game, name, Options{AllowExec: true})
			if err != nil {
				t.Fatal(err)
			}
			if i == 0 {
				ids = append(ids, c.ID)
			}
			if slices.Index(ids, c.ID) != len(ids)-1 || c.External != strings.HasPrefix(name, "exec:") {
				t.Errorf("%s is %+v, after the IDs %q", name, c, ids)
			}
		}
	}
}

func TestMistakesInNames(t *testing.T) {
	game := openGame(t, "kuhn")
	for name, want := range map[string]string{
		"mtcs":               `did you mean "mcts"`,
		"mcts":               "hides something",
		"mcts:simulations=0": "at least 1",
		"grim":               "a repeated game",
		"absent.star":        "absent.star: ",
		"bot.py":             "exec:python3 bot.py",
		"exec:":              "needs a command",
		"exec:bot 'a":        "cannot be split",
		"exec:bot":           "Options.AllowExec",
	} {
		_, err := Open(t.Context(), game, name, Options{})
		if !fault.IsInput(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", name, err, want)
		}
	}
}
