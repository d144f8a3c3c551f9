package tree

import (
	"errors"
	"fmt"
	"math/big"

	"github.com/nashlab/nashlab/games/exact/internal/complementary"
	"github.com/nashlab/nashlab/games/exact/internal/simplex"
)

const (
	maxLemkeSequences = 2500 // of both players together

	// The work of a solve's pivots is counted in products of words.
	maxFloatWork = 1 << 36
	maxExactWork = 1 << 32
)

// A complementarity is the linear complementarity problem of two players. Each has coordinates z, and a dual
// variable u for each constraint. With the payoff c·z + z·M·z′ and the constraints E·z ≤ e, z is a best response to
// the other's z′ if, at t = 0,
//
//	z ≥ 0 is complementary to Eᵀ·u − c − M·z′ + t ≥ 0,  and u ≥ 0 to e − E·z ≥ 0.
//
// The artificial variable t does not relax E·z ≤ e, so z stays bounded. The only ray is the primary one, on which t
// is so large that z = 0 for both players. A path that starts there can thus only end at t = 0.
//
// Variable j < n is complementary to the slack of row j. So that the origin is feasible, t is written as t₀ less
// variable n, where t₀ lies on the primary ray. The slack of row n is then t.
type complementarity struct {
	simplex.Program
	n          int
	reduced    [2]*reducedSequenceForm
	starts     [2]int // of each player's variables
	rows, cols []int  // powers of two that scale the cells to about 1
}

func newComplementarity(f *sequenceForm) *complementarity {
	n := f.players[0].size + f.players[1].size - 2
	p := &complementarity{
		Program: simplex.NewProgram(n+1, n+1),
		n:       n,
		reduced: f.reduced(),
		starts:  [2]int{0, f.players[0].size - 1},
		rows:    make([]int, n+1),
		cols:    make([]int, n+1),
	}
	t0 := big.NewInt(1)
	for i := range p.reduced {
		p.addPayoffs(i, t0)
		p.addConstraints(i)
	}
	p.at(n, n).SetInt64(1)
	for row := range p.B {
		p.B[row].Add(&p.B[row], new(big.Int).Mul(t0, p.at(row, n)))
	}
	return p
}

func (p *complementarity) at(row, col int) *big.Int { return &p.A[row*(p.n+1)+col] }

// addPayoffs fills in c, M and the covering vector of player i, and raises t0 above every entry of c.
// The covering vector has the scale of the player's payoffs.
func (p *complementarity) addPayoffs(i int, t0 *big.Int) {
	own := p.reduced[i]
	other := p.reduced[1-i]
	bits := own.bits()
	m := payoff(own, other)
	for j, a := range own.sequences {
		row := p.starts[i] + j
		p.rows[row] = -bits
		p.B[row].Neg(m.at(a, 0))
		p.at(row, p.n).Lsh(big.NewInt(1), uint(bits))
		for k, b := range other.sequences {
			p.at(row, p.starts[1-i]+k).Set(m.at(a, b))
		}
		if gain := new(big.Int).Rsh(m.at(a, 0), uint(bits)); gain.Cmp(t0) >= 0 {
			t0.Add(gain, big.NewInt(1))
		}
	}
}

// addConstraints fills in E, its transpose and e of player i.
func (p *complementarity) addConstraints(i int) {
	own := p.reduced[i]
	z := p.starts[i]
	bits := own.bits()
	for k := range own.decisions {
		u := z + len(own.sequences) + k
		p.cols[u] = bits
		p.B[u].SetInt64(own.constraint(k, func(j int, x int64) {
			p.at(u, z+j).SetInt64(x)
			p.at(z+j, u).SetInt64(-x)
		}))
	}
}

func (p *complementarity) complement(variable int) int { return (variable + p.n + 1) % (2*p.n + 2) }

// lemke finds an equilibrium of two players by Lemke's algorithm (Lemke 1965) on the sequence form
// (Koller, Megiddo and von Stengel 1996).
func (s *solver) lemke(f *sequenceForm) ([][]*big.Rat, error) {
	if f.players[0].size+f.players[1].size-2 > maxLemkeSequences {
		return nil, ErrTooLarge
	}
	p := newComplementarity(f)
	return s.solveComplementarity(p, complementary.Polyhedron{
		Program:    p.Program,
		FloatA:     scaled(p.A, p.rows, p.cols),
		FloatB:     scaled(p.B, p.rows, []int{0}),
		FloatMeter: &s.floatMeter,
		ExactMeter: &s.exactMeter,
	})
}

// solveComplementarity returns the plans at the end of the path in p's polyhedron.
func (s *solver) solveComplementarity(p *complementarity, polyhedron complementary.Polyhedron) ([][]*big.Rat, error) {
	path := func(walkers []complementary.Walker, exact bool) (simplex.Vector, error) {
		return s.followPath(p, walkers[0], exact)
	}
	x, err := complementary.Follow([]complementary.Polyhedron{polyhedron}, path)
	switch {
	case errors.Is(err, complementary.ErrWork):
		return nil, ErrTooLarge
	case errors.Is(err, complementary.ErrRay):
		return nil, errors.New("the path of Lemke's algorithm ended on a ray; this is a fault in nashlab")
	case err != nil:
		return nil, err
	}
	return p.plans(x.Over(x.Den)), nil
}

// followPath first enters variable n, and then the complement of the variable that last left, until t is zero.
func (s *solver) followPath(p *complementarity, walker complementary.Walker, exact bool) (simplex.Vector, error) {
	numbers := "floats"
	if exact {
		numbers = "integers"
	}
	artificial := p.complement(p.n)
	entering := p.n
	for step := 1; walker.Positive(artificial); step++ {
		if step%128 == 0 {
			s.Progress(fmt.Sprintf("Lemke's algorithm: %d pivots in %s", step, numbers))
		}
		left, err := walker.Enter(s.ctx, entering)
		if err != nil {
			return simplex.Vector{}, err
		}
		if !exact && (left == p.n || step > 100*p.n) { // back at the start, or cycling
			return simplex.Vector{}, complementary.ErrLost
		}
		entering = p.complement(left)
	}
	return walker.Vertex(s.ctx)
}

func (p *complementarity) plans(x []*big.Rat) [][]*big.Rat {
	return [][]*big.Rat{p.reduced[0].plan(x), p.reduced[1].plan(x[p.starts[1]:])}
}
