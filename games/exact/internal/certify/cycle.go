package certify

import (
	"context"
	"math"
	"math/big"
	"slices"

	"github.com/nashlab/nashlab/internal/num/mdp"
)

// boundCycle bounds from above what a best response earns from each state of component k.
//
// A vector U is such a bound if it is not negative wherever the player can stall, and for every state s and action a
//
//	r(s, a) + Σ P(s′ | s, a)·U(s′) ≤ U(s)
//
// U is found in floats and then checked in intervals. To leave room for rounding, it is the optimal value of a
// process that pays a tiny bonus for every move, and the bonus grows until the check passes.
func boundCycle(ctx context.Context, t *playerMDP[interval], k int, strategy []float64) {
	states := t.game.Markov().Parts.Sorted(k)
	process, ceiling := floatProcess(t, k)
	process.Done = ctx.Done()
	process.AllowInexact = true
	q := process.Collapse()
	q.Solve()
	withoutBonus := slices.Clone(q.Values)
	widths, proved := checkUpperBound(t, k, q)
	q.Process.Bonus = make([]float64, len(q.Origin))
	for attempt, margin := range []float64{2, 4, 32, 1e3, 1e6} {
		if proved || ctx.Err() != nil {
			break
		}
		raiseBonus(q, widths, margin, attempt == 0)
		q.Solve()
		widths, proved = checkUpperBound(t, k, q)
	}
	tight := true
	scale := max(t.game.Range, mdp.MaxAbs(withoutBonus))
	for i, s := range states {
		bound := ceiling
		if u := q.Values[q.Of[i]]; proved {
			bound = min(bound, sumUp(u.High, u.Low))
		}
		t.values[s] = point(bound)
		tight = tight && bound-withoutBonus[q.Of[i]].High <= 1e-11*scale
	}
	if !tight {
		boundCycleExactly(ctx, t, k, strategy)
	}
}

// raiseBonus makes each choice's bonus at least margin times the rounding error of its gain. With skipExact, a choice
// whose gain was not rounded gets none, since in a game that can last very long the bonuses would add up.
func raiseBonus(q *mdp.Quotient, widths []float64, margin float64, skipExact bool) {
	for choice, slack := range q.RoundingErrors() {
		if origin := q.Origin[choice]; origin != mdp.Stall {
			if widths[origin] == 0 && skipExact {
				continue
			}
			slack += widths[origin]
		}
		q.Process.Bonus[choice] = max(q.Process.Bonus[choice], margin*slack)
	}
}

// floatProcess returns component k in floats, keeping every edge however unlikely. The ceiling is a crude upper
// bound for all its states, and infinite if moves inside it can pay.
func floatProcess(t *playerMDP[interval], k int) (process *mdp.Process, ceiling float64) {
	states := t.game.Markov().Parts.Sorted(k)
	process = mdp.NewProcess(len(states))
	for _, s := range states {
		for a := range t.choices(s) {
			reward := 0.0
			t.eachBranch(k, s, a, func(chance interval, place int32, pay interval) {
				process.AddEdge(place, chance.high)
				reward += float64(chance.high * pay.high)
				ceiling = max(ceiling, pay.high)
				if place != mdp.End && pay.high > 0 {
					ceiling = math.Inf(1)
				}
			})
			process.CloseChoice(reward)
		}
		process.CloseState()
	}
	return process, ceiling
}

// checkUpperBound reports whether the quotient's values are an upper bound, and for each action the slack that its
// inequality needs in interval arithmetic.
func checkUpperBound(t *playerMDP[interval], k int, q *mdp.Quotient) (widths []float64, proved bool) {
	parts := t.game.Markov().Parts
	proved = true
	for i, s := range parts.Sorted(k) {
		here := q.Values[q.Of[i]]
		if q.Stalls[i] && !(here.High >= -here.Low) || !(math.Abs(here.High+here.Low) <= math.MaxFloat64) {
			proved = false
		}
		gains := t.actionValues(s, func(next int32) interval {
			there := mdp.DoubleDouble{}
			if place := parts.IndexIn(k, next); place != mdp.End {
				there = q.Values[q.Of[place]]
			} else {
				there.High = t.value(next).high
			}
			return point(there.High).add(point(-here.High)).add(point(there.Low).add(point(-here.Low)))
		})
		for _, gain := range gains {
			widths = append(widths, gain.high-gain.low+max(gain.high, 0))
			proved = proved && gain.high <= 0
		}
	}
	return widths, proved
}

// boundCycleExactly replaces the bounds of component k by exact best responses, unless that takes too long.
func boundCycleExactly(ctx context.Context, t *playerMDP[interval], k int, strategy []float64) {
	g := t.game
	states := t.game.Markov().Parts.Sorted(k)
	exact := newExactMDP(g, t.player, make([]fraction, len(strategy)), make([]fraction, len(t.values)))
	exact.follows = t.follows
	exact.negated = t.negated
	for _, s := range states {
		// Weights that do not sum to 1 scale a choice's chances and reward alike, which changes nothing.
		for p := range g.Players {
			d := g.Markov().Decision(s, p)
			for a, weight := range d.Of(strategy) {
				exact.probs[d.Offset+a].value = new(big.Rat).SetFloat64(weight)
			}
		}
		for _, next := range g.Markov().Successors(s) {
			if next != mdp.End && g.Markov().Parts.IndexIn(k, next) == mdp.End {
				exact.values[next].value = new(big.Rat).SetFloat64(t.values[next].high)
				if exact.values[next].value == nil {
					return // the bound is infinite
				}
			}
		}
	}
	for i, v := range exactProcess(exact, k).Maximize(&mdp.Budget{Work: 3e8, Done: ctx.Done()}) {
		t.values[states[i]] = point(enclose(v).high)
	}
}
