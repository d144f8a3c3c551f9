package exact_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strings"
	"testing"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/games/exact"
	"github.com/nashlab/nashlab/games/exact/internal/certify"
	"github.com/nashlab/nashlab/internal/engine"
	"github.com/nashlab/nashlab/internal/num/random"
)

// stochasticRules are rules over numbered states, made of two functions.
type stochasticRules struct {
	players int
	actions func(state, player int) int
	step    func(state int, moves []int) games.Outcome[int]
}

func (stochasticRules) Start() games.Outcome[int] { return games.Go(0) }

func (r stochasticRules) Actions(state, player int) []string {
	return strings.Split("abcdefgh"[:r.actions(state, player)], "")
}

func (r stochasticRules) Step(state int, moves []int) games.Outcome[int] { return r.step(state, moves) }

func (r stochasticRules) compile(tb testing.TB) *games.Game {
	tb.Helper()
	game, err := games.NewStochastic(tb.Context(), r, games.Options{Players: make([]string, r.players)})
	if err != nil {
		tb.Fatal(err)
	}
	return game
}

func always(n int) func(int, int) int { return func(int, int) int { return n } }

func wholeNumbers(values ...int) (numbers []games.Number) {
	for _, v := range values {
		numbers = append(numbers, games.Int(v))
	}
	return numbers
}

// randomMarkov describes random rules with rewards below spread, and a discount in twentieths.
type randomMarkov struct {
	seed                                               uint64
	states, players, actions, spread, successors, keep int
	acyclic, ragged                                    bool
}

func (r randomMarkov) rules() stochasticRules {
	actions := always(r.actions)
	if r.ragged {
		actions = func(state, player int) int {
			return 1 + random.New(r.seed, fmt.Sprint(state, player), 0).IntN(2*r.actions)%r.actions
		}
	}
	return stochasticRules{r.players, actions, func(state int, moves []int) games.Outcome[int] {
		stream := random.New(r.seed, fmt.Sprint(state, moves), 0)
		var rewards []games.Number
		for range r.players {
			rewards = append(rewards, games.Int(stream.IntN(r.spread)))
		}
		var branches []games.Branch[int]
		for range r.successors {
			next := stream.IntN(r.states)
			outcome := games.Go(next, rewards...).Discounted(games.Fraction(r.keep, 20))
			if r.acyclic && next <= state {
				outcome = games.End[int](rewards...)
			}
			branches = append(branches, games.Branch[int]{Weight: games.Int(1 + stream.IntN(9)), Outcome: outcome})
		}
		return games.Chance(branches...)
	}}
}

// iteratedValues returns a player's payoff from each state by plain value iteration: under the strategy, or under a
// best response to it.
func iteratedValues(game *games.Game, probs []float64, player int, respond bool) []float64 {
	m := engine.Unwrap(game).Markov()
	values := make([]float64, m.States())
	for change := 1.0; change > 1e-13; {
		change = 0
		for s := range int32(len(values)) {
			own := m.Decision(s, player).Of(probs)
			earns := make([]float64, len(own))
			for cell, lottery := range m.Cells(s) {
				chance, action := 1.0, 0
				for p := len(engine.Unwrap(game).Players) - 1; p >= 0; p-- {
					mix := m.Decision(s, p).Of(probs)
					if p == player {
						action = cell % len(mix)
					} else {
						chance *= mix[cell%len(mix)]
					}
					cell /= len(mix)
				}
				earns[action] += chance * m.QValueOf(player, lottery, values)
			}
			value := slices.Max(earns)
			if !respond {
				value = 0
				for a, prob := range own {
					value += prob * earns[a]
				}
			}
			change = max(change, math.Abs(value-values[s]))
			values[s] = value
		}
	}
	return values
}

func smallRandomMarkov(seed uint64) randomMarkov {
	stream := random.New(seed, "shape", 0)
	players := 1 + stream.IntN(7)%4
	return randomMarkov{
		seed: seed, states: 1 + stream.IntN(6), players: players, actions: 2 + stream.IntN(2)*(1-players/4),
		spread: []int{2, 3, 50}[stream.IntN(3)], successors: 1 + stream.IntN(2), keep: 10 + stream.IntN(9),
		acyclic: stream.IntN(3) == 0, ragged: stream.IntN(3) == 0,
	}
}

