package evolve

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/games/exact"
	"github.com/nashlab/nashlab/internal/testutil/testgames"
)

func TestPathsFollowClosedForms(t *testing.T) {
	dominant := symmetric(t, []int{1, 1}, []int{0, 0})
	grown := logistic(3 - math.Log(9))
	near(t, "replicator", run(t, dominant, Options{Start: []float64{0.1, 0.9}, Time: 3}).Final, 1e-11, grown, 1-grown)
	relaxed := logistic(2) + (0.5-logistic(2))*math.Exp(-3)
	near(t, "logit", run(t, dominant, Options{Dynamics: Logit, Selection: 2, Time: 3}).Final, 1e-11, relaxed, 1-relaxed)
	near(t, "an absent action", run(t, dominant, Options{Start: []float64{0, 1}}).Final, 0, 0, 1)
	near(t, "a long time", run(t, hawkDove(t), Options{Time: 1e15}).Final, 1e-11, 1.0/3, 2.0/3)
	huge := symmetric(t, []int{-2e12, 2e12, 0}, []int{0, 1e12, 0}, []int{-3e12, 0, -1})
	near(t, "large payoffs", run(t, huge, Options{}).Final, 1e-11, 1.0/3, 2.0/3, 0)
}

func TestRockPaperScissorsKeepsItsProductForHundredsOfTurns(t *testing.T) {
	for _, start := range [][]float64{{0.5, 0.3, 0.2}, {0.98, 0.01, 0.01}} {
		product := func(x []float64) float64 { return x[0] * x[1] * x[2] }
		path := run(t, cycle(t, 1, 1), Options{Start: start, Time: 4000}).Path
		turns := 0
		for i, shares := range path.Shares {
			if drift := product(shares[0])/product(start) - 1; math.Abs(drift) > 1e-8 {
				t.Fatalf("the product drifts by %v at time %v", drift, path.Times[i])
			}
			if i > 0 && shares[0][0] > 1.0/3 && path.Shares[i-1][0][0] <= 1.0/3 {
				turns++
			}
		}
		if turns < 100 {
			t.Errorf("only %d turns", turns)
		}
	}
}

func TestRestPointsOfTextbookGames(t *testing.T) {
	third := []float64{1.0 / 3, 1.0 / 3, 1.0 / 3}
	root := (1 + math.Sqrt(0.5)) / 2 // of 8·2x(1 − x) = 2
	for name, c := range map[string]struct {
		game *games.Game
		want []Stability
		last []float64
	}{
		"hawk-dove": {hawkDove(t), []Stability{Unstable, Unstable, Stable}, []float64{1.0 / 3, 2.0 / 3}},
		"stag hunt": {stagHunt(t), []Stability{Stable, Stable, Unstable}, []float64{2.0 / 3, 1.0 / 3}},
		"closed":    {cycle(t, 1, 1), []Stability{Saddle, Saddle, Saddle, Centre}, third},
		"inward":    {cycle(t, 2, 1), []Stability{Saddle, Saddle, Saddle, Stable}, third},
		"outward":   {cycle(t, 1, 2), []Stability{Saddle, Saddle, Saddle, Unstable}, third},
		"barely":    {cycle(t, 1e10, 1e10+1), []Stability{Saddle, Saddle, Saddle, Undecided}, third},
		"weak":      {symmetric(t, []int{1, 0}, []int{0, 0}), []Stability{Stable, Undecided}, []float64{0, 1}},
		"flat": {symmetric(t, []int{1, 1}, []int{1, 1}),
			[]Stability{Undecided, Undecided, Undecided}, []float64{0.5, 0.5}},
		"pennies": {testgames.FromPayoffFunc(t, []int{2, 2}, func(c []int) []games.Number {
			return []games.Number{games.Int([]int{3, 0, 0, 1}[2*c[0]+c[1]]), games.Int(c[0] ^ c[1])}
		}), []Stability{Saddle, Saddle, Saddle, Saddle, Centre}, []float64{0.5, 0.5, 0.25, 0.75}},
		// The first action's advantage is x⁹, whose one root is 0.
		"unanimity": {testgames.FromPayoffFunc(t, slices.Repeat([]int{2}, 10), func(c []int) []games.Number {
			return slices.Repeat([]games.Number{games.Int(1 + oneIf(count(c, 1) == 0))}, 10)
		}), []Stability{Stable, Undecided}, []float64{0, 1}},
		"two of three": {
			threshold(t, 3, 2),
			[]Stability{Unstable, Stable, Unstable, Stable},
			[]float64{root, 1 - root},
		},
	} {
		points := run(t, c.game, Options{Time: 1e-9}).RestPoints
		var got []Stability
		for _, point := range points {
			got = append(got, point.Stability)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: %v", name, points)
		}
		near(t, name, points[len(points)-1].Shares, 1e-12, c.last...)
	}
}

