package simplex

import (
	"errors"
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/nashlab/nashlab/internal/num/vec"
)

// randomProgram is full of ties and zero limits. Its last row keeps it bounded.
func randomProgram(r *rand.Rand, m, n int) Program {
	p := NewProgram(m, n)
	for at := range p.A {
		p.A[at].SetInt64(r.Int64N(7) - 3)
	}
	for i := range m {
		p.B[i].SetInt64(r.Int64N(3))
	}
	for j := range n {
		p.C[j].SetInt64(r.Int64N(5) - 1)
		p.A[(m-1)*n+j].SetInt64(1 + r.Int64N(2))
	}
	p.B[m-1].SetInt64(5)
	return p
}

func dot(v Vector, cell func(i int) *big.Int) *big.Rat {
	sum := new(big.Rat)
	for i, x := range v.Over(v.Den) {
		sum.Add(sum, x.Mul(x, new(big.Rat).SetInt(cell(i))))
	}
	return sum
}

// optimum checks feasibility and strong duality.
func optimum(t *testing.T, p Program, x, y Vector) *big.Rat {
	t.Helper()
	n := len(p.C)
	for i := range p.B {
		row := dot(x, func(j int) *big.Int { return &p.A[i*n+j] })
		if y.Num[i].Sign() < 0 || row.Cmp(new(big.Rat).SetInt(&p.B[i])) > 0 {
			t.Fatalf("row %d is broken", i)
		}
	}
	for j := range n {
		col := dot(y, func(i int) *big.Int { return &p.A[i*n+j] })
		if x.Num[j].Sign() < 0 || col.Cmp(new(big.Rat).SetInt(&p.C[j])) < 0 {
			t.Fatalf("column %d is broken", j)
		}
	}
	primal := dot(x, func(j int) *big.Int { return &p.C[j] })
	dual := dot(y, func(i int) *big.Int { return &p.B[i] })
	if primal.Cmp(dual) != 0 {
		t.Fatalf("primal %v, dual %v", primal, dual)
	}
	return primal
}

func TestAnyGuessLeadsToTheOptimum(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 600 {
		m, n := 1+r.IntN(14), 1+r.IntN(14)
		p := randomProgram(r, m, n)
		k := r.IntN(min(m, n) + 1)
		guess := Basis{r.Perm(m)[:k], r.Perm(n)[:k]}
		x, y, err := Exact(t.Context(), p, guess, 0)
		if err != nil {
			t.Fatal(err)
		}
		optimum(t, p, x, y)
		x, y, err = Maximize(t.Context(), p, guess)
		if err != nil {
			t.Fatal(err)
		}
		optimum(t, p, x, y)
	}
}

func TestFloatsAloneReachTheOptimum(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	floats := func(integers []big.Int) (s []float64) {
		for i := range integers {
			s = append(s, float64(integers[i].Int64()))
		}
		return s
	}
	var f Float
	for range 60 {
		p := randomProgram(r, 1+r.IntN(40), 1+r.IntN(60))
		if err := f.Solve(t.Context(), floats(p.A), floats(p.B), floats(p.C)); err != nil {
			t.Fatal(err)
		}
		x, y, err := Exact(t.Context(), p, f.Basis(), 0)
		if err != nil {
			t.Fatal(err)
		}
		gap, _ := optimum(t, p, x, y).Float64()
		for j, c := range floats(p.C) {
			gap -= c * f.X[j]
		}
		if math.Abs(gap) > 1e-10 {
			t.Fatalf("floats are off by %v", gap)
		}
	}
}

func TestBasisSingularOnlyModuloThePrime(t *testing.T) {
	const n = 8
	p := NewProgram(n, n)
	for i := range n {
		p.A[i*n+i].SetInt64(prime)
		p.B[i].SetInt64(1)
		p.C[i].SetInt64(1)
	}
	x, y, err := Exact(t.Context(), p, Basis{vec.UpTo(n), vec.UpTo(n)}, 0)
	if err != nil || optimum(t, p, x, y).Cmp(big.NewRat(n, prime)) != 0 {
		t.Fatal(x, err)
	}
	if _, _, err := Exact(t.Context(), p, Basis{}, 30); !errors.Is(err, ErrDigits) {
		t.Errorf("within 30 bits: %v", err)
	}
}
