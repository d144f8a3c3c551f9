package treelist

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/nashlab/nashlab/games/exact/internal/certify"
	"github.com/nashlab/nashlab/games/exact/internal/tree"
	"github.com/nashlab/nashlab/internal/engine"
	"github.com/nashlab/nashlab/internal/testutil/testtrees"
)

func list(t *testing.T, g *engine.Game, options Options) []Equilibrium {
	t.Helper()
	options.Limit = 10_000
	options.Budget = 1e8
	options.Progress = func(string) {}
	found, gaps, err := List(t.Context(), g, options)
	if err != nil || gaps != (Gaps{}) {
		t.Fatalf("gaps %+v, error %v", gaps, err)
	}
	return found
}

// smallTrees calls visit with random trees that have many ties and few enough pure profiles to try them all.
func smallTrees(t *testing.T, seeds int, visit func(t *testing.T, b brute)) {
	for seed := range seeds {
		gen := testtrees.Generator{
			Players: 2 + seed%3/2,
			Depth:   3 + seed%2,
			Payoffs: 2 + seed%5,
			Seen:    float64(seed%7) / 6,
		}
		g := testtrees.Compile(t, gen.Players, gen.Generate(seed))
		profiles := 1.0
		for _, d := range g.Decisions {
			profiles *= float64(len(d.Actions))
		}
		if profiles <= 150 {
			t.Run(fmt.Sprint(seed), func(t *testing.T) { visit(t, brute{g}) })
		}
	}
}

// marksOf returns for each outcome the concepts that some listed strategy meets, and checks each strategy's marks.
func marksOf(t *testing.T, b brute, found []Equilibrium) map[string]marks {
	t.Helper()
	outcomes := map[string]marks{}
	for _, e := range found {
		proof, err := certify.Exact(t.Context(), b.Game, e.Strategy)
		if err != nil || !proof.Equilibrium || payoffKey(proof.Payoffs) != payoffKey(e.Payoffs) {
			t.Fatalf("%v is no equilibrium that pays %v (%v)", e.Strategy, e.Payoffs, err)
		}
		own := b.marks(e.Strategy)
		if own.perfect != e.SubgamePerfect || own.bayesian != e.PerfectBayesian {
			t.Errorf("%v is %+v, and is marked %v, %v", e.Strategy, own, e.SubgamePerfect, e.PerfectBayesian)
		}
		for _, belief := range e.Beliefs {
			if !b.supports(e.Strategy, belief) {
				t.Errorf("%+v does not support %v", belief, e.Strategy)
			}
		}
		key := b.outcome(e.Strategy)
		before, repeated := outcomes[key]
		if repeated && before.or(own) != (marks{perfect: true, bayesian: true}) {
			t.Errorf("the outcome %s is listed twice, as %+v and %+v", key, before, own)
		}
		outcomes[key] = before.or(own)
	}
	return outcomes
}

func TestPureOutcomesAreThoseOfBruteForce(t *testing.T) {
	kinds := map[marks]int{}
	smallTrees(t, 400, func(t *testing.T, b brute) {
		want := map[string]marks{}
		for _, strategy := range b.variations(b.firstActions(), func(engine.Decision) bool { return true }) {
			if key := b.outcome(strategy); !want[key].both && b.isEquilibriumFrom(0, strategy) {
				want[key] = want[key].or(b.marks(strategy))
			}
		}
		if got := marksOf(t, b, list(t, b.Game, Options{})); !maps.Equal(got, want) {
			t.Errorf("the pure outcomes are %v, want %v", got, want)
		}
		for _, m := range want {
			kinds[m]++
		}
		maps.DeleteFunc(want, func(_ string, m marks) bool { return !m.perfect })
		found := list(t, b.Game, Options{Perfect: true})
		got := marksOf(t, b, found)
		same := func(a, b marks) bool { return a.perfect && a.both == b.both }
		if !maps.EqualFunc(got, want, same) || len(found) != len(want) {
			t.Errorf("the %d subgame-perfect outcomes are %v, want %v", len(found), got, want)
		}
	})
	for _, m := range []marks{{}, {perfect: true}, {bayesian: true}, {true, true, true}} {
		if kinds[m] == 0 {
			t.Errorf("no outcome was %+v", m)
		}
	}
}

func TestMixedListHoldsThePureOneAndAPerfectEquilibrium(t *testing.T) {
	smallTrees(t, 200, func(t *testing.T, b brute) {
		if len(b.Players) != 2 {
			return
		}
		found := list(t, b.Game, Options{Mixed: true})
		all := marksOf(t, b, found)
		for key, m := range marksOf(t, b, list(t, b.Game, Options{})) {
			if got, ok := all[key]; !ok || got.or(m) != got {
				t.Errorf("the pure outcome %s is %+v, and in the mixed list %+v (%v)", key, m, got, ok)
			}
		}
		if !found[0].SubgamePerfect ||
			!slices.ContainsFunc(found, func(e Equilibrium) bool { return e.PerfectBayesian }) {
			t.Errorf("a refinement is missing from %v", all)
		}
	})
}

// Staying out is subgame perfect only with an even mix in the subgame, which no extreme Nash equilibrium has.
func TestMixedThreatOfASubgameIsFound(t *testing.T) {
	win := testtrees.End(4, 0)
	loss := testtrees.End(0, 4)
	pennies := testtrees.Move(0, "coin", testtrees.Move(1, "guess", win, loss), testtrees.Move(1, "guess", loss, win))
	g := testtrees.Compile(t, 2, testtrees.Move(0, "enter", testtrees.End(3, 3), pennies))
	found := list(t, g, Options{Mixed: true})
	if len(found) != 1 || payoffKey(found[0].Strategy) != "1 0 1/2 1/2 1/2 1/2 " ||
		!found[0].SubgamePerfect || !found[0].PerfectBayesian {
		t.Errorf("found %+v", found)
	}
}

func TestSpentBudgetLeavesTrueEquilibriaAndSaysSo(t *testing.T) {
	cut := 0
	smallTrees(t, 200, func(t *testing.T, b brute) {
		options := Options{Limit: 10_000, Budget: 400, Progress: func(string) {}}
		found, gaps, err := List(t.Context(), b.Game, options)
		if errors.Is(err, ErrTooLarge) {
			return
		}
		if gaps != (Gaps{}) {
			cut++
		}
		got := marksOf(t, b, found)
		if gaps == (Gaps{}) && !maps.Equal(got, marksOf(t, b, list(t, b.Game, Options{}))) {
			t.Errorf("the list %v is cut short, and does not say so", got)
		}
	})
	if cut < 10 {
		t.Errorf("only %d lists were cut short", cut)
	}
}

func TestListStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	g := testtrees.Compile(t, 1, testtrees.Move(0, "tie", testtrees.End(1), testtrees.End(1)))
	_, _, err := List(ctx, g, Options{Limit: 10, Budget: 1000, Progress: func(string) { cancel() }})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("the error is %v", err)
	}
}

func TestSingleAnswerIsSubgamePerfectAsItClaims(t *testing.T) {
	smallTrees(t, 300, func(t *testing.T, b brute) {
		result, err := tree.Solve(t.Context(), b.Game, tree.Options{MaxBits: 6000})
		if err != nil || result.SubgamePerfect && !b.marks(result.Exact).perfect {
			t.Errorf("%v is not subgame perfect (%v)", result.Exact, err)
		}
	})
}
