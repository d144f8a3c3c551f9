package games_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/internal/engine"
)

// randomStochastic has four states without cycles, rewards with any sum, chance and discounts. Its first state is
// zero-sum for two players, so that the compiler learns late that the game is not.
type randomStochastic struct {
	seed    uint64
	players int
}

func (randomStochastic) Start() outcome { return games.Go(0) }

func (r randomStochastic) Actions(state, player int) []string {
	return []string{"a", "b"}[:1+min(dice(r.seed, fmt.Sprint(state, player)).IntN(4), 1)]
}

func (r randomStochastic) Step(state int, actions []int) outcome {
	rng := dice(r.seed, fmt.Sprint(state, actions))
	pay := func() []games.Number {
		if state == 0 && r.players == 2 {
			return payoffs(rng, 1)
		}
		return payoffs(rng, r.players)
	}
	if state >= 3 {
		return games.End[int](pay()...)
	}
	onward := games.Go(state+1+rng.IntN(2), pay()...).Discounted(games.Fraction(rng.IntN(4), 3))
	return games.Chance(branch(rng.IntN(2), games.End[int](pay()...)), branch(1, onward))
}

func TestStochasticGamesAgreeWithEveryMatchOfTheirRules(t *testing.T) {
	for seed := range uint64(45) {
		rules := randomStochastic{seed, 1 + int(seed%3)}
		game, err := games.NewStochastic(t.Context(), rules, games.Options{Players: make([]string, rules.players)})
		if err != nil {
			t.Fatal(err)
		}
		g, rng, weights := engine.Unwrap(game), dice(seed, "strategy"), game.Uniform().Probs()
		for i := range weights {
			weights[i] = float64(rng.IntN(4))
		}
		g.Normalize(weights)
		strategy, _ := game.NewStrategy(weights)
		got := strategy.Evaluate()
		for _, match := range []*games.Match{game.NewMatchByRules(), game.NewMatch()} {
			if want := expectation(strategy, match, nil); !near(got.Payoffs, want) {
				t.Errorf("seed %d: payoffs %v, want %v", seed, got.Payoffs, want)
			}
		}
		for p, best := range got.BestResponse {
			want := bestPure(game, strategy.Probs(), p, g.First[p])
			reached := byTheRules(strategy.BestResponse(p))[p]
			if !near([]float64{best, reached}, []float64{want, want}) {
				t.Errorf("seed %d: player %d can get %v, but is promised %v and gets %v", seed, p, want, best, reached)
			}
		}
	}
}

// annuity pays each of three players their number, for ever, at a discount.
type annuity struct{ discount games.Number }

func (annuity) Start() outcome            { return games.Go(0) }
func (annuity) Actions(int, int) []string { return []string{"collect"} }

func (a annuity) Step(int, []int) outcome {
	return games.Go(0, games.Int(0), games.Int(1), games.Int(2)).Discounted(a.discount)
}

func TestDiscountSumsAGeometricSeries(t *testing.T) {
	three := games.Options{Players: make([]string, 3)}
	game, err := games.NewStochastic(t.Context(), annuity{games.Fraction(9, 10)}, three)
	if err != nil {
		t.Fatal(err)
	}
	if got := game.Uniform().Evaluate().Payoffs; !near(got, []float64{0, 10, 20}) {
		t.Errorf("payoffs %v", got)
	}
	for _, match := range []*games.Match{game.NewMatchByRules(), game.NewMatch()} {
		match.Step(0, 0, 0)
		if !match.Discounting() || !near(match.Chance(), []float64{0.9, 0.1}) || match.Rewards()[2] != 2 {
			t.Errorf("after a round come the rewards %v and the chance %v", match.Rewards(), match.Chance())
		}
	}
	for discount, want := range map[int]string{1: "for ever", 2: "from 0 to 1", -1: "from 0 to 1"} {
		_, err := games.NewStochastic(t.Context(), annuity{games.Int(discount)}, three)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("discount %d: got %v, want %q", discount, err, want)
		}
	}
}
