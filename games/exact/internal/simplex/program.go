package simplex

import (
	"math/big"
	"slices"

	"github.com/nashlab/nashlab/games/exact/internal/tableau"
)

// A Program is a linear program in integers, with len(B) constraints and len(C) variables.
type Program struct{ A, B, C []big.Int }

// NewProgram returns a program of zeros.
func NewProgram(constraints, variables int) Program {
	return Program{make([]big.Int, constraints*variables), make([]big.Int, constraints), make([]big.Int, variables)}
}

// A Basis names equally many tight constraints and variables that may be positive.
type Basis struct{ Rows, Cols []int }

// A Vector is a list of fractions with one positive denominator.
type Vector struct {
	Num []big.Int
	Den *big.Int
}

// Sum adds the numerators.
func (v Vector) Sum() *big.Int {
	sum := new(big.Int)
	for i := range v.Num {
		sum.Add(sum, &v.Num[i])
	}
	return sum
}

// Over divides the numerators by den.
func (v Vector) Over(den *big.Int) []*big.Rat {
	rats := make([]*big.Rat, len(v.Num))
	for i := range rats {
		rats[i] = new(big.Rat)
		if v.Num[i].Sign() != 0 {
			rats[i].SetFrac(&v.Num[i], den)
		}
	}
	return rats
}

// scatter returns a vector of length n that has the entries of v at the given places, and zeros elsewhere.
func (v Vector) scatter(places []int, n int) Vector {
	wide := Vector{make([]big.Int, n), v.Den}
	for i, place := range places {
		wide.Num[place].Set(&v.Num[i])
	}
	return wide
}

func nonNegative(lists ...[]big.Int) bool {
	for _, list := range lists {
		if slices.ContainsFunc(list, func(n big.Int) bool { return n.Sign() < 0 }) {
			return false
		}
	}
	return true
}

// primalSlacks is b − A·x, times the denominator of x.
func (p Program) primalSlacks(x Vector) []big.Int { return p.slacks(x, p.B, len(p.C), 1) }

// dualSlacks is y·A − c, times the denominator of y.
func (p Program) dualSlacks(y Vector) []big.Int {
	slacks := p.slacks(y, p.C, 1, len(p.C))
	for j := range slacks {
		slacks[j].Neg(&slacks[j])
	}
	return slacks
}

// slacks returns limits − M·v, times the denominator of v, where M[i][j] is A[i·lineStep + j·cellStep]. M is thus A or
// its transpose.
func (p Program) slacks(v Vector, limits []big.Int, lineStep, cellStep int) []big.Int {
	slacks := make([]big.Int, len(limits))
	var term big.Int
	for i := range limits {
		slacks[i].Mul(&limits[i], v.Den)
		for j := range v.Num {
			if cell := &p.A[i*lineStep+j*cellStep]; v.Num[j].Sign() != 0 && cell.Sign() != 0 {
				slacks[i].Sub(&slacks[i], term.Mul(cell, &v.Num[j]))
			}
		}
	}
	return slacks
}

// Tableau returns the constraints as a tableau, at the origin.
func (p Program) Tableau() *tableau.Tableau {
	t := tableau.New(len(p.B), len(p.C))
	t.Load(p.A, p.B)
	return t
}

// BasicSolution returns the values of a tableau's first n variables.
func BasicSolution(t *tableau.Tableau, n int) Vector {
	x := Vector{make([]big.Int, n), new(big.Int).Set(t.Det())}
	for j := range n {
		if row := t.Row(j); row >= 0 {
			x.Num[j].Set(t.RHS(row))
		}
	}
	return x
}
