package script

import (
	"bytes"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"go.starlark.net/starlark"
	"go.starlark.net/starlarkstruct"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/internal/num/ratio"
)

// printed returns what a script prints before it goes on to define a small game.
func printed(t *testing.T, source, params string) (string, error) {
	t.Helper()
	var log bytes.Buffer
	in := newInterpreter("g.star", defaultLimits, &log)
	_, err := compile(t.Context(), in, []byte(source+"\n"+oneMoveGame+"choices"), params, games.Options{})
	return strings.TrimSpace(log.String()), err
}

func TestPythonHabits(t *testing.T) {
	// The answers are Python's.
	for expression, want := range map[string]string{
		"sum([1, 2.5]), sum([True, False, True]), sum([[1], [2]], [])": "3.5 2 [1, 2]",
		"pow(2, 70), pow(2, -1), pow(4, 0.5)":                          "1180591620717411303424 0.5 2.0",
		"round(2.5), round(3.5), round(2.675, 2), round(7)":            "2 4 2.67 7",
		"divmod(-7, 2), math.sqrt(9), sorted(set([2, 1, 2]))":          "(-4, 1) 3.0 [1, 2]",
		"(1, 2, 1).count(1), [3, 4].count(5), (5, 6).index(6)":         "2 0 1",
		"'aba'.count('a'), struct(count = 4).count, 2 * [0], 'ab' * 2": "2 4 [0, 0] abab",
	} {
		if got, err := printed(t, "import math\nprint("+expression+")", ""); err != nil || got != "g.star:2: "+want {
			t.Errorf("%s printed %q, %v; want %s", expression, got, err, want)
		}
	}
	const loops = "def f(n): return n * f(n - 1) if n else 1\nn = 0\nwhile f(n) < 100: n += 1\nfor i in range(1 << 40):\n  if i == n: break\nprint(i)"
	if got, err := printed(t, loops, ""); err != nil || got != "g.star:6: 5" {
		t.Errorf("printed %q, %v", got, err)
	}
	got, _ := printed(t, "for i in range(5000): print(i)", "")
	if strings.Count(got, "\n") != maxPrints || !strings.HasSuffix(got, "are shown") {
		t.Errorf("a flood of prints gave %d lines", strings.Count(got, "\n"))
	}
}

func TestParametersTakeTheTypeOfTheirDefault(t *testing.T) {
	const source = `params = {"n": 1, "x": 0.5, "on": False, "word": "a", "deck": (1, 2)}; print(params.values())`
	for params, want := range map[string]string{
		"":                          `[1, 0.5, False, "a", (1, 2)]`,
		"N=2k,x=1/4,on=yes,word=07": `[2000, 0.25, True, "07", (1, 2)]`,
		"x=3":                       `[1, 3.0, False, "a", (1, 2)]`,
		"n=2.5":                     "a default of 1.0 allows fractions",
		"x=much":                    "not a number",
		"on=2":                      "true or false",
		"deck=3":                    "changed in the script",
		"wrod=b":                    `did you mean "word"`,
	} {
		got, err := printed(t, source, params)
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, want) {
			t.Errorf("%q gave %s, want %s", params, got, want)
		}
	}
	if _, err := printed(t, "", "n=1"); err == nil {
		t.Error("a script without params took one")
	}
	if got := example(t, "bobozan", "mine=0,target=4").Name(); got != "bobozan:target=4" {
		t.Errorf("the game is named %s", got)
	}
}

func TestFloatsMeanWhatTheySay(t *testing.T) {
	nine, tenth := 0.9, 0.1
	for x, want := range map[float64]string{
		0: "0", 1.0 / 3: "1/3", 1 - nine: "1/10", -(tenth + 0.2): "-3/10",
		0.333333333333: "333333333333/1000000000000",
		2.5e-20:        "1/40000000000000000000", 1234567890123456: "1234567890123456",
		3.0000000000000004: "3", 2.9999999999999996: "3",
	} {
		if got := fraction(x).RatString(); got != want {
			t.Errorf("%v is read as %s, want %s", x, got, want)
		}
	}
	r := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		num, den := r.Int64N(2e5)-1e5, r.Int64N(1000)+1
		if got := fraction(float64(num) / float64(den)); got.Cmp(big.NewRat(num, den)) != 0 {
			t.Fatalf("%d/%d is read as %v", num, den, got)
		}
		x := math.Ldexp(r.NormFloat64(), r.IntN(2000)-1000)
		if back, _ := fraction(x).Float64(); math.Abs(back-x) > 1.01e-13*math.Abs(x) {
			t.Fatalf("%v is read as %v", x, back)
		}
	}
}

