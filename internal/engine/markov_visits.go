package engine

import (
	"context"
	"slices"

	"github.com/nashlab/nashlab/internal/num/mdp"
)

// visits pushes the probability of play forward through the states, round each cycle at most 100 times.
func (m *Markov) visits(strategy []float64, _ int) []float64 {
	const rounds = 100
	visits := make([]float64, m.States())
	arriving := make([]float64, m.States())
	push := func(lottery int32, mass float64) {
		for e := m.Edges[lottery]; e < m.Edges[lottery+1]; e++ {
			if next := m.Next[e]; next != mdp.End {
				arriving[next] += float64(mass * m.game.Numbers.Float[m.Chance[e]])
			}
		}
	}
	push(0, 1)
	var cellProbs []float64
	for round := 0; round < rounds && len(arriving) > 0 && slices.Max(arriving) > 0; round++ {
		for _, s := range slices.Backward(m.Parts.Order) {
			mass := arriving[s]
			if mass == 0 {
				continue
			}
			visits[s] += mass
			arriving[s] = 0
			cellProbs = m.CellProbs(cellProbs, s, strategy)
			for cell, lottery := range m.Cells(s) {
				push(lottery, mass*cellProbs[cell])
			}
		}
	}
	return visits
}

// FirstStates returns the first n states that play by a strategy can reach, in the order of the rules.
func (m *Markov) FirstStates(strategy []float64, n int) []int {
	var states []int
	reached := make([]bool, m.States())
	enter := func(lottery int32) {
		for _, next := range m.Next[m.Edges[lottery]:m.Edges[lottery+1]] {
			if next != mdp.End && len(states) < n && !reached[next] {
				reached[next] = true
				states = append(states, int(next))
			}
		}
	}
	enter(0)
	var cellProbs []float64
	for i := 0; i < len(states); i++ {
		cellProbs = m.CellProbs(cellProbs, int32(states[i]), strategy)
		for cell, lottery := range m.Cells(int32(states[i])) {
			if cellProbs[cell] > 0 {
				enter(lottery)
			}
		}
	}
	slices.Sort(states)
	return states
}

// recountLosses replaces the estimated visits in some losses by exact ones, at one linear solve each.
func (m *Markov) recountLosses(ctx context.Context, strategy []float64, player int, losses []Loss) {
	chain := m.Play(ctx, strategy)
	for i, l := range losses {
		state := int32(l.Decision - m.game.First[player])
		losses[i].PerMatch, _ = chain.Expect(func(from, _ int32) float64 {
			if from != state {
				return 0
			}
			return l.PerVisit
		})
	}
}
