package nplayer

import (
	"context"
	"errors"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/nashlab/nashlab/internal/num/random"
)

var testLimits = Limits{Work: 2_000_000_000}

// denseMultistart returns the mixed equilibria that Newton's method reaches from many starts on every support.
func denseMultistart(ctx context.Context, g game, isEquilibrium func([]float64) bool) (found [][]float64) {
	l := g.strategies()
	stream := random.New(1, "test", 0)
	for size := len(l.shape) + 1; size <= l.size; size++ {
		for s := range l.supports(size) {
			system := newIndifference(g.restrict(s))
			for range 4 * (size - len(l.shape)) {
				part := system.randomStrategy(stream)
				if !system.solve(ctx, part) || floats.Min(part) < 1e-3 {
					continue
				}
				if x := l.scatter(s, part); isEquilibrium(x) && nearest(found, x) > 1e-5 {
					found = append(found, x)
				}
			}
		}
	}
	return found
}

func strategiesOf(list []Found) (strategies [][]float64) {
	for _, found := range list {
		strategies = append(strategies, found.Probs)
	}
	return strategies
}

func (g testTable) countPure() (count int) {
	l := newLayout(g.shape)
	for s := range l.supports(len(g.shape)) {
		if g.nashConv(l.scatter(s, slices.Repeat([]float64{1}, len(s)))) == 0 {
			count++
		}
	}
	return count
}

func TestMixedAgainstMultistart(t *testing.T) {
	for _, shape := range [][]int{{2, 2, 2}, {2, 3, 2}, {2, 2, 2, 2}, {3, 3, 3}} {
		for seed := range uint64(100 / product(shape)) {
			for _, spread := range []int{2, 1_000_000} {
				g := randomTable(seed, spread, shape...)
				list, err := g.exact().Mixed(t.Context(), testLimits)
				if err != nil {
					t.Fatal(err)
				}
				listed := strategiesOf(list.Isolated)
				for i, x := range listed {
					if g.nashConv(x) > 1e-11*float64(spread) || nearest(listed[:i], x) < 1e-4 {
						t.Errorf("%v within %d, seed %d: %v is wrong or repeated", shape, spread, seed, x)
					}
				}
				// A game without ties has an odd number of equilibria (Wilson, 1971).
				if spread > 2 && (!list.Complete() || (len(listed)+g.countPure())%2 == 0) {
					t.Errorf("%v, seed %d: %d mixed, complete %v", shape, seed, len(listed), list.Complete())
				}
				if list.Continuum != nil {
					continue
				}
				isEquilibrium := func(x []float64) bool { return g.nashConv(x) < 1e-12*float64(spread) }
				for _, x := range denseMultistart(t.Context(), g.floats(), isEquilibrium) {
					if nearest(listed, x) > 1e-5 {
						t.Errorf("%v within %d, seed %d: %v was missed", shape, spread, seed, x)
					}
				}
			}
		}
	}
}

func TestMixedMeetsAContinuum(t *testing.T) {
	g := randomTable(3, 100, 2, 2, 2)
	clear(g.payoffs[2]) // any mix of this player's is part of an equilibrium
	list, _ := g.exact().Mixed(t.Context(), testLimits)
	if list.Complete() || list.Continuum == nil || g.nashConv(list.Continuum.Probs) > 1e-9 || len(list.Isolated) > 0 {
		t.Errorf("%+v", list)
	}
}

func TestMixedStops(t *testing.T) {
	g := randomTable(1, 100, 6, 6, 6).exact()
	if list, _ := g.Mixed(t.Context(), Limits{Work: 1_000_000}); list.Complete() || list.StoppedAt != 4 {
		t.Errorf("%+v", list)
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if _, err := g.Mixed(ctx, Limits{testLimits.Work, func(int, int) { cancel() }}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
