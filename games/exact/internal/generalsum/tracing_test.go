package generalsum

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/nashlab/nashlab/internal/num/mdp"
	"github.com/nashlab/nashlab/internal/num/random"
)

// randomComponent has rewards below spread, and ends with a chance of 1/8 at each move.
func randomComponent(stream *random.Stream, states, players, spread int) *component {
	c := &component{Process: *mdp.NewProcess(states), players: players}
	for range states {
		sizes := make([]int, players)
		for p := range sizes {
			sizes[p] = 1 + min(stream.IntN(5), 2)
		}
		s := state{shape: newShape(sizes), offset: c.size}
		for range s.cells() {
			s.lotteries = append(s.lotteries, int32(len(c.Edges)-1))
			c.AddEdge(int32(stream.IntN(states)), 0.875)
			c.AddEdge(mdp.End, 0.125)
			c.CloseChoice(0)
			for range players {
				c.rewards = append(c.rewards, float64(stream.IntN(spread)))
			}
		}
		c.CloseState()
		c.states = append(c.states, s)
		c.size += s.size()
	}
	c.rescale()
	return c
}

func TestBlockEliminationSolvesTheJacobianOfFiniteDifferences(t *testing.T) {
	for seed := range 20 {
		stream := random.New(uint64(seed), "jacobian", 0)
		c := randomComponent(stream, 1+seed%4, 2+seed%2, 100)
		system := newTracing(c, c.randomStrategy(seed), 3)
		n := system.unknowns()
		draw := func() (x []float64) {
			for range n {
				x = append(x, stream.Float64())
			}
			return x
		}
		x := draw()
		border := draw()
		rhs := draw()
		dense := mat.NewDense(n, n, nil)
		fd.Jacobian(dense.Slice(0, n-1, 0, n).(*mat.Dense), system.Residual, x,
			&fd.JacobianSettings{Formula: fd.Central})
		dense.SetRow(n-1, border)
		sign := system.Factor(x, border)
		solution := slices.Clone(rhs)
		system.Solve(solution)
		var product mat.VecDense
		product.MulVec(dense, mat.NewVecDense(n, solution))
		if !floats.EqualApprox(product.RawVector().Data, rhs, 1e-6*floats.Norm(solution, math.Inf(1))) {
			t.Errorf("seed %d: the solution gives %v, want %v", seed, product.RawVector().Data, rhs)
		}
		if _, want := mat.LogDet(dense); float64(sign) != want {
			t.Errorf("seed %d: the determinant has the sign %d, want %v", seed, sign, want)
		}
	}
}

func TestTracingAloneSolvesGamesFullOfTies(t *testing.T) {
	for seed := range 60 {
		c := randomComponent(random.New(uint64(seed), "ties", 0), 1+seed%5, 2+seed%2, 2+seed%3)
		work := 2e9
		s := &search{component: c, ctx: t.Context(), report: func(string) {}, work: &work}
		s.trace(c.uniform(), 30)
		if !s.found() {
			t.Errorf("seed %d: a player gains %v", seed, s.best.gain)
		}
	}
}
