package agents

import (
	"math"
	"strings"
	"testing"

	"github.com/nashlab/nashlab/internal/fault"
)

// The game remembers nothing, so only the history can make the script copy the other's move as it came out.
func TestAScriptedTitForTatEarnsWhatTheStrategyIsExpectedTo(t *testing.T) {
	script := writeScript(t, `def act(p, view): return view.history[-1][1] if view.history else "deny"`)
	want := play(t, "pd@repeated:rounds=6,noise=0.2", 1, "tit-for-tat", "tit-for-tat").Expected.Payoffs
	got := play(t, "pd@repeated:rounds=6,noise=0.2,memory=0", 2000, script, script)
	for p, mean := range got.Mean {
		if math.Abs(mean-want[p]) > 4*got.Stderr[p] {
			t.Errorf("player %d gets %v ± %v, want %v", p, mean, got.Stderr[p], want[p])
		}
	}
}

func TestAScriptMixesByItsWeights(t *testing.T) {
	script := writeScript(t, `def act(p, view): return {"paper": 3, "Scissors": 1.0, "absent": 0}`)
	rock := writeScript(t, `def act(p, view): return "rock"`)
	if got := play(t, "rps", 4000, script, rock); math.Abs(got.WinRate[0]-0.75) > 0.03 || got.DrawRate[0] > 0 {
		t.Errorf("%+v", got)
	}
}

func TestOutsideARepeatedGameHistoryHasTheAgentsOwnMoves(t *testing.T) {
	script := writeScript(t, `
def act(p, view):
    if view.history:
        fail("player", view.player, "after", len(view.history), view.history[0][0] in view.decision, view.history[0][1])
    return "pass"`)
	_, err := tryPlay(t, openGame(t, "kuhn"), 50, Options{}, script, "uniform")
	if err == nil || !strings.Contains(err.Error(), "player 0 after 1 True pass") {
		t.Error(err)
	}
}

func TestMistakesInScripts(t *testing.T) {
	const act = "def act(p, view):\n    "
	for source, want := range map[string]string{
		"def start(p): pass":                      "an agent defines act(p, view)",
		"def act(view): pass":                     "a.star:1: act has the wrong arguments",
		"import random":                           "return a dict of weights",
		act + "pass":                              "but returned None",
		act + "return 0":                          `unknown action "0"`,
		act + "return 'rokc'":                     `did you mean "rock"`,
		act + "return {'rock': -1}":               "from 0 up",
		act + "return {'rock': 0}":                "positive and finite sum",
		act + "return view.histroy":               "a.star:2: ",
		act + "return max(range(pow(10, 15)))":    "limit",
		"seen = []\n" + act + "seen.append(view)": "work from view.history",
	} {
		_, err := tryPlay(t, openGame(t, "rps"), 1, Options{}, writeScript(t, source), "uniform")
		if !fault.IsInput(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", source, err, want)
		}
	}
}

func BenchmarkScriptedMove(b *testing.B) {
	script := writeScript(b, `def act(p, view): return view.history[-1][1] if view.history else "deny"`)
	play(b, "pd@repeated:rounds=100", int64(b.N/100+1), script, "grim")
}