func TestStationaryEquilibriaHoldFromEveryState(t *testing.T) {
	for seed := range uint64(80) {
		shape := smallRandomMarkov(seed)
		game := shape.rules().compile(t)
		solution, err := exact.Solve(t.Context(), game, exact.Options{})
		if err != nil || len(solution.Equilibria) != 1 {
			t.Fatalf("%+v: %v, %v", shape, solution, err)
		}
		e := solution.Equilibria[0]
		if e.NashConv > 1e-9*game.PayoffRange() || shape.acyclic && shape.players <= 2 && e.ExactPayoffs == nil {
			t.Errorf("%+v: NashConv %v, notes %q", shape, e.NashConv, solution.Notes)
		}
		for p, values := range e.PlayerStateValues {
			for _, respond := range []bool{false, true} {
				for s, want := range iteratedValues(game, e.Strategy.Probs(), p, respond) {
					if math.Abs(values[s]-want) > 1e-9*game.PayoffRange() {
						t.Errorf("%+v: state %d is worth %v to player %d, want %v", shape, s, values[s], p, want)
					}
				}
			}
		}
	}
}

func TestCertificatesMeasureStrategiesThatAreNoEquilibria(t *testing.T) {
	for seed := range uint64(40) {
		game := smallRandomMarkov(seed).rules().compile(t)
		g := engine.Unwrap(game)
		stream := random.New(seed, "strategy", 0)
		probs := make([]float64, g.Size)
		fractions := make([]*big.Rat, g.Size)
		for _, d := range g.Decisions {
			for range 4 {
				probs[d.Offset+stream.IntN(len(d.Actions))] += 0.25
			}
		}
		for i, prob := range probs {
			fractions[i] = new(big.Rat).SetFloat64(prob)
		}
		gap, worst := 0.0, 0.0
		for p := range g.Players {
			played := iteratedValues(game, probs, p, false)
			best := iteratedValues(game, probs, p, true)
			gap += best[0] - played[0]
			for s := range best {
				worst = max(worst, best[s]-played[s])
			}
		}
		proof, err := certify.Exact(t.Context(), g, fractions)
		bounds, floatErr := certify.Float(t.Context(), g, probs)
		if err != nil || floatErr != nil {
			t.Fatal(err, floatErr)
		}
		proved, _ := proof.NashConv.Float64()
		if math.Abs(proved-gap) > 1e-9 || proof.Equilibrium != (worst < 1e-9) {
			t.Errorf("seed %d: %v and %v in rationals, want %v and %v", seed, proved, proof.Equilibrium, gap, worst)
		}
		if bounds.NashConv < proved || bounds.NashConv > proved+1e-9 || bounds.StateNashConv < worst-1e-9 {
			t.Errorf("seed %d: bounds %v and %v, want %v and %v",
				seed, bounds.NashConv, bounds.StateNashConv, gap, worst)
		}
	}
}

// repeatedTable repeats a symmetric 2×2 game at a discount. A state is the last round.
func repeatedTable(payoff [2][2]int, discount games.Number) stochasticRules {
	return stochasticRules{2, always(2), func(_ int, m []int) games.Outcome[int] {
		return games.Go(2*m[0]+m[1], wholeNumbers(payoff[m[0]][m[1]], payoff[m[1]][m[0]])...).Discounted(discount)
	}}
}

// rubinstein is alternating offers of sevenths at a discount of 3/4. States 0 and 1 are offers by that player, and
// state 2 + 2k + p is the answer to player p, who asks for k.
func rubinstein() stochasticRules {
	actions := func(state, player int) int {
		switch {
		case state == player:
			return 8
		case state >= 2 && state%2 != player:
			return 2
		}
		return 1
	}
	return stochasticRules{2, actions, func(state int, m []int) games.Outcome[int] {
		if state < 2 {
			return games.Go(2 + 2*m[state] + state)
		}
		proposer := state % 2
		if m[1-proposer] == 1 {
			return games.Go(1 - proposer).Discounted(games.Fraction(3, 4))
		}
		shares := []int{state/2 - 1, 8 - state/2}
		return games.End[int](wholeNumbers(shares[proposer], shares[1-proposer])...)
	}}
}

