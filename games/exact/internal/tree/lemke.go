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

// A complementarity is the problem that Lemke's algorithm solves for two seats. Each has
// its coordinates z and a price u for each limit. With the payoff c·z + z·M·z′ and the
// limits E·z ≤ e, z is a best response to the other's z′ if, at t = 0,
//
//	z ≥ 0 is complementary to Eᵀ·u − c − M·z′ + t ≥ 0,  and u ≥ 0 to e − E·z ≥ 0.
//
// The artificial variable t is a fee for leaving the origin. It does not loosen the
// limits, so z stays bounded, and the only ray is the one where a high fee keeps both
// seats at the origin. A path that starts there can thus only end at t = 0.
//
// Variable j < n is complementary to the slack of row j. Variable n is a rebate on a
// fee that is high enough, and the slack of row n is t, so that the origin is feasible.
type complementarity struct {
	simplex.Program
	n          int
	charts     [2]*chart
	starts     [2]int // of each seat's variables
	rows, cols []int  // powers of two that scale the cells to about 1
}

func newComplementarity(f *form) *complementarity {
	n := f.seats[0].size + f.seats[1].size - 2
	p := &complementarity{n: n, charts: f.charts(), starts: [2]int{0, f.seats[0].size - 1}, rows: make([]int, n+1), cols: make([]int, n+1)}
	p.A, p.B, p.C = make([]big.Int, (n+1)*(n+1)), make([]big.Int, n+1), make([]big.Int, n+1)
	at := func(row, col int) *big.Int { return &p.A[row*(n+1)+col] }
	fee := big.NewInt(1)
	for i, own := range p.charts {
		other, z, bits := p.charts[1-i], p.starts[i], own.bits()
		m := payoff(own, other)
		for j, a := range own.others {
			p.rows[z+j] = -bits
			p.B[z+j].Neg(m.at(a, 0))
			at(z+j, n).Lsh(big.NewInt(1), uint(bits))
			for k, b := range other.others {
				at(z+j, p.starts[1-i]+k).Set(m.at(a, b))
			}
			if gain := new(big.Int).Rsh(m.at(a, 0), uint(bits)); gain.Cmp(fee) >= 0 {
				fee.Add(gain, big.NewInt(1))
			}
		}
		for k := range own.decisions {
			u := z + len(own.others) + k
			p.cols[u] = bits
			p.B[u].SetInt64(own.limit(k, func(j int, x int64) {
				at(u, z+j).SetInt64(x)
				at(z+j, u).SetInt64(-x)
			}))
		}
	}
	at(n, n).SetInt64(1)
	for row := range p.B {
		p.B[row].Add(&p.B[row], new(big.Int).Mul(fee, at(row, n)))
	}
	return p
}

func (p *complementarity) complement(variable int) int { return (variable + p.n + 1) % (2*p.n + 2) }

// lemke finds an equilibrium of two seats by Lemke's algorithm (Lemke 1965) on the sequence form
// (Koller, Megiddo and von Stengel 1996).
func (s *solver) lemke(f *form) ([][]*big.Rat, error) {
	if f.seats[0].size+f.seats[1].size-2 > maxLemkeSequences {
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
	return [][]*big.Rat{p.charts[0].plan(x), p.charts[1].plan(x[p.starts[1]:])}
}