func TestSimplestAgreesWithSearch(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for range 2000 {
		low := r.Int64N(3000) + 1
		high := low + r.Int64N(30)
		den := int64(1)
		for (low*den+999)/1000*1000 > high*den {
			den++
		}
		want := big.NewRat((low*den+999)/1000, den)
		if got := ratio.Simplest(big.NewRat(low, 1000), big.NewRat(high, 1000)); got.Cmp(want) != 0 {
			t.Fatalf("from %d to %d thousandths: %v, want %v", low, high, got, want)
		}
	}
}

func randomValue(r *rand.Rand, depth int) starlark.Value {
	leaves := []starlark.Value{
		starlark.None, starlark.True, starlark.False, starlark.MakeInt(0), starlark.MakeInt(1), starlark.Float(1),
		starlark.Float(math.Copysign(0, -1)), starlark.Float(0.5),
		starlark.Float(math.NaN()), starlark.Float(math.Inf(1)),
		starlark.Float(0x1p70), starlark.MakeInt(1).Lsh(70), starlark.MakeInt64(1<<53 + 1), starlark.Float(1 << 53),
		starlark.String(""), starlark.String("1"), starlark.String("\x02\x02"), starlark.Bytes("1"),
	}
	if depth == 0 || r.IntN(2) == 0 {
		return leaves[r.IntN(len(leaves))]
	} else if r.IntN(3) == 0 {
		fields := starlark.StringDict{"ab"[r.IntN(2):]: randomValue(r, depth-1)}
		return starlarkstruct.FromStringDict(starlarkstruct.Default, fields)
	}
	items := make(starlark.Tuple, r.IntN(3))
	for i := range items {
		items[i] = randomValue(r, depth-1)
	}
	return items
}

func TestStatesMergeExactlyWhenEqual(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	var packer statePacker
	for range 50_000 {
		x, y := randomValue(r, 2), randomValue(r, 2)
		s, _ := packer.pack(x)
		u, _ := packer.pack(y)
		if equal, _ := starlark.Equal(x, y); equal != (s == u) {
			t.Fatalf("%v and %v: equal is %v, merged is %v", x, y, equal, s == u)
		}
		if same, _ := starlark.Equal(x, s.value()); !same {
			t.Fatalf("%v came back as %v", x, s.value())
		}
	}
}

func TestDecisionsAreNamedAfterStates(t *testing.T) {
	game, err := compileQuickly(t, edit(upToStep, "go(0)",
		`chance([(1, go(s)) for s in [1, 1.0, "1", ("K", "", (2,)), struct(b = True, a = 0.5)]] + [(0, go("never"))])`)+"return end(0)", "")
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, d := range game.Decisions()[:len(game.Decisions())/2] {
		got = append(got, d.Name)
	}
	if want := []string{"1", "1#2", `(K, "", (2))`, "a=0.5, b=True"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestRewardsAddUpForEachPlayer(t *testing.T) {
	source := "players = ['A', 'B', 'C']\n" + treeUpToStep + "return end([0, 0, 1 / 3]) if state else go((action,), reward = (int(action == 'l'), 2, 0))"
	game, err := compileQuickly(t, source, "")
	if err != nil {
		t.Fatal(err)
	}
	if got := game.Uniform().Evaluate().Payoffs; !slices.Equal(got, []float64{0.5, 2, 1.0 / 3}) {
		t.Errorf("payoffs %v", got)
	}
}

// playEvenly plays one match with uniform moves, and returns the first player's payoff.
func playEvenly(match *games.Match, r *rand.Rand) float64 {
	for match.Reset(); !match.Over(); {
		if match.Chance() != nil {
			match.Draw(r)
			continue
		}
		var actions []int
		for _, player := range match.Movers() {
			actions = append(actions, r.IntN(len(match.Actions(player))))
		}
		match.Step(actions...)
	}
	return match.Payoffs()[0]
}

func TestReplayOnSeveralGoroutines(t *testing.T) {
	examples := map[string]string{"bobozan": "mine=1", "pig": "goal=8", "high-card": "", "public-goods": ""}
	for name, params := range examples {
		game := example(t, name, params)
		const workers, matches = 4, 500
		var sums, squares [workers]float64
		var group sync.WaitGroup
		for w := range workers {
			group.Go(func() {
				r := rand.New(rand.NewPCG(7, uint64(w)))
				match := game.NewMatchByRules()
				for range matches {
					paid := playEvenly(match, r)
					sums[w] += paid
					squares[w] += paid * paid
				}
			})
		}
		group.Wait()
		var mean, square float64
		for w := range workers {
			mean += sums[w] / (workers * matches)
			square += squares[w] / (workers * matches)
		}
		stderr := math.Sqrt((square - mean*mean) / (workers * matches))
		if want := game.Uniform().Evaluate().Payoffs[0]; math.Abs(mean-want) > 5*stderr {
			t.Errorf("%s: replayed matches pay %v, want %v", name, mean, want)
		}
	}
}
