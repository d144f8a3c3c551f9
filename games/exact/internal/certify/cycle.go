package certify

import (
	"context"
	"math"
	"math/big"
	"slices"

	"github.com/nashlab/nashlab/internal/num/mdp"
)

// boundCycle bounds what a best response earns from each state of component k.
//
// Numbers U are such a bound if no action gains on them (its reward plus the expected
// U of what follows is at most U) and U is not negative wherever the player can stall.
// They are found in floats and then checked in intervals. To leave room for rounding,
// they are the optimal values of a process that pays a tiny bonus for every move.
func boundCycle(ctx context.Context, t *seat[interval], k int, strategy []float64) {
	states := t.game.Markov.Parts.Ranked(k)
	process, ceiling := roughProcess(t, k)
	process.Done, process.Checked = ctx.Done(), true
	q := process.Collapse()
	q.Solve()
	rough := slices.Clone(q.Values)
	widths, proved := checkCaps(t, k, q)
	q.Process.Bonus = make([]float64, len(q.Origin))
	for attempt, margin := range []float64{2, 4, 32, 1e3, 1e6} {
		if proved || ctx.Err() != nil {
			break
		}
		for choice, slack := range q.Noise() {
			origin := q.Origin[choice]
			if origin != mdp.Stall {
				if widths[origin] == 0 && attempt == 0 {
					continue // nothing was rounded, as where the game is decided but can drag on for ages
				}
				slack += widths[origin]
			}
			q.Process.Bonus[choice] = max(q.Process.Bonus[choice], margin*slack)
		}
		q.Solve()
		widths, proved = checkCaps(t, k, q)
	}
	tight, scale := true, max(t.game.Range, mdp.Largest(rough))
	for i, s := range states {
		bound := ceiling
		if u := q.Values[q.Of[i]]; proved {
			bound = min(bound, sumUp(u.High, u.Low))
		}
		t.values[s], tight = point(bound), tight && bound-rough[q.Of[i]].High <= 1e-11*scale
	}
	if !tight {
		boundCycleExactly(ctx, t, k, strategy)
	}
}

// roughProcess returns component k in floats, with every edge that it has in truth. The
// ceiling is a crude bound for all its states, and infinite if moves inside it can pay.
func roughProcess(t *seat[interval], k int) (process *mdp.Process, ceiling float64) {
	states := t.game.Markov.Parts.Ranked(k)
	process = mdp.NewProcess(len(states))
	for _, s := range states {
		for a := range t.own(s) {
			reward := 0.0
			t.eachBranch(k, s, a, func(chance interval, place int32, pay interval) {
				process.AddEdge(place, chance.high)
				reward += float64(chance.high * pay.high)
				if ceiling = max(ceiling, pay.high); place != mdp.End && pay.high > 0 {
					ceiling = math.Inf(1)
				}
			})
			process.CloseChoice(reward)
		}
		process.CloseState()
	}
	return process, ceiling
}

// checkCaps reports whether the quotient's values are a bound, and how much room the gain of each action needs.
func checkCaps(t *seat[interval], k int, q *mdp.Quotient) (widths []float64, proved bool) {
	parts := t.game.Markov.Parts
	proved = true
	for i, s := range parts.Ranked(k) {
		here := q.Values[q.Of[i]]
		if q.Stalls[i] && !(here.High >= -here.Low) || !(math.Abs(here.High+here.Low) <= math.MaxFloat64) {
			proved = false
		}
		gains := t.actions(s, func(next int32) interval {
			there := mdp.DoubleDouble{}
			if place := parts.Within(k, next); place != mdp.End {
				there = q.Values[q.Of[place]]
			} else {
				there.High = t.value(next).high
			}
			return point(there.High).add(point(-here.High)).add(point(there.Low).add(point(-here.Low)))
		})
		for _, gain := range gains {
			widths, proved = append(widths, gain.high-gain.low+max(gain.high, 0)), proved && gain.high <= 0
		}
	}
	return widths, proved
}

// boundCycleExactly replaces the bounds of component k by exact best responses, unless that takes too long.
func boundCycleExactly(ctx context.Context, t *seat[interval], k int, strategy []float64) {
	g, states := t.game, t.game.Markov.Parts.Ranked(k)
	exact := exactSeat(g, t.player, make([]fraction, len(strategy)), make([]fraction, len(t.values)))
	for _, s := range states {
		// Weights that do not sum to 1 scale a choice's chances and reward alike, which changes nothing.
		other := &g.Decisions[g.First[1-t.player]+int(s)]
		for b, weight := range other.Of(strategy) {
			exact.probs[other.Offset+b].value = new(big.Rat).SetFloat64(weight)
		}
		for _, next := range g.Markov.Successors(s) {
			if next != mdp.End && g.Markov.Parts.Within(k, next) == mdp.End {
				if exact.values[next].value = new(big.Rat).SetFloat64(t.values[next].high); exact.values[next].value == nil {
					return
				}
			}
		}
	}
	for i, v := range exactProcess(exact, k, false).Maximize(&mdp.Budget{Work: 3e8, Done: ctx.Done()}) {
		t.values[states[i]] = point(enclose(v).high)
	}
}
