package gameref

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/games/gamefile"
	"github.com/nashlab/nashlab/internal/fault"
)

func TestFind(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, name := range []string{"rules.star", "kuhn", "plain"} {
		if err := os.WriteFile(name, nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	r := Resolver{Extra: []games.Definition{{Name: "duel", Aliases: []string{"决斗"}}, {Name: "Leduc"}}}
	type found struct {
		name, path, params string
		builtIn            bool
	}
	for typed, want := range map[string]found{
		"ECARD:win=1/2":              {name: "ecard", params: "win=1/2", builtIn: true},
		"波波攒：target=4":               {name: "bobozan", params: "target=4", builtIn: true},
		"kuhn":                       {name: "kuhn", builtIn: true},
		"决斗:shots=2":                 {name: "duel", params: "shots=2"},
		"leduc":                      {name: "Leduc"},
		"./kuhn":                     {path: "./kuhn"},
		"plain":                      {path: "plain"},
		"rules.star:odds=1/3,at=1:2": {path: "rules.star", params: "odds=1/3,at=1:2"},
		"rules.star：size=2":          {path: "rules.star", params: "size=2"},
		"missing.csv":                {path: "missing.csv"},
		`C:\games\r.star:size=2`:     {path: `C:\games\r.star`, params: "size=2"},
		"d:/games/table.csv":         {path: "d:/games/table.csv"},
	} {
		ref, err := r.Find(typed)
		if got := (found{ref.Definition.Name, ref.Path, ref.Params, ref.BuiltIn}); err != nil || got != want {
			t.Errorf("%s: got %+v, %v; want %+v", typed, got, err, want)
		}
	}
	hints := map[string]string{"ecrad:win=0.5": `"ecard"`, "duell": `"duel"`, "波波赞": `"波波攒"`, "": "choose from"}
	for typed, hint := range hints {
		if _, err := r.Find(typed); !fault.IsInput(err) || !strings.Contains(err.Error(), hint) {
			t.Errorf("%q: got %v, want the hint %s", typed, err, hint)
		}
	}
}

func TestPathsStartFromDirAndMayHoldColons(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "第一章：博弈.star")
	if err := os.WriteFile(path, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	for _, typed := range []string{"第一章：博弈.star:size=2", path + ":size=2"} {
		if ref, err := (Resolver{Dir: dir}).Find(typed); err != nil || ref.Path != path || ref.Params != "size=2" {
			t.Errorf("%s: got %+v, %v", typed, ref, err)
		}
	}
}

func TestPanicInRulesIsOneLine(t *testing.T) {
	var none []*games.Game
	build := func(context.Context, *games.Args, games.Options) (*games.Game, error) { return none[0], nil }
	r := Resolver{Extra: []games.Definition{{Name: "broken", Build: build}}}
	_, err := r.Open(t.Context(), "broken", gamefile.Options{})
	const want = "the rules of broken panicked at gameref_test.go:"
	if err == nil || !strings.HasPrefix(err.Error(), want) || strings.Contains(err.Error(), "\n") {
		t.Errorf("got %v", err)
	}
}
