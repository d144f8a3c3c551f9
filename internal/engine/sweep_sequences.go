package engine

import (
	"slices"

	"github.com/nashlab/nashlab/internal/vec"
)

// sequenceSweep is counterfactual learning in the sequence form: a gradient, a pass
// up the player's decisions that calls the rule, and a pass down to the new plan.
type sequenceSweep struct {
	*Sequences
	Schedule
	rule Rule

	policies, plans, sums [][]float64 // by player
	seen                  [][]float64 // the plans that the rule is told about
	value, reach          []float64
	blocks                [][]Block // by player and tier
	memory                [][]float64
}

func (g *Game) newSequenceSweep(rule Rule, schedule Schedule, start []float64) *sequenceSweep {
	q := g.Sequences()
	s := &sequenceSweep{Sequences: q, Schedule: schedule, rule: rule,
		policies: q.vectors(), plans: q.vectors(), sums: q.vectors(), value: q.valueVector()}
	s.memory = slices.Concat(s.policies, s.sums)
	if s.NeedsReach {
		s.reach = q.valueVector()
		for i := range s.reach {
			s.reach[i] = 1 // for good, in a normal-form game
		}
	}
	worth := vec.Aligned(maxLanes)
	for p, x := range q.Plex {
		state := make([][]float64, s.Schedule.Memory)
		for i := range state {
			state[i] = vec.Aligned(x.Size)
		}
		s.memory = append(s.memory, state...)
		blocks := make([]Block, len(x.Tiers))
		for i, t := range x.Tiers {
			lanes := len(t.Parent)
			blocks[i] = Block{Actions: t.Actions, Lanes: lanes, Range: g.Range / g.Unit, Worth: worth[:lanes],
				Value: t.of(s.value), Policy: t.of(s.policies[p]), State: window(state, t.Base, t.Base+t.Actions*lanes)}
			if s.NeedsReach {
				blocks[i].Reach = t.of(s.reach)[:lanes]
			}
			for j := range blocks[i].Policy {
				blocks[i].Policy[j] = 1 / float64(t.Actions) // so that padding holds distributions too
			}
		}
		s.blocks = append(s.blocks, blocks)
		from, to := g.Span(p)
		x.scatter(s.policies[p], start[from:to])
	}
	s.Refresh()
	s.seen = s.plans
	if s.AgainstAverage {
		s.seen = q.vectors()
		for p := range s.sums {
			copy(s.sums[p], s.plans[p])
		}
	}
	return s
}

func (s *sequenceSweep) Iterate(t int64) {
	weight := s.Weight(t)
	if s.AgainstAverage {
		for p := range s.Plex {
			s.showAverage(p)
		}
	}
	for p := range s.Plex {
		s.update(p, t)
		if !s.Simultaneous {
			s.adopt(p, weight)
		}
	}
	if s.Simultaneous {
		for p := range s.Plex {
			s.adopt(p, weight)
		}
	}
}

// update gives a player a new policy, which the others do not see yet.
func (s *sequenceSweep) update(player int, t int64) {
	tiers := s.Plex[player].Tiers
	s.Gradient(player, s.seen, s.value)
	if s.NeedsReach && s.mass != nil {
		s.mass()(player, s.seen, s.reach)
		for i := len(tiers) - 1; i >= 0; i-- {
			vec.Ascend(s.reach, s.blocks[player][i].Reach, tiers[i].Parent)
		}
	}
	for i := len(tiers) - 1; i >= 0; i-- {
		b := &s.blocks[player][i]
		b.Iteration = t
		s.rule.Update(b)
		vec.Ascend(s.value, b.Worth, tiers[i].Parent)
	}
}

func (s *sequenceSweep) adopt(player int, weight float64) {
	if !s.AgainstAverage {
		vec.AddScaled(s.sums[player], weight, s.plans[player])
	}
	s.Plex[player].realize(s.plans[player], s.policies[player])
	if s.AgainstAverage {
		vec.AddScaled(s.sums[player], weight, s.plans[player])
		if !s.Simultaneous {
			s.showAverage(player)
		}
	}
}

func (s *sequenceSweep) showAverage(player int) {
	clear(s.seen[player])
	vec.AddScaled(s.seen[player], 1/s.sums[player][0], s.sums[player])
}

func (s *sequenceSweep) Current(buffer []float64) []float64 { return s.public(buffer, s.policies) }

func (s *sequenceSweep) Average() []float64 {
	if s.sums[0][0] == 0 {
		return s.Current(nil)
	}
	average := s.public(nil, s.sums)
	s.game.Normalize(average)
	return average
}

func (s *sequenceSweep) public(buffer []float64, vectors [][]float64) []float64 {
	strategy := slices.Grow(buffer[:0], s.game.Size)[:s.game.Size]
	for p, x := range s.Plex {
		start, end := s.game.Span(p)
		x.gather(strategy[start:end], vectors[p])
	}
	return strategy
}

func (s *sequenceSweep) Memory() [][]float64 { return s.memory }

func (s *sequenceSweep) Refresh() {
	for p, x := range s.Plex {
		x.realize(s.plans[p], s.policies[p])
	}
}
