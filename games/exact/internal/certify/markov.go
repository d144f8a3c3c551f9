package certify

import (
	"context"
	"math"
	"slices"

	"github.com/nashlab/nashlab/internal/engine"
	"github.com/nashlab/nashlab/internal/num/mdp"
)

// seat is a markov game as one player faces it against the other's strategy. All
// payoffs are that player's. It is worked through component by component, successors first.
type seat[T number[T]] struct {
	game   *engine.Game
	player int
	probs  []T
	number func(id int32) T
	values []T // of the states done so far

	worths, lotteries []T
	known             []bool
}

// expect returns a lottery's expected reward plus what onward says of where it leads, which may be mdp.End.
func (t *seat[T]) expect(lottery int32, onward func(next int32) T) (total T) {
	m := t.game.Markov
	for e := m.Edges[lottery]; e < m.Edges[lottery+1]; e++ {
		total = total.add(t.number(m.Chance[e]).mul(t.reward(e).add(onward(m.Next[e]))))
	}
	return total
}

func (t *seat[T]) reward(edge int32) T {
	reward := t.number(t.game.Markov.Reward[edge])
	if t.player == 1 {
		return reward.neg()
	}
	return reward
}

func (t *seat[T]) value(state int32) (v T) {
	if state == mdp.End {
		return v
	}
	return t.values[state]
}

// own returns the player's own probabilities in a state.
func (t *seat[T]) own(s int32) []T {
	d := &t.game.Decisions[t.game.First[t.player]+int(s)]
	return t.probs[d.Offset:][:len(d.Actions)]
}

// eachCell visits the cells that the other player's strategy lets an action lead to.
func (t *seat[T]) eachCell(s int32, action int, visit func(lottery int32, chance T)) {
	first, second := t.game.Markov.StateDecisions(s)
	cells, other, step := t.game.Markov.Cells(s)[action:], first, len(second.Actions)
	if t.player == 0 {
		cells, other, step = t.game.Markov.Cells(s)[action*step:], second, 1
	}
	for b, chance := range t.probs[other.Offset:][:len(other.Actions)] {
		if !chance.isZero() {
			visit(cells[b*step], chance)
		}
	}
}

// actions returns what each of the player's actions in a state is worth. The next call overwrites it.
func (t *seat[T]) actions(s int32, onward func(next int32) T) []T {
	first, count := t.game.Markov.Choices[s], int(t.game.Markov.Choices[s+1]-t.game.Markov.Choices[s])
	t.worths, t.lotteries, t.known = t.worths[:0], slices.Grow(t.lotteries[:0], count)[:count], slices.Grow(t.known[:0], count)[:count]
	clear(t.known)
	for a := range t.own(s) {
		var worth T
		t.eachCell(s, a, func(lottery int32, chance T) {
			i := lottery - first
			if !t.known[i] {
				t.lotteries[i], t.known[i] = t.expect(lottery, onward), true
			}
			worth = worth.add(chance.mul(t.lotteries[i]))
		})
		t.worths = append(t.worths, worth)
	}
	return t.worths
}

// eachBranch visits all that can follow an action: its chance, the next state's place in component k
// or mdp.End, and its reward, with the value of the next state added if that lies outside.
func (t *seat[T]) eachBranch(k int, s int32, action int, visit func(chance T, place int32, pay T)) {
	m := t.game.Markov
	t.eachCell(s, action, func(lottery int32, chance T) {
		for e := m.Edges[lottery]; e < m.Edges[lottery+1]; e++ {
			place, pay := m.Parts.Within(k, m.Next[e]), t.reward(e)
			if place == mdp.End {
				pay = pay.add(t.value(m.Next[e]))
			}
			visit(chance.mul(t.number(m.Chance[e])), place, pay)
		}
	})
}

func floatMarkov(ctx context.Context, g *engine.Game, strategy []float64) (*Bounds, error) {
	m, bounds := g.Markov, new(Bounds)
	probs, number := normalized(g, strategy), lookup(enclosures(g, nil))
	var most [2][]interval
	for p := range most {
		most[p] = make([]interval, m.States())
		t := &seat[interval]{game: g, player: p, probs: probs, number: number, values: most[p]}
		for k := range m.Parts.Len() {
			if s := m.Parts.Members(k)[0]; m.OnCycle(m.Parts, k) {
				boundCycle(ctx, t, k, strategy)
			} else {
				t.values[s] = point(greatest(t.actions(s, t.value)).high)
			}
			if err := ctx.Err(); err != nil {
				return nil, err
			}
		}
		bounds.Best = append(bounds.Best, t.expect(0, t.value).high)
	}
	bounds.NashConv = sumUp(bounds.Best[0], bounds.Best[1])
	bounds.Value = []float64{0 - bounds.Best[1], bounds.Best[0]}
	start, states := g.Markov.Play(ctx, strategy).Values()
	for s, v := range states {
		low, high := 0-most[1][s].high, most[0][s].high
		states[s], bounds.StateNashConv = min(max(v, low), high), max(bounds.StateNashConv, sumUp(high, -low))
	}
	payoff := min(max(start, bounds.Value[0]), bounds.Value[1])
	if math.IsNaN(payoff) {
		return nil, errOverflow
	}
	bounds.Payoffs, bounds.StateValues = []float64{payoff, 0 - payoff}, states
	return bounds, nil
}
