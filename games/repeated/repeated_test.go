package repeated_test

import (
	"context"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strings"
	"testing"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/games/catalog"
	"github.com/nashlab/nashlab/games/explain"
	"github.com/nashlab/nashlab/games/gametest"
	"github.com/nashlab/nashlab/games/repeated"
	"github.com/nashlab/nashlab/internal/fault"
)

// table is a game of two players, with both payoffs of each cell in turn.
type table struct {
	rows, columns []string
	payoffs       []int
}

func (t table) Actions(player int) []string { return [][]string{t.rows, t.columns}[player] }

func (t table) Payoffs(choices []int) []games.Number {
	cell := 2 * (choices[0]*len(t.columns) + choices[1])
	return []games.Number{games.Int(t.payoffs[cell]), games.Int(t.payoffs[cell+1])}
}

var tables = map[string]table{
	"axelrod":   {[]string{"C", "D"}, []string{"C", "D"}, []int{3, 3, 0, 5, 5, 0, 1, 1}},
	"reordered": {[]string{"C", "D"}, []string{"D", "C"}, []int{0, 5, 3, 3, 1, 1, 5, 0}},
	"lopsided":  {[]string{"up", "down"}, []string{"left", "right"}, []int{3, 4, 0, 5, 5, 0, 1, 1}},
	"hawk-dove": {[]string{"H", "D"}, []string{"H", "D"}, []int{-1, -1, 4, 0, 0, 4, 2, 2}},
	"stuck":     {[]string{"only"}, []string{"a", "b", "c"}, []int{1, 0, 2, 3, 6, 0}},
}

// build repeats one of the tables or a built-in game, written as "stage@params".
func build(t testing.TB, typed string, options games.Options) (*games.Game, error) {
	t.Helper()
	name, params, _ := strings.Cut(typed, "@")
	stage, err := catalog.Open(t.Context(), name, games.Options{})
	if rules, ok := tables[name]; ok {
		stage, err = games.NewNormal(t.Context(), rules, games.Options{Name: name})
	}
	if err != nil {
		t.Fatal(err)
	}
	return repeated.New(t.Context(), stage, params, options)
}

