package tree

import (
	"errors"
	"fmt"
	"math/big"

	"github.com/nashlab/nashlab/games/exact/internal/simplex"
)

// tremble is how much of uniform play each side expects from the other while a basis
// is sought. Of the many optimal strategies, that picks one which punishes mistakes.
const tremble = 1e-5

// A program is the linear program of a zero-sum form (Koller, Megiddo and von Stengel
// 1996), in coordinates. With the payoff c·z + d·w + z·M·w and the limits E·z ≤ e and F·w ≤ f:
//
//	maximize c·z − f·u  subject to  −Mᵀ·z − Fᵀ·u ≤ d,  E·z ≤ e,  z, u ≥ 0
//
// The duals of the first rows are w. The origin is feasible, as w = 0 is a best response to z = 0.
type program struct {
	simplex.Program
	charts [2]*chart
}

func newProgram(f *form) program {
	p := program{charts: f.charts()}
	first, second := p.charts[0], p.charts[1]
	zs, ws := len(first.others), len(second.others)
	rows, cols := ws+len(first.decisions), zs+len(second.decisions)
	p.A, p.B, p.C = make([]big.Int, rows*cols), make([]big.Int, rows), make([]big.Int, cols)
	m := payoff(first, second)
	for j, a := range first.others {
		p.C[j].Set(m.at(a, 0))
		for i, b := range second.others {
			p.A[i*cols+j].Neg(m.at(a, b))
		}
	}
	for i, b := range second.others {
		p.B[i].Set(m.at(0, b))
	}
	for k := range first.decisions {
		p.B[ws+k].SetInt64(first.limit(k, func(j int, x int64) { p.A[(ws+k)*cols+j].SetInt64(x) }))
	}
	for k := range second.decisions {
		p.C[zs+k].SetInt64(-second.limit(k, func(i int, x int64) { p.A[i*cols+zs+k].SetInt64(-x) }))
	}
	return p
}

// floats returns the program with its payoffs scaled to about 1, which changes only u and its twin among the duals.
func (p program) floats() (a, b, c []float64) {
	bits := p.charts[0].bits()
	rows, cols := make([]int, len(p.B)), make([]int, len(p.C))
	for i := range p.charts[1].others {
		rows[i] = -bits
	}
	for j := len(p.charts[0].others); j < len(cols); j++ {
		cols[j] = bits
	}
	return scaled(p.A, rows, cols), scaled(p.B, rows, []int{0}), scaled(p.C, []int{-bits}, cols)
}

// scaled returns a matrix in floats, with each row and each column multiplied by the given power of two.
func scaled(cells []big.Int, rows, cols []int) []float64 {
	floats := make([]float64, len(cells))
	var x big.Float
	for at := range cells {
		if cells[at].Sign() == 0 {
			continue
		}
		exponent := rows[at/len(cols)] + cols[at%len(cols)]
		floats[at], _ = x.SetMantExp(x.SetPrec(53).SetInt(&cells[at]), exponent).Float64()
	}
	return floats
}

// trembling returns b and c as they are when each side expects a tremble of the other.
func (p program) trembling(uniform [][]*big.Rat, a, b, c []float64) (nearB, nearC []float64) {
	var centre [2][]float64
	for i, own := range p.charts {
		for _, sequence := range own.others {
			x, _ := uniform[i][sequence].Float64()
			centre[i] = append(centre[i], tremble*x)
		}
	}
	nearB, nearC = append(nearB, b...), append(nearC, c...)
	for j := range centre[0] {
		nearC[j] = float64(c[j] * (1 + tremble))
	}
	for i, w := range centre[1] {
		nearB[i] = float64(b[i] * (1 + tremble))
		for j, z := range centre[0] {
			nearB[i] -= float64(a[i*len(c)+j] * z)
			nearC[j] -= float64(a[i*len(c)+j] * w)
		}
		nearB[i] = max(nearB[i], 0)
	}
	return nearB, nearC
}

// solveProgram finds a basis in floats and solves it in integers, if the digits allow.
func (s *solver) solveProgram(f *form) ([][]*big.Rat, error) {
	p := newProgram(f)
	report := func(step string) {
		if len(p.A) > 100_000 {
			s.Progress(fmt.Sprintf("linear program of %d × %d: %s", len(p.B), len(p.C), step))
		}
	}
	report("pivoting in floats")
	a, b, c := p.floats()
	nearB, nearC := p.trembling(f.uniform(), a, b, c)
	var float simplex.Float
	if err := float.Solve(s.ctx, a, nearB, nearC); err != nil {
		return nil, err
	}
	if err := float.Resolve(s.ctx, a, b, c); err != nil {
		return nil, err
	}
	if !s.rounded {
		report("solving the basis exactly")
		x, y, err := simplex.Exact(s.ctx, p.Program, float.Basis(), s.MaxBits)
		if err == nil {
			return [][]*big.Rat{p.charts[0].plan(x.Over(x.Den)), p.charts[1].plan(y.Over(y.Den))}, nil
		}
		if !errors.Is(err, simplex.ErrDigits) {
			return nil, err
		}
		s.rounded = true
	}
	return [][]*big.Rat{p.charts[0].nearPlan(float.X), p.charts[1].nearPlan(float.Y)}, nil
}
