package games_test

import (
	"errors"
	"fmt"
	"hash/fnv"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/internal/num/vec"
	"github.com/nashlab/nashlab/internal/testutil/testgames"
)

// hashedTree is a random tree with perfect recall. A state is the history of moves, and a hash of it decides the rest.
// Chance moves first and the players follow in turn. Each sees their own moves, and some of the others'.
type hashedTree struct {
	seed, players, depth int
	offset               int // of every payoff
}

func (h hashedTree) draw(n int, what ...any) int {
	hash := fnv.New64()
	fmt.Fprint(hash, h.seed, what)
	return rand.New(rand.NewPCG(hash.Sum64(), 0)).IntN(n)
}

// chanceWeights belong to the histories "a", "b" and "c".
var chanceWeights = []int{1, 2, 4}

func (h hashedTree) Start() games.Outcome[string] {
	var branches []games.Branch[string]
	for i, weight := range chanceWeights {
		branches = append(branches, games.Branch[string]{Weight: games.Int(weight), Outcome: h.Step("", i)})
	}
	return games.Chance(branches...)
}

func (h hashedTree) Turn(history string) int { return (len(history) - 1) % h.players }

func (h hashedTree) Observe(history string) string {
	player := h.Turn(history)
	seen := []byte(history)
	for i := range seen {
		if own := i > 0 && h.Turn(history[:i]) == player; !own && h.draw(2, "sees", player, i) == 0 {
			seen[i] = '?'
		}
	}
	return string(seen)
}

func (h hashedTree) Actions(history string) []string {
	return []string{"a", "b", "c"}[:1+h.draw(3, "actions", h.Observe(history))]
}

func (h hashedTree) ends(history string) bool {
	return len(history) > h.depth || h.draw(6, "ends", history) == 0
}

func (h hashedTree) payoff(history string, player int) int {
	return h.offset + h.draw(21, "pays", history, player) - 10
}

func (h hashedTree) Step(history string, action int) games.Outcome[string] {
	history += string(rune('a' + action))
	if !h.ends(history) {
		return games.Go(history)
	}
	var payoffs []games.Number
	for player := range h.players {
		payoffs = append(payoffs, games.Int(h.payoff(history, player)))
	}
	return games.End[string](payoffs...)
}

func (h hashedTree) compile(t *testing.T) *games.Game {
	t.Helper()
	game, err := games.NewTree(t.Context(), h, games.Options{Players: make([]string, h.players)})
	if err != nil {
		t.Fatal(err)
	}
	return game
}

func sequenceFormOf(t testing.TB, game *games.Game) *games.SequenceForm {
	t.Helper()
	form, err := game.SequenceForm()
	if err != nil {
		t.Fatal(err)
	}
	return form
}

func interiorStrategy(t testing.TB, game *games.Game, seed uint64) games.Strategy {
	t.Helper()
	source := rand.New(rand.NewPCG(seed, 2))
	var probs []float64
	for _, d := range game.Decisions() {
		weights := make([]float64, len(d.Actions))
		for a := range weights {
			weights[a] = 0.1 + source.Float64()
		}
		vec.Proportional(weights, weights)
		probs = append(probs, weights...)
	}
	strategy, err := game.NewStrategy(probs)
	if err != nil {
		t.Fatal(err)
	}
	return strategy
}

