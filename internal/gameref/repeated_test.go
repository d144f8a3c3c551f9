package gameref

import (
	"os"
	"strings"
	"testing"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/internal/fault"
)

func TestFindRepeated(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, name := range []string{"me@work.star", "old@repeated", "g.star"} {
		if err := os.WriteFile(name, nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	r := Resolver{Extra: []games.Definition{{Name: "duel", Params: []games.Param{{Name: "rounds"}, {Name: "aim"}}}}}
	for typed, want := range map[string]string{
		"PD@Repeated：rounds=3":                     "prisoners-dilemma@repeated:rounds=3",
		"cournot:firms=3@repeated,rounds=2,cost=1": "cournot:firms=3,cost=1@repeated:rounds=2",
		"duel:rounds=2@repeated:aim=1,rounds=3":    "duel:rounds=2,aim=1@repeated:rounds=3",
		"me@work.star:n=2@repeated:rounds=2,m=3":   "me@work.star:n=2,m=3@repeated:rounds=2",
		"g.star@repeated:delta=0.9":                "g.star@repeated:delta=0.9",
		"old@repeated@repeated:rounds=2":           "old@repeated@repeated:rounds=2",
	} {
		if ref, err := r.Find(typed); err != nil || !ref.Repeated || ref.BuiltIn || ref.String() != want {
			t.Errorf("%s: got %s, %v", typed, ref, err)
		}
	}
	for _, typed := range []string{"me@work.star", "old@repeated:n=2", "a@repeated/b.csv", "g.star:mail=me@home"} {
		if ref, err := r.Find(typed); err != nil || ref.Repeated || ref.String() != typed {
			t.Errorf("%s: got %+v, %v", typed, ref, err)
		}
	}
	for typed, hint := range map[string]string{
		"pd@repeat:rounds=2": `"@repeated"`, "curnot@repeated": `"cournot"`, "pd@repeated@repeated": "again",
	} {
		if _, err := r.Find(typed); !fault.IsInput(err) || !strings.Contains(err.Error(), hint) {
			t.Errorf("%s: got %v, want the hint %s", typed, err, hint)
		}
	}
}
