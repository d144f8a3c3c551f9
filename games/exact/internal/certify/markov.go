package certify

import (
	"context"
	"math"
	"slices"

	"github.com/nashlab/nashlab/internal/engine"
	"github.com/nashlab/nashlab/internal/num/mdp"
)

// startLottery is the lottery that draws the first state.
const startLottery = 0

// zeroSumMarkov certifies a markov game of two players with zero sum.
type zeroSumMarkov struct{ game *engine.Game }

// playerMDP is the Markov decision process that one player faces against the others' strategies. All payoffs are that
// player's. It is solved component by component, successors first.
type playerMDP[T number[T]] struct {
	game   *engine.Game
	player int
	probs  []T
	number func(id int32) T
	values []T // of the states done so far

	follows bool // the player has one choice in each state: to play their own strategy
	negated bool // rewards count as costs, so that an upper bound is a lower one on the payoff

	// Scratch for one state.
	qValues   []T    // by action
	lotteries []T    // the Q-value of each lottery
	known     []bool // which of those have been computed
}

// qValue returns a lottery's Q-value: its expected reward plus onward of the next state, which may be mdp.End.
func (t *playerMDP[T]) qValue(lottery int32, onward func(next int32) T) (total T) {
	m := t.game.Markov()
	for e := m.Edges[lottery]; e < m.Edges[lottery+1]; e++ {
		total = total.add(t.number(m.Chance[e]).mul(t.reward(e).add(onward(m.Next[e]))))
	}
	return total
}

// reward is the player's own reward on an edge.
func (t *playerMDP[T]) reward(edge int32) T {
	rewards, sign := t.game.Markov().RewardsOf(t.player)
	reward := t.number(rewards[edge])
	if (sign < 0) != t.negated {
		return reward.neg()
	}
	return reward
}

func (t *playerMDP[T]) value(state int32) (v T) {
	if state == mdp.End {
		return v
	}
	return t.values[state]
}

// choices returns the number of the player's choices in a state.
func (t *playerMDP[T]) choices(s int32) int {
	if t.follows {
		return 1
	}
	return len(t.game.Markov().Decision(s, t.player).Actions)
}

// eachCell visits the cells that the strategy lets a choice lead to.
func (t *playerMDP[T]) eachCell(s int32, action int, visit func(lottery int32, chance T)) {
	var none T
	t.extendCell(s, action, 0, 0, none, visit)
}

// extendCell is eachCell once the players before p have moved. Their actions make up cell, and chance is the product
// of their probabilities, or zero if it has no factors yet.
func (t *playerMDP[T]) extendCell(s int32, action, p, cell int, chance T, visit func(lottery int32, chance T)) {
	m := t.game.Markov()
	if p == len(t.game.Players) {
		if chance.isZero() {
			chance = t.number(1) // the game's number 1 has that index
		}
		visit(m.Cells(s)[cell], chance)
		return
	}
	d := m.Decision(s, p)
	cell *= len(d.Actions)
	if p == t.player && !t.follows {
		t.extendCell(s, action, p+1, cell+action, chance, visit)
		return
	}
	for a, prob := range t.probs[d.Offset:][:len(d.Actions)] {
		if prob.isZero() {
			continue
		}
		if !chance.isZero() {
			prob = chance.mul(prob)
		}
		t.extendCell(s, action, p+1, cell+a, prob, visit)
	}
}

// actionValues returns the Q-value of each of the player's actions in a state. The next call overwrites it.
func (t *playerMDP[T]) actionValues(s int32, onward func(next int32) T) []T {
	first := t.game.Markov().Choices[s]
	count := int(t.game.Markov().Choices[s+1] - first)
	t.qValues = t.qValues[:0]
	t.lotteries = slices.Grow(t.lotteries[:0], count)[:count]
	t.known = slices.Grow(t.known[:0], count)[:count]
	clear(t.known)
	for a := range t.choices(s) {
		var q T
		t.eachCell(s, a, func(lottery int32, chance T) {
			i := lottery - first
			if !t.known[i] {
				t.lotteries[i] = t.qValue(lottery, onward)
				t.known[i] = true
			}
			q = q.add(chance.mul(t.lotteries[i]))
		})
		t.qValues = append(t.qValues, q)
	}
	return t.qValues
}

// eachBranch visits all that can follow an action: its chance, the next state's place in component k
// or mdp.End, and its reward, with the value of the next state added if that lies outside.
func (t *playerMDP[T]) eachBranch(k int, s int32, action int, visit func(chance T, place int32, reward T)) {
	m := t.game.Markov()
	t.eachCell(s, action, func(lottery int32, chance T) {
		for e := m.Edges[lottery]; e < m.Edges[lottery+1]; e++ {
			place := m.Parts.IndexIn(k, m.Next[e])
			reward := t.reward(e)
			if place == mdp.End {
				reward = reward.add(t.value(m.Next[e]))
			}
			visit(chance.mul(t.number(m.Chance[e])), place, reward)
		}
	})
}

// boundStates sets the value of each state to an upper bound on what the player can earn from it.
func boundStates(ctx context.Context, t *playerMDP[interval], strategy []float64) error {
	m := t.game.Markov()
	t.values = make([]interval, m.States())
	for k := range m.Parts.Len() {
		if s := m.Parts.Members(k)[0]; m.OnCycle(m.Parts, k) {
			boundCycle(ctx, t, k, strategy)
		} else {
			t.values[s] = point(greatest(t.actionValues(s, t.value)).high)
		}
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	return nil
}

func (z zeroSumMarkov) float(ctx context.Context, strategy []float64) (*Bounds, error) {
	g := z.game
	bounds := new(Bounds)
	probs := normalized(g, strategy)
	number := lookup(enclosures(g, nil))
	var most [2][]interval // by player and state: an upper bound on what a best response earns
	for p := range most {
		t := &playerMDP[interval]{game: g, player: p, probs: probs, number: number}
		if err := boundStates(ctx, t, strategy); err != nil {
			return nil, err
		}
		most[p] = t.values
		bounds.Best = append(bounds.Best, t.qValue(startLottery, t.value).high)
	}
	bounds.NashConv = sumUp(bounds.Best[0], bounds.Best[1])
	bounds.Value = []float64{0 - bounds.Best[1], bounds.Best[0]}
	// The payoffs are computed in plain floats, and clamped to the certified bounds.
	start, states := g.Markov().Play(ctx, strategy).Values()
	for s, v := range states {
		low := 0 - most[1][s].high
		high := most[0][s].high
		states[s] = min(max(v, low), high)
		bounds.StateNashConv = max(bounds.StateNashConv, sumUp(high, -low))
	}
	payoff := min(max(start, bounds.Value[0]), bounds.Value[1])
	if math.IsNaN(payoff) {
		return nil, errOverflow
	}
	bounds.Payoffs = []float64{payoff, 0 - payoff}
	bounds.StateValues = states
	return bounds, nil
}