func expectClose(t *testing.T, what string, got, want []float64) {
	t.Helper()
	if !slices.EqualFunc(got, want, func(x, y float64) bool { return math.Abs(x-y) <= 1e-12*(1+math.Abs(y)) }) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

// gradientOf gives Gradient a buffer of NaNs, all of which it must overwrite.
func gradientOf(form *games.SequenceForm, player int, plans [][]float64) []float64 {
	out := slices.Repeat([]float64{math.NaN()}, form.Len(player))
	form.Gradient(out, player, plans)
	return out
}

func TestSequenceFormOfATreeMatchesAWalkOfItsRules(t *testing.T) {
	for seed := range 48 {
		rules := hashedTree{seed: seed, players: 1 + seed%3, depth: 5, offset: seed / 24 * 1e6}
		t.Run(fmt.Sprint(seed), func(t *testing.T) { compareWithWalk(t, rules) })
	}
}

func compareWithWalk(t *testing.T, rules hashedTree) {
	game := rules.compile(t)
	form := sequenceFormOf(t, game)
	strategy := interiorStrategy(t, game, 1)
	plans := form.Plans(strategy)
	decisions := map[string]int{}
	for i, d := range game.Decisions() {
		decisions[d.Name] = i
	}
	gradients := make([][]float64, rules.players)
	for player := range gradients {
		gradients[player] = make([]float64, form.Len(player))
	}
	// By player, last has the last sequence and reach the product of the own probabilities.
	var walk func(history string, chance float64, last []int, reach []float64)
	walk = func(history string, chance float64, last []int, reach []float64) {
		for player, sequence := range last {
			expectClose(t, "the plan after "+history, plans[player][sequence:][:1], reach[player:][:1])
		}
		if rules.ends(history) {
			for player, sequence := range last {
				term := chance * float64(rules.payoff(history, player))
				for _, x := range slices.Concat(reach[:player], reach[player+1:]) {
					term *= x
				}
				gradients[player][sequence] += term
			}
			return
		}
		player := rules.Turn(history)
		decision := decisions[rules.Observe(history)]
		if form.Parent(decision) != last[player] {
			t.Errorf("the parent after %s is %d, want %d", history, form.Parent(decision), last[player])
		}
		for a, prob := range strategy.At(decision) {
			nextLast := slices.Clone(last)
			nextLast[player] = form.Sequence(decision, a)
			nextReach := slices.Clone(reach)
			nextReach[player] *= prob
			walk(history+string(rune('a'+a)), chance, nextLast, nextReach)
		}
	}
	ones := slices.Repeat([]float64{1}, rules.players)
	for i, weight := range chanceWeights {
		walk(string(rune('a'+i)), float64(weight)/7, make([]int, rules.players), ones)
	}
	for player, want := range gradients {
		expectClose(t, fmt.Sprint("gradient ", player), gradientOf(form, player, plans), want)
	}
	back, err := form.Strategy(plans)
	if err != nil {
		t.Fatal(err)
	}
	expectClose(t, "the strategy of the plans", back.Probs(), strategy.Probs())
}

// The plans here do not sum to 1, since the gradient must be linear in each.
func TestGradientOfATableMatchesASumOverProfiles(t *testing.T) {
	source := rand.New(rand.NewPCG(1, 1))
	for _, shape := range [][]int{{4}, {3, 2}, {9, 70}, {2, 1, 3}, {3, 2, 2, 4}} {
		for _, offset := range []int{0, -1e6} {
			var plans, want [][]float64
			for _, actions := range shape {
				plan := []float64{1}
				for range actions {
					plan = append(plan, source.Float64())
				}
				plans = append(plans, plan)
				want = append(want, make([]float64, len(plan)))
			}
			game := testgames.FromPayoffFunc(t, shape, func(choices []int) (payoffs []games.Number) {
				for player, own := range choices {
					payoff := offset + hashedTree{}.draw(100, choices, player)
					payoffs = append(payoffs, games.Int(payoff))
					term := float64(payoff)
					for other, action := range choices {
						if other != player {
							term *= plans[other][1+action]
						}
					}
					want[player][1+own] += term
				}
				return payoffs
			})
			form := sequenceFormOf(t, game)
			for player := range shape {
				expectClose(t, fmt.Sprint(shape, offset, player), gradientOf(form, player, plans), want[player])
			}
		}
	}
}

// Liar's dice is large enough for its sequences to be cut into branches.
func TestGradientGivesPayoffsAndBestResponsesWithoutAllocating(t *testing.T) {
	for _, name := range []string{"leduc", "liars-dice", "kuhn:players=3", "cournot:firms=3"} {
		game := testgames.Open(t, name)
		form := sequenceFormOf(t, game)
		strategy := interiorStrategy(t, game, 1)
		plans := form.Plans(strategy)
		decisions := game.Decisions()
		var payoffs, best []float64
		for player, plan := range plans {
			values := gradientOf(form, player, plans)
			if n := testing.AllocsPerRun(2, func() { form.Gradient(values, player, plans) }); n != 0 {
				t.Errorf("%s: %v allocations", name, n)
			}
			payoffs = append(payoffs, vec.DotInOrder(values, plan))
			for i, d := range slices.Backward(decisions) {
				if d.Player == player {
					values[form.Parent(i)] += slices.Max(values[form.Sequence(i, 0):][:len(d.Actions)])
				}
			}
			best = append(best, values[0])
		}
		want := strategy.Evaluate()
		expectClose(t, name+": payoffs", payoffs, want.Payoffs)
		expectClose(t, name+": best responses", best, want.BestResponse)
	}
}

func TestAMixtureIsWorthTheAverageOverIndependentDraws(t *testing.T) {
	for _, name := range []string{"leduc:ranks=2", "battle-of-the-sexes"} {
		game := testgames.Open(t, name)
		random := interiorStrategy(t, game, 1)
		pure := random.BestResponse(0).BestResponse(1)
		strategies := []games.Strategy{random, pure, interiorStrategy(t, game, 2), game.Uniform()}
		shares := []float64{0.125, 0.5, 0.375, 0}
		want := make([]float64, 2)
		for i, first := range strategies {
			for j, second := range strategies {
				vec.AddScaled(want, shares[i]*shares[j], first.With(1, second).Evaluate().Payoffs)
			}
		}
		mixed, err := sequenceFormOf(t, game).Mix(strategies, []float64{0.4e308, 1.6e308, 1.2e308, 0})
		if err != nil {
			t.Fatal(err)
		}
		expectClose(t, name, mixed.Evaluate().Payoffs, want)
	}
}

func TestPlansOfAnyScaleGiveOneStrategy(t *testing.T) {
	form := sequenceFormOf(t, testgames.Open(t, "battle-of-the-sexes"))
	for _, unit := range []float64{1, 1e-310, 0.5e308} {
		strategy, err := form.Strategy([][]float64{{0, unit, 3 * unit}, {0, 0, 0}})
		if err != nil {
			t.Fatal(err)
		}
		expectClose(t, fmt.Sprint(unit), strategy.Probs(), []float64{0.25, 0.75, 0.5, 0.5})
	}
}

func TestSequenceFormRefusesBadInput(t *testing.T) {
	game := testgames.Open(t, "battle-of-the-sexes")
	form := sequenceFormOf(t, game)
	one := []games.Strategy{game.Uniform()}
	plan := []float64{1, 1, 0}
	errorOf := func(_ games.Strategy, err error) error { return err }
	_, markov := testgames.Open(t, "bobozan").SequenceForm()
	for want, err := range map[string]error{
		"bobozan has no sequence form: it is a markov game": markov,

		"needs 2 plans":     errorOf(form.Strategy([][]float64{plan})),
		"needs 3 entries":   errorOf(form.Strategy([][]float64{plan, plan[1:]})),
		"NaN at index 2":    errorOf(form.Strategy([][]float64{plan, {1, 1, math.NaN()}})),
		"as many weights":   errorOf(form.Mix(one, nil)),
		"-1 at index 0":     errorOf(form.Mix(one, []float64{-1})),
		"+Inf at index 0":   errorOf(form.Mix(one, []float64{math.Inf(1)})),
		"positive weight":   errorOf(form.Mix(nil, nil)),
		"is not one for ba": errorOf(form.Mix([]games.Strategy{testgames.Open(t, "kuhn").Uniform()}, []float64{1})),
	} {
		if !errors.As(err, new(*games.InputError)) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an input error with %q", err, want)
		}
	}
	for want, call := range map[string]func(){
		"needs 2 plans":            func() { form.Gradient(make([]float64, 3), 0, [][]float64{plan}) },
		"gradient of player 0 has": func() { form.Gradient(nil, 0, [][]float64{plan, plan}) },
		"plan of player 1 has":     func() { form.Gradient(make([]float64, 3), 0, [][]float64{nil, nil}) },
		"no action 2":              func() { form.Sequence(0, 2) },
		"different game":           func() { form.Plans(games.Strategy{}) },
	} {
		func() {
			defer func() {
				if got := fmt.Sprint(recover()); !strings.Contains(got, want) {
					t.Errorf("the panic is %s, want %q", got, want)
				}
			}()
			call()
		}()
	}
}

// BenchmarkGradient times the gradients of all players together, beside Evaluate.
func BenchmarkGradient(b *testing.B) {
	for _, name := range []string{"leduc", "liars-dice", "kuhn:players=3", "random:rows=300,cols=300"} {
		game := testgames.Open(b, name)
		form := sequenceFormOf(b, game)
		strategy := interiorStrategy(b, game, 1)
		plans := form.Plans(strategy)
		outs := form.Plans(strategy)
		b.Run(name+"/gradients", func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				for player, out := range outs {
					form.Gradient(out, player, plans)
				}
			}
		})
		b.Run(name+"/evaluate", func(b *testing.B) {
			for b.Loop() {
				strategy.Evaluate()
			}
		})
	}
}