func TestGeneralSumClosedForms(t *testing.T) {
	waiter := stochasticRules{1, always(2), func(state int, m []int) games.Outcome[int] {
		if m[0] == 0 {
			return games.Go(1 - state)
		}
		return games.End[int](games.Int(5 * state))
	}}
	dilemma := [2][2]int{{3, 0}, {5, 1}}
	for name, c := range map[string]struct {
		rules stochasticRules
		want  string
	}{
		"dilemma":          {repeatedTable(dilemma, games.Fraction(9, 10)), "[10/1 10/1]"},
		"patient dilemma":  {repeatedTable(dilemma, games.Fraction(999_999, 1_000_000)), "[1000000/1 1000000/1]"},
		"hawk and dove":    {repeatedTable([2][2]int{{-2, 4}, {0, 1}}, games.Fraction(1, 2)), "[4/5 4/5]"},
		"one who can wait": {waiter, "[5/1]"},
	} {
		solution, err := exact.Solve(t.Context(), c.rules.compile(t), exact.Options{})
		if err != nil {
			t.Fatal(name, err)
		}
		if got := fmt.Sprint(solution.Equilibria[0].ExactPayoffs); got != c.want {
			t.Errorf("%s pays %s, want %s", name, got, c.want)
		}
	}
	// The continuous game splits 4 to 3, and on a grid the neighbouring splits can be equilibria too.
	solution, err := exact.Solve(t.Context(), rubinstein().compile(t), exact.Options{})
	if err != nil || math.Abs(solution.Equilibria[0].Payoffs[0]-4) > 2 || solution.Equilibria[0].NashConv > 1e-9 {
		t.Errorf("bargaining: %+v, %v", solution, err)
	}
}

func TestChoiceAmongStageEquilibriaIsReported(t *testing.T) {
	// The first player takes 2, or enters a coordination game that pays 3 or 1.
	entry := func(outside int) stochasticRules {
		actions := func(state, player int) int { return 2 - player*(1-state) }
		return stochasticRules{2, actions, func(state int, m []int) games.Outcome[int] {
			switch {
			case state == 0 && m[0] == 0:
				return games.End[int](wholeNumbers(outside, 0)...)
			case state == 0:
				return games.Go(1)
			case m[0] != m[1]:
				return games.End[int](wholeNumbers(0, 0)...)
			}
			return games.End[int](wholeNumbers(1+2*m[0], 1+2*m[0])...)
		}}
	}
	for outside, want := range map[int]string{2: "decided the outcome: another equilibrium of the whole game pays 2 to", 4: "may too"} {
		solution, err := exact.Solve(t.Context(), entry(outside).compile(t), exact.Options{})
		if err != nil || solution.Equilibria[0].Payoffs[0] != float64(max(3, outside)) ||
			!strings.Contains(strings.Join(solution.Notes, " "), want) {
			t.Errorf("with %d outside: %+v, %v", outside, solution, err)
		}
	}
}

func TestEndlessGeneralSumPlayAsksForADiscount(t *testing.T) {
	game := stochasticRules{2, always(2), func(_ int, m []int) games.Outcome[int] {
		if m[0]+m[1] == 0 {
			return games.Go(0)
		}
		return games.End[int](wholeNumbers(m[1], m[0])...)
	}}.compile(t)
	_, err := exact.Solve(t.Context(), game, exact.Options{})
	_, ok := errors.AsType[*games.InputError](err)
	if !ok || !strings.Contains(err.Error(), "discount") || !exact.Quick(game) {
		t.Errorf("got %v, and Quick is %v", err, exact.Quick(game))
	}
}

func largeRandomMarkov(seed uint64, states, players, actions int) stochasticRules {
	return randomMarkov{seed: seed, states: states, players: players, actions: actions,
		spread: 101, successors: 3, keep: 19}.rules()
}

// In the first of these games the sweeps circle until the values are shaken.
func TestValueIterationSettlesWithoutAPath(t *testing.T) {
	for seed, states := range map[uint64]int{1: 64, 0: 100} {
		solution, err := exact.Solve(t.Context(), largeRandomMarkov(seed, states, 2, 4).compile(t), exact.Options{})
		if err != nil {
			t.Fatal(err)
		}
		if !strings.Contains(solution.Method, "value iteration") || solution.Equilibria[0].NashConv > 1e-7 {
			t.Errorf("%d states: solved by %s, with the notes %q", states, solution.Method, solution.Notes)
		}
	}
}

func TestStationarySearchStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	game := largeRandomMarkov(0, 64, 2, 4).compile(t)
	_, err := exact.Solve(ctx, game, exact.Options{Progress: func(string) { cancel() }})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

// BenchmarkStationary solves eight random games of each size in one operation.
func BenchmarkStationary(b *testing.B) {
	for _, size := range [][3]int{{16, 2, 3}, {12, 3, 3}, {64, 2, 4}} {
		b.Run(fmt.Sprintf("%dx%dx%d", size[0], size[1], size[2]), func(b *testing.B) {
			var list []*games.Game
			for seed := range uint64(8) {
				list = append(list, largeRandomMarkov(seed, size[0], size[1], size[2]).compile(b))
			}
			for b.Loop() {
				for _, game := range list {
					solution, err := exact.Solve(b.Context(), game, exact.Options{})
					if err != nil || len(solution.Equilibria) == 0 || solution.Equilibria[0].NashConv > 1e-7 {
						b.Fatal(solution, err)
					}
				}
			}
		})
	}
}
