package templates

import (
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/nashlab/nashlab/games/exact"
	"github.com/nashlab/nashlab/games/gamefile"
	"github.com/nashlab/nashlab/internal/fault"
)

func TestTemplatesSolveToAnswersFoundByHand(t *testing.T) {
	for _, c := range []struct {
		name, kind, params string
		first              float64 // the first player's payoff in some equilibrium
	}{
		{"a.star", "", "kicks=1", 2*0.3 - 1}, // a goal has the chance 0.9·0.45/(0.9+0.45)
		{"a.star", "simultaneous", "", 2*(0.3*0.3*0.3+3*0.3*0.3*0.7) - 1},
		{"a.star", "turns", "", 1},
		{"a.star", "turns", "stones=12", -1},  // a multiple of four is lost
		{"a.star", "hidden", "", 0.4 * 3 / 3}, // the buyer buys one time in three, which just pays for the polish
		{"a.star", "one-move", "", 25},        // Cournot: quantities 5 and 2
		{"a.CSV", "", "", 4}, {"a.tsv", "", "", 4},
	} {
		path := filepath.Join(t.TempDir(), c.name)
		if _, err := Write(path, c.kind); err != nil {
			t.Fatal(err)
		}
		game, err := gamefile.Open(t.Context(), path, c.params,
			gamefile.Options{Warn: func(message string) { t.Error(message) }})
		if err != nil {
			t.Fatal(err)
		}
		solution, err := exact.Solve(t.Context(), game, exact.Options{})
		if err != nil {
			t.Fatal(err)
		}
		var payoffs []float64
		found := false
		for _, e := range solution.Equilibria {
			payoffs = append(payoffs, e.Payoffs[0])
			found = found || math.Abs(e.Payoffs[0]-c.first) < 1e-9
		}
		if !found {
			t.Errorf("%+v: the equilibria pay %v", c, payoffs)
		}
	}
}

func TestRefusals(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("mine.star", []byte("precious"), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, c := range [][3]string{
		{"mine.star", "", "exists already"},
		{"mine", "", "must end in .star"},
		{"mine.csv", "turns", "--kind is for scripts"},
		{"other.star", "truns", `did you mean "turns"`},
		{"absent/mine.star", "", "no folder absent"},
	} {
		if _, err := Write(c[0], c[1]); !fault.IsInput(err) || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%q: %v", c, err)
		}
	}
	entries, _ := os.ReadDir(".")
	if data, _ := os.ReadFile("mine.star"); string(data) != "precious" || len(entries) != 1 {
		t.Errorf("the file holds %q, and the folder %v", data, entries)
	}
}
