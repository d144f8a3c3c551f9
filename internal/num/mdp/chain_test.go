package mdp

import (
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/nashlab/nashlab/internal/num/ratio"
)

// randomChain has four random edges a state. Every so many states lie in a trap:
// a pair that leads to each other, and elsewhere only with the probability leak.
func randomChain(states int, ending, leak float64) *Process {
	r := rand.New(rand.NewPCG(1, uint64(states)))
	p := NewProcess(states)
	for s := range int32(states) {
		away := 1.0
		if s%100 < 2 && leak > 0 {
			away = leak
			p.AddEdge(s^1, 1)
		}
		for range 4 {
			p.AddEdge(r.Int32N(int32(states)), away/4)
		}
		p.AddEdge(End, ending*away)
		p.CloseChoice(ending * away * r.NormFloat64())
		p.CloseState()
	}
	return p
}

func TestIterationAgreesWithElimination(t *testing.T) {
	for _, c := range [][2]float64{{0.1, 0}, {1e-12, 0}, {1e-3, 1e-9}, {1e-9, 1e-15}, {0.1, 1e-40}} {
		p := randomChain(700, c[0], c[1])
		chain := NewChain(p)
		if c[0] >= 1e-12 && c[1] == 0 && !chain.iterative {
			t.Fatalf("ending %v: the chain is not iterated", c[0])
		}
		got := chain.Totals(p.Reward)
		refined := NewChain(p).Values(make([]DoubleDouble, p.States()))
		for k := range chain.factors {
			chain.factors[k] = chain.eliminate(k, math.Inf(1))
		}
		for s, want := range chain.solve(p.Reward, 0) {
			if !(math.Abs(got[s]-want) <= 1e-12 && math.Abs(refined[s].High-want) <= 1e-12) {
				t.Errorf("ending and leak %v: state %d totals %v and %v, want %v",
					c, s, got[s], refined[s].High, want)
				break
			}
		}
	}
}

func TestEliminationAgreesWithRationals(t *testing.T) {
	p := randomChain(12, 1e-20, 1e-30)
	exact := Exact{p.Graph, ratio.FromFloats(p.Prob), ratio.FromFloats(p.Reward)}
	got := NewChain(p).Totals(p.Reward)
	for s, total := range exact.Totals(new(Budget)) {
		if want, _ := total.Float64(); !(math.Abs(got[s]-want) <= 1e-14) {
			t.Errorf("state %d totals %v, want %v", s, got[s], want)
		}
	}
	for _, budget := range []*Budget{{Work: 1e4}, {MaxBits: 100}} {
		if exact.Totals(budget) != nil {
			t.Errorf("the budget %+v was not kept", budget)
		}
	}
}

func TestUpperBoundsAllowForStalling(t *testing.T) {
	// One state, where the choices are to wait and to pay 1. No choice gains on -1, yet waiting for ever earns 0.
	p := NewExact()
	p.AddEdge(0, big.NewRat(1, 1))
	p.CloseChoice(new(big.Rat))
	p.AddEdge(End, big.NewRat(1, 1))
	p.CloseChoice(big.NewRat(-1, 1))
	p.CloseState()
	if p.IsUpperBound([]*big.Rat{big.NewRat(-1, 1)}, new(Budget)) ||
		!p.IsUpperBound([]*big.Rat{new(big.Rat)}, new(Budget)) {
		t.Error("0 should be an upper bound, and -1 not")
	}
}

func TestEndComponents(t *testing.T) {
	// 0 and 1 can pass play back and forth. 2 and 3 lie on a cycle too, but chance leads out of it.
	g := Graph{Choices: []int32{0, 2, 3, 4, 5}, Edges: []int32{0, 1, 2, 3, 4, 6}, Next: []int32{1, 2, 0, 3, 2, 0}}
	component, stays := g.EndComponents()
	if g.Components().Len() != 1 {
		t.Fatal("the graph should be strongly connected")
	}
	if slices.Contains(stays, false) || slices.Min(component) < 0 {
		t.Errorf("with no way to end, all should be one end component: %v, %v", component, stays)
	}
	g.Next[5] = End
	component, stays = g.EndComponents()
	if !slices.Equal(stays, []bool{true, false, true, false, false}) ||
		component[0] < 0 || component[0] != component[1] || component[2] >= 0 || component[3] >= 0 {
		t.Errorf("components %v, staying choices %v", component, stays)
	}
}
