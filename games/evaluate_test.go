package games_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/games/catalog"
	"github.com/nashlab/nashlab/internal/engine"
)

func near(a, b []float64) bool {
	return slices.EqualFunc(a, b, func(x, y float64) bool { return math.Abs(x-y) < 1e-10 })
}

// dice gives the same numbers whenever it is asked about the same thing, as rules must.
func dice(seed uint64, about string) *rand.Rand {
	var key [32]byte
	copy(key[:], fmt.Sprint(seed, about))
	return rand.New(rand.NewChaCha8(key))
}

func payoffs(rng *rand.Rand, players int) (numbers []games.Number) {
	for range players {
		numbers = append(numbers, games.Fraction(rng.IntN(7)-3, 1+rng.IntN(3)))
	}
	return numbers
}

var letters = []string{"a", "b", "c"}

type randomNormal struct {
	seed    uint64
	players int
}

func (g randomNormal) Actions(player int) []string {
	return make([]string, 1+dice(g.seed, fmt.Sprint(player)).IntN(30/g.players/g.players+2))
}

func (g randomNormal) Payoffs(choices []int) []games.Number {
	return payoffs(dice(g.seed, fmt.Sprint(choices)), g.players)
}

// randomTree deals the first two players a card each, and shows everyone the moves.
type randomTree randomNormal

func (g randomTree) Start() games.Outcome[string] {
	var deals []games.Branch[string]
	for _, cards := range []string{"00", "01", "10", "11", "20"} {
		deals = append(deals, games.Branch[string]{
			Weight:  games.Int(dice(g.seed, cards).IntN(3) + int(cards[0]-'0')),
			Outcome: games.Go(cards),
		})
	}
	return games.Chance(deals...)
}

func (g randomTree) Turn(state string) int { return len(state) % g.players }

func (g randomTree) Observe(state string) string {
	return (state[:2] + "-")[g.Turn(state):][:1] + state[2:]
}

func (g randomTree) Actions(state string) []string {
	return letters[:1+dice(g.seed, state[2:]).IntN(2)]
}

func (g randomTree) Step(state string, action int) games.Outcome[string] {
	state += letters[action]
	if len(state) == 5 || dice(g.seed, "end"+state[2:]).IntN(4) == 0 {
		return games.End[string](payoffs(dice(g.seed, state), g.players)...)
	}
	return games.Go(state, payoffs(dice(g.seed, state), g.players)...)
}

func randomMarkov(seed uint64) walk {
	return walk{letters[:2], func(state, a, b int) outcome {
		rng := dice(seed, fmt.Sprint(state, a, b))
		if state >= 3 {
			return games.End[int](payoffs(rng, 1)...)
		}
		return games.Chance(branch(rng.IntN(2), games.End[int](payoffs(rng, 1)...)),
			branch(1, games.Go(state+1+rng.IntN(2), payoffs(rng, 1)...)))
	}}
}

// byTheRules adds up every match that the uncompiled rules allow.
func byTheRules(strategy games.Strategy) []float64 {
	return expectation(strategy, strategy.Game().NewMatchByRules(), nil)
}

// expectation adds up every way that a match can go on, once the first movers have chosen some actions.
func expectation(strategy games.Strategy, match *games.Match, chosen []int) []float64 {
	if match.Over() {
		return match.Payoffs()
	}
	probs := match.Chance()
	if probs == nil {
		probs = strategy.At(int(match.Key(match.Movers()[len(chosen)])))
	}
	total := make([]float64, len(match.Payoffs()))
	for i, prob := range probs {
		next := match.Clone()
		actions := append(slices.Clone(chosen), i)
		if match.Chance() != nil {
			next.Follow(i)
			actions = nil
		} else if len(actions) == len(match.Movers()) {
			next.Step(actions...)
			actions = nil
		}
		for p, payoff := range expectation(strategy, next, actions) {
			total[p] += prob * payoff
		}
	}
	return total
}

// bestPure tries every pure strategy of a player, from one of the game's decisions on.
func bestPure(game *games.Game, probs []float64, player, from int) float64 {
	g := engine.Unwrap(game)
	if from == g.First[player+1] {
		strategy, _ := game.NewStrategy(probs)
		return strategy.Evaluate().Payoffs[player]
	}
	best := math.Inf(-1)
	own := g.Decisions[from].Of(probs)
	for a := range own {
		clear(own)
		own[a] = 1
		best = max(best, bestPure(game, probs, player, from+1))
	}
	return best
}

func TestEvaluationAgreesWithBruteForce(t *testing.T) {
	for seed := range uint64(90) {
		players := 1 + int(seed/3%3)
		options := games.Options{Players: letters[:players]}
		var game *games.Game
		var err error
		switch seed % 3 {
		case 0:
			game, err = games.NewNormal(t.Context(), randomNormal{seed, players}, options)
		case 1:
			game, err = games.NewTree(t.Context(), randomTree{seed, players}, options)
		default:
			game, err = games.NewMarkov(t.Context(), randomMarkov(seed), games.Options{})
		}
		if err != nil {
			t.Fatal(err)
		}
		g := engine.Unwrap(game)
		rng := dice(seed, "strategy")
		weights := game.Uniform().Probs()
		for i := range weights {
			weights[i] = float64(rng.IntN(4))
		}
		g.Normalize(weights)
		strategy, _ := game.NewStrategy(weights)
		got := strategy.Evaluate()
		if want := byTheRules(strategy); !near(got.Payoffs, want) {
			t.Errorf("seed %d: payoffs %v, want %v", seed, got.Payoffs, want)
		}
		if want := expectation(strategy, game.NewMatch(), nil); !near(got.Payoffs, want) {
			t.Errorf("seed %d: payoffs %v, but matches on the arrays pay %v", seed, got.Payoffs, want)
		}
		for p, best := range got.BestResponse {
			if reached := byTheRules(strategy.BestResponse(p))[p]; math.Abs(reached-best) > 1e-10 {
				t.Errorf("seed %d: the best response of player %d earns %v, not %v", seed, p, reached, best)
			}
			if start, end := g.Span(p); end-start <= 32 && g.First[p+1]-g.First[p] <= 12 {
				if want := bestPure(game, strategy.Probs(), p, g.First[p]); math.Abs(want-best) > 1e-10 {
					t.Errorf("seed %d: player %d can get %v, not %v", seed, p, want, best)
				}
			}
		}
	}
}

func TestCancelledEvaluationGivesNoResult(t *testing.T) {
	game, err := catalog.Open(t.Context(), "bobozan", games.Options{})
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, errEvaluate := game.Uniform().EvaluateContext(ctx)
	_, errRespond := game.Uniform().BestResponses(ctx, 1)
	_, _, errExploit := game.Uniform().Exploit(ctx, 3)
	for _, err := range []error{errEvaluate, errRespond, errExploit} {
		if !errors.Is(err, context.Canceled) {
			t.Errorf("got %v", err)
		}
	}
}