func TestAContinuumIsNotJudgedByOnePoint(t *testing.T) {
	// All mixes of the first two actions rest. The third invades only where the first has more than a quarter.
	game := symmetric(t, []int{3, 3, 0}, []int{3, 3, 0}, []int{6, 2, 1})
	r := run(t, game, Options{Start: []float64{0.1, 0.89, 0.01}})
	if invaders := r.Final[0][2]; invaders > 1e-9 {
		t.Errorf("the third action keeps a share of %v", invaders)
	}
	if !strings.Contains(strings.Join(r.Notes, " "), "Its stability is its own") {
		t.Errorf("the points %v come with the notes %q", r.RestPoints, r.Notes)
	}
}

func TestEveryEquilibriumIsARestPoint(t *testing.T) {
	for seed := range uint64(12) {
		shape := [][]int{{3, 4}, {2, 2, 2}}[seed%2]
		game := testgames.Random(t, seed, 1000, false, shape...)
		points := run(t, game, Options{Time: 1e-3}).RestPoints
		var flat [][]float64
		for _, point := range points {
			flat = append(flat, slices.Concat(point.Shares...))
			// With a population for each player, the stable rest points are the strict equilibria.
			isPure := !slices.ContainsFunc(flat[len(flat)-1], func(x float64) bool { return x > 0 && x < 1 })
			if point.Stability == Stable && !isPure {
				t.Errorf("seed %d: %v", seed, point)
			}
		}
		for _, e := range testgames.Solved(t, game, exact.Options{All: true}).Equilibria {
			if !isAmong(e.Strategy.Probs(), flat) {
				t.Errorf("seed %d: %v is missing", seed, e.Strategy.Probs())
			}
		}
	}
}

func TestLogitRestPointsForkAtTheCriticalPrecision(t *testing.T) {
	// x = logistic(λ(2x − 1)) has one solution up to λ = 2, and three beyond.
	for precision, want := range map[float64][]Stability{
		1.9: {Stable}, 2.1: {Stable, Unstable, Stable}, 1e4: {Stable, Unstable, Stable},
	} {
		var got []Stability
		game := symmetric(t, []int{1, 0}, []int{0, 1})
		for _, point := range run(t, game, Options{Dynamics: Logit, Selection: precision}).RestPoints {
			x := logistic(precision * (2*point.Shares[0][0] - 1))
			near(t, "the response", point.Shares, 1e-9, x, 1-x)
			got = append(got, point.Stability)
		}
		if !slices.Equal(got, want) {
			t.Errorf("at %v: %v", precision, got)
		}
	}
}

func TestLargePopulationsFollowTheInfiniteOne(t *testing.T) {
	for _, dynamics := range []Dynamics{Moran, Fermi} {
		o := Options{Dynamics: dynamics, Population: 10_000, Selection: 0.3, Mutation: 0.05, Steps: 1e4, Time: 3}
		o.Start = []float64{0.9, 0.1, 0.2, 0.8}
		r := run(t, testgames.FromPayoffList(t, []int{2, 2}, 3, 0, 0, 2, 0, 1, 2, 0), o)
		end := slices.Concat(r.Path.Shares[len(r.Path.Shares)-1]...)
		near(t, string(dynamics), r.Samples[0].Shares[samplePoints], 0.03, end...)
	}
}
