package markov_test

import (
	"context"
	"errors"
	"math/big"
	"slices"
	"strings"
	"testing"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/games/exact"
	"github.com/nashlab/nashlab/internal/testutil/markovtest"
	"github.com/nashlab/nashlab/internal/testutil/testgames"
)

type table = markovtest.Table

var to, pay = markovtest.Go, markovtest.Pay

var open = testgames.Open

func TestStallingAndTies(t *testing.T) {
	half := games.Fraction(1, 2)
	for name, c := range map[string]struct {
		rules   table
		value   string
		actions []int // the first player's, by state
	}{
		"waiting ties with winning": {table{{{to(0)}, {pay(1)}}}, "1", []int{1}},
		"a ring ties with winning": {table{{{to(0)}, {to(1)}}, {{to(0)}, {to(2)}}, {{to(0)}, {to(1)}, {pay(1)}}}, "1",
			[]int{1, 1, 2}},
		"stalling beats losing": {table{{{pay(-1)}, {to(1)}}, {{pay(-2)}, {to(0)}}}, "0", []int{1, 1}},
		"a draw ends sooner":    {table{{{to(1)}, {to(0)}}, {{to(0)}, {pay(0)}}}, "0", []int{0, 1}},
		"the short way to win":  {table{{{to(1)}, {pay(1)}}, {{pay(1)}}}, "1", []int{1, 0}},
		"the sure way to win":   {table{{{{{Weight: half, Next: 0}, pay(1)[0]}}, {pay(1)}}}, "1", []int{1}},
		"a rare win is worth the wait": {table{
			{{pay(1)}, {to(1)}},
			{{pay(1)}, {{to(0)[0], {Weight: games.Fraction(1, 1e18), Reward: games.Int(2), Next: markovtest.End}}}},
		}, "2", []int{1, 1}},
	} {
		for seat, rules := range []table{c.rules, c.rules.Swapped()} {
			_, e := solve(t, markovtest.Compile(t, rules))
			var actions []int
			for s := range rules {
				actions = append(actions, slices.Index(e.Strategy.At(seat*len(rules)+s), 1))
			}
			if e.ExactPayoffs == nil || e.ExactPayoffs[seat].RatString() != c.value ||
				!slices.Equal(actions, c.actions) {
				t.Errorf("%s, in seat %d: %v by the actions %v, want %s by %v",
					name, seat, e.ExactPayoffs, actions, c.value, c.actions)
			}
		}
	}
}

func TestAValueThatNoStrategyAttains(t *testing.T) {
	snowball := table{{{to(0), pay(1)}, {pay(1), pay(-1)}}}
	for seat, rules := range []table{snowball, snowball.Swapped()} {
		solution, e := solve(t, markovtest.Compile(t, rules))
		value := float64(1 - 2*seat)
		low, high := solution.Bounds[0], solution.Bounds[1]
		if low > value || high < value || high-low > 2e-9 || e.NashConv == 0 || e.ExactPayoffs != nil {
			t.Errorf("seat %d: bounds %v, NashConv %v, exact payoffs %v",
				seat, solution.Bounds, e.NashConv, e.ExactPayoffs)
		}
		if notes := strings.Join(solution.Notes, " "); !strings.Contains(notes, "no strategy attains the value") {
			t.Errorf("seat %d: the notes are %q", seat, notes)
		}
	}
}

func TestMixedCyclesCanBeRational(t *testing.T) {
	// Rock-paper-scissors for uneven stakes, where half of the ties are played again.
	again := markovtest.Cell{{Weight: games.Int(1), Next: 0}, pay(0)[0]}
	rules := table{{{again, pay(-2), pay(1)}, {pay(2), again, pay(-4)}, {pay(-1), pay(4), again}}}
	_, e := solve(t, markovtest.Compile(t, rules))
	if got := e.Strategy.Rows()[0].ExactProbs; !slices.Equal(got, []string{"4/7", "1/7", "2/7"}) {
		t.Errorf("the mix is %v", got)
	}
}

func TestKnownValues(t *testing.T) {
	for name, want := range map[string]float64{
		"ecard:variant=discard-ties,rounds=10":    -3.48808033017505,
		"ecard:variant=discard-ties":              -4.2,
		"bobozan:energy1=1":                       2*0.826943424596807 - 1,
		"bobozan:target=8,energy1=1":              2*0.702482148537 - 1,
		"bobozan:target=4,energy1=1,reflect=true": 2*0.763903669088 - 1,
		"bobozan:target=16":                       0,
	} {
		solution, e := solve(t, open(t, name))
		low, high := solution.Bounds[0], solution.Bounds[1]
		if low > want+1e-12 || high < want-1e-12 || e.NashConv > 1e-11 || len(solution.Notes) != 1 {
			t.Errorf("%s: bounds %v and notes %q, want %v", name, solution.Bounds, solution.Notes, want)
		}
	}
	for name, want := range map[string]string{
		"ecard:variant=keep-winner": "77494/53285",
		"goldrush:won1=1,chips1=5":  "3/8",
	} {
		if _, e := solve(t, open(t, name)); e.ExactPayoffs[0].RatString() != want {
			t.Errorf("%s is worth %v, want %s", name, e.ExactPayoffs[0], want)
		}
	}
}

func TestGamesOfTurns(t *testing.T) {
	// To 2 points, the first roll that is not a 1 wins: p = 5/6 + (1-p)/6, so p = 6/7.
	if _, e := solve(t, markovtest.Compile(t, markovtest.Pig{Goal: 2})); e.ExactPayoffs[0].Cmp(big.NewRat(5, 7)) != 0 {
		t.Errorf("Pig to 2 is worth %v", e.ExactPayoffs[0])
	}
	_, e := solve(t, markovtest.Compile(t, markovtest.Chase{Size: 20}))
	if e.ExactStateValues == nil || slices.Min(e.StateValues) != 1 {
		t.Errorf("the chaser does not win from every state: %v", e.StateValues)
	}
}

func TestALargeDenselyConnectedComponent(t *testing.T) {
	game := markovtest.Compile(t, draw(markovtest.Shape{States: 600, Actions: 3, Discount: games.Fraction(1, 999)}, 1))
	if _, e := solve(t, game); e.NashConv > 1e-9*game.PayoffRange() {
		t.Errorf("NashConv is %v", e.NashConv)
	}
}

func TestSolvingCanBeInterrupted(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	status := ""
	_, err := exact.Solve(ctx, open(t, "bobozan:target=100"), exact.Options{Progress: func(s string) {
		status = s
		cancel()
	}})
	if !errors.Is(err, context.Canceled) || !strings.Contains(status, "of 10000 states") {
		t.Errorf("error %v after the status %q", err, status)
	}
}

func BenchmarkSolve(b *testing.B) {
	run := func(name string, build func() *games.Game) {
		b.Run(name, func(b *testing.B) {
			game := build()
			for b.Loop() {
				solve(b, game)
			}
		})
	}
	for _, name := range []string{
		"bobozan", "bobozan:target=30", "ecard:variant=discard-ties", "goldrush:coins=7,chips=64",
	} {
		run(name, func() *games.Game { return open(b, name) })
	}
	run("pig", func() *games.Game { return markovtest.Compile(b, markovtest.Pig{Goal: 50}) })
	run("chase", func() *games.Game { return markovtest.Compile(b, markovtest.Chase{Size: 100}) })
	run("random", func() *games.Game {
		shape := markovtest.Shape{States: 5000, Actions: 3, Discount: games.Fraction(1, 999)}
		return markovtest.Compile(b, draw(shape, 1))
	})
}
