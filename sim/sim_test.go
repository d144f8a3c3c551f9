package sim_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"math"
	"reflect"
	"testing"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/games/catalog"
	"github.com/nashlab/nashlab/internal/engine"
	"github.com/nashlab/nashlab/internal/num/random"
	"github.com/nashlab/nashlab/sim"
)

func Example() {
	game, err := catalog.Open(context.Background(), "kuhn", games.Options{})
	if err != nil {
		log.Fatal(err)
	}
	result, err := sim.Run(context.Background(), game.Uniform(), sim.Options{Matches: 1_000_000, Seed: 1})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("expected %.3f, within %.3f: %v\n", result.Expected.Payoffs[0], 5*result.Stderr[0], result.Agrees())
	// Output: expected 0.125, within 0.007: true
}

// skewed returns a strategy with unequal chances, some of them zero.
func skewed(t testing.TB, name string) games.Strategy {
	t.Helper()
	game, err := catalog.Open(t.Context(), name, games.Options{})
	if err != nil {
		t.Fatal(err)
	}
	stream, weights := random.New(1, name, 0), game.Uniform().Probs()
	for i := range weights {
		weights[i] = max(stream.Float64()-0.1, 0)
	}
	engine.Unwrap(game).Normalize(weights)
	strategy, err := game.NewStrategy(weights)
	if err != nil {
		t.Fatal(err)
	}
	return strategy
}

