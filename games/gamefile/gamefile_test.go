package gamefile_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"golang.org/x/text/encoding/unicode"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/games/gamefile"
	"github.com/nashlab/nashlab/internal/fault"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, path string) *games.Game {
	t.Helper()
	options := gamefile.Options{Warn: func(message string) {
		if !strings.Contains(message, "read as zero-sum") {
			t.Error(message)
		}
	}}
	game, err := gamefile.Open(t.Context(), path, "", options)
	check(t, err)
	return game
}

func example(name string) string { return filepath.Join("..", "..", "examples", name) }

// Each equilibrium makes every player indifferent, which is easy to check on paper.
func TestExamplesHaveTheirEquilibria(t *testing.T) {
	for name, c := range map[string]struct{ probs, payoffs []float64 }{
		"penalty.csv": {
			[]float64{15. / 43, 8. / 43, 20. / 43, 117. / 258, 28. / 258, 113. / 258},
			[]float64{198.3 / 258, -198.3 / 258},
		},
		"stag-hunt.csv":  {[]float64{2. / 3, 1. / 3, 2. / 3, 1. / 3}, []float64{8. / 3, 8. / 3}},
		"volunteer.nfg":  {[]float64{0.5, 0.5, 0.5, 0.5, 0.5, 0.5}, []float64{3, 3, 3}},
		"inspection.efg": {[]float64{0.8, 0.2, 0.4, 0.6}, []float64{-2, 1.6}},
	} {
		strategy, err := open(t, example(name)).NewStrategy(c.probs)
		check(t, err)
		want := games.Evaluation{Payoffs: c.payoffs, BestResponse: c.payoffs, Gain: make([]float64, len(c.payoffs))}
		if diff := cmp.Diff(want, strategy.Evaluate(), cmpopts.EquateApprox(0, 1e-12)); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestEveryKindIsReadAsWindowsSavesIt(t *testing.T) {
	for _, name := range []string{"penalty.csv", "volunteer.nfg", "inspection.efg", "bobozan.star"} {
		data, err := os.ReadFile(example(name))
		check(t, err)
		encoder := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder()
		wide, err := encoder.String(strings.ReplaceAll(string(data), "\n", "\r\n"))
		check(t, err)
		path := filepath.Join(t.TempDir(), strings.ToUpper(name))
		check(t, os.WriteFile(path, []byte(wide), 0o600))
		if open(t, path).Digest() != open(t, example(name)).Digest() {
			t.Errorf("%s became another game", name)
		}
	}
}

func TestOpenRefuses(t *testing.T) {
	for _, c := range []struct{ name, content, params, want string }{
		{"empty.csv", "\n", "", "the file is empty"},
		{"book.xlsx", "PK\x03\x04", "", "save the sheet as CSV"},
		{"effort.gam", "2\n2 2\n1 2 3 4", "", ".xlsx), Gambit files (.nfg"},
		{"array.npy", "\x93NUMPY\x01\x00", "", ".xlsx), Gambit files (.nfg"},
		{"spec.yaml", "games: [kuhn]", "", "not a game file"},
		{"table.csv", "1,2", "x=1", "only a rules script"},
		{"gambit.txt", `NFG 1 R "" { }`, "", "line 1, column 12"},
	} {
		path := filepath.Join(t.TempDir(), c.name)
		check(t, os.WriteFile(path, []byte(c.content), 0o600))
		_, err := gamefile.Open(t.Context(), path, c.params, gamefile.Options{})
		if !fault.IsInput(err) || !strings.HasPrefix(err.Error(), path+": ") || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", c.name, err, c.want)
		}
	}
}

func TestErrorsNameOptionsThatAFrontEndCanRename(t *testing.T) {
	names := map[string]string{"gamefile.SaveStrategy": "<SaveStrategy>"}
	for _, option := range []string{"Cells", "Labels", "Encoding", "MaxMemory", "MaxStates"} {
		names["Options."+option] = "<" + option + ">"
	}
	const growing = `def start(p): return go((0, "x" * 5000))
def actions(p, state, player): return ["a"]
def step(p, state, a, b): return go((state[0] + 1, state[1]))`
	options := gamefile.Options{Options: games.Options{MaxMemory: 16 << 20}}
	for _, c := range []struct{ name, content, params, inGo, renamed string }{
		{"t.csv", "3,1;0,0", "", "Options.Cells pairs", "<Cells> pairs"},
		{"t.csv", "1,2", "labels=bothh", "unknown Options.Labels value", "unknown <Labels> value"},
		{"t.csv", "\xbc\xf4\xb5\xb6,1", "", "Options.Encoding gbk", "<Encoding> gbk"},
		{"g.nfg", `NFG 1 R "" { "A" "B" } { 9999 9999 }`, "", "Options.MaxMemory", "<MaxMemory>"},
		{"g.star", growing, "", "Options.MaxMemory (in step", "<MaxMemory> (in step"},
		{"s.json", "{}", "", "with gamefile.SaveStrategy", "with <SaveStrategy>"},
	} {
		path := filepath.Join(t.TempDir(), c.name)
		check(t, os.WriteFile(path, []byte(c.content), 0o600))
		var err error
		if c.name == "s.json" {
			_, err = gamefile.LoadStrategy(path, open(t, example("penalty.csv")), options)
		} else {
			_, err = gamefile.Open(t.Context(), path, c.params, options)
		}
		if err == nil || !strings.Contains(err.Error(), c.inGo) || strings.Contains(err.Error(), "--") {
			t.Fatalf("%s: got %v, want %q", c.name, err, c.inGo)
		}
		renamed := fault.Reword(err, names)
		if !strings.Contains(renamed, c.renamed) || strings.Contains(renamed, "Options.") {
			t.Errorf("%s: got %s, want %q", c.name, renamed, c.renamed)
		}
	}
}

func TestStrategiesLoadBackUnderAnyName(t *testing.T) {
	table := games.Table{Rows: []string{"石", "布", "剪"}, First: [][]games.Number{{{}}, {{}}, {{}}}}
	game, err := games.NewTable(t.Context(), table, games.Options{})
	check(t, err)
	for _, name := range []string{"s.json", "s.CSV", "s.tsv", "s"} {
		path := filepath.Join(t.TempDir(), name)
		check(t, gamefile.SaveStrategy(path, game.Uniform()))
		loaded, err := gamefile.LoadStrategy(path, game, gamefile.Options{})
		check(t, err)
		if diff := cmp.Diff(game.Uniform().Probs(), loaded.Probs()); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}
