package normalform

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/optimize/convex/lp"

	"github.com/nashlab/nashlab/games/exact/internal/bimatrix"
)

// listed takes the payoffs profile by profile.
func listed(sizes []int, payoffs ...int64) Table {
	rats := make([]*big.Rat, len(payoffs))
	for i, v := range payoffs {
		rats[i] = big.NewRat(v, 1)
	}
	return New(sizes, func(player, profile int) *big.Rat { return rats[profile*len(sizes)+player] })
}

func random(r *rand.Rand, levels int64, sizes ...int) Table {
	payoffs := make([]int64, New(sizes, nil).profiles*len(sizes))
	for i := range payoffs {
		payoffs[i] = r.Int64N(levels)
	}
	return listed(sizes, payoffs...)
}

func small(r *rand.Rand) Table {
	sizes := make([]int, 1+r.IntN(3))
	for i := range sizes {
		sizes[i] = 1 + r.IntN(7-len(sizes))
	}
	return random(r, 2+r.Int64N(8), sizes...)
}

// payoffsAt are what a profile pays each player, as copies.
func (t Table) payoffsAt(profile int) []*big.Rat {
	payoffs := make([]*big.Rat, len(t.sizes))
	for player := range payoffs {
		payoffs[player] = new(big.Rat).Set(t.payoff(player, profile))
	}
	return payoffs
}

// expected is what a lottery over profiles pays each player.
func (t Table) expected(lottery []Chance) []*big.Rat {
	payoffs := make([]*big.Rat, len(t.sizes))
	var term big.Rat
	for player := range payoffs {
		sum := new(big.Rat)
		for _, c := range lottery {
			sum.Add(sum, term.Mul(c.Prob, t.payoff(player, c.Profile)))
		}
		payoffs[player] = sum
	}
	return payoffs
}

var (
	prisoners = listed([]int{2, 2}, -8, -8, 0, -10, -10, 0, -1, -1)
	pigs      = listed([]int{2, 2}, 5, 1, 4, 4, 9, -1, 0, 0)
	chicken   = listed([]int{2, 2}, 6, 6, 2, 7, 7, 2, 0, 0)
)

func must[T any](t testing.TB) func(T, error) T {
	return func(v T, err error) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return v
	}
}

func TestPureEquilibriaAreTheProfilesWithNoGainFromDeviating(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 200 {
		g := small(r)
		var want []int
		for profile := range g.profiles {
			if g.DeviationGain([]Chance{{profile, big.NewRat(1, 1)}}).Sign() == 0 {
				want = append(want, profile)
			}
		}
		if got := must[[]int](t)(g.Pure(t.Context())); !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	}
}

func TestKnownEliminations(t *testing.T) {
	for _, c := range []struct {
		game  Table
		least Strength
		want  string
	}{
		{prisoners, Strict, "[{1 0 1 [0] [1/1] 2} {1 1 1 [0] [1/1] 2}] [[0] [0]]"},
		{pigs, Strict, "[{1 1 0 [1] [1/1] 2} {2 0 1 [0] [1/1] 2}] [[0] [1]]"},
		{chicken, Weak, "[] [[0 1] [0 1]]"},
		{listed([]int{3, 2}, 3, 0, 0, 0, 0, 0, 3, 0, 1, 0, 1, 0), Strict, "[{1 0 2 [0 1] [1/2 1/2] 2}] [[0 1] [0 1]]"},
		{listed([]int{3, 3}, 2, 0, 0, 0, 1, 0, 0, 0, 2, 0, 1, 0, 1, 0, 1, 0, 0, 0), Strict, "[] [[0 1 2] [0 1 2]]"},
		{listed([]int{3, 3}, 2, 0, 0, 0, 1, 0, 0, 0, 2, 0, 1, 0, 1, 0, 1, 0, 0, 0), Weak,
			"[{1 0 2 [0 1] [1/2 1/2] 1}] [[0 1] [0 1 2]]"},
	} {
		steps, left, err := c.game.Eliminate(t.Context(), c.least, true)
		var brief []string
		for _, s := range steps {
			brief = append(brief, "{"+fmt.Sprint(s.Round, s.Player, s.Action, s.By, s.Probs, s.Strength)+"}")
		}
		if got := fmt.Sprint(brief, left); err != nil || got != c.want {
			t.Errorf("got %s, %v; want %s", got, err, c.want)
		}
	}
}

