package tree

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/optimize/convex/lp"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/games/exact/internal/complementary"
	"github.com/nashlab/nashlab/games/exact/internal/zerosum"
	"github.com/nashlab/nashlab/internal/engine"
	"github.com/nashlab/nashlab/internal/testutil/testtrees"
)

func TestRandomTreesPassTheirCertificates(t *testing.T) {
	methods := map[Method]int{}
	for seed := range 1200 {
		gen := testtrees.Generator{Players: []int{2, 2, 2, 2, 1, 3}[seed%6], ZeroSum: seed%6 < 2,
			Depth: 2 + seed%5, Payoffs: 2 + seed%7, Seen: float64(seed%11) / 12}
		g := testtrees.Compile(t, gen.Players, gen.Generate(seed))
		if gen.Players > 2 && g.Size > 40 {
			continue
		}
		result, err := Solve(t.Context(), g, defaultOptions)
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		if result.Method != Logit { // its answers may be irrational, and have their own test
			payoffsOf(t, g, result)
		}
		methods[result.Method]++
	}
	for method := range Logit {
		if methods[method] < 20 {
			t.Errorf("only %d trees needed method %d", methods[method], method)
		}
	}
}

func matrixValue(t *testing.T, rows, cols int, cells []*big.Rat) *big.Rat {
	t.Helper()
	solution, err := new(zerosum.Solver).Exact(t.Context(), rows, cols, cells, 0)
	if err != nil {
		t.Fatal(err)
	}
	return solution.Value
}

func TestValueIsThatOfTheReducedNormalForm(t *testing.T) {
	compared := 0
	for seed := range 300 {
		root := testtrees.Generator{Players: 2, ZeroSum: true, Depth: 4, Payoffs: 3 + seed%5, Seen: 0.2}.Generate(seed)
		g := testtrees.Compile(t, 2, root)
		rows := pureStrategies(g, 0)
		cols := pureStrategies(g, 1)
		if len(rows)*len(cols) > 900 {
			continue
		}
		var cells []*big.Rat
		for _, row := range rows {
			for _, col := range cols {
				cells = append(cells, root.Payoff(0, row, col).Rat())
			}
		}
		want := matrixValue(t, len(rows), len(cols), cells)
		if _, payoffs := proved(t, g); payoffs[0].Cmp(want) != 0 {
			t.Errorf("seed %d: the value is %v, and that of the normal form %v", seed, payoffs[0], want)
		}
		compared++
	}
	if compared < 200 {
		t.Errorf("only %d trees were small enough", compared)
	}
}

// matrixTree lets the second player choose without seeing the first one's choice.
func matrixTree(rows, cols int, cell func(row, col int) *testtrees.Node) *testtrees.Node {
	root := testtrees.Move(0, "row")
	for row := range rows {
		reply := testtrees.Move(1, "column")
		for col := range cols {
			reply.Children = append(reply.Children, cell(row, col))
		}
		root.Children = append(root.Children, reply)
	}
	return root
}

func TestMatrixAsATree(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 150 {
		rows := 1 + random.IntN(7)
		cols := 1 + random.IntN(7)
		var cells []*big.Rat
		// With positive cells, 1/value is the least sum of x ≥ 0 that earns 1 against every column.
		covering := mat.NewDense(cols, rows+cols, nil)
		_, payoffs := proved(t, testtrees.Compile(t, 2, matrixTree(rows, cols, func(row, col int) *testtrees.Node {
			x := 1 + random.IntN(4)
			cells = append(cells, big.NewRat(int64(x), 1))
			covering.Set(col, row, float64(x))
			covering.Set(col, rows+col, -1)
			return testtrees.End(x, 10-x)
		})))
		if want := matrixValue(t, rows, cols, cells); payoffs[0].Cmp(want) != 0 {
			t.Errorf("%v: the value is %v, and by the matrix solver %v", cells, payoffs[0], want)
		}
		ones := slices.Repeat([]float64{1}, max(rows, cols))
		least, _, err := lp.Simplex(slices.Concat(ones[:rows], make([]float64, cols)), covering, ones[:cols], 1e-12,
			nil)
		if got, _ := payoffs[0].Float64(); err != nil || math.Abs(got-1/least) > 1e-9 {
			t.Errorf("%v: the value is %v, and by gonum %v (%v)", cells, got, 1/least, err)
		}
	}
}

