package exact_test

import (
	"math"
	"strings"
	"testing"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/games/catalog"
	"github.com/nashlab/nashlab/games/exact"
)

// walk is a markov game in which nobody has a choice.
type walk struct {
	start games.Outcome[int]
	step  func(state int) games.Outcome[int]
}

func (w walk) Start() games.Outcome[int]               { return w.start }
func (walk) Actions(int, int) []string                 { return []string{"go"} }
func (w walk) Step(state, _, _ int) games.Outcome[int] { return w.step(state) }

func oddsOn(odds games.Number, likely, other games.Outcome[int]) games.Outcome[int] {
	return games.Chance(games.Branch[int]{Weight: odds, Outcome: likely},
		games.Branch[int]{Weight: games.Int(1), Outcome: other})
}

func TestWalksAtTheExtremesHaveTheirValue(t *testing.T) {
	three := games.End[int](games.Int(3))
	for name, rules := range map[string]walk{
		"over at once": {start: three},
		"1,200 heads in a row": {games.Go(0), func(heads int) games.Outcome[int] {
			if heads == 1200 {
				return three
			}
			return oddsOn(games.Int(1), games.Go(heads+1), games.Go(0))
		}},
	} {
		game, err := games.NewMarkov(t.Context(), rules, games.Options{})
		if err != nil {
			t.Fatal(err)
		}
		if e := game.Uniform().Evaluate(); !(math.Abs(e.Payoffs[0]-3) < 1e-12 && e.NashConv < 1e-12) {
			t.Errorf("%s: %+v", name, e)
		}
		s, err := exact.Solve(t.Context(), game, exact.Options{})
		if err != nil || !(s.Bounds[0] > 3-1e-9 && s.Bounds[1] < 3+1e-9) {
			t.Errorf("%s: %+v, %v", name, s, err)
		}
	}
}

func TestWalksBeyondFloatsAreRefused(t *testing.T) {
	huge := games.Int(1)
	for range 20 {
		huge = huge.Mul(games.Int(1e10))
	}
	for want, again := range map[string]games.Outcome[int]{
		"add up to more":   oddsOn(huge, games.Go(0, huge.Mul(games.Int(1e10))), games.End[int]()),
		"a chance of less": oddsOn(huge.Mul(huge), games.Go(0), games.End[int](games.Int(1))),
	} {
		_, err := games.NewMarkov(t.Context(), walk{games.Go(0), func(int) games.Outcome[int] { return again }},
			games.Options{})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestSolvingKeepsToTheMemoryLimit(t *testing.T) {
	solve := func(name string) (*exact.Solution, error) {
		game, err := catalog.Open(t.Context(), name, games.Options{MaxMemory: 1 << 20})
		if err != nil {
			t.Fatal(err)
		}
		return exact.Solve(t.Context(), game, exact.Options{})
	}
	for _, name := range []string{"ecard:citizens=1000", "random:rows=100,cols=100"} {
		if _, err := solve(name); err == nil || !strings.Contains(err.Error(), "Options.MaxMemory") {
			t.Errorf("%s: %v", name, err)
		}
	}
	if s, err := solve("leduc"); err != nil || !strings.Contains(s.Method, "CFR") || s.Bounds[1]-s.Bounds[0] > 1e-4 {
		t.Errorf("a tree must turn to the regret sweep: %+v, %v", s, err)
	}
}

func TestTinyPayoffsSurviveTinyChances(t *testing.T) {
	tiny := games.Int(1)
	for range 20 {
		tiny = tiny.Quo(games.Int(1e10))
	}
	rarely := func(state int) games.Outcome[int] { return oddsOn(tiny, games.End[int](tiny), games.Go(1-state)) }
	game, err := games.NewMarkov(t.Context(), walk{games.Go(0), rarely}, games.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if e := game.Uniform().Evaluate(); !(math.Abs(e.Payoffs[0]/1e-200-1) < 1e-12 && e.NashConv < 1e-212) {
		t.Errorf("play surely ends with 1e-200, but got %+v", e)
	}
}
