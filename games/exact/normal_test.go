package exact_test

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/games/exact"
	"github.com/nashlab/nashlab/internal/testutil/testgames"
)

func mixesOf(s *exact.Solution) string {
	var list []string
	for _, e := range s.Equilibria {
		var mixes []string
		for _, row := range e.Strategy.Rows() {
			mixes = append(mixes, strings.Join(row.ExactProbs, " "))
		}
		list = append(list, strings.Join(mixes, ", "))
	}
	return strings.Join(list, "; ")
}

func TestKnownTables(t *testing.T) {
	sexes := testgames.FromPayoffList(t, []int{2, 2}, 2, 1, 0, 0, 0, 0, 1, 2)
	pennies := testgames.FromPayoffList(t, []int{2, 2}, 1, 0, 0, 1, 0, 1, 1, 0)
	clone := testgames.FromPayoffList(t, []int{3, 2}, 1, -1, -1, 1, -1, 1, 1, -1, -1, 1, 1, -1)
	threeWay := func(pay func(own, next int) int) *games.Game {
		return testgames.FromPayoffFunc(t, []int{2, 2, 2}, func(c []int) []games.Number {
			return []games.Number{games.Int(pay(c[0], c[1])), games.Int(pay(c[1], c[2])), games.Int(pay(c[2], c[0]))}
		})
	}
	matching := threeWay(func(own, next int) int { return 1 - own ^ next })
	for name, c := range map[string]struct {
		game     *games.Game
		options  exact.Options
		want     string
		complete bool
		note     string
	}{
		"all by default": {sexes, exact.Options{}, "1 0, 1 0; 0 1, 0 1; 2/3 1/3, 1/3 2/3", true, ""},
		"pure":           {sexes, exact.Options{Pure: true}, "1 0, 1 0; 0 1, 0 1", true, ""},
		"none pure":      {pennies, exact.Options{Pure: true}, "", true, "No equilibrium is pure"},
		"unique":         {pennies, exact.Options{}, "1/2 1/2, 1/2 1/2", true, ""},
		"clone, all": {clone, exact.Options{All: true}, "1/2 1/2 0, 1/2 1/2; 1/2 0 1/2, 1/2 1/2", true,
			"any mixture"},
		"one player": {testgames.FromPayoffList(t, []int{3}, 4, 1, 4), exact.Options{}, "1 0 0; 0 0 1", true, ""},
		"three": {
			matching, exact.Options{}, "1 0, 1 0, 1 0; 0 1, 0 1, 0 1", false, "mixed ones were not searched",
		},
		"three, all": {matching, exact.Options{All: true},
			"1 0, 1 0, 1 0; 0 1, 0 1, 0 1; 1/2 1/2, 1/2 1/2, 1/2 1/2", true, ""},
		"three, pure": {matching, exact.Options{Pure: true}, "1 0, 1 0, 1 0; 0 1, 0 1, 0 1", true, ""},
		"three, none": {threeWay(func(own, next int) int { return own ^ next }), exact.Options{},
			"1/2 1/2, 1/2 1/2, 1/2 1/2", false, "No equilibrium is pure"},
		"three, solvable": {
			threeWay(func(own, next int) int { return own - 2*next }), exact.Options{}, "0 1, 0 1, 0 1", true,
			"no mixed equilibrium",
		},
	} {
		s := testgames.Solved(t, c.game, c.options)
		notes := strings.Join(s.Notes, " ")
		if mixesOf(s) != c.want || s.Complete != c.complete || !strings.Contains(notes, c.note) ||
			c.note == "" && notes != "" {
			t.Errorf("%s: %s, complete %v, notes %q", name, mixesOf(s), s.Complete, notes)
		}
	}
	s := testgames.Solved(t, clone, exact.Options{})
	if len(s.Equilibria) != 1 || s.Complete || !strings.Contains(s.Notes[0], "There are other") {
		t.Errorf("one of two: %s, complete %v, notes %q", mixesOf(s), s.Complete, s.Notes)
	}
}

