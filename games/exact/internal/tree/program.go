package tree

import (
	"errors"
	"fmt"
	"math/big"

	"github.com/nashlab/nashlab/games/exact/internal/simplex"
	"github.com/nashlab/nashlab/internal/memory"
)

// tremble is the weight of uniform play that each player expects from the other while a basis is sought. Of the many
// optimal strategies, that selects one which exploits the other's mistakes.
const tremble = 1e-5

// A program is the linear program of a zero-sum form (Koller, Megiddo and von Stengel
// 1996), in reduced form. With the payoff c·z + d·w + z·M·w and the constraints E·z ≤ e and F·w ≤ f:
//
//	maximize c·z − f·u  subject to  −Mᵀ·z − Fᵀ·u ≤ d,  E·z ≤ e,  z, u ≥ 0
//
// The duals of the first rows are w. The origin is feasible, as w = 0 is a best response to z = 0.
type program struct {
	simplex.Program
	reduced [2]*reducedSequenceForm
}

func newProgram(f *sequenceForm) program {
	p := program{reduced: f.reduced()}
	first := p.reduced[0]
	second := p.reduced[1]
	zs := len(first.sequences)
	ws := len(second.sequences)
	rows := ws + len(first.decisions)
	cols := zs + len(second.decisions)
	p.Program = simplex.NewProgram(rows, cols)
	m := payoff(first, second)
	for j, a := range first.sequences {
		p.C[j].Set(m.at(a, 0))
		for i, b := range second.sequences {
			p.A[i*cols+j].Neg(m.at(a, b))
		}
	}
	for i, b := range second.sequences {
		p.B[i].Set(m.at(0, b))
	}
	for k := range first.decisions {
		p.B[ws+k].SetInt64(first.constraint(k, func(j int, x int64) { p.A[(ws+k)*cols+j].SetInt64(x) }))
	}
	for k := range second.decisions {
		p.C[zs+k].SetInt64(-second.constraint(k, func(i int, x int64) { p.A[i*cols+zs+k].SetInt64(-x) }))
	}
	return p
}

// floats returns the program with its payoffs scaled to about 1, which changes only u and the duals of E·z ≤ e.
func (p program) floats() (a, b, c []float64) {
	bits := p.reduced[0].bits()
	rows := make([]int, len(p.B))
	cols := make([]int, len(p.C))
	for i := range p.reduced[1].sequences {
		rows[i] = -bits
	}
	for j := len(p.reduced[0].sequences); j < len(cols); j++ {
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

// trembling returns b and c as they are when each player expects the other to tremble.
func (p program) trembling(uniform [][]*big.Rat, a, b, c []float64) (trembledB, trembledC []float64) {
	var shift [2][]float64
	for i, own := range p.reduced {
		for _, sequence := range own.sequences {
			x, _ := uniform[i][sequence].Float64()
			shift[i] = append(shift[i], tremble*x)
		}
	}
	trembledB = append(trembledB, b...)
	trembledC = append(trembledC, c...)
	for j := range shift[0] {
		trembledC[j] = float64(c[j] * (1 + tremble))
	}
	for i, w := range shift[1] {
		trembledB[i] = float64(b[i] * (1 + tremble))
		for j, z := range shift[0] {
			trembledB[i] -= float64(a[i*len(c)+j] * z)
			trembledC[j] -= float64(a[i*len(c)+j] * w)
		}
		trembledB[i] = max(trembledB[i], 0)
	}
	return trembledB, trembledC
}

// bytesPerCell is the memory of a program for each cell. Its integers, floats and tableau were measured to take 65,
// and the rest is a margin for the game and the sequence form.
const bytesPerCell = 82

// checkProgramMemory returns ErrMemory if a program would pass the game's limit, so that another method is tried.
// The system's limit only refuses, as the method must not depend on the machine.
func (s *solver) checkProgramMemory(f *sequenceForm) error {
	first := f.players[0]
	second := f.players[1]
	rows := second.size - len(second.decisions) + len(first.decisions)
	cols := first.size - len(first.decisions) + len(second.decisions)
	bytes := bytesPerCell * int64(max(rows*cols, first.size*second.size))
	if bytes > min(s.game.MaxMemory, memory.HeapWithin(s.game.MaxMemory)) {
		return ErrMemory
	}
	return memory.Check("the linear program of "+s.game.Name, float64(bytes))
}

// solveProgram finds a basis in floats and solves it in integers, if the digits allow.
func (s *solver) solveProgram(f *sequenceForm) ([][]*big.Rat, error) {
	if err := s.checkProgramMemory(f); err != nil {
		return nil, err
	}
	p := newProgram(f)
	report := func(step string) {
		if len(p.A) > 100_000 {
			s.Progress(fmt.Sprintf("linear program of %d × %d: %s", len(p.B), len(p.C), step))
		}
	}
	report("pivoting in floats")
	a, b, c := p.floats()
	trembledB, trembledC := p.trembling(f.uniform(), a, b, c)
	var float simplex.Float
	if err := float.Solve(s.ctx, a, trembledB, trembledC); err != nil {
		return nil, err
	}
	if err := float.Resolve(s.ctx, a, b, c); err != nil {
		return nil, err
	}
	if !s.rounded {
		report("solving the basis exactly")
		x, y, err := simplex.Exact(s.ctx, p.Program, float.Basis(), s.MaxBits)
		if err == nil {
			return [][]*big.Rat{p.reduced[0].plan(x.Over(x.Den)), p.reduced[1].plan(y.Over(y.Den))}, nil
		}
		if !errors.Is(err, simplex.ErrDigits) {
			return nil, err
		}
		s.rounded = true
	}
	return [][]*big.Rat{p.reduced[0].roundedPlan(float.X), p.reduced[1].roundedPlan(float.Y)}, nil
}