func number(t *testing.T, text string) games.Number {
	t.Helper()
	x, err := games.ParseNumber(text)
	if err != nil {
		t.Fatal(err)
	}
	return x
}

func TestOriginAndUnitOfPayoffsChangeNothing(t *testing.T) {
	for seed := range 40 {
		root := testtrees.Generator{Players: 2, ZeroSum: seed%2 == 0, Depth: 5, Payoffs: 4, Seen: 0.3}.Generate(seed)
		plain := testtrees.Compile(t, 2, root)
		want, _ := proved(t, plain)
		for _, change := range [][2]string{{"1e12", "0"}, {"1e-12", "0"}, {"1/7", "1e30"}, {"1e290", "-1e290"}} {
			g := testtrees.Compile(t, 2, root.WithPayoffs(func(x []games.Number) []games.Number {
				unit := number(t, change[0])
				origin := number(t, change[1])
				return []games.Number{x[0].Mul(unit).Add(origin), x[1].Mul(unit).Add(origin)}
			}))
			if got, _ := proved(t, g); fmt.Sprint(got.Exact) != fmt.Sprint(want.Exact) {
				t.Errorf("seed %d: the strategy changes with the unit and origin %v", seed, change)
			}
			firstPayoff := func(g *engine.Game) float64 { return standardized(g).Numbers.Float[len(g.Numbers.Float)] }
			if seed%8 == 0 && firstPayoff(g) != firstPayoff(plain) {
				t.Errorf("seed %d: the regret sweep sees other payoffs with the unit and origin %v", seed, change)
			}
		}
	}
}

// Payoffs that differ in the thirtieth digit look like ties to the float methods.
func TestDifferencesThatFloatsMiss(t *testing.T) {
	tiny := number(t, "1e-30")
	for seed := range 120 {
		random := rand.New(rand.NewPCG(uint64(seed), 3))
		nudge := func() games.Number { return tiny.Mul(games.Int(random.IntN(5))) }
		zeroSum := seed%2 == 0
		root := testtrees.Generator{Players: 2, ZeroSum: zeroSum, Depth: 5, Payoffs: 2, Seen: 0.2}.Generate(seed)
		proved(t, testtrees.Compile(t, 2, root.WithPayoffs(func(x []games.Number) []games.Number {
			if zeroSum {
				return []games.Number{x[0].Add(nudge())}
			}
			return []games.Number{x[0].Add(nudge()), x[1].Add(nudge())}
		})))
	}
}

// The path in floats seldom fails, so the one in integers is tested alone, on whole trees full of ties.
func TestExactPathEndsAtAnEquilibrium(t *testing.T) {
	for seed := range 300 {
		g := testtrees.Compile(t, 2,
			testtrees.Generator{Players: 2, Depth: 3 + seed%3, Payoffs: 2 + seed%3, Seen: 0.2}.Generate(seed))
		s := newSolver(t.Context(), g, defaultOptions)
		f, err := s.newSequenceForm(0)
		if err != nil {
			t.Fatal(err)
		}
		if len(f.players) < 2 {
			continue
		}
		p := newComplementarity(f)
		plans, err := s.solveComplementarity(p, complementary.Polyhedron{Program: p.Program})
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		for i := range f.players {
			s.setBehaviour(f, i, plans)
		}
		payoffsOf(t, g, Result{Exact: s.probs})
	}
}

func TestSearchMissesNoPureEquilibriumOfASmallTree(t *testing.T) {
	without := 0
	for seed := range 400 {
		root := testtrees.Generator{Players: 3, Depth: 3, Payoffs: 20, Seen: 0.1}.Generate(seed)
		g := testtrees.Compile(t, 3, root)
		result, err := Solve(t.Context(), g, defaultOptions)
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		if result.Method != Logit {
			payoffsOf(t, g, result)
			continue
		}
		without++
		if !HasProperSubgame(g, SubgameRoots(g)) && hasPureEquilibrium(g, root, nil) {
			t.Errorf("seed %d: brute force finds a pure equilibrium, and the search none", seed)
		}
	}
	if without < 5 {
		t.Errorf("only %d trees had no pure equilibrium", without)
	}
}