func TestTablesIgnoreScaleAndShift(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for trial := range 60 {
		shape := []int{1 + r.IntN(6), 1 + r.IntN(6)}
		cells := make([][2]int, shape[0]*shape[1])
		for i := range cells {
			cells[i] = [2]int{r.IntN(4), r.IntN(4)}
			if trial%2 == 0 {
				cells[i][1] = -cells[i][0]
			}
		}
		options := exact.Options{All: trial%4 == 0}
		solve := func(scale, shift games.Number) string {
			s := testgames.Solved(t, testgames.FromPayoffFunc(t, shape, func(c []int) []games.Number {
				cell := cells[c[0]*shape[1]+c[1]]
				return []games.Number{games.Int(cell[0]).Mul(scale).Add(shift), games.Int(cell[1]).Mul(scale)}
			}), options)
			for _, e := range s.Equilibria {
				if e.ExactPayoffs == nil || e.NashConv != 0 {
					t.Fatalf("trial %d is not proved", trial)
				}
			}
			return mixesOf(s)
		}
		want := solve(games.Int(1), games.Int(0))
		for _, got := range []string{
			solve(games.Int(1e12), games.Fraction(1, 3)), solve(games.Fraction(1, 1e12), games.Int(-1e9)),
		} {
			if got != want {
				t.Fatalf("trial %d: %s, want %s", trial, got, want)
			}
		}
	}
}

func TestPureListIsThePurePartOfAll(t *testing.T) {
	for seed := range uint64(50) {
		game := testgames.Random(t, seed, 3, seed%3 == 0, 4, 5)
		all := testgames.Solved(t, game, exact.Options{All: true})
		all.Equilibria = slices.DeleteFunc(all.Equilibria, func(e exact.Equilibrium) bool {
			return slices.ContainsFunc(e.Strategy.Exact(), func(p *big.Rat) bool { return !p.IsInt() })
		})
		if got, want := mixesOf(testgames.Solved(t, game, exact.Options{Pure: true})), mixesOf(all); got != want {
			t.Fatalf("seed %d: %s, want %s", seed, got, want)
		}
	}
}

func TestLargeBimatrixGetsOneAndSaysSo(t *testing.T) {
	s := testgames.Solved(t, testgames.Random(t, 1, 1000, false, 50, 50), exact.Options{})
	if len(s.Equilibria) != 1 || s.Equilibria[0].ExactPayoffs == nil || s.Complete ||
		!strings.Contains(s.Notes[0], "Lemke–Howson") {
		t.Errorf("%+v", s)
	}
}

func TestLongFractionsGiveCertifiedFloats(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	game := testgames.FromPayoffFunc(t, []int{30, 30}, func([]int) []games.Number {
		v := games.Fraction(r.IntN(1e6), 1e6+r.IntN(1e6))
		return []games.Number{v, v.Neg()}
	})
	s := testgames.Solved(t, game, exact.Options{})
	e := s.Equilibria[0]
	if e.ExactPayoffs != nil || e.NashConv > 1e-11 || s.Bounds[1]-s.Bounds[0] > 1e-11 ||
		!strings.Contains(s.Notes[0], "floating point") {
		t.Errorf("%+v", s)
	}
}

func TestSearchForAllReportsProgressAndStops(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err := exact.Solve(ctx, testgames.Random(t, 1, 1000, false, 40, 40),
		exact.Options{All: true, Progress: func(string) { cancel() }})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func BenchmarkTable(b *testing.B) {
	for _, c := range []struct {
		name    string
		n       int
		zeroSum bool
		options exact.Options
	}{
		{"zero-sum", 100, true, exact.Options{}},
		{"zero-sum", 200, true, exact.Options{}},
		{"zero-sum", 500, true, exact.Options{}},
		{"zero-sum", 1000, true, exact.Options{}},
		{"all", 14, false, exact.Options{All: true}},
		{"one", 1000, false, exact.Options{}},
		{"pure", 1000, false, exact.Options{Pure: true}},
	} {
		b.Run(fmt.Sprint(c.name, "/", c.n), func(b *testing.B) {
			game := testgames.Random(b, 1, 201, c.zeroSum, c.n, c.n)
			for b.Loop() {
				testgames.Solved(b, game, c.options)
			}
		})
	}
}
