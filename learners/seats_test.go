package learners_test

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/games/repeated"
	"github.com/nashlab/nashlab/learners"
)

// twin defines a built-in learner under another name, so that "X vs twin" is not recognised as self-play.
func twin(t *testing.T, name string) learners.Definition {
	d := spec(t, name).Definition()
	d.Name = "twin"
	d.Aliases = nil
	return d
}

// openRepeated opens a game, and repeats it with the parameters after an "@".
func openRepeated(t testing.TB, name string) *games.Game {
	stage, params, repeat := strings.Cut(name, "@")
	if !repeat {
		return open(t, name)
	}
	game, err := repeated.New(t.Context(), open(t, stage), params, games.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return game
}

func runSeated(t *testing.T, game *games.Game, text string, n int64, extra ...learners.Definition) learners.Learner {
	t.Helper()
	s, err := learners.Parse(text, extra...)
	if err != nil {
		t.Fatal(err)
	}
	learner, err := s.New(game, learners.Options{Seed: 1, Regret: true})
	if err != nil {
		t.Fatal(err)
	}
	learner.Step(n)
	return learner
}

func TestALearnerAgainstItselfIsSelfPlay(t *testing.T) {
	for _, game := range []*games.Game{
		open(t, "kuhn"), open(t, "kuhn:players=3"), open(t, "bobozan"), open(t, "shapley"),
		stochastic(t, randomWalk{[]int{2, 1, 3}, 5}, 3),
	} {
		for _, name := range []string{
			"cfr+", "dcfr", "rm", "fp", "fp:updates=alternating", "smooth-fp", "mmd", "swap-rm",
			"fp-sampled", "rm-sampled", "mccfr-es", "mccfr-os:baseline=true",
		} {
			if spec(t, name).Suits(game) != nil {
				continue
			}
			_, params, _ := strings.Cut(name, ":")
			want := runSeated(t, game, name+separator(name)+"start=random", 60).Average().Probs()
			for _, other := range []string{name + separator(name), "twin:" + params + ","} {
				text := name + separator(name) + "start=random" +
					strings.Repeat(" vs "+other+"start=random", len(game.Players())-1)
				if got := runSeated(t, game, text, 60, twin(t, name)).Average().Probs(); !slices.Equal(got, want) {
					t.Errorf("%s on %s differs from self-play", text, game.Name())
				}
			}
		}
	}
}

// separator returns what goes before one more parameter.
func separator(learner string) string {
	if strings.Contains(learner, ":") {
		return ","
	}
	return ":"
}

func TestALearnerBestRespondsToAFixedStrategy(t *testing.T) {
	for _, c := range []struct {
		game, seats string
		learner     int
	}{
		{"kuhn", "cfr+ vs uniform", 0}, {"kuhn", "uniform vs fp", 1}, {"kuhn", "exact vs dcfr", 1},
		{"kuhn", "mccfr-es vs uniform", 0}, {"kuhn", "uniform vs mccfr-os", 1},
		{"kuhn:players=3", "uniform vs cfr+ vs uniform", 1}, {"kuhn:players=3", "uniform vs uniform vs mccfr-es", 2},
		{"random:rows=4,cols=5", "fp-sampled vs uniform", 0}, {"random:rows=4,cols=5", "uniform vs swap-rm", 1},
		{"ecard", "uniform vs fp", 1}, {"ecard", "rm-sampled vs uniform", 0},
		{"prisoners-dilemma@discount=0.9", "cfr+ vs tit-for-tat", 0},
		{"prisoners-dilemma@discount=0.9", "grim vs fp-sampled", 1},
	} {
		game := openRepeated(t, c.game)
		iterations := int64(2000)
		if spec(t, c.seats).Definition().Sampled {
			iterations = 30_000
		}
		before := runSeated(t, game, c.seats, 0).Average()
		after := runSeated(t, game, c.seats, iterations).Average()
		if gain, was := after.Evaluate().Gain[c.learner], before.Evaluate().Gain[c.learner]; gain > was/20 {
			t.Errorf("%s on %s: a best response gains %.3g, and %.3g at the start", c.seats, c.game, gain, was)
		}
		if !slices.Equal(after.With(c.learner, before).Probs(), before.Probs()) {
			t.Errorf("%s on %s: a fixed strategy has changed", c.seats, c.game)
		}
	}
}

// Fictitious play must answer the plain mean of what the other has played, not that learner's own weighted average.
func TestFictitiousPlayAnswersWhatWasPlayed(t *testing.T) {
	for _, game := range []*games.Game{open(t, "random:rows=6,cols=7"), open(t, "ecard:citizens=1"),
		openRepeated(t, "battle-of-the-sexes@rounds=1")} {
		learner := runSeated(t, game, "dcfr:updates=simultaneous,start=random vs fp:start=random", 0)
		sum := make([]float64, len(game.Uniform().Probs()))
		for n := 1.0; n <= 50; n++ {
			mean := learner.Current().Probs()
			for i, p := range mean {
				sum[i] += p
				mean[i] = sum[i] / n
			}
			seen, err := game.NewStrategy(mean)
			if err != nil {
				t.Fatal(err)
			}
			learner.Step(1)
			if gain := seen.With(1, learner.Current()).Evaluate().Gain[1]; gain > 1e-12 {
				t.Fatalf("%s, iteration %v: a best response gains %v more", game.Name(), n, gain)
			}
		}
	}
}

func TestSeatedRunsRepeatToTheBit(t *testing.T) {
	for _, c := range []struct {
		game, seats string
		half        int64
	}{
		{"liars-dice", "hedge vs fp", 3}, {"random:rows=400,cols=600", "fp vs dcfr", 3},
		{"goldrush:coins=3,chips=30", "cfr+ vs fp", 3}, {"kuhn:players=3", "fp vs uniform vs mmd", 9},
		{"leduc", "mccfr-es:batch=700 vs mccfr-os:baseline=true", 900},
		{"bobozan", "fp-sampled:batch=500 vs mccfr-os:baseline=true", 700},
	} {
		game := open(t, c.game)
		options := learners.Options{Seed: 2, Workers: 1, Regret: true}
		whole := start(t, game, c.seats, options)
		whole.Step(2 * c.half)
		options.Workers = 3
		first := start(t, game, c.seats, options)
		first.Step(c.half)
		state, _ := first.MarshalBinary()
		second := start(t, game, c.seats, options)
		if err := second.UnmarshalBinary(state); err != nil {
			t.Fatal(err)
		}
		second.Step(c.half)
		got, _ := second.MarshalBinary()
		if want, _ := whole.MarshalBinary(); !slices.Equal(got, want) {
			t.Errorf("%s on %s: a run in pieces differs from a whole one", c.seats, c.game)
		}
	}
}

func TestOwnRulesTakeASeat(t *testing.T) {
	own := learners.Definition{Name: "idle",
		New: func(g *games.Game, _ *games.Args, o learners.Options) (learners.Learner, error) {
			return learners.Local(g, new(lastIteration), learners.Schedule{}, o), nil
		}}
	game := open(t, "kuhn")
	learner := runSeated(t, game, "cfr+ vs idle", 500, own)
	if got := learner.Average().Evaluate().Payoffs[0]; math.Abs(got-0.5) > 1e-3 {
		t.Errorf("the payoff against uniform play is %v, want 1/2", got)
	}
	if got := learner.(learners.Measurer).Measures(); got["t_2"] != 500 {
		t.Errorf("the measures are %v", got)
	}
}

func TestImpossibleSeatsAreRefused(t *testing.T) {
	for text, want := range map[string]string{
		"cfr vs cfr vs cfr":                    "3 seats, but kuhn has 2 players",
		"cfr vs":                               "seat 2: it is empty",
		"cfr vs unifrom":                       `"uniform"`,
		"uniform vs exact":                     "only fixed strategies",
		"cfr vs mcts:simulations=9":            "is an agent",
		"cfr vs grim":                          "repeated game",
		"cfr vs a.json":                        "Spec.Load",
		"cfr vs swap-rm":                       "normal-form games only",
		"cfr vs mccfr-es":                      "cannot face each other",
		"psro vs uniform":                      "cannot take a single seat",
		"mccfr-es:batch=2 vs mccfr-os:batch=3": "the same batch",
	} {
		s, err := learners.Parse(text)
		if err == nil {
			_, err = s.New(open(t, "kuhn"), learners.Options{})
		}
		if _, isInput := errors.AsType[*games.InputError](err); !isInput || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want an input error with %s", text, err, want)
		}
	}
	if got := spec(t, "cfr:start=a vs b.json").StartFile(); got != "a vs b.json" {
		t.Errorf("the start file is %q", got)
	}
}
