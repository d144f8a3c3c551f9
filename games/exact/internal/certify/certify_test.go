package certify

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/games/catalog"
	"github.com/nashlab/nashlab/internal/engine"
	"github.com/nashlab/nashlab/internal/testutil/markovtest"
)

func open(t testing.TB, name string) *engine.Game {
	t.Helper()
	game, err := catalog.Open(t.Context(), name, games.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return engine.Unwrap(game)
}

// exactProbs returns the numbers that a strategy in floats stands for.
func exactProbs(g *engine.Game, strategy []float64) []*big.Rat {
	rats := markovtest.Rats(strategy)
	for _, d := range g.Decisions {
		total := new(big.Rat)
		mix := rats[d.Offset:][:len(d.Actions)]
		for _, x := range mix {
			total.Add(total, x)
		}
		for _, x := range mix {
			x.Quo(x, total)
		}
	}
	return rats
}

func isUpperBound(bound float64, x *big.Rat, slack float64) bool {
	excess := new(big.Rat).SetFloat64(bound)
	return excess.Sub(excess, x).Sign() >= 0 && markovtest.Float(excess) <= slack
}

// certifyBoth returns the exact proof, after checking that the bounds in floats hold and are within slack of it.
func certifyBoth(t *testing.T, name string, g *engine.Game, strategy []float64, slack float64) *Proof {
	t.Helper()
	proof, err := Exact(t.Context(), g, exactProbs(g, strategy))
	if err != nil {
		t.Fatal(name, err)
	}
	bounds, err := Float(t.Context(), g, strategy)
	if err != nil {
		t.Fatal(name, err)
	}
	if !isUpperBound(bounds.NashConv, proof.NashConv, slack*max(1, bounds.NashConv)) {
		t.Errorf("%s: NashConv is bounded by %v, and is %v", name, bounds.NashConv, markovtest.Float(proof.NashConv))
	}
	for p, best := range proof.Best {
		if !isUpperBound(bounds.Best[p], best, slack*max(1, math.Abs(bounds.Best[p]))) {
			t.Errorf("%s: player %d's best response is bounded by %v, and earns %v", name, p, bounds.Best[p], markovtest.Float(best))
		}
	}
	return proof
}

func TestUniformPlayMatchesPublishedFigures(t *testing.T) {
	for name, want := range map[string][2]string{
		"kuhn":           {"1/8", "11/12"},
		"kuhn:players=3": {"15/64", "33/16"},
		"goofspiel":      {"0", "17/12"},
	} {
		g := open(t, name)
		proof := certifyBoth(t, name, g, g.Uniform(), 1e-13)
		if got := [2]string{proof.Payoffs[0].RatString(), proof.NashConv.RatString()}; got != want {
			t.Errorf("%s: payoff and NashConv are %v, want %v", name, got, want)
		}
	}
}

func TestRandomStrategiesAgreeWithTheEngine(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for _, name := range []string{
		"boxed-pigs", "random:rows=7,cols=4", "cournot:firms=3,alpha=6", "kuhn", "kuhn:players=3", "ecard", "bobozan",
	} {
		g := open(t, name)
		for range 4 {
			strategy := make([]float64, g.Size)
			for i := range strategy {
				strategy[i] = float64(r.IntN(4))
			}
			g.Normalize(strategy)
			proof := certifyBoth(t, name, g, strategy, 1e-12)
			payoffs, best, _ := g.Evaluate(t.Context(), strategy)
			for p := range payoffs {
				payoffError := math.Abs(markovtest.Float(proof.Payoffs[p]) - payoffs[p])
				bestError := math.Abs(markovtest.Float(proof.Best[p]) - best[p])
				if payoffError+bestError > 1e-12 {
					t.Errorf("%s: player %d gets %v and at best %v, but by the engine %v and %v", name, p, proof.Payoffs[p], proof.Best[p], payoffs[p], best[p])
				}
			}
		}
	}
}

func TestMarkovGamesAgreeWithBruteForce(t *testing.T) {
	for seed := range uint64(150) {
		r := rand.New(rand.NewPCG(seed, 3))
		table := markovtest.Shape{States: 1 + r.IntN(4), Actions: 2, Ending: 0.3, Acyclic: seed%7 == 0}.Draw(r)
		g := engine.Unwrap(markovtest.Compile(t, table))
		strategy := table.Strategy(r, []float64{0.1, 1e-9, 1e-17, 1e-40, 1e-200}[seed%5])
		proof := certifyBoth(t, fmt.Sprint("seed ", seed), g, strategy, 1e-10)
		mixes := table.Mixes(markovtest.Rats(strategy))
		high := markovtest.Mean(table.Best(mixes, 0))
		low := markovtest.Mean(table.Best(mixes, 1))
		if proof.Payoffs[0].Cmp(markovtest.Mean(table.Payoffs(mixes))) != 0 || proof.Best[0].Cmp(high) != 0 ||
			proof.Best[1].Cmp(low.Neg(low)) != 0 {
			t.Errorf("seed %d: the proof differs from brute force", seed)
		}
	}
}

func TestALargeOffsetDoesNotBlurTheGap(t *testing.T) {
	shift := games.Fraction(1e15+1, 3)
	high := shift.Add(games.Int(1))
	low := shift
	game, err := games.NewTable(t.Context(), games.Table{Rows: []string{"a", "b"},
		Columns: []string{"c", "d"},
		First:   [][]games.Number{{high, low}, {low, high}},
		Second:  [][]games.Number{{low, high}, {high, low}}}, games.Options{})
	if err != nil {
		t.Fatal(err)
	}
	certifyBoth(t, "shifted pennies", engine.Unwrap(game), []float64{0.5, 0.5, 0.4, 0.6}, 1e-14)
}

func TestIntervalsHoldTheExactResult(t *testing.T) {
	r := rand.New(rand.NewPCG(4, 5))
	draw := func() interval {
		scale := []float64{1, 1, 1e-160, 1e-310, 1e100}[r.IntN(5)]
		a := r.NormFloat64() * scale
		b := r.NormFloat64() * scale
		return []interval{point(a), {min(a, b), max(a, b)}, point(float64(r.IntN(3)))}[r.IntN(3)]
	}
	for range 2000 {
		x, y := draw(), draw()
		for _, a := range markovtest.Rats([]float64{x.low, x.high}) {
			for _, b := range markovtest.Rats([]float64{y.low, y.high}) {
				check := func(operation string, got interval, want *big.Rat) {
					if new(big.Rat).SetFloat64(got.low).Cmp(want) > 0 ||
						new(big.Rat).SetFloat64(got.high).Cmp(want) < 0 {
						t.Fatalf("%v %s %v = %v leaves out %v", x, operation, y, got, markovtest.Float(want))
					}
				}
				check("+", x.add(y), new(big.Rat).Add(a, b))
				check("×", x.mul(y), new(big.Rat).Mul(a, b))
				if y.low > 1e-170 {
					check("/", x.quo(y), new(big.Rat).Quo(a, b))
				}
			}
		}
	}
}

func TestCertifyingCanBeInterrupted(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, name := range []string{"boxed-pigs", "kuhn", "bobozan", "ecard"} {
		g := open(t, name)
		_, floatErr := Float(ctx, g, g.Uniform())
		_, err := Exact(ctx, g, exactProbs(g, g.Uniform()))
		if !errors.Is(err, context.Canceled) || !errors.Is(floatErr, context.Canceled) {
			t.Errorf("%s: the errors are %v and %v", name, err, floatErr)
		}
	}
}

func BenchmarkFloat(b *testing.B) {
	for _, name := range []string{
		"random:rows=1000,cols=1000", "liars-dice", "goldrush:coins=7,chips=64", "bobozan:target=30",
	} {
		b.Run(name, func(b *testing.B) {
			g := open(b, name)
			strategy := g.Uniform()
			for b.Loop() {
				if _, err := Float(b.Context(), g, strategy); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