func hasPureEquilibrium(g *engine.Game, root *testtrees.Node, chosen []map[string]int) bool {
	if len(chosen) < len(g.Players) {
		return slices.ContainsFunc(pureStrategies(g, len(chosen)), func(s map[string]int) bool {
			return hasPureEquilibrium(g, root, append(slices.Clone(chosen), s))
		})
	}
	for p := range chosen {
		deviation := slices.Clone(chosen)
		for _, deviation[p] = range pureStrategies(g, p) {
			if root.Payoff(p, deviation...).Cmp(root.Payoff(p, chosen...)) > 0 {
				return false
			}
		}
	}
	return true
}

func pennies(win, loss *testtrees.Node) *testtrees.Node {
	return matrixTree(2, 2, func(row, col int) *testtrees.Node { return []*testtrees.Node{win, loss}[row^col] })
}

func TestSmallTreesWithKnownAnswers(t *testing.T) {
	unseen := func(children ...*testtrees.Node) *testtrees.Node { return testtrees.Move(1, "unseen", children...) }
	cycle := matrixTree(2, 2, func(row, col int) *testtrees.Node {
		return testtrees.Move(2, "third", testtrees.End(row^col, 1-row^col, 0), testtrees.End(row^col, 1-row^col, 0))
	})
	for _, c := range []struct {
		name    string
		players int
		root    *testtrees.Node
		probs   string
		payoffs string
	}{
		{"one terminal", 2, testtrees.End(3, 4), "[]", "[3 4]"},
		{
			"only chance", 3, testtrees.Lottery([]int{1, 2}, testtrees.End(3, 0, 1), testtrees.End(0, 3, 1)), "[]",
			"[1 2 1]",
		},
		{
			"a player who never moves", 2, testtrees.Move(1, "a", testtrees.End(2, 3), testtrees.End(1, 4)), "[0 1]",
			"[1 4]",
		},
		{"a branch that chance never takes", 2,
			testtrees.Lottery([]int{1, 0}, testtrees.End(1), pennies(testtrees.End(9), testtrees.End(-9))),
			"[1/2 1/2 1/2 1/2]", "[1 -1]"},
		{"an empty threat", 2, testtrees.Move(0, "enter", testtrees.End(0, 2),
			testtrees.Move(1, "fight", testtrees.End(-1, -1), testtrees.End(1, 1))), "[0 1 0 1]",
			"[1 1]"},
		{"one player who cannot see chance", 1,
			testtrees.Lottery([]int{1, 2}, testtrees.Move(0, "guess", testtrees.End(5), testtrees.End(0)),
				testtrees.Move(0, "guess", testtrees.End(0), testtrees.End(3))), "[0 1]", "[2]"},
		{"a mistake is punished", 2, testtrees.Move(0, "err", unseen(testtrees.End(0), testtrees.End(0)),
			unseen(testtrees.End(0), testtrees.End(-1))), "[1 0 0 1]",
			"[0 0]"},
		{"play stays good after an own mistake", 2,
			testtrees.Move(0, "err", unseen(testtrees.End(0), testtrees.End(1)),
				unseen(testtrees.Move(0, "late", testtrees.End(-5), testtrees.End(-2)),
					testtrees.Move(0, "late", testtrees.End(-5), testtrees.End(-3)))), "[1 0 0 1 1 0]",
			"[0 0]"},
		{
			"a subgame of three players needs a mix", 3, testtrees.Move(0, "stay out", testtrees.End(2, 0, 0), cycle),
			"", "[2 0 0]",
		},
	} {
		result, payoffs := proved(t, testtrees.Compile(t, c.players, c.root))
		if got := list(result.Exact); c.probs != "" && got != c.probs || list(payoffs) != c.payoffs {
			t.Errorf("%s: the strategy is %s and pays %s, want %s and %s",
				c.name, got, list(payoffs), c.probs, c.payoffs)
		}
	}
}

