package mdp

import (
	"math"
	"math/big"
	"slices"
	"testing"

	"github.com/nashlab/nashlab/internal/num/ratio"
)

// These tests show that a closed Done stops each long loop before its first step, by what is left undone.

func closedChannel() <-chan struct{} {
	done := make(chan struct{})
	close(done)
	return done
}

// ring is one cycle that pays 1 on leaving from its last state. Each move goes on with probability advance and
// otherwise back to state 0. With mayQuit, each state's first choice is to end at once for 1/2.
func ring(states int32, advance float64, mayQuit bool) *Process {
	p := NewProcess(int(states))
	for s := range states {
		if mayQuit {
			p.AddEdge(End, 1)
			p.CloseChoice(0.5)
		}
		p.AddEdge(0, 1-advance)
		if s < states-1 {
			p.AddEdge(s+1, advance)
			p.CloseChoice(0)
		} else {
			p.AddEdge(End, advance)
			p.CloseChoice(advance)
		}
		p.CloseState()
	}
	return p
}

func allZero(x []float64) bool { return slices.Min(x) == 0 && slices.Max(x) == 0 }

func TestDoneStopsEliminationAndGCR(t *testing.T) {
	p := ring(20_000, 0.9999, false)
	if total := NewChain(p).Totals(p.Reward)[0]; math.Abs(total-1) > 1e-9 {
		t.Fatalf("the ring is worth %v, want 1", total)
	}
	p.Done = closedChannel()
	chain := NewChain(p)
	totals := chain.Totals(p.Reward)
	values := chain.Values(make([]DoubleDouble, p.States()))
	if chain.factors[0] != nil {
		t.Error("elimination ran to its end")
	}
	if !allZero(totals) || MaxAbs(values) != 0 {
		t.Error("GCR took a step")
	}
}

func TestDoneStopsExtendedElimination(t *testing.T) {
	done := make(chan struct{})
	p := ring(2000, 0.5, false) // leaves with probability 2⁻²⁰⁰⁰ a round
	p.Done = done
	chain := NewChain(p)
	if slices.Min(chain.factors[0].leave) >= minPivot {
		t.Fatal("no pivot underflows")
	}
	if total := chain.Totals(p.Reward)[0]; math.Abs(total-1) > 1e-9 {
		t.Fatalf("the ring is worth %v, want 1", total)
	}
	close(done)
	if !allZero(chain.Totals(p.Reward)) {
		t.Error("the elimination ran to its end")
	}
}

func TestDoneStopsPolicyIteration(t *testing.T) {
	// The greedy start quits in state 0, as it does not yet see that going back there loses nothing.
	p := ring(5000, 0.999, true)
	if values, policy := p.Maximize(); math.Abs(values[0]-1) > 1e-9 || slices.Contains(policy, 0) {
		t.Fatalf("the ring is worth %v, want 1 by never quitting", values[0])
	}
	p.Done = closedChannel()
	values, policy := p.Maximize()
	if policy[0] != 0 {
		t.Error("the first policy was improved")
	}
	if len(values) != p.States() || slices.Min(policy) < 0 || slices.Max(policy) > 1 {
		t.Error("the results do not fit the process")
	}
}

func TestDoneStopsRationalArithmetic(t *testing.T) {
	p := ring(20, 0.5, true)
	exact := Exact{p.Graph, ratio.FromFloats(p.Prob), ratio.FromFloats(p.Reward)}
	if values := exact.Maximize(new(Budget)); values[0].Cmp(big.NewRat(1, 1)) != 0 {
		t.Fatalf("the ring is worth %v, want 1", values[0])
	}
	if values := exact.Maximize(&Budget{Done: closedChannel()}); values != nil {
		t.Errorf("got %v after Done was closed", values)
	}
}
