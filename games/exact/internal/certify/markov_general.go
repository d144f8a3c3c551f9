package certify

import (
	"context"
	"math"
	"math/big"

	"github.com/nashlab/nashlab/internal/engine"
	"github.com/nashlab/nashlab/internal/num/mdp"
)

// generalSumMarkov certifies a markov game of any number of players and any payoffs, one player at a time.
type generalSumMarkov struct{ game *engine.Game }

func (c generalSumMarkov) float(ctx context.Context, strategy []float64) (*Bounds, error) {
	g := c.game
	bounds := new(Bounds)
	probs := normalized(g, strategy)
	number := lookup(enclosures(g, nil))
	play := g.Markov().Play(ctx, strategy)
	gains := make([]float64, g.Markov().States()) // of all players together, from each state
	for p := range g.Players {
		best := &playerMDP[interval]{game: g, player: p, probs: probs, number: number}
		cost := &playerMDP[interval]{game: g, player: p, probs: probs, number: number, follows: true, negated: true}
		for _, t := range []*playerMDP[interval]{best, cost} {
			if err := boundStates(ctx, t, strategy); err != nil {
				return nil, err
			}
		}
		// The payoffs are computed in plain floats, and clamped to the certified bounds.
		payoff, states := play.ValuesOf(p)
		for s, v := range states {
			states[s] = min(max(v, 0-cost.values[s].high), best.values[s].high)
			gains[s] = sumUp(gains[s], sumUp(best.values[s].high, cost.values[s].high))
			bounds.StateNashConv = max(bounds.StateNashConv, gains[s])
		}
		high := best.qValue(startLottery, best.value).high
		low := 0 - cost.qValue(startLottery, cost.value).high
		if math.IsNaN(payoff) {
			return nil, errOverflow
		}
		bounds.Payoffs = append(bounds.Payoffs, min(max(payoff, low), high))
		bounds.Best = append(bounds.Best, high)
		bounds.NashConv = sumUp(bounds.NashConv, sumUp(high, -low))
		bounds.PlayerStateValues = append(bounds.PlayerStateValues, states)
	}
	bounds.StateValues = bounds.PlayerStateValues[0]
	return bounds, ctx.Err()
}

func (c generalSumMarkov) exact(ctx context.Context, strategy []*big.Rat) (*Proof, error) {
	g := c.game
	m := g.Markov()
	proof := &Proof{NashConv: new(big.Rat), Equilibrium: true}
	probs := fractions(strategy)
	budget := &mdp.Budget{Done: ctx.Done()}
	for p := range g.Players {
		v := newPlayerVerifier(g, p, probs)
		for k := range m.Parts.Len() {
			if m.OnCycle(m.Parts, k) {
				v.evaluateCycle(k, budget)
			} else {
				v.evaluateState(m.Parts.Members(k)[0])
			}
			if err := ctx.Err(); err != nil {
				return nil, err
			}
		}
		payoff := v.play.qValue(startLottery, v.play.value)
		best := v.best.qValue(startLottery, v.best.value)
		proof.Payoffs = append(proof.Payoffs, payoff.rat())
		proof.Best = append(proof.Best, best.rat())
		proof.NashConv.Add(proof.NashConv, best.add(payoff.neg()).rat())
		proof.Equilibrium = proof.Equilibrium && v.optimal
		values := make([]*big.Rat, m.States())
		for s, value := range v.play.values {
			values[s] = value.rat()
		}
		proof.PlayerStateValues = append(proof.PlayerStateValues, values)
	}
	if proof.Equilibrium {
		proof.StateValues = proof.PlayerStateValues[0]
	} else {
		proof.PlayerStateValues = nil
	}
	return proof, nil
}

// playerVerifier holds one player's payoffs under a rational strategy beside what their best response earns.
type playerVerifier struct {
	play, best *playerMDP[fraction]
	optimal    bool // the two are equal in all states so far
}

func newPlayerVerifier(g *engine.Game, player int, probs []fraction) *playerVerifier {
	v := &playerVerifier{
		play:    newExactMDP(g, player, probs, make([]fraction, g.Markov().States())),
		best:    newExactMDP(g, player, probs, make([]fraction, g.Markov().States())),
		optimal: true,
	}
	v.play.follows = true
	return v
}

func (v *playerVerifier) evaluateState(s int32) {
	v.play.values[s] = v.play.actionValues(s, v.play.value)[0]
	v.best.values[s] = greatest(v.best.actionValues(s, v.best.value))
	v.optimal = v.optimal && v.play.values[s].cmp(v.best.values[s]) == 0
}

// evaluateCycle solves the decision process of component k only if the payoffs are no upper bound for it.
func (v *playerVerifier) evaluateCycle(k int, budget *mdp.Budget) {
	states := v.play.game.Markov().Parts.Sorted(k)
	values := exactProcess(v.play, k).Totals(budget)
	for i, value := range values {
		v.play.values[states[i]] = fraction{value}
	}
	process := exactProcess(v.best, k)
	v.optimal = v.optimal && values != nil && process.IsUpperBound(values, budget)
	if !v.optimal {
		values = process.Maximize(budget)
	}
	for i, value := range values {
		v.best.values[states[i]] = fraction{value}
	}
}

// GeneralVerifier is [Verifier] for any number of players and any payoffs.
type GeneralVerifier struct{ players []*playerVerifier }

// NewGeneralVerifier returns a verifier that has checked nothing yet.
func NewGeneralVerifier(g *engine.Game) *GeneralVerifier {
	v := new(GeneralVerifier)
	probs := make([]fraction, g.Size)
	for p := range g.Players {
		v.players = append(v.players, newPlayerVerifier(g, p, probs))
	}
	return v
}

// ProveComponent reports whether the strategy is an equilibrium from each state of component k, given the values, by
// player and state, of the states that it leads to. If so, it has stored the component's own values among those.
// It is false if the budget is spent.
func (v *GeneralVerifier) ProveComponent(k int, strategy []*big.Rat, values [][]*big.Rat, budget *mdp.Budget) bool {
	for p, player := range v.players {
		loadComponent(player.play, k, strategy, func(next int32) {
			player.play.values[next] = fraction{values[p][next]}
			player.best.values[next] = fraction{values[p][next]}
		})
		payoffs := exactProcess(player.play, k).Totals(budget)
		if payoffs == nil || !exactProcess(player.best, k).IsUpperBound(payoffs, budget) {
			return false
		}
		for i, s := range player.play.game.Markov().Parts.Sorted(k) {
			values[p][s] = payoffs[i]
		}
	}
	return true
}
