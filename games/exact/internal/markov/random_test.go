package markov_test

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/games/exact"
	"github.com/nashlab/nashlab/games/exact/internal/zerosum"
	"github.com/nashlab/nashlab/internal/engine"
	"github.com/nashlab/nashlab/internal/testutil/markovtest"
	"github.com/nashlab/nashlab/internal/testutil/testgames"
)

func solve(t testing.TB, game *games.Game) (*exact.Solution, exact.Equilibrium) {
	t.Helper()
	solution := testgames.Solved(t, game, exact.Options{})
	return solution, solution.Equilibria[0]
}

func draw(shape markovtest.Shape, seed uint64) markovtest.Table {
	return shape.Draw(rand.New(rand.NewPCG(seed, uint64(shape.States))))
}

func TestAnswersWithstandEveryPurePolicy(t *testing.T) {
	for name, shape := range map[string]markovtest.Shape{
		"acyclic":    {States: 4, Actions: 2, Ending: 0.2, Acyclic: true},
		"turns":      {States: 6, Actions: 3, Ending: 0.3, Turns: true},
		"stalling":   {States: 4, Actions: 2, Ending: 0.35},
		"wide":       {States: 2, Actions: 3, Ending: 0.5},
		"discounted": {States: 4, Actions: 2, Discount: games.Fraction(1, 99)},
		"rare ends":  {States: 4, Actions: 2, Ending: 0.2, Rare: games.Fraction(1, 1e12), Turns: true},
	} {
		t.Run(name, func(t *testing.T) {
			for seed := range uint64(30) {
				table := draw(shape, seed)
				game := markovtest.Compile(t, table)
				solution, e := solve(t, game)
				probs := e.Strategy.Exact()
				if probs == nil {
					probs = markovtest.Rats(e.Strategy.Probs())
				}
				mixes := table.Mixes(probs)
				high := table.Best(mixes, 0)
				low := table.Best(mixes, 1)
				bounds := markovtest.Rats(solution.Bounds)
				if bounds[0].Cmp(markovtest.Mean(low)) > 0 || bounds[1].Cmp(markovtest.Mean(high)) < 0 {
					t.Errorf("seed %d: the bounds %v are false", seed, solution.Bounds)
				}
				for s, v := range e.StateValues {
					worst := max(markovtest.Float(high[s])-v, v-markovtest.Float(low[s]))
					if worst > 1e-9*game.PayoffRange() {
						t.Errorf("seed %d: a best response gains %v in state %d", seed, worst, s)
						break
					}
				}
				for s, v := range e.ExactStateValues {
					if v.Cmp(high[s]) != 0 || v.Cmp(low[s]) != 0 {
						t.Errorf("seed %d: state %d is said to be worth %v, but best responses give %v and %v", seed, s, v, low[s], high[s])
					}
				}
				if e.NashConv > 1e-9*game.PayoffRange() ||
					(shape.Acyclic || shape.Turns && shape.Rare.Sign() == 0) && e.ExactStateValues == nil {
					t.Errorf("seed %d: NashConv %v, exact payoffs %v", seed, e.NashConv, e.ExactPayoffs)
				}
			}
		})
	}
}

func TestLargerGamesAreCertified(t *testing.T) {
	for name, shape := range map[string]markovtest.Shape{
		"turns":    {States: 60, Actions: 3, Ending: 0.1, Turns: true},
		"stalling": {States: 12, Actions: 3, Ending: 0.2},
		"sparse":   {States: 40, Actions: 2, Ending: 0.15},
	} {
		t.Run(name, func(t *testing.T) {
			for seed := range uint64(20) {
				game := markovtest.Compile(t, draw(shape, seed))
				if _, e := solve(t, game); e.NashConv > 1e-9*game.PayoffRange() {
					t.Errorf("seed %d: NashConv %v", seed, e.NashConv)
				}
			}
		})
	}
}

