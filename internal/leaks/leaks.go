// Package leaks says where a best response gains on a strategy.
//
// By the performance difference lemma, the gain is a sum over the player's decisions: how
// often the strategy gets there, times what its mix loses there against the best action, with
// best play afterwards. No term is negative, so the largest show what to mend first.
package leaks

import (
	"cmp"
	"slices"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/internal/engine"
	"github.com/nashlab/nashlab/internal/num/mdp"
)

// Leak is a decision at which the best response gains.
type Leak struct {
	Player   int     `json:"player"`
	Decision string  `json:"decision"`
	Action   string  `json:"action"` // the best response's
	Prob     float64 `json:"prob"`   // how likely the strategy is to take that action
	Gain     float64 `json:"gain"`   // per match
}

// Largest returns at most so many of a player's leaks, the largest first. Reply is
// the strategy with that player's best response. Only what is lost by stalling for
// ever in a game with cycles belongs to no decision.
func Largest(strategy, reply games.Strategy, player, most int) []Leak {
	g, probs, best := engine.Unwrap(strategy.Game()), strategy.Probs(), reply.Probs()
	values, weights := g.ActionValuesFromOrigin(best)
	visits := roughVisits(g, probs, player)
	type candidate struct {
		Leak
		index int
		loss  float64 // per visit
	}
	var found []candidate
	for i := g.First[player]; i < g.First[player+1]; i++ {
		d := &g.Decisions[i]
		action, loss := slices.Index(d.Of(best), 1), 0.0
		for a, p := range d.Of(probs) {
			loss += float64(p * (values[d.Offset+action] - values[d.Offset+a]))
		}
		index := i - g.First[player]
		if gain := visits[index] * weights[i] * loss; gain > 1e-12*g.Range {
			found = append(found, candidate{Leak{player, d.Name, d.Actions[action], probs[d.Offset+action], gain}, index, loss})
		}
	}
	rank := func() {
		slices.SortStableFunc(found, func(a, b candidate) int { return cmp.Compare(b.Gain, a.Gain) })
	}
	rank()
	found = found[:min(most, len(found))]
	if g.Markov != nil && g.Markov.Cyclic && len(found) > 0 {
		play := g.Play(probs)
		for i, c := range found {
			found[i].Gain, _ = play.Expect(func(from, _ int32) float64 {
				if int(from) != c.index {
					return 0
				}
				return c.loss
			})
		}
		rank()
	}
	leaks := make([]Leak, len(found))
	for i, c := range found {
		leaks[i] = c.Leak
	}
	return leaks
}

// roughVisits returns the factor that, with the weights of ActionValues, gives how often each
// of a player's decisions is met. It is exact unless the game has cycles.
func roughVisits(g *engine.Game, probs []float64, player int) []float64 {
	if g.Markov != nil {
		return stateVisits(g, probs)
	}
	visits := slices.Repeat([]float64{1}, g.First[player+1]-g.First[player])
	if g.Tree == nil {
		return visits
	}
	plan := make([]float64, g.Size)
	for i, d := range g.Decisions[g.First[player]:g.First[player+1]] {
		if parent := g.Tree.Parent[g.First[player]+i]; parent >= 0 {
			visits[i] = plan[parent]
		}
		for a, p := range d.Of(probs) {
			plan[d.Offset+a] = visits[i] * p
		}
	}
	return visits
}

// stateVisits pushes the chance of play forward through the states, round each cycle a limited number of times.
func stateVisits(g *engine.Game, probs []float64) []float64 {
	const rounds = 100
	m := g.Markov
	visits, arriving := make([]float64, m.States()), make([]float64, m.States())
	push := func(lottery int32, mass float64) {
		for e := m.Edges[lottery]; e < m.Edges[lottery+1]; e++ {
			if next := m.Next[e]; next != mdp.End {
				arriving[next] += float64(mass * g.Numbers.Float[m.Chance[e]])
			}
		}
	}
	push(0, 1)
	for round := 0; round < rounds && len(arriving) > 0 && slices.Max(arriving) > 0; round++ {
		for _, s := range slices.Backward(m.Parts.Order) {
			mass := arriving[s]
			if mass == 0 {
				continue
			}
			visits[s], arriving[s] = visits[s]+mass, 0
			first, second := g.StateDecisions(s)
			x, y := first.Of(probs), second.Of(probs)
			for cell, lottery := range m.Cells(s) {
				push(lottery, mass*x[cell/len(y)]*y[cell%len(y)])
			}
		}
	}
	return visits
}
