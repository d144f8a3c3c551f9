package nplayer

import (
	"context"
	"errors"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
)

// testTable is a game with methods by brute force.
type testTable struct {
	shape   []int
	payoffs [][]float64
}

// randomTable has whole payoffs within ±spread.
func randomTable(seed uint64, spread int, shape ...int) testTable {
	source := rand.New(rand.NewPCG(seed, uint64(spread)))
	profiles := 1
	for _, actions := range shape {
		profiles *= actions
	}
	g := testTable{shape, make([][]float64, len(shape))}
	for player := range shape {
		for range profiles {
			g.payoffs[player] = append(g.payoffs[player], float64(source.IntN(2*spread+1)-spread))
		}
	}
	return g
}

func (g testTable) floats() *Table { return New(g.shape, g.payoffs) }

func (g testTable) exact() Exact {
	return Exact{g.shape, func(player, profile int) *big.Rat {
		return new(big.Rat).SetFloat64(g.payoffs[player][profile])
	}}
}

func (g testTable) values(x []float64) []float64 {
	l := newLayout(g.shape)
	values := make([]float64, l.size)
	for player, payoffs := range g.payoffs {
		for profile, term := range payoffs {
			own := 0
			for mover, actions := range slices.Backward(g.shape) {
				if index := l.first[mover] + profile%actions; mover == player {
					own = index
				} else {
					term *= x[index]
				}
				profile /= actions
			}
			values[own] += term
		}
	}
	return values
}

func (g testTable) nashConv(x []float64) (sum float64) {
	l := newLayout(g.shape)
	values := g.values(x)
	for player := range g.shape {
		mix := l.of(player, x)
		if floats.Min(mix) < 0 || math.Abs(floats.Sum(mix)-1) > 1e-12 {
			return math.Inf(1)
		}
		sum += floats.Max(l.of(player, values)) - floats.Dot(l.of(player, values), mix)
	}
	return sum
}

var testShapes = [][]int{{4}, {5, 5}, {2, 2, 2}, {3, 3, 3}, {2, 1, 4, 3}, {5, 5, 5}, {2, 2, 2, 2, 2}, {3, 3, 3, 3}}

const testSeeds = 25

func TestEquilibriumOfRandomTables(t *testing.T) {
	for _, shape := range testShapes {
		for _, spread := range []int{1, 2, 100} {
			for seed := range uint64(testSeeds) {
				g := randomTable(seed, spread, shape...)
				x, solved, err := g.floats().Equilibrium(t.Context())
				if gap := g.nashConv(x); err != nil || !solved || !(gap < 1e-11*float64(spread)) {
					t.Errorf("%v within %d, seed %d: NashConv %g, %v, %v", shape, spread, seed, gap, solved, err)
				}
			}
		}
	}
}

// An action that costs 1e15 must not hide the rest of the game.
func TestEquilibriumBesideOutliers(t *testing.T) {
	for seed := range uint64(testSeeds) {
		g := randomTable(seed, 9, 4, 4, 4)
		for profile := range 16 {
			g.payoffs[0][profile] = -1e15
			g.payoffs[2][4*profile+1] = -1e9
		}
		x, solved, err := g.floats().Equilibrium(t.Context())
		if gap := g.nashConv(x); err != nil || !solved || !(gap < 1e-9) {
			t.Errorf("seed %d: NashConv %g, %v, %v", seed, gap, solved, err)
		}
	}
}

func TestTwoPlayersAlwaysGetFractions(t *testing.T) {
	for seed := range uint64(testSeeds) {
		g := randomTable(seed, 1_000_000, 6, 1, 6)
		x, _, _ := g.floats().Equilibrium(t.Context())
		exact := g.exact().Fractions(t.Context(), x)
		if exact == nil {
			t.Fatalf("seed %d: no fractions for %v", seed, x)
		}
		for i, prob := range exact {
			if float, _ := prob.Float64(); math.Abs(float-x[i]) > 1e-10 {
				t.Errorf("seed %d: %v became %v", seed, x[i], prob)
			}
		}
	}
}

func TestFractionsRefuseWhatIsNoEquilibrium(t *testing.T) {
	g := randomTable(1, 100, 2, 2, 2)
	if exact := g.exact().Fractions(t.Context(), g.floats().uniform()); exact != nil {
		t.Errorf("got %v", exact)
	}
}

func TestQuantalIsALogitResponseToItself(t *testing.T) {
	for _, shape := range testShapes {
		for seed := range uint64(testSeeds) {
			spread := []int{1, 100}[seed%2]
			lambda := []float64{0, 0.5, 4, 30, 1000}[seed%5] / float64(spread)
			g := randomTable(seed, spread, shape...)
			x, err := g.floats().Quantal(t.Context(), lambda)
			if err != nil {
				t.Errorf("%v, seed %d, λ = %g: %v", shape, seed, lambda, err)
				continue
			}
			l := newLayout(shape)
			response := g.values(x)
			for player := range shape {
				values := l.of(player, response)
				best := floats.Max(values)
				for a, value := range values {
					values[a] = math.Exp(lambda * (value - best))
				}
			}
			l.normalize(response)
			if !floats.EqualApprox(x, response, 1e-10) {
				t.Errorf("%v, seed %d: the response to %v is %v", shape, seed, x, response)
			}
		}
	}
}

func TestEquilibriumIsInterrupted(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, _, err := randomTable(1, 9, 3, 3, 3).floats().Equilibrium(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
