package games_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/internal/fault"
	"github.com/nashlab/nashlab/internal/parse"
)

type outcome = games.Outcome[int]

// walk is a markov game on numbered states, whose two players always have the same actions.
type walk struct {
	actions []string
	step    func(state, a, b int) outcome
}

func (walk) Start() outcome                 { return games.Go(0) }
func (w walk) Actions(int, int) []string    { return w.actions }
func (w walk) Step(state, a, b int) outcome { return w.step(state, a, b) }

// turns is a tree whose states are numbered as in a binary heap.
type turns struct {
	observe func(state int) int
	actions func(state int) []string
	end     outcome
}

func (turns) Start() outcome               { return games.Go(1) }
func (turns) Turn(int) int                 { return 0 }
func (g turns) Observe(state int) int      { return g.observe(state) }
func (g turns) Actions(state int) []string { return g.actions(state) }

func (g turns) Step(state, action int) outcome {
	if state > 1 {
		return g.end
	}
	return games.Go(2*state + action)
}

func branch(weight int, o outcome) games.Branch[int] {
	return games.Branch[int]{Weight: games.Int(weight), Outcome: o}
}

func TestFaultyRulesAreRefusedByName(t *testing.T) {
	one, two := games.Int(1), []string{"a", "b"}
	markov := func(options games.Options, actions []string, step func(state, a, b int) outcome) error {
		_, err := games.NewMarkov(t.Context(), walk{actions, step}, options)
		return err
	}
	always := func(o outcome) error { return markov(games.Options{}, two, func(int, int, int) outcome { return o }) }
	onward := func(state, _, _ int) outcome { return games.Go(state + 1) }
	tree := func(g turns, players ...string) error {
		_, err := games.NewTree(t.Context(), g, games.Options{Players: players})
		return err
	}
	all := func(state int) int { return state }
	both := func(int) []string { return two }
	_, ragged := games.NewTable(t.Context(), games.Table{First: [][]games.Number{{one, one}, {one}}}, games.Options{})

	for want, err := range map[string]error{
		`no actions in state "0"`:           markov(games.Options{}, nil, onward),
		"limit of 50 (":                     markov(games.Options{MaxStates: 50}, two, onward),
		"limit of 1 MiB":                    markov(games.Options{MaxMemory: 1 << 20}, two, onward),
		`state "0" lies on a cycle`:         always(games.Go(0, one)),
		`after "a" and "a": the rules gave`: always(outcome{}),
		"negative weight -1": always(games.Chance(branch(-1, games.End[int]()),
			branch(2, games.End[int]()))),
		"no branch of positive weight":         always(games.Chance[int]()),
		"one number for each of the 2 players": always(games.End[int](one, one, one)),
		"lacks perfect recall": tree(turns{
			func(state int) int { return state / 2 }, both, games.End[int](),
		}),
		"different actions behind": tree(turns{
			func(int) int { return 0 },
			func(state int) []string { return two[:2/state] },
			games.End[int](),
		}),
		"one number for each of the 3 players": tree(turns{all, both, games.End[int](one)}, "x", "y", "z"),
		"2 rows of 2 numbers":                  ragged,
	} {
		if !fault.IsInput(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an input error with %q", err, want)
		}
	}
}

func TestARewardOnACycleThatMustEndIsFine(t *testing.T) {
	discounted := games.Chance(branch(9, games.Go(0, games.Int(1))), branch(1, games.End[int]()))
	game, err := games.NewMarkov(t.Context(), walk{
		[]string{"stay"},
		func(int, int, int) outcome { return discounted },
	}, games.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if got := game.Uniform().Evaluate().Payoffs; !near(got, []float64{9, -9}) {
		t.Errorf("payoffs %v, want 9 and -9", got)
	}
}

func TestCompilingCanBeInterrupted(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	_, err := games.NewMarkov(ctx, walk{[]string{"on"}, func(state, _, _ int) outcome {
		cancel()
		return games.Go(state + 1)
	}}, games.Options{})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestNamesAreMadeUniqueAndTheDigestSeesPayoffs(t *testing.T) {
	table := func(name string, corner int) *games.Game {
		payoffs := [][]games.Number{{games.Int(corner)}, {{}}, {{}}}
		game, err := games.NewTable(t.Context(), games.Table{
			Rows:  []string{"up", "up", ""},
			First: payoffs,
		}, games.Options{Name: name, Players: []string{"A", "A"}})
		if err != nil {
			t.Fatal(err)
		}
		return game
	}
	game := table("x", 4)
	d := game.Decisions()
	if !slices.Equal(d[0].Actions, []string{"up", "up#2", "3"}) || d[1].Name != "A#2" || !game.ConstantSum() ||
		game.PayoffRange() != 4 {
		t.Errorf("decisions %v, range %v", d, game.PayoffRange())
	}
	if game.Digest() != table("y", 4).Digest() || game.Digest() == table("x", 5).Digest() {
		t.Error("the digest must follow the payoffs and not the name")
	}
	for want, probs := range map[string][]float64{
		"has 4 probabilities":           {1},
		"sum to 0.9":                    {0.5, 0.4, 0, 1},
		`"up#2" has the probability -1`: {1, -1, 1, 1},
	} {
		if _, err := game.NewStrategy(probs); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestArgs(t *testing.T) {
	params := []games.Param{
		{Name: "size", Default: "4"},
		{Name: "stake", Default: "0.5"},
		{Name: "fast", Default: "false"},
	}
	parsed, err := parse.NewArgs(params, " Fast = YES，stake=1/2,size=1k,")
	args := (*games.Args)(parsed)
	if err != nil || args.Int("size", 0, 1e6) != 1000 || !args.Bool("fast") || args.Err() != nil {
		t.Fatalf("got %v, %v", args, err)
	}
	if parsed.Label("g") != "g:size=1k,fast=YES" || parsed.String() != "size=1000,stake=1/2,fast=YES" {
		t.Errorf("label %q, in full %q", parsed.Label("g"), parsed)
	}
	if args.Int("size", 0, 9) != 0 || !strings.Contains(args.Err().Error(), "size must stay within the limit of 9") {
		t.Errorf("got %v", args.Err())
	}
	for text, want := range map[string]string{
		"szie=1":        `"size"`,
		"size":          "no value",
		"size=1,size=2": "twice",
		"stake=0,5":     "key=value",
	} {
		if _, err := parse.NewArgs(params, text); !fault.IsInput(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want an error with %s", text, err, want)
		}
	}
}
