package tree

import (
	"fmt"
	"math/big"
	"slices"
)

const (
	maxSearchWork  = 1 << 26 // in leaves visited
	dynamicsRounds = 32
)

// searchPure looks for a pure equilibrium of any number of players: first by best-response dynamics, then among all
// pure strategies for as long as the budget lasts.
func (s *solver) searchPure(f *sequenceForm) ([][]*big.Rat, error) {
	uniform := f.uniform()
	search := pureSearch{solver: s, sequenceForm: f}
	for i := range f.players {
		search.choices = append(search.choices, f.bestResponse(i, uniform))
		search.reached = append(search.reached, make([]bool, f.players[i].size))
		search.updateReached(i)
	}
	found := search.bestResponseDynamics()
	if !found {
		for i := range f.players {
			search.restart(i, 0)
		}
		found = search.enumerate()
	}
	if err := s.ctx.Err(); err != nil {
		return nil, err
	}
	if !found {
		return nil, ErrNotFound
	}
	plans := make([][]*big.Rat, len(f.players))
	for i := range f.players {
		plans[i] = f.players[i].purePlan(search.choices[i])
	}
	return plans, nil
}

type pureSearch struct {
	*solver
	*sequenceForm
	choices [][]int   // by player and decision: a sequence
	reached [][]bool  // by player and sequence: whether the choices reach it
	values  []big.Int // scratch, by sequence
	best    []int     // by decision: the last best response
}

func (p *pureSearch) spent() bool { return p.searchWork > maxSearchWork || p.ctx.Err() != nil }

// updateReached updates which sequences a player's choices reach.
func (p *pureSearch) updateReached(i int) {
	reached := p.reached[i]
	clear(reached)
	reached[0] = true
	for k, d := range p.players[i].decisions {
		reached[p.choices[i][k]] = reached[d.parent]
	}
}

// canImprove reports whether a player can do better, and leaves its best response in best.
func (p *pureSearch) canImprove(i int) bool {
	own := &p.players[i]
	p.searchWork += int64(len(own.last) + own.size)
	p.values = slices.Grow(p.values[:0], own.size)[:own.size]
	for a := range p.values {
		p.values[a].SetInt64(0)
	}
leaves:
	for leaf, sequence := range own.last {
		for j := range p.players {
			if j != i && !p.reached[j][p.players[j].last[leaf]] {
				continue leaves
			}
		}
		p.values[sequence].Add(&p.values[sequence], own.weights[leaf])
	}
	better := false
	p.best = append(p.best[:0], p.choices[i]...)
	for k, d := range slices.Backward(own.decisions) {
		for a := d.first; a < d.first+d.count; a++ {
			if p.values[a].Cmp(&p.values[p.best[k]]) > 0 {
				p.best[k] = a
				better = better || p.reached[i][d.parent]
			}
		}
		p.values[d.parent].Add(&p.values[d.parent], &p.values[p.best[k]])
	}
	return better
}

// bestResponseDynamics lets the players switch to a best response in turn, and reports whether that reached an
// equilibrium.
func (p *pureSearch) bestResponseDynamics() bool {
	satisfied := 0
	for turn := 0; turn < dynamicsRounds*len(p.players) && !p.spent(); turn++ {
		if i := turn % len(p.players); p.canImprove(i) {
			copy(p.choices[i], p.best)
			p.updateReached(i)
			satisfied = 0
		}
		satisfied++
		if satisfied == len(p.players) {
			return true
		}
	}
	return false
}

// enumerate tries all profiles of reduced pure strategies, with the first player's changing fastest.
func (p *pureSearch) enumerate() bool {
	for tried := 1; !p.spent(); tried++ {
		if tried%(1<<16) == 0 {
			p.Progress(fmt.Sprintf("pure strategies: %d profiles", tried))
		}
		if p.isEquilibrium() {
			return true
		}
		if !p.nextProfile() {
			break
		}
	}
	return false
}

func (p *pureSearch) isEquilibrium() bool {
	for i := range p.players {
		if p.canImprove(i) {
			return false
		}
	}
	return true
}

// nextProfile is false once all profiles have been tried.
func (p *pureSearch) nextProfile() bool {
	for i := range p.players {
		if p.nextStrategy(i) {
			return true
		}
	}
	return false
}

// nextStrategy moves a player to its next plan, or reports that it is back at the first.
func (p *pureSearch) nextStrategy(i int) bool {
	for k, d := range slices.Backward(p.players[i].decisions) {
		if p.reached[i][d.parent] && p.choices[i][k]+1 < d.first+d.count {
			p.choices[i][k]++
			p.restart(i, k+1)
			return true
		}
	}
	p.restart(i, 0)
	return false
}

// restart resets a player's choices to the first action, at the decisions from the given one on.
func (p *pureSearch) restart(i, from int) {
	for k := from; k < len(p.choices[i]); k++ {
		p.choices[i][k] = p.players[i].decisions[k].first
	}
	p.updateReached(i)
}
