package learners_test

import (
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/internal/engine"
	"github.com/nashlab/nashlab/internal/num/random"
	"github.com/nashlab/nashlab/learners"
)

// qValues reads the values from the end of a saved state, and returns them by decision, in payoffs.
func qValues(t *testing.T, game *games.Game, learner learners.Learner) (q [][]float64) {
	t.Helper()
	g := engine.Unwrap(game)
	state, _ := learner.MarshalBinary()
	flat := make([]float64, g.Size)
	if _, err := binary.Decode(state[len(state)-8*g.Size:], binary.LittleEndian, flat); err != nil {
		t.Fatal(err)
	}
	for _, d := range g.Decisions {
		values := d.Of(flat)
		for a := range values {
			values[a] = g.Payoff(d.Player, values[a])
		}
		q = append(q, values)
	}
	return q
}

// plainQ is Q-learning as a textbook has it, on a stepped match. It draws the same random numbers as the learner.
type plainQ struct {
	match       *games.Match
	source      random.SplitMix
	q           [][]float64
	alpha, beta float64

	// By player: the value of the last action, and the reward and the discount since.
	last             []*float64
	reward, discount []float64
}

func (l *plainQ) learn(player int, next float64) {
	if q := l.last[player]; q != nil {
		*q = (1-l.alpha)**q + l.alpha*(l.reward[player]+l.discount[player]*next)
	}
	l.last[player] = nil
}

// settle goes on to the next move or the end, and lets those learn who then can.
func (l *plainQ) settle() {
	for {
		for p, reward := range l.match.Rewards() {
			l.reward[p] += reward
		}
		if l.match.Chance() == nil {
			break
		}
		if l.match.Discounting() {
			for p := range l.discount {
				l.discount[p] *= l.match.Chance()[0]
			}
			l.match.Follow(0)
		} else {
			l.match.Draw(&l.source)
		}
	}
	for p := range l.last {
		if l.match.Over() {
			l.learn(p, 0)
		} else if slices.Contains(l.match.Movers(), p) {
			l.learn(p, slices.Max(l.q[l.match.Key(p)]))
		}
	}
}

func (l *plainQ) run(moves int) {
	l.settle()
	for t := range moves {
		if l.match.Over() {
			l.match.Reset()
			l.settle()
		}
		var actions []int
		bits := l.source.Uint64()
		nobody := 1.0 // the chance that no mover has explored since the draw
		for _, p := range l.match.Movers() {
			q := l.q[l.match.Key(p)]
			action := slices.Index(q, slices.Max(q))
			nobody *= 1 - math.Exp(-l.beta*float64(t))
			if float64(bits>>32)/0x1p32 < 1-nobody {
				bits = l.source.Uint64()
				nobody = 1
				action = int(float64(uint32(bits)) / 0x1p32 * float64(len(q)))
			}
			actions = append(actions, action)
			l.last[p] = &q[action]
			l.reward[p] = 0
			l.discount[p] = 1
		}
		l.match.Step(actions...)
		l.settle()
	}
}

func TestQLearningFollowsItsRule(t *testing.T) {
	const moves = 5000
	all := []*games.Game{stochastic(t, randomWalk{[]int{2, 1, 3, 2}, 11}, 4)}
	for _, name := range []string{
		"logit-bertrand:prices=4@discount=0.95", "logit-bertrand:prices=3,firms=3@rounds=3,noise=0.1",
		"cournot:firms=3,step=4", "bobozan", "ecard", "kuhn:players=3", "leduc",
	} {
		all = append(all, openRepeated(t, name))
	}
	for _, game := range all {
		learner := run(t, game, "q-learning:alpha=0.3,beta=5e-4", 0)
		players := len(game.Players())
		plain := plainQ{
			match: game.NewMatch(), source: random.SplitMix(random.Derive(1, "q-learning")),
			q: qValues(t, game, learner), alpha: 0.3, beta: 5e-4,
			last: make([]*float64, players), reward: make([]float64, players), discount: make([]float64, players),
		}
		plain.run(moves)
		learner.Step(moves)
		greedy := learner.Average()
		for i, got := range qValues(t, game, learner) {
			if !near(got, plain.q[i], 1e-9) || greedy.At(i)[slices.Index(got, slices.Max(got))] != 1 {
				t.Fatalf("%s, decision %d: values %v and play %v, want %v",
					game.Name(), i, got, greedy.At(i), plain.q[i])
			}
		}
	}
}

func TestQValuesStartAtTheMeanReward(t *testing.T) {
	for params, factor := range map[string]float64{"": 1, "@rounds=3": 1, "@discount=0.9": 10} {
		stage := open(t, "cournot:firms=3,step=4")
		game := openRepeated(t, "cournot:firms=3,step=4"+params)
		means, _ := stage.Uniform().ActionValues()
		for _, got := range qValues(t, game, run(t, game, "q-learning", 0)) {
			for a, value := range got {
				if math.Abs(value-factor*means[a]) > 1e-9 {
					t.Fatalf("%s: action %d starts at %v, want %v", game.Name(), a, value, factor*means[a])
				}
			}
		}
	}
}

// A lone player faces a Markov decision process, whose optimum the best response finds by policy iteration.
func TestALoneQLearnerFindsTheOptimum(t *testing.T) {
	game := stochastic(t, randomWalk{[]int{3}, 11}, 1)
	want, _ := game.Uniform().BestResponse(0).ActionValues()
	learner := run(t, game, "q-learning:alpha=0.001,epsilon=1", 1_000_000)
	got := slices.Concat(qValues(t, game, learner)...)
	if !near(got, want, 0.03*game.PayoffRange()) {
		t.Errorf("the values are %v, want %v", got, want)
	}
	before := game.Uniform().Evaluate().NashConv
	if gap := learner.Average().Evaluate().NashConv; gap > before/100 {
		t.Errorf("greedy play loses %v, and uniform play %v", gap, before)
	}
}