func play(t testing.TB, strategy games.Strategy, options sim.Options) *sim.Result {
	t.Helper()
	result, err := sim.Run(t.Context(), strategy, options)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

var everyForm = []string{"kuhn:players=3", "leduc", "bobozan", "goldrush", "ecard:variant=discard-ties,rounds=9", "blotto", "random:rows=300,cols=3", "cournot:firms=3"}

func TestMatchesAgreeWithTheForecast(t *testing.T) {
	const matches = 200_000
	for _, name := range everyForm {
		strategy := skewed(t, name)
		r := play(t, strategy, sim.Options{Matches: matches, Seed: 1})
		want := r.Expected
		if !r.Agrees() || r.Matches != matches || math.Abs(r.Moves/want.Moves-1) > 0.01 {
			t.Errorf("%s: %d matches of %v moves gave %v; want %+v", name, r.Matches, r.Moves, r.Mean, want)
		}
		for p, payoff := range strategy.Evaluate().Payoffs {
			if math.Abs(want.Payoffs[p]-payoff) > 1e-12 || math.Abs(r.Stderr[p]*math.Sqrt(matches)/want.Deviation[p]-1) > 0.02 {
				t.Errorf("%s: standard error %v with the forecast %+v; the payoff is %v", name, r.Stderr[p], want, payoff)
			}
			if math.Abs(r.WinRate[p]+r.DrawRate[p]+r.LossRate[p]-1) > 1e-12 ||
				want.WinRate != nil && max(math.Abs(r.WinRate[p]-want.WinRate[p]), math.Abs(r.DrawRate[p]-want.DrawRate[p])) > 0.005 {
				t.Errorf("%s: wins %v and draws %v; want %+v", name, r.WinRate, r.DrawRate, want)
			}
		}
		if r.Mean[0] += 12 * r.Stderr[0]; r.Agrees() {
			t.Errorf("%s: a mean that is far off still agrees", name)
		}
	}
}

func TestIntervalsCoverTheTruth95TimesIn100(t *testing.T) {
	const runs = 1000
	const rare = "ecard:variant=keep-none" // all its variance lies in an outcome that a third of the runs miss
	for _, name := range []string{"kuhn", "bobozan", "ecard:variant=discard-ties,rounds=9", rare} {
		strategy, covered := skewed(t, name), 0
		truth := strategy.Evaluate().Payoffs[0]
		for seed := range uint64(runs) {
			if low, high := play(t, strategy, sim.Options{Matches: 1000, Seed: seed, Workers: 1}).Interval(0); low <= truth && truth <= high {
				covered++
			}
		}
		if excess := (float64(covered) - 0.95*runs) / math.Sqrt(runs*0.95*0.05); excess < -3 || excess > 3 && name != rare {
			t.Errorf("%s: %d of %d intervals cover the truth", name, covered, runs)
		}
	}
}

func TestWorkersDoNotChangeABit(t *testing.T) {
	for _, name := range []string{"leduc", "ecard:variant=keep-none"} {
		strategy := skewed(t, name)
		for _, options := range []sim.Options{{Matches: 400_001}, {Precision: 0.02}} {
			with := func(seed uint64, workers int) *sim.Result {
				options.Seed, options.Workers = seed, workers
				r := play(t, strategy, options)
				r.Seconds = 0
				return r
			}
			if one := with(1, 1); !reflect.DeepEqual(one, with(1, 5)) || one.Mean[0] == with(2, 1).Mean[0] {
				t.Errorf("%s, %+v: the result must depend on the seed alone", name, options)
			}
		}
	}
}

func TestPrecisionStopsWhenItIsReached(t *testing.T) {
	r := play(t, skewed(t, "kuhn"), sim.Options{Precision: 0.005, Seed: 1})
	if low, high := r.Interval(0); high-low > 0.01 || high-low < 0.008 || r.Trail[len(r.Trail)-1].Matches != r.Matches {
		t.Errorf("the interval is [%v, %v] after %d matches", low, high, r.Matches)
	}
}

func TestControlIsUnbiasedAndSharper(t *testing.T) {
	for _, name := range []string{"leduc", "kuhn:players=3", "bobozan", "ecard:variant=keep-none", "battle-of-the-sexes"} {
		r := play(t, skewed(t, name), sim.Options{Matches: 50_000, Seed: 1, Control: true})
		if math.Abs(r.Mean[0]-r.Expected.Payoffs[0]) > 5*r.Stderr[0] || !r.Agrees() || r.PlainMatches < 10*50_000 {
			t.Errorf("%s: %v ± %v is worth %v plain matches; the truth is %v", name, r.Mean, r.Stderr, r.PlainMatches, r.Expected.Payoffs)
		}
	}
}

// trap pays 1 and then offers to wait, or to leave for 2 more.
type trap struct{}

func (trap) Start() games.Outcome[int] { return games.Go(0, games.Int(1)) }

func (trap) Actions(_, player int) []string {
	return [][]string{{"wait", "leave", "sleep"}, {"watch"}}[player]
}

func (trap) Step(state, a, _ int) games.Outcome[int] {
	if a == 1 {
		return games.End[int](games.Int(2))
	}
	return games.Go(max(state, a))
}

func trapped(t *testing.T, wait, leave, sleep float64) games.Strategy {
	t.Helper()
	game, err := games.NewMarkov(t.Context(), trap{}, games.Options{})
	if err != nil {
		t.Fatal(err)
	}
	strategy, err := game.NewStrategy([]float64{wait, leave, sleep, 1, 0, 0, 1, 1})
	if err != nil {
		t.Fatal(err)
	}
	return strategy
}

func TestEndlessPlayIsCounted(t *testing.T) {
	r := play(t, trapped(t, 0.6, 0.1, 0.3), sim.Options{Matches: 100_000})
	if want := r.Expected; math.Abs(want.Endless-0.75) > 1e-12 || math.Abs(want.Payoffs[0]-1.5) > 1e-12 || math.Abs(want.Moves-2.5) > 1e-12 {
		t.Errorf("forecast %+v", want)
	}
	if math.Abs(r.Endless-0.75) > 0.007 || !r.Agrees() {
		t.Errorf("%v were endless, with the mean %v", r.Endless, r.Mean)
	}
	if r := play(t, trapped(t, 1, 0, 0), sim.Options{Matches: 1000}); r.Endless != 1 || r.Mean[0] != 1 || r.Stderr[0] != 0 {
		t.Errorf("waiting for ever gave %+v", r)
	}
}

func TestLongMatchesAreRefusedOrInterrupted(t *testing.T) {
	slow := trapped(t, 1-1e-12, 1e-12, 0)
	if _, err := sim.Run(t.Context(), slow, sim.Options{Matches: 10}); !errors.Is(err, sim.ErrTooLong) {
		t.Errorf("got %v, want a refusal", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	go cancel()
	if _, err := sim.Run(ctx, slow, sim.Options{Matches: 10, MaxMoves: 1e20}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want an interruption", err)
	}
}

func BenchmarkMatch(b *testing.B) {
	for _, name := range []string{"leduc", "liars-dice", "ecard", "ecard:variant=keep-none", "bobozan", "goldrush", "random:rows=300,cols=300"} {
		b.Run(name, func(b *testing.B) {
			r := play(b, skewed(b, name).Game().Uniform(), sim.Options{Matches: int64(b.N), Workers: 1})
			each := r.Seconds * 1e9 / float64(r.Matches)
			b.ReportMetric(each, "ns/op") // without building the tables
			b.ReportMetric(each/r.Moves, "ns/move")
		})
	}
}
