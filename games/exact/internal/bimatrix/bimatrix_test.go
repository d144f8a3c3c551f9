package bimatrix

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/nashlab/nashlab/games/exact/internal/zerosum"
)

type table struct {
	size    [2]int
	payoffs [2][]*big.Rat
}

func fill(rows, cols int, cell func(i, j int) (a, b int64)) table {
	t := table{size: [2]int{rows, cols}}
	for at := range rows * cols {
		a, b := cell(at/cols, at%cols)
		t.payoffs[0] = append(t.payoffs[0], big.NewRat(a, 1))
		t.payoffs[1] = append(t.payoffs[1], big.NewRat(b, 1))
	}
	return t
}

func random(r *rand.Rand, rows, cols int, levels int64) table {
	return fill(rows, cols, func(_, _ int) (a, b int64) { return r.Int64N(levels), r.Int64N(levels) })
}

// nearlyZeroSum seldom has an equilibrium in few actions.
func nearlyZeroSum(r *rand.Rand, n int, levels int64) table {
	return fill(n, n, func(_, _ int) (a, b int64) {
		a = r.Int64N(levels)
		return a, r.Int64N(levels/4+2) - a
	})
}

func (t table) game() *Game { return New(t.size[0], t.size[1], t.payoffs[0], t.payoffs[1]) }

func (t table) payoff(player, own, other int) *big.Rat {
	if player == 1 {
		own, other = other, own
	}
	return t.payoffs[player][own*t.size[1]+other]
}

func (t table) isEquilibrium(e Equilibrium) bool {
	for player, probs := range e {
		earns := make([]*big.Rat, len(probs))
		total := new(big.Rat)
		for own := range probs {
			earns[own] = new(big.Rat)
			for other, q := range e[1-player] {
				if q.Sign() != 0 {
					earns[own].Add(earns[own], new(big.Rat).Mul(q, t.payoff(player, own, other)))
				}
			}
		}
		best := slices.MaxFunc(earns, (*big.Rat).Cmp)
		for own, p := range probs {
			total.Add(total, p)
			if p.Sign() < 0 || p.Sign() > 0 && earns[own].Cmp(best) != 0 {
				return false
			}
		}
		if total.Cmp(big.NewRat(1, 1)) != 0 {
			return false
		}
	}
	return true
}

// equalizers returns the vertices of a player's polytope by brute force: each strategy that is the only one on some
// k actions to make some k replies equally good, where those replies are the best.
func (t table) equalizers(player int) [][]*big.Rat {
	var found [][]*big.Rat
	for own := uint(1); own < 1<<t.size[player]; own++ {
		for replies := uint(1); replies < 1<<t.size[1-player]; replies++ {
			if bits.OnesCount(own) != bits.OnesCount(replies) {
				continue
			}
			if probs := t.equalize(player, members(own), members(replies)); probs != nil {
				found = append(found, probs)
			}
		}
	}
	return found
}

func members(set uint) (list []int) {
	for ; set != 0; set &= set - 1 {
		list = append(list, bits.TrailingZeros(set))
	}
	return list
}

func (t table) equalize(player int, own, replies []int) []*big.Rat {
	k := len(own)
	edge := func(reply, action int) *big.Rat {
		return new(big.Rat).Sub(t.payoff(1-player, reply, action), t.payoff(1-player, replies[0], action))
	}
	system := [][]*big.Rat{slices.Repeat([]*big.Rat{big.NewRat(1, 1)}, k+1)}
	for _, reply := range replies[1:] {
		var row []*big.Rat
		for _, action := range own {
			row = append(row, edge(reply, action))
		}
		system = append(system, append(row, new(big.Rat)))
	}
	for c := range k {
		r := c + slices.IndexFunc(system[c:], func(row []*big.Rat) bool { return row[c].Sign() != 0 })
		if r < c {
			return nil
		}
		system[c], system[r] = system[r], system[c]
		for i, row := range system {
			factor := new(big.Rat).Quo(row[c], system[c][c])
			for j := 0; j <= k && i != c; j++ {
				row[j] = new(big.Rat).Sub(row[j], new(big.Rat).Mul(factor, system[c][j]))
			}
		}
	}
	probs := slices.Repeat([]*big.Rat{new(big.Rat)}, t.size[player])
	for i, action := range own {
		probs[action] = new(big.Rat).Quo(system[i][k], system[i][i])
	}
	for reply := range t.size[1-player] {
		gain := new(big.Rat)
		for action, p := range probs {
			gain.Add(gain, new(big.Rat).Mul(p, edge(reply, action)))
		}
		if gain.Sign() > 0 {
			return nil
		}
	}
	return probs
}

func (t table) bruteForce() []string {
	var list []Equilibrium
	seconds := t.equalizers(1)
	for _, x := range t.equalizers(0) {
		for _, y := range seconds {
			if e := (Equilibrium{x, y}); t.isEquilibrium(e) {
				list = append(list, e)
			}
		}
	}
	return slices.Compact(sorted(list))
}