func TestEveryRemovalIsJustified(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	mixed := 0
	for trial := range 400 {
		g := small(r)
		least := Weak + Strength(trial%2)
		steps, _, err := g.Eliminate(t.Context(), least, true)
		if err != nil {
			t.Fatal(err)
		}
		for _, step := range steps {
			left := g.allActions()
			for _, s := range steps {
				left[s.Player] = slices.DeleteFunc(left[s.Player], func(a int) bool {
					return s.Round < step.Round && a == s.Action
				})
			}
			wins := 0
			cases := g.combine(left, step.Player)
			for _, others := range cases {
				var lottery []Chance
				for i, action := range step.By {
					lottery = append(lottery, Chance{others + action*g.strides[step.Player], step.Probs[i]})
				}
				order := g.expected(lottery)[step.Player].Cmp(g.against(step.Player, step.Action, others))
				wins += order
				if order < 0 {
					t.Fatalf("%+v loses against %d", step, others)
				}
			}
			if got := strength(wins, len(cases)); got != step.Strength || got < least {
				t.Fatalf("%+v has strength %d", step, got)
			}
			mixed += min(len(step.By)-1, 1)
		}
	}
	if mixed < 20 {
		t.Errorf("only %d removals took a mixture", mixed)
	}
}

func TestEquilibriaSurviveAndTotalNoMoreThanTheCorrelatedOne(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	for range 100 {
		rows, cols := 2+r.IntN(4), 2+r.IntN(4)
		g := random(r, 2+r.Int64N(6), rows, cols)
		var payoffs [2][]*big.Rat
		for profile := range g.profiles {
			payoffs[0] = append(payoffs[0], g.payoff(0, profile))
			payoffs[1] = append(payoffs[1], g.payoff(1, profile))
		}
		_, left, _ := g.Eliminate(t.Context(), Strict, true)
		best := g.expected(must[[]Chance](t)(g.Correlated(t.Context())))
		game := bimatrix.New(rows, cols, payoffs[0], payoffs[1])
		all := must[[]bimatrix.Equilibrium](t)(game.All(t.Context(), bimatrix.Limits{}))
		for _, e := range all {
			var lottery []Chance
			for profile := range g.profiles {
				p := new(big.Rat).Mul(e[0][profile/cols], e[1][profile%cols])
				if p.Sign() > 0 && !slices.Contains(g.combine(left, -1), profile) {
					t.Fatalf("%v uses an action outside %v", e, left)
				}
				lottery = append(lottery, Chance{profile, p})
			}
			if nash := g.expected(lottery); sum(nash).Cmp(sum(best)) > 0 {
				t.Fatalf("Nash pays %v, the best correlated equilibrium %v", nash, best)
			}
		}
	}
}

func sum(values []*big.Rat) *big.Rat {
	total := new(big.Rat)
	for _, v := range values {
		total.Add(total, v)
	}
	return total
}

func TestChickenHasAumannsLottery(t *testing.T) {
	got := fmt.Sprint(must[[]Chance](t)(chicken.Correlated(t.Context())))
	if want := "[{0 1/2} {1 1/4} {2 1/4}]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	gain := chicken.DeviationGain([]Chance{{0, big.NewRat(1, 2)}, {3, big.NewRat(1, 2)}})
	if gain.Cmp(big.NewRat(3, 1)) != 0 {
		t.Errorf("a bad lottery leaves a gain of %v, want 3", gain)
	}
}

