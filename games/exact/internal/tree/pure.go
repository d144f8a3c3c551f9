package tree

import (
	"fmt"
	"math/big"
	"slices"
)

const (
	maxSearchWork = 1 << 26 // ends looked at
	replyRounds   = 32
)

// searchPure looks for a pure equilibrium of any number of seats: first by letting them
// reply to each other in turn, then among all pure strategies for as long as work is left.
func (s *solver) searchPure(f *form) ([][]*big.Rat, error) {
	uniform := f.uniform()
	search := pureSearch{solver: s, form: f}
	for i := range f.seats {
		search.choices = append(search.choices, f.respond(i, uniform))
		search.plays = append(search.plays, make([]bool, f.seats[i].size))
		search.follow(i)
	}
	found := search.reply()
	if !found {
		for i := range f.seats {
			search.restart(i, 0)
		}
		found = search.enumerate()
	}
	if err := s.ctx.Err(); err != nil {
		return nil, err
	}
	if !found {
		return nil, ErrNoPure
	}
	plans := make([][]*big.Rat, len(f.seats))
	for i := range f.seats {
		plans[i] = f.seats[i].purePlan(search.choices[i])
	}
	return plans, nil
}

type pureSearch struct {
	*solver
	*form
	choices [][]int  // by seat and decision: a sequence
	plays   [][]bool // by seat and sequence
	values  []big.Int
	best    []int
}

func (p *pureSearch) spent() bool { return p.searchWork > maxSearchWork || p.ctx.Err() != nil }

// follow brings a seat's plays in line with its choices.
func (p *pureSearch) follow(i int) {
	plays := p.plays[i]
	clear(plays)
	plays[0] = true
	for k, d := range p.seats[i].decisions {
		plays[p.choices[i][k]] = plays[d.parent]
	}
}

// gains reports whether a seat can do better, and leaves its best response in best.
func (p *pureSearch) gains(i int) bool {
	own := &p.seats[i]
	p.searchWork += int64(len(own.last) + own.size)
	p.values = slices.Grow(p.values[:0], own.size)[:own.size]
	for a := range p.values {
		p.values[a].SetInt64(0)
	}
ends:
	for end, sequence := range own.last {
		for j := range p.seats {
			if j != i && !p.plays[j][p.seats[j].last[end]] {
				continue ends
			}
		}
		p.values[sequence].Add(&p.values[sequence], own.weights[end])
	}
	better := false
	p.best = append(p.best[:0], p.choices[i]...)
	for k, d := range slices.Backward(own.decisions) {
		for a := d.first; a < d.first+d.count; a++ {
			if p.values[a].Cmp(&p.values[p.best[k]]) > 0 {
				p.best[k], better = a, better || p.plays[i][d.parent]
			}
		}
		p.values[d.parent].Add(&p.values[d.parent], &p.values[p.best[k]])
	}
	return better
}

func (p *pureSearch) reply() bool {
	content := 0
	for turn := 0; turn < replyRounds*len(p.seats) && !p.spent(); turn++ {
		if i := turn % len(p.seats); p.gains(i) {
			copy(p.choices[i], p.best)
			p.follow(i)
			content = 0
		}
		if content++; content == len(p.seats) {
			return true
		}
	}
	return false
}

// enumerate counts through all profiles, as an odometer does.
func (p *pureSearch) enumerate() bool {
	for tried := 1; !p.spent(); tried++ {
		if tried%(1<<16) == 0 {
			p.Progress(fmt.Sprintf("pure strategies: %d profiles", tried))
		}
		i := 0
		for i < len(p.seats) && !p.gains(i) {
			i++
		}
		if i == len(p.seats) {
			return true
		}
		for i = 0; i < len(p.seats) && !p.advance(i); {
			i++
		}
		if i == len(p.seats) {
			break
		}
	}
	return false
}

// advance moves a seat to its next plan, or reports that it is back at the first.
func (p *pureSearch) advance(i int) bool {
	for k, d := range slices.Backward(p.seats[i].decisions) {
		if p.plays[i][d.parent] && p.choices[i][k]+1 < d.first+d.count {
			p.choices[i][k]++
			p.restart(i, k+1)
			return true
		}
	}
	p.restart(i, 0)
	return false
}

// restart makes a seat choose its first action at every decision from one on.
func (p *pureSearch) restart(i, from int) {
	for k := from; k < len(p.choices[i]); k++ {
		p.choices[i][k] = p.seats[i].decisions[k].first
	}
	p.follow(i)
}