// meanRewards plays a strategy from a state of a repeated game, or from the start, for many moves.
func meanRewards(strategy games.Strategy, state, moves int) []float64 {
	match := strategy.Game().NewMatch()
	source := random.New(1, "long run", 0)
	means := make([]float64, len(match.Payoffs()))
	for move := 0; move < moves; {
		arrived := move > 0 || state < 0 || len(match.Movers()) > 0 && int(match.Key(0)) == state
		switch {
		case match.Over():
			match.Reset()
		case match.Discounting():
			match.Follow(0)
		case match.Chance() != nil:
			match.Draw(source)
		default:
			var actions []int
			for _, p := range match.Movers() {
				action := source.IntN(len(match.Actions(p)))
				if arrived {
					action = source.Pick(strategy.At(int(match.Key(p))))
				}
				actions = append(actions, action)
			}
			match.Step(actions...)
			if arrived {
				move++
			}
		}
		for p, reward := range match.Rewards() {
			if arrived {
				means[p] += reward / float64(moves)
			}
		}
	}
	return means
}

func TestLongRunPayoffsAreThoseOfEndlessPlay(t *testing.T) {
	for _, name := range []string{
		"logit-bertrand:prices=5@discount=0.95", "logit-bertrand:prices=3@discount=0.9,noise=0.1",
		"logit-bertrand:prices=3,firms=3@rounds=4", "logit-bertrand",
	} {
		game := openRepeated(t, name)
		for seed := range uint64(4) {
			learner := start(t, game, "q-learning:alpha=0.5,beta=1e-4", learners.Options{Seed: seed})
			learner.Step(3001)
			got := learner.(learners.LongRunner).LongRun()
			if want := meanRewards(learner.Average(), got.State, 10_000); !near(got.Payoffs, want, 2e-3) {
				t.Errorf("%s, seed %d: %v, but play gives %v", name, seed, got.Payoffs, want)
			}
		}
	}
}

// Against a fixed strategy the best long-run payoff of the dilemma (-1, -10, 0, -8) is known.
func TestQLearningAnswersAFixedStrategy(t *testing.T) {
	game := openRepeated(t, "prisoners-dilemma@discount=0.9")
	for other, want := range map[string][]float64{
		"tit-for-tat": {-1, -1}, "cooperate": {0, -10}, "defect": {-8, -8}, "uniform": {-4, -9},
	} {
		learner := run(t, game, "q-learning:alpha=0.01,epsilon=0.5 vs "+other, 100_000)
		if got := learner.(learners.LongRunner).LongRun().Payoffs; !near(got, want, 1e-12) {
			t.Errorf("against %s: %v, want %v", other, got, want)
		}
	}
	// A mixed seat is really drawn: always defecting against one who cooperates a quarter of the time is worth -60.
	const quarter = "memory-one:first=1/4,cc=1/4,cd=1/4,dc=1/4,dd=1/4"
	learner := run(t, game, "q-learning:alpha=0.001,epsilon=0.5 vs "+quarter, 1_000_000)
	if got := slices.Max(qValues(t, game, learner)[1]); math.Abs(got+60) > 0.6 {
		t.Errorf("against %s a state is worth %v", quarter, got)
	}
	err := spec(t, "q-learning vs cfr").Suits(game)
	if err == nil || !strings.Contains(err.Error(), "cannot face cfr") {
		t.Errorf("against cfr: %v", err)
	}
}

// equilibriumLearners returns the learners whose average approaches an equilibrium of a zero-sum game.
func equilibriumLearners() []learners.Definition {
	return slices.DeleteFunc(learners.All(), func(d learners.Definition) bool { return d.Name == "q-learning" })
}

// writeQLearners runs q-learning on each form, for the fingerprint of its bits.
func writeQLearners(t *testing.T, w io.Writer) {
	for _, name := range []string{"kuhn:players=3", "bobozan", "cournot", "logit-bertrand:prices=4@discount=0.9"} {
		for _, params := range []string{"start=random", "alpha=0.7,beta=0.001", "epsilon=0.2"} {
			learner := run(t, openRepeated(t, name), "q-learning:"+params, 5000)
			writeState(t, w, learner)
			fmt.Fprintln(w, learner.(learners.LongRunner).LongRun().Payoffs)
		}
	}
}

func TestBadParametersOfQLearning(t *testing.T) {
	for params, want := range map[string]string{
		"alpha=0": "above 0", "alpha=2": "at most 1", "beta=-1": "beta must be from 0",
		"epsilon=2": "epsilon must be from 0 to 1", "beta=0.1,epsilon=0.1": "left out",
	} {
		if _, err := learners.Parse("q-learning:" + params); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want an error with %q", params, err, want)
		}
	}
}

// BenchmarkQLearning times a move, over whole runs in which exploring falls from 1 to 0.001.
func BenchmarkQLearning(b *testing.B) {
	const moves = 10_000_000
	for _, name := range []string{
		"logit-bertrand@discount=0.95", "logit-bertrand:firms=3,prices=6@discount=0.95",
		"logit-bertrand", "leduc",
	} {
		b.Run(name, func(b *testing.B) {
			game := openRepeated(b, name)
			for b.Loop() {
				run(b, game, "q-learning:beta=7e-7", moves)
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N)/moves, "ns/move")
		})
	}
}