// gonumTotal solves the program afresh, over all profiles. A little slack in each
// constraint keeps gonum's simplex from cycling.
func gonumTotal(t *testing.T, g Table, r *rand.Rand) float64 {
	var rows [][]float64
	for player, n := range g.sizes {
		for pair := range n * n {
			row := make([]float64, g.profiles)
			for _, others := range g.combine(g.allActions(), player) {
				gain := new(big.Rat).Sub(g.against(player, pair%n, others), g.against(player, pair/n, others))
				row[others+pair/n*g.strides[player]], _ = gain.Float64()
			}
			rows = append(rows, row)
		}
	}
	rows = append(rows, slices.Repeat([]float64{1}, g.profiles))
	a := mat.NewDense(len(rows), g.profiles+len(rows), nil)
	b := make([]float64, len(rows))
	c := make([]float64, g.profiles+len(rows))
	slacks := make([]int, len(rows))
	for i, row := range rows {
		copy(a.RawRowView(i), row)
		a.Set(i, g.profiles+i, 1)
		b[i] = 1e-7 * (1 + r.Float64())
		slacks[i] = g.profiles + i
	}
	b[len(b)-1] = 1
	for profile := range g.profiles {
		c[profile], _ = new(big.Rat).Neg(g.total(profile)).Float64()
	}
	optimum, _, err := lp.Simplex(c, a, b, 1e-10, slacks)
	if err != nil {
		t.Fatal(err)
	}
	return -optimum
}

func TestCorrelatedAgreesWithGonum(t *testing.T) {
	r := rand.New(rand.NewPCG(4, 4))
	for range 100 {
		g := small(r)
		lottery := must[[]Chance](t)(g.Correlated(t.Context()))
		mass := new(big.Rat)
		for _, c := range lottery {
			mass.Add(mass, c.Prob)
		}
		got, _ := sum(g.expected(lottery)).Float64()
		want := gonumTotal(t, g, r)
		if math.Abs(got-want) > 1e-4 || g.DeviationGain(lottery).Sign() != 0 || mass.RatString() != "1" {
			t.Fatalf("%v totals %v, gonum has %v", lottery, got, want)
		}
	}
}

func TestCorrelatedRefusesAHugeProgram(t *testing.T) {
	_, err := random(rand.New(rand.NewPCG(5, 5)), 100, 60, 60).Correlated(t.Context())
	if err == nil || !strings.Contains(err.Error(), "limit") {
		t.Errorf("got %v", err)
	}
}

func TestImprovement(t *testing.T) {
	lopsided := listed([]int{3, 1}, 1, 1, 5, 0, 0, 4)
	for _, c := range []struct {
		game      Table
		profile   int
		lotteries bool
		want      string
	}{
		{prisoners, 0, true, "[{3 1/1}]"},
		{prisoners, 3, true, "[]"},
		{lopsided, 0, false, "[]"},
		{lopsided, 0, true, "[{1 3/4} {2 1/4}]"},
	} {
		got := must[[]Chance](t)(c.game.Improvement(t.Context(), c.game.payoffsAt(c.profile), c.lotteries))
		if fmt.Sprint(got) != c.want {
			t.Errorf("got %v, want %s", got, c.want)
		}
	}
}

func TestInterruption(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, pure := chicken.Pure(ctx)
	_, _, eliminate := chicken.Eliminate(ctx, Weak, true)
	_, correlated := chicken.Correlated(ctx)
	_, improvement := chicken.Improvement(ctx, chicken.payoffsAt(0), true)
	for i, err := range []error{pure, eliminate, correlated, improvement} {
		if !errors.Is(err, context.Canceled) {
			t.Errorf("call %d: %v", i, err)
		}
	}
}

func BenchmarkCorrelated(b *testing.B) {
	for _, sizes := range [][]int{{10, 10}, {20, 20}, {30, 30}, {10, 10, 10}} {
		b.Run(fmt.Sprint(sizes), func(b *testing.B) {
			g := random(rand.New(rand.NewPCG(1, 1)), 201, sizes...)
			for b.Loop() {
				must[[]Chance](b)(g.Correlated(b.Context()))
			}
		})
	}
}