func list(numbers []*big.Rat) string {
	texts := make([]string, len(numbers))
	for i, x := range numbers {
		texts[i] = x.RatString()
	}
	return fmt.Sprint(texts)
}

// chain is a game of turns to stop or go on, the last link first.
func chain(depth int, link func(turn int, next *testtrees.Node) *testtrees.Node) *testtrees.Node {
	n := testtrees.End(0)
	for turn := depth - 1; turn >= 0; turn-- {
		n = link(turn, n)
	}
	return n
}

func TestDeepThinTrees(t *testing.T) {
	stopping := func(side int) func(int, *testtrees.Node) *testtrees.Node {
		return func(turn int, next *testtrees.Node) *testtrees.Node {
			return testtrees.Move(turn%2, fmt.Sprint(turn), testtrees.End((2*(turn%2)-1)*(1+(turn*turn+side)%3)), next)
		}
	}
	if result, _ := proved(t, testtrees.Compile(t, 2, chain(20_000, stopping(0)))); result.Method != Induction {
		t.Errorf("method %d solved a tree with nothing hidden", result.Method)
	}
	hiddenCoin := testtrees.Lottery([]int{1, 2}, chain(300, stopping(0)), chain(300, stopping(1)))
	if result, _ := proved(t, testtrees.Compile(t, 2, hiddenCoin)); result.Method != LinearProgram {
		t.Errorf("method %d solved a tree with a hidden coin", result.Method)
	}

	// The value's denominator triples at every turn.
	g := testtrees.Compile(t, 2, chain(6000, func(turn int, next *testtrees.Node) *testtrees.Node {
		return testtrees.Move(turn%2, fmt.Sprint(turn), testtrees.End(6*(turn%2)-3),
			testtrees.Lottery([]int{1, 2}, testtrees.End(turn%5-2), next))
	}))
	result, err := Solve(t.Context(), g, defaultOptions)
	if err != nil || result.Exact != nil || certifiedGap(t, g, result) > 1e-9 {
		t.Errorf("past the digits: exact %v, error %v", result.Exact != nil, err)
	}
}

func TestShortOfDigitsTheAnswerIsInFloats(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 5))
	g := testtrees.Compile(t, 2,
		matrixTree(30, 30, func(int, int) *testtrees.Node { return testtrees.End(random.IntN(1e9)) }))
	result, err := Solve(t.Context(), g, Options{MaxBits: 100})
	if err != nil || result.Exact != nil || result.Method != LinearProgram {
		t.Fatalf("exact %v, method %d, error %v", result.Exact != nil, result.Method, err)
	}
	if gap := certifiedGap(t, g, result); gap > 1e-12 {
		t.Errorf("NashConv is %v of the range", gap)
	}
}

func TestRegretSweepAgreesWithTheProgramForAnyWorkers(t *testing.T) {
	for seed := range 12 {
		g := testtrees.Compile(t, 2,
			testtrees.Generator{Players: 2, ZeroSum: true, Depth: 5, Payoffs: 9, Seen: 0.3}.Generate(seed))
		options := defaultOptions
		alone, err := minimizeRegret(t.Context(), standardized(g), options)
		options.Workers = 2
		shared, err2 := minimizeRegret(t.Context(), standardized(g), options)
		if err != nil || err2 != nil || !slices.Equal(alone.Probs, shared.Probs) {
			t.Fatalf("seed %d: one worker and two differ (%v, %v)", seed, err, err2)
		}
		_, payoffs := proved(t, g)
		want, _ := payoffs[0].Float64()
		got, _, _ := g.Evaluate(t.Context(), alone.Probs)
		if math.Abs(got[0]-want) > Tolerance*g.Range || certifiedGap(t, g, alone) > Tolerance {
			t.Errorf("seed %d: the sweep pays %v, and the value is %v", seed, got[0], want)
		}
	}
}