func open(t testing.TB, typed string) *games.Game {
	t.Helper()
	game, err := build(t, typed, games.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return game
}

func named(t testing.TB, game *games.Game, name string) games.Strategy {
	t.Helper()
	strategy, err := repeated.Strategy(game, name)
	if err != nil {
		t.Fatal(err)
	}
	return strategy
}

var shapes = []string{
	"axelrod@rounds=1", "axelrod@rounds=5,memory=2,noise=0.1", "axelrod@rounds=3,memory=99", "axelrod@discount=0",
	"axelrod@discount=1/2,memory=0", "axelrod@rounds=3,memory=0,discount=1/2", "rps@discount=0.9,memory=2",
	"stuck@discount=1/2,noise=0.3,memory=2", "cournot:firms=3,step=6@discount=1/2,noise=0.1",
}

func TestStatesHoldTheMovesAsMade(t *testing.T) {
	for _, typed := range shapes {
		game := open(t, typed)
		again := func(context.Context) (*games.Game, error) { return build(t, typed, games.Options{}) }
		if err := gametest.Check(t.Context(), again); err != nil {
			t.Errorf("%s: %v", typed, err)
		}
		r := repeated.Of(game)
		stage := r.Stage.Decisions()
		for i, d := range game.Decisions() {
			var rounds []string
			for _, moves := range r.Remembered(i) {
				var names []string
				for p, action := range moves {
					names = append(names, stage[p].Actions[action])
				}
				rounds = append(rounds, strings.Join(names, " & "))
			}
			if _, want, _ := strings.Cut(d.Name, "after "); strings.Join(rounds, " then ") != want {
				t.Errorf("%s: the state %q remembers %q", typed, d.Name, rounds)
			}
		}
	}
	match := open(t, "axelrod@rounds=9,memory=2").NewMatch()
	match.Step(0, 0)
	match.Step(0, 1)
	match.Step(1, 0)
	if got := match.StateName(); got != "round 4 after C & D then D & C" {
		t.Error(got)
	}
}

func TestNamedStrategiesEarnTheKnownPayoffs(t *testing.T) {
	for _, c := range []struct {
		game, first, second string
		want                []float64
	}{
		{"axelrod@rounds=200", "tit-for-tat", "defect", []float64{199, 204}},
		{"reordered@rounds=200", "defect", "tit-for-tat", []float64{204, 199}},
		{"axelrod@rounds=200,noise=0.05", "tit-for-tat", "tit-for-tat", []float64{457.934, 457.934}},
		{"axelrod@rounds=200,noise=0.05", "win-stay-lose-shift", "pavlov", []float64{555.471, 555.471}},
		{"axelrod@rounds=10,memory=2", "tit-for-two-tats", "defect", []float64{8, 18}},
		{"axelrod@rounds=10", "win-stay-lose-shift", "defect", []float64{5, 30}},
		{"axelrod@rounds=10", "generous", "defect", []float64{6, 5 + 9*(5./3+2./3)}},
		{"axelrod@rounds=4", "memory-one:first=0,cc=0,cd=0,dc=1,dd=0", "cooperate", []float64{16, 6}},
		{"axelrod@rounds=2,discount=1/2", "grim", "defect", []float64{0.5, 5.5}},
		{"hawk-dove@rounds=3", "grim:defect=H", "defect:defect=1", []float64{-2, 2}},
		{"lopsided@rounds=2", "grim:cooperate=up/left,defect=2", "cooperate:cooperate=1", []float64{6, 8}},
		{"stuck@rounds=1,noise=1/2", "cooperate:cooperate=1", "cooperate:cooperate=1", []float64{2.5, 0.75}},
		{"cournot@discount=1/2", "grim:cooperate=3,defect=4", "defect:defect=4", []float64{15 + 16, 20 + 16}},
	} {
		game := open(t, c.game)
		got := named(t, game, c.first).With(1, named(t, game, c.second)).Evaluate().Payoffs
		if !slices.EqualFunc(got, c.want, func(x, y float64) bool { return math.Abs(x-y) < 5e-4 }) {
			t.Errorf("%+v earn %v", c, got)
		}
	}
}

func TestAnExtortionerEnforcesItsLine(t *testing.T) {
	game := open(t, "axelrod@discount=0.9999999")
	extort := named(t, game, "extort")
	var chances []string
	for _, row := range extort.Rows()[:5] {
		chances = append(chances, row.ExactProbs[0])
	}
	if got := strings.Join(chances, " "); got != "1 11/13 1/2 7/26 0" {
		t.Errorf("it cooperates with the chances %s", got)
	}
	for seat := range 2 {
		payoffs := game.Uniform().With(seat, named(t, game, "extort:factor=5/2")).Evaluate().Payoffs
		if factor := (payoffs[seat] - 1e7) / (payoffs[1-seat] - 1e7); math.Abs(factor-2.5) > 1e-4 {
			t.Errorf("in seat %d it gains %v times as much", seat, factor)
		}
	}
}

// Best responses in the compiled game check the formula on both sides of it.
func TestGrimIsAnEquilibriumFromTheCriticalDiscount(t *testing.T) {
	for typed, want := range map[string]string{
		"axelrod@": "1/2", "reordered@memory=2,": "1/2", "axelrod@noise=0.05,": "", "cournot@": "",
		"logit-bertrand:firms=3,prices=4@": "", "logit-bertrand:prices=3@noise=0.01,": "",
		"logit-bertrand:prices=6@": "",
	} {
		critical, reason := explain.CriticalDiscount(open(t, typed+"discount=1/2"))
		if critical == nil || want != "" && critical.RatString() != want {
			t.Fatalf("%s: %v: %s", typed, critical, reason)
		}
		below := new(big.Rat).Sub(critical, big.NewRat(1, 10_000))
		for discount, holds := range map[*big.Rat]bool{critical: true, below: false} {
			game := open(t, typed+"discount="+discount.RatString())
			if gain := named(t, game, "grim").Evaluate().NashConv; (gain < 1e-10) != holds {
				t.Errorf("%s has a NashConv of %v", game.Name(), gain)
			}
		}
	}
	for _, typed := range []string{"axelrod@rounds=9", "axelrod@discount=0.9,noise=0.4", "hawk-dove@discount=0.9"} {
		if critical, reason := explain.CriticalDiscount(open(t, typed)); critical != nil || reason == "" {
			t.Errorf("%s: %v: %s", typed, critical, reason)
		}
	}
}

func TestOtherEquilibriaAreClaimedOnlyWhereTheyExist(t *testing.T) {
	for typed, want := range map[string]bool{
		"axelrod@discount=1/2": true, "lopsided@discount=1/2": true, "hawk-dove@rounds=2": true,
		"axelrod@discount=0.1": false, "axelrod@rounds=200": false, "axelrod@discount=0.9,memory=0": false,
		"matching-pennies@discount=0.9": false, "axelrod@discount=0.6,noise=0.3": false,
	} {
		if got := explain.OtherEquilibria(open(t, typed)); (got != "") != want {
			t.Errorf("%s: %q", typed, got)
		}
	}
}

func TestTitForTatIsNashFromTwoThirdsButNotSubgamePerfect(t *testing.T) {
	for discount, onPath := range map[string]bool{"2/3": false, "0.66": true, "0.9": false} {
		gain := named(t, open(t, "axelrod@discount="+discount), "tit-for-tat").Evaluate().NashConv
		if (gain > 1e-10) != onPath {
			t.Errorf("at %s its NashConv is %v", discount, gain)
		}
	}
	game := open(t, "axelrod@discount=0.9")
	// Cooperating after mutual defection pays 0 and then 3 for ever, or 27, where tit-for-tat has 10.
	d, err := named(t, game, "tit-for-tat").FindDeviation(t.Context(), 1e-9)
	if err != nil || d == nil || d.State != "after D & D" || d.Action != "C" || d.OnPath || math.Abs(d.Gain-17) > 1e-9 {
		t.Errorf("tit-for-tat: %+v, %v", d, err)
	}
	if d, err := named(t, game, "grim").FindDeviation(t.Context(), 1e-9); d != nil || err != nil {
		t.Errorf("grim: %+v, %v", d, err)
	}
}

func TestMistakesAreNamed(t *testing.T) {
	for _, c := range [][3]string{
		{"axelrod@", "", "rounds=10"},
		{"axelrod@discount=1", "", "below 1"},
		{"axelrod@discount=90", "", "from 0 to 1"},
		{"axelrod@rounds=0", "", "at least 1"},
		{"axelrod@rounds=2,noise=1", "", "below 1"},
		{"axelrod@rounds=1e9", "", "limit"},
		{"axelrod@discount=0.9,memory=1e9", "", "limit"},
		{"random:rows=1,cols=1@discount=0.9,memory=1e9", "", "limit"},
		{"random:rows=40,cols=40@discount=0.9,noise=0.1", "", "limit"},
		{"kuhn@rounds=2", "", "one simultaneous move"},
		{"axelrod@rounds=3", "tit-for-two-tats", "memory=2"},
		{"axelrod@rounds=3,memory=0", "grim", "memory=1"},
		{"axelrod@rounds=3", "grin", `"grim"`},
		{"axelrod@rounds=3", "memory-one:cc=1", "cd is missing"},
		{"axelrod@rounds=3", "extort:cooperate=D,defect=C", "prisoner's dilemma"},
		{"hawk-dove@rounds=3", "grim", "defect=ACTION"},
		{"lopsided@rounds=3", "grim", "not symmetric"},
		{"lopsided@rounds=3", "cooperate:cooperate=up", "one for each player"},
		{"cournot@rounds=1", "grim:defect=13", "unknown action"},
		{"cournot:firms=3,step=4@rounds=1", "extort", "two players"},
	} {
		game, err := build(t, c[0], games.Options{})
		if err == nil {
			_, err = repeated.Strategy(game, c[1])
		}
		if !fault.IsInput(err) || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%q: %v", c, err)
		}
	}
}

func Example() {
	stage, _ := catalog.Open(context.Background(), "prisoners-dilemma", games.Options{})
	game, _ := repeated.New(context.Background(), stage, "discount=1/2", games.Options{})
	grim, _ := repeated.Strategy(game, "grim")
	defect, _ := repeated.Strategy(game, "defect")
	fmt.Println(game.Name())
	fmt.Printf("%.0f %.0f\n", grim.Evaluate().Payoffs, grim.With(1, defect).Evaluate().Payoffs)
	// Output:
	// prisoners-dilemma@repeated:discount=1/2
	// [-2 -2] [-18 -8]
}

func BenchmarkCompile(b *testing.B) {
	for _, typed := range []string{
		"axelrod@rounds=10k", "axelrod@rounds=100k", "logit-bertrand@discount=0.95",
		"logit-bertrand:prices=8@discount=0.95,noise=0.01",
	} {
		b.Run(typed, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				open(b, typed)
			}
		})
	}
}
