package zerosum

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/optimize/convex/lp"
)

type matrix struct {
	rows, cols int
	cells      []*big.Rat
}

func fill(rows, cols int, cell func(i, j int) *big.Rat) matrix {
	m := matrix{rows, cols, make([]*big.Rat, rows*cols)}
	for at := range m.cells {
		m.cells[at] = cell(at/cols, at%cols)
	}
	return m
}

func random(r *rand.Rand, rows, cols int, spread int64) matrix {
	return fill(rows, cols, func(_, _ int) *big.Rat { return big.NewRat(r.Int64N(2*spread+1)-spread, 1) })
}

// nearTies differs from a game full of ties by less than floats can see, or barely more.
func nearTies(r *rand.Rand, rows, cols int) matrix {
	tiny := new(big.Rat).SetFloat64(math.Ldexp(1, -20-r.IntN(60)))
	return fill(rows, cols, func(_, _ int) *big.Rat {
		v := big.NewRat(r.Int64N(5)-2, 1)
		return v.Add(v.Mul(v, tiny), big.NewRat(r.Int64N(3), 1))
	})
}

func blotto(soldiers int) matrix {
	var splits [][3]int
	for a := range soldiers + 1 {
		for b := range soldiers - a + 1 {
			splits = append(splits, [3]int{a, b, soldiers - a - b})
		}
	}
	sign := func(x int) int { return max(-1, min(1, x)) }
	return fill(len(splits), len(splits), func(i, j int) *big.Rat {
		p, q := splits[i], splits[j]
		return big.NewRat(int64(sign(sign(p[0]-q[0])+sign(p[1]-q[1])+sign(p[2]-q[2]))), 1)
	})
}

func (m matrix) floats() []float64 {
	a := make([]float64, len(m.cells))
	for i, v := range m.cells {
		a[i], _ = v.Float64()
	}
	return a
}

// certify checks a solution against the definition of optimal strategies.
func (m matrix) certify(t *testing.T, s Solution) {
	t.Helper()
	side := func(probs []*big.Rat, replies, sign int, cell func(own, reply int) *big.Rat) {
		total := new(big.Rat)
		for _, p := range probs {
			total.Add(total, p)
			if p.Sign() < 0 {
				t.Fatalf("negative probability in %v", probs)
			}
		}
		if total.Cmp(big.NewRat(1, 1)) != 0 {
			t.Fatalf("probabilities sum to %v", total)
		}
		for reply := range replies {
			sum := new(big.Rat)
			for own, p := range probs {
				if p.Sign() != 0 {
					sum.Add(sum, new(big.Rat).Mul(p, cell(own, reply)))
				}
			}
			if sum.Cmp(s.Value) == -sign {
				t.Fatalf("%v: reply %d gives %v against the value %v", m, reply, sum, s.Value)
			}
		}
	}
	side(s.Row, m.cols, 1, func(i, j int) *big.Rat { return m.cells[i*m.cols+j] })
	side(s.Col, m.rows, -1, func(j, i int) *big.Rat { return m.cells[i*m.cols+j] })
}

func (m matrix) solveBothWays(t *testing.T, s *Solver) Solution {
	t.Helper()
	exact, err := s.Exact(t.Context(), m.rows, m.cols, m.cells, 0)
	if err != nil {
		t.Fatal(err)
	}
	m.certify(t, exact)
	a := m.floats()
	near, err := s.Float(t.Context(), m.rows, m.cols, a)
	if err != nil {
		t.Fatal(err)
	}
	value, _ := exact.Value.Float64()
	allowed := 1e-10*(slices.Max(a)-slices.Min(a)) + 1e-14*math.Abs(value)
	if !(math.Abs(near.Low-value) <= allowed && math.Abs(near.High-value) <= allowed) {
		t.Fatalf("%v: floats give [%v, %v] for %v", m, near.Low, near.High, value)
	}
	return exact
}

func TestRandomGamesAreCertified(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	var s Solver
	for range 150 {
		rows, cols := 1+r.IntN(14), 1+r.IntN(14)
		random(r, rows, cols, 1).solveBothWays(t, &s)
		random(r, rows, cols, 100).solveBothWays(t, &s)
		nearTies(r, rows, cols).solveBothWays(t, &s)
		fill(rows, cols, func(_, _ int) *big.Rat {
			return big.NewRat((r.Int64N(7)-3)<<r.IntN(58), 1+r.Int64N(9))
		}).solveBothWays(t, &s)
	}
}