func sorted(list []Equilibrium) []string {
	var lines []string
	for _, e := range list {
		lines = append(lines, fmt.Sprint(e))
	}
	slices.Sort(lines)
	return lines
}

func (t table) all(tb testing.TB) []Equilibrium {
	tb.Helper()
	list, err := t.game().All(tb.Context(), Limits{})
	if err != nil {
		tb.Fatal(err)
	}
	return list
}

func TestAllAgreesWithBruteForce(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 120 {
		g := random(r, 1+r.IntN(4), 1+r.IntN(5), []int64{1, 2, 2, 3, 3, 4, 50}[r.IntN(7)])
		if got, want := sorted(g.all(t)), g.bruteForce(); !slices.Equal(got, want) {
			t.Fatalf("%v:\n got %v\nwant %v", g, got, want)
		}
	}
}

func coordination(n int) table {
	return fill(n, n, func(i, j int) (a, b int64) {
		if i == j {
			return 1, 1
		}
		return 0, 0
	})
}

func TestCoordinationHasOneEquilibriumASubset(t *testing.T) {
	if got := len(coordination(9).all(t)); got != 1<<9-1 {
		t.Errorf("%d equilibria", got)
	}
}

func TestOneIsAmongAll(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	for range 100 {
		g := random(r, 2+r.IntN(6), 2+r.IntN(6), 2+r.Int64N(4))
		e, err := g.game().One(t.Context())
		if err != nil || !slices.Contains(sorted(g.all(t)), fmt.Sprint(e)) {
			t.Fatalf("%v: %v, %v", g, e, err)
		}
	}
}

func TestOneInLargeGames(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	// Floats cannot see the small part of these payoffs, so the exact path must take over.
	blind := fill(21, 21, func(_, _ int) (a, b int64) {
		a = r.Int64N(2) << 60
		return a + r.Int64N(9), r.Int64N(9) - a
	})
	for _, g := range []table{
		blind, random(r, 80, 60, 1000), random(r, 40, 40, 2), nearlyZeroSum(r, 40, 200), nearlyZeroSum(r, 40, 3),
	} {
		if e, err := g.game().One(t.Context()); err != nil || !g.isEquilibrium(e) {
			t.Errorf("%v: %v, %v", g.size, e, err)
		}
	}
}

func TestAllOptimalAgreesWithAll(t *testing.T) {
	r := rand.New(rand.NewPCG(4, 4))
	var solver zerosum.Solver
	for range 200 {
		levels := 2 + r.Int64N(5)
		g := fill(1+r.IntN(7), 1+r.IntN(7), func(_, _ int) (a, b int64) {
			a = r.Int64N(levels)
			return a, 3 - a
		})
		known, err := solver.Exact(t.Context(), g.size[0], g.size[1], g.payoffs[0], 0)
		if err != nil {
			t.Fatal(err)
		}
		list, err := g.game().AllOptimal(t.Context(), Equilibrium{known.Row, known.Col}, Limits{})
		if got, want := sorted(list), sorted(g.all(t)); err != nil || !slices.Equal(got, want) {
			t.Fatalf("%v: %v\n got %v\nwant %v", g, err, got, want)
		}
	}
}

func TestLimitsLeaveOnlyTrueEquilibria(t *testing.T) {
	g := random(rand.New(rand.NewPCG(5, 5)), 7, 7, 3)
	all := sorted(g.all(t))
	tries := []Limits{{Equilibria: 2}}
	for work := int64(1); work < 100_000; work += work/4 + 100 {
		tries = append(tries, Limits{Work: work})
	}
	for _, limits := range tries {
		list, err := g.game().All(t.Context(), limits)
		if len(list) < len(all) && !errors.Is(err, ErrTooMany) || limits.Equilibria > 0 && len(list) != 2 {
			t.Fatalf("%+v: %d of %d, %v", limits, len(list), len(all), err)
		}
		for _, e := range sorted(list) {
			if !slices.Contains(all, e) {
				t.Fatalf("%+v: %v is not an extreme equilibrium", limits, e)
			}
		}
	}
}

func TestInterruption(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	g := nearlyZeroSum(rand.New(rand.NewPCG(6, 6)), 40, 200).game()
	if _, err := g.All(ctx, Limits{Progress: func(float64, int) { cancel() }}); !errors.Is(err, context.Canceled) {
		t.Errorf("All: %v", err)
	}
	if _, err := g.One(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("One: %v", err)
	}
}

func BenchmarkAll(b *testing.B) {
	for _, n := range []int{10, 14, 16} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			g := random(rand.New(rand.NewPCG(1, 1)), n, n, 201)
			for b.Loop() {
				g.all(b)
			}
		})
	}
}

func BenchmarkOne(b *testing.B) {
	r := rand.New(rand.NewPCG(1, 1))
	for i, g := range []table{random(r, 100, 100, 1e6), random(r, 500, 500, 1e6), nearlyZeroSum(r, 100, 200)} {
		b.Run([]string{"100", "500", "opposed100"}[i], func(b *testing.B) {
			for b.Loop() {
				if _, err := g.game().One(b.Context()); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
