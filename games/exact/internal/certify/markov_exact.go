package certify

import (
	"context"
	"math/big"

	"github.com/nashlab/nashlab/internal/engine"
	"github.com/nashlab/nashlab/internal/num/mdp"
)

func newExactMDP(g *engine.Game, player int, probs, values []fraction) *playerMDP[fraction] {
	return &playerMDP[fraction]{game: g, player: player, probs: probs, number: exactNumbers(g), values: values}
}

// Verifier checks a rational strategy of a zero-sum markov game component by component, successors first.
type Verifier struct {
	play        *playerMDP[fraction]    // with the first player's payoffs under the strategy
	best        [2]*playerMDP[fraction] // with what each player's best response earns
	equilibrium bool                    // so far, no best response earns more than the strategy
}

// NewVerifier returns a verifier that has checked nothing yet.
func NewVerifier(g *engine.Game) *Verifier {
	probs := make([]fraction, g.Size)
	newMDP := func(player int) *playerMDP[fraction] {
		return newExactMDP(g, player, probs, make([]fraction, g.Markov().States()))
	}
	play := newMDP(0)
	play.follows = true
	return &Verifier{play: play, best: [2]*playerMDP[fraction]{newMDP(0), newMDP(1)}, equilibrium: true}
}

// ProveCycle returns the values of the Ranked states of component k if the strategy is an
// equilibrium from each, given the values of the states that it leads to. It returns nil
// if it is not, or if the budget is spent.
func (v *Verifier) ProveCycle(k int, strategy, values []*big.Rat, budget *mdp.Budget) []*big.Rat {
	loadComponent(v.play, k, strategy, func(next int32) { v.setValue(next, fraction{values[next]}) })
	return v.proveCycle(k, budget)
}

// loadComponent copies the strategy in component k, and visits the states outside that the component leads to.
func loadComponent(t *playerMDP[fraction], k int, strategy []*big.Rat, visit func(next int32)) {
	m := t.game.Markov()
	for _, s := range m.Parts.Sorted(k) {
		for p := range t.game.Players {
			d := m.Decision(s, p)
			copy(t.probs[d.Offset:], fractions(strategy[d.Offset:][:len(d.Actions)]))
		}
		for _, next := range m.Successors(s) {
			if next != mdp.End && m.Parts.IndexIn(k, next) == mdp.End {
				visit(next)
			}
		}
	}
}

// setValue records the value of a state from which the strategy is an equilibrium.
func (v *Verifier) setValue(s int32, value fraction) {
	v.play.values[s] = value
	v.best[0].values[s] = value
	v.best[1].values[s] = value.neg()
}

// proveCycle solves one linear system, for the payoffs. The strategy is an equilibrium if those are an upper bound
// for both players' decision processes.
func (v *Verifier) proveCycle(k int, budget *mdp.Budget) []*big.Rat {
	payoffs := exactProcess(v.play, k).Totals(budget)
	if payoffs == nil {
		return nil
	}
	opposite := make([]*big.Rat, len(payoffs))
	for i, value := range payoffs {
		opposite[i] = new(big.Rat).Neg(value)
	}
	if !exactProcess(v.best[0], k).IsUpperBound(payoffs, budget) ||
		!exactProcess(v.best[1], k).IsUpperBound(opposite, budget) {
		return nil
	}
	return payoffs
}

// evaluateCycle computes the payoffs and best responses in component k. It solves the decision processes only if the
// strategy is not an equilibrium.
func (v *Verifier) evaluateCycle(k int, budget *mdp.Budget) {
	states := v.play.game.Markov().Parts.Sorted(k)
	if v.equilibrium {
		if values := v.proveCycle(k, budget); values != nil {
			for i, s := range states {
				v.setValue(s, fraction{values[i]})
			}
			return
		}
	}
	v.equilibrium = false
	for _, t := range []*playerMDP[fraction]{v.play, v.best[0], v.best[1]} {
		for i, value := range exactProcess(t, k).Maximize(budget) {
			t.values[states[i]] = fraction{value}
		}
	}
}

// evaluateState computes the payoff and best responses in a state on no cycle.
func (v *Verifier) evaluateState(s int32) {
	for _, t := range v.best {
		t.values[s] = greatest(t.actionValues(s, t.value))
	}
	v.equilibrium = v.equilibrium && v.best[0].values[s].cmp(v.best[1].values[s].neg()) == 0
	v.play.values[s] = v.best[0].values[s] // the payoff lies between the two best responses
	if !v.equilibrium {
		v.play.values[s] = v.play.actionValues(s, v.play.value)[0]
	}
}

// exactProcess returns the player's decision process in component k.
func exactProcess(t *playerMDP[fraction], k int) *mdp.Exact {
	process := mdp.NewExact()
	for _, s := range t.game.Markov().Parts.Sorted(k) {
		for a := range t.choices(s) {
			var reward fraction
			t.eachBranch(k, s, a, func(chance fraction, place int32, pay fraction) {
				process.AddEdge(place, chance.rat())
				reward = reward.add(chance.mul(pay))
			})
			process.CloseChoice(reward.rat())
		}
		process.CloseState()
	}
	return process
}

func (z zeroSumMarkov) exact(ctx context.Context, strategy []*big.Rat) (*Proof, error) {
	g := z.game
	m := g.Markov()
	v := NewVerifier(g)
	copy(v.play.probs, fractions(strategy))
	for k := range m.Parts.Len() {
		if m.OnCycle(m.Parts, k) {
			v.evaluateCycle(k, &mdp.Budget{Done: ctx.Done()})
		} else {
			v.evaluateState(m.Parts.Members(k)[0])
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
	}
	start := func(t *playerMDP[fraction]) fraction { return t.qValue(startLottery, t.value) }
	payoff := start(v.play)
	first := start(v.best[0])
	second := start(v.best[1])
	proof := &Proof{
		Payoffs:  []*big.Rat{payoff.rat(), payoff.neg().rat()},
		Best:     []*big.Rat{first.rat(), second.rat()},
		NashConv: first.add(second).rat(),
	}
	proof.Equilibrium = v.equilibrium && proof.NashConv.Sign() == 0
	if v.equilibrium {
		proof.StateValues = make([]*big.Rat, m.States()) // not nil even in a game that ends at once
		for s, value := range v.play.values {
			proof.StateValues[s] = value.rat()
		}
	}
	return proof, nil
}