func TestDegenerateGames(t *testing.T) {
	var s Solver
	for _, soldiers := range []int{2, 5, 9, 16} {
		if got := blotto(soldiers).solveBothWays(t, &s).Value; got.Sign() != 0 {
			t.Errorf("symmetric game of %d soldiers has value %v", soldiers, got)
		}
	}
	core := random(rand.New(rand.NewPCG(2, 2)), 9, 11, 2)
	clones := fill(63, 55, func(i, j int) *big.Rat { return core.cells[i%9*11+j%11] })
	if got, want := clones.solveBothWays(t, &s).Value, core.solveBothWays(t, &s).Value; got.Cmp(want) != 0 {
		t.Errorf("clones move the value from %v to %v", want, got)
	}
	fill(20, 20, func(i, j int) *big.Rat { return big.NewRat(int64(1-2*((i+j)%2)), int64(i+j+1)) }).solveBothWays(t, &s)
}

func TestValueAgreesWithGonum(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	var s Solver
	for range 100 {
		m := random(r, 2+r.IntN(5), 2+r.IntN(5), 1000)
		a := mat.NewDense(m.rows, m.cols+m.rows, nil)
		costs := make([]float64, m.cols+m.rows)
		slacks := make([]int, m.rows)
		for at, v := range m.floats() {
			i, j := at/m.cols, at%m.cols
			a.Set(i, j, v/1000+2)
			a.Set(i, m.cols+i, 1)
			costs[j] = -1
			slacks[i] = m.cols + i
		}
		optimum, _, err := lp.Simplex(costs, a, slices.Repeat([]float64{1}, m.rows), 1e-12, slacks)
		if err != nil {
			t.Fatal(err)
		}
		got, _ := m.solveBothWays(t, &s).Value.Float64()
		if want := (-1/optimum - 2) * 1000; math.Abs(got-want) > 1e-7 {
			t.Fatalf("value %v, gonum has %v", got, want)
		}
	}
}

func TestStrategiesIgnoreScaleAndShift(t *testing.T) {
	r := rand.New(rand.NewPCG(4, 4))
	var s Solver
	for range 40 {
		m := random(r, 2+r.IntN(10), 2+r.IntN(10), 2)
		want := m.solveBothWays(t, &s)
		for _, scale := range []*big.Rat{big.NewRat(1e12, 1), big.NewRat(1, 1e12)} {
			got := fill(m.rows, m.cols, func(i, j int) *big.Rat {
				v := new(big.Rat).Mul(m.cells[i*m.cols+j], scale)
				return v.Add(v, big.NewRat(1000, 7))
			}).solveBothWays(t, &s)
			if fmt.Sprint(got.Row, got.Col) != fmt.Sprint(want.Row, want.Col) {
				t.Fatalf("scaled by %v: %v, want %v", scale, got, want)
			}
		}
	}
}

func TestPastTheBudgetFloatsAnswer(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 5))
	fractions := fill(8, 8, func(_, _ int) *big.Rat { return big.NewRat(r.Int64N(1000), 500+r.Int64N(500)) })
	var s Solver
	for _, m := range []matrix{random(r, 30, 30, 100), fractions} {
		want, _ := m.solveBothWays(t, &s).Value.Float64()
		got, err := s.Exact(t.Context(), m.rows, m.cols, m.cells, 10)
		if !errors.Is(err, ErrDigits) || math.Abs(got.Rounded.Value-want) > 1e-10 || len(got.Rounded.Row) != m.rows {
			t.Errorf("got %v, %v; want the value %v in floats", got.Rounded, err, want)
		}
	}
}

func TestInterruption(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	m := blotto(6)
	var s Solver
	if _, err := s.Exact(ctx, m.rows, m.cols, m.cells, 0); !errors.Is(err, context.Canceled) {
		t.Errorf("Exact: %v", err)
	}
	if _, err := s.Float(ctx, m.rows, m.cols, m.floats()); !errors.Is(err, context.Canceled) {
		t.Errorf("Float: %v", err)
	}
}

func TestSmallFloatSolvesDoNotAllocate(t *testing.T) {
	var s Solver
	a := []float64{0, -1, 2, 1, 0, -1, -1, 1, 0}
	if n := testing.AllocsPerRun(10, func() { _, _ = s.Float(context.Background(), 3, 3, a) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func BenchmarkFloat(b *testing.B) {
	for _, n := range []int{3, 200, 1000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			a := random(rand.New(rand.NewPCG(2, 1)), n, n, 100).floats()
			var s Solver
			for b.Loop() {
				if got, err := s.Float(b.Context(), n, n, a); err != nil || got.High-got.Low > 200e-9 {
					b.Fatal(got.Low, got.High, err)
				}
			}
		})
	}
}

func BenchmarkExact(b *testing.B) {
	r := rand.New(rand.NewPCG(2, 1))
	for _, m := range []matrix{random(r, 3, 3, 100), random(r, 100, 100, 100), random(r, 200, 200, 100), blotto(30)} {
		b.Run(fmt.Sprint(m.rows), func(b *testing.B) {
			var s Solver
			for b.Loop() {
				if _, err := s.Exact(b.Context(), m.rows, m.cols, m.cells, 0); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
