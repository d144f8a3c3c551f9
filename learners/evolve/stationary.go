package evolve

import (
	"context"
	"slices"

	"github.com/nashlab/nashlab/internal/num/portable"
)

// The limits of a chain that is solved exactly.
const (
	maxChainStates = 2_000_000
	maxChainWork   = 1.2e8 // states times the square of the band
)

// A stateSpace numbers the counts of all populations in lexicographic order.
type stateSpace struct {
	*process
	ways [][]int // ways[k][n] is the number of ways to share n individuals among k+1 actions
}

// newStateSpace returns nil if there are too many states.
func (p *process) newStateSpace() (space *stateSpace, states int) {
	total := 1.0
	most := 0
	for _, own := range p.populations {
		for k := 1; k < len(own.Actions); k++ {
			total *= float64(p.Population+k) / float64(k)
		}
		most = max(most, len(own.Actions))
	}
	if total > maxChainStates {
		return nil, 0
	}
	space = &stateSpace{p, [][]int{slices.Repeat([]int{1}, p.Population+1)}}
	for k := 1; k < most; k++ {
		row := slices.Clone(space.ways[k-1])
		for n := 1; n < len(row); n++ {
			row[n] += row[n-1]
		}
		space.ways = append(space.ways, row)
	}
	return space, int(total + 0.5)
}

func (s *stateSpace) index(counts []int) (index int) {
	for _, own := range s.populations {
		last := len(own.Actions) - 1
		index *= s.ways[last][s.Population]
		left := s.Population
		for a, count := range counts[own.first:][:last] {
			index += s.ways[last-a][left] - s.ways[last-a][left-count]
			left -= count
		}
	}
	return index
}

// each visits every state in order. The visitor must leave the counts as it found them.
func (s *stateSpace) each(visit func(counts []int)) {
	counts := make([]int, s.size)
	var fill func(population, action, left int)
	fill = func(population, action, left int) {
		if population == len(s.populations) {
			visit(counts)
			return
		}
		own := &s.populations[population]
		if action == len(own.Actions)-1 {
			counts[own.first+action] = left
			fill(population+1, 0, s.Population)
			return
		}
		for count := range left + 1 {
			counts[own.first+action] = count
			fill(population, action+1, left-count)
		}
	}
	fill(0, 0, s.Population)
}

// moves visits each change of one individual's type, with the state that it leads to.
func (s *stateSpace) moves(counts []int, visit func(own *population, from, to, next int)) {
	for i := range s.populations {
		own := &s.populations[i]
		for from := own.first; from < own.first+len(own.Actions); from++ {
			for to := own.first; to < own.first+len(own.Actions) && counts[from] > 0; to++ {
				if to == from {
					continue
				}
				counts[from]--
				counts[to]++
				next := s.index(counts)
				counts[from]++
				counts[to]--
				visit(own, from, to, next)
			}
		}
	}
}

// stationaryShares returns the mean shares under the stationary distribution, or nil if the chain is too large.
func (p *process) stationaryShares(ctx context.Context) ([]float64, error) {
	space, states := p.newStateSpace()
	if space == nil {
		return nil, nil
	}
	band := 0
	tooLarge := func() bool { return float64(states)*float64(band)*float64(band) > maxChainWork }
	space.each(func(counts []int) {
		if !tooLarge() {
			state := space.index(counts)
			space.moves(counts, func(_ *population, _, _, next int) { band = max(band, next-state) })
		}
	})
	if tooLarge() {
		return nil, nil
	}
	chain := newLogChain(states, band)
	u := make([]float64, p.size)
	logMutation := portable.Log(p.Mutation)
	logFaithful := portable.Log(1 - p.Mutation)
	space.each(func(counts []int) {
		state := space.index(counts)
		p.payoffsAmong(u, counts)
		space.moves(counts, func(own *population, from, to, next int) {
			drawn := portable.Log(float64(counts[from]) / float64(p.Population*(len(own.Actions)-1)))
			*chain.at(state, next) = logAdd(logMutation+drawn, logFaithful+p.logAdoption(own, from, to, counts, u))
		})
	})
	chances, err := chain.stationary(ctx)
	if err != nil {
		return nil, err
	}
	shares := make([]float64, p.size)
	space.each(func(counts []int) {
		chance := chances[space.index(counts)] / float64(p.Population)
		for t, count := range counts {
			shares[t] += float64(chance * float64(count))
		}
	})
	return shares, nil
}