func TestGamesThatSoonEndAgreeWithValueIteration(t *testing.T) {
	all := []*games.Game{markovtest.Compile(t, markovtest.Pig{Goal: 8})}
	for seed := range uint64(10) {
		shape := markovtest.Shape{States: 20, Actions: 3, Discount: games.Fraction(1, 2)}
		all = append(all, markovtest.Compile(t, draw(shape, seed)))
	}
	for i, game := range all {
		g := engine.Unwrap(game)
		values := make([]float64, g.Markov().States())
		var matrix zerosum.Solver
		for range 250 {
			for s := range int32(len(values)) {
				first, second := g.Markov().StateDecisions(s)
				stage, err := matrix.Float(t.Context(), len(first.Actions), len(second.Actions),
					g.Markov().Stage(s, values, nil))
				if err != nil {
					t.Fatal(err)
				}
				values[s] = stage.Value
			}
		}
		_, e := solve(t, game)
		for s, want := range values {
			if math.Abs(e.StateValues[s]-want) > 1e-10 {
				t.Errorf("game %d: state %d is worth %v, want %v", i, s, e.StateValues[s], want)
			}
		}
	}
}

// unrolled plays a table as a tree, in which the second player does not see the first one's latest move.
type unrolled struct{ markovtest.Table }

type history struct {
	seen           string
	state, pending int // pending is the first player's action, or -1
}

func (u unrolled) Start() games.Outcome[history] {
	var starts markovtest.Cell
	for s := range u.Table {
		starts = append(starts, markovtest.Go(s)...)
	}
	return u.follow("", starts)
}

func (u unrolled) Turn(h history) int         { return min(h.pending+1, 1) }
func (u unrolled) Observe(h history) string   { return h.seen }
func (u unrolled) Actions(h history) []string { return u.Table.Actions(h.state, u.Turn(h)) }

func (u unrolled) Step(h history, action int) games.Outcome[history] {
	if h.pending < 0 {
		return games.Go(history{h.seen, h.state, action})
	}
	return u.follow(h.seen+string(rune('a'+h.pending))+string(rune('a'+action)), u.Table[h.state][h.pending][action])
}

func (u unrolled) follow(seen string, cell markovtest.Cell) games.Outcome[history] {
	var branches []games.Branch[history]
	for i, b := range cell {
		outcome := games.Go(history{seen + string(rune('0'+i)), b.Next, -1}, b.Reward)
		if b.Next == markovtest.End {
			outcome = games.End[history](b.Reward)
		}
		branches = append(branches, games.Branch[history]{Weight: b.Weight, Outcome: outcome})
	}
	return games.Chance(branches...)
}

func TestAcyclicGamesAgreeWithTheirTrees(t *testing.T) {
	for seed := range uint64(30) {
		table := draw(markovtest.Shape{States: 4, Actions: 2, Ending: 0.2, Acyclic: true}, seed)
		tree, err := games.NewTree[history, string](t.Context(), unrolled{table}, games.Options{})
		if err != nil {
			t.Fatal(err)
		}
		_, want := solve(t, tree)
		if _, got := solve(t, markovtest.Compile(t, table)); got.ExactPayoffs[0].Cmp(want.ExactPayoffs[0]) != 0 {
			t.Errorf("seed %d: the value is %v, and as a tree %v", seed, got.ExactPayoffs[0], want.ExactPayoffs[0])
		}
	}
}

func TestScaleAndSeatsDoNotMatter(t *testing.T) {
	for seed := range uint64(20) {
		table := draw(markovtest.Shape{States: 5, Actions: 3, Ending: 0.3}, seed)
		game := markovtest.Compile(t, table)
		_, want := solve(t, game)
		for _, factor := range []*big.Rat{big.NewRat(1e12, 1), big.NewRat(1, 1e12), big.NewRat(-1, 1)} {
			changed := table.Swapped()
			if factor.Sign() > 0 {
				changed = table.Map(func(b markovtest.Branch) markovtest.Branch {
					b.Reward = b.Reward.Mul(games.FromRat(factor))
					return b
				})
			}
			_, got := solve(t, markovtest.Compile(t, changed))
			by := markovtest.Float(factor)
			allowed := 1e-9 * game.PayoffRange()
			if math.Abs(got.Payoffs[0]/by-want.Payoffs[0]) > allowed || got.NashConv/math.Abs(by) > allowed {
				t.Errorf("seed %d: times %v the value is %v with NashConv %v, but it was %v", seed, by, got.Payoffs[0], got.NashConv, want.Payoffs[0])
			}
		}
	}
}
