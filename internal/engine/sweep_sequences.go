package engine

import (
	"slices"

	"github.com/nashlab/nashlab/internal/num/vec"
	"github.com/nashlab/nashlab/internal/workpool"
)

// sequenceSweep is counterfactual learning in the sequence form: a gradient, a pass
// up the player's decisions that calls the rule, and a pass down to the new plan.
type sequenceSweep struct {
	*Sequences
	Schedule
	rules []Rule // by member of the crew
	crew  *workpool.Pool

	policies, plans, sums [][]float64 // by player
	seen                  [][]float64 // the plans that the rule is told about
	value, reach          []float64
	blocks                [][]Block // by player and tier
	memory                [][]float64

	seats    []seatRounds
	t        int64
	weight   float64   // of iteration t
	profiles []float64 // of the others, while a dense gradient is shared out
}

// seatRounds is the work of one player's update that cores can share.
type seatRounds struct {
	columns  *workpool.Round // of a dense gradient; nil for any other
	up, down *workpool.Round // the branches of the plex
}

func (g *Game) newSequenceSweep(rule Rule, schedule Schedule, start []float64) *sequenceSweep {
	q := g.Sequences()
	s := &sequenceSweep{Sequences: q, Schedule: schedule, rules: []Rule{rule},
		policies: q.vectors(), plans: q.vectors(), sums: q.vectors(), value: q.valueVector()}
	s.memory = slices.Concat(s.policies, s.sums)
	if s.NeedsReach {
		s.reach = q.valueVector()
		for i := range s.reach {
			s.reach[i] = 1 // for good, in a normal-form game
		}
	}
	for p, x := range q.Treeplex {
		state := make([][]float64, s.Schedule.Memory)
		for i := range state {
			state[i] = vec.Aligned(x.Size)
		}
		s.memory = append(s.memory, state...)
		blocks := make([]Block, len(x.Tiers))
		for i, t := range x.Tiers {
			lanes := len(t.Parent)
			blocks[i] = Block{Actions: t.Actions, Lanes: lanes, Range: g.Range / g.Unit, Worth: vec.Aligned(lanes),
				Value: t.of(s.value), Policy: t.of(s.policies[p]), State: window(state, t.Base, t.Base+t.Actions*lanes)}
			if s.NeedsReach {
				blocks[i].Reach = t.of(s.reach)[:lanes]
			}
			for j := range blocks[i].Policy {
				blocks[i].Policy[j] = 1 / float64(t.Actions) // so that padding holds distributions too
			}
		}
		s.blocks, s.seats = append(s.blocks, blocks), append(s.seats, s.newRounds(p))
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

// cellsPerTask is about how many cells of a dense matrix make a task worth handing to another core.
const cellsPerTask = 100_000

func (s *sequenceSweep) newRounds(player int) seatRounds {
	branches := len(s.Treeplex[player].Parts) - 1
	rounds := seatRounds{
		up:   workpool.NewRound(branches, func(member, i int) { s.climb(player, i+1, s.rules[member]) }),
		down: workpool.NewRound(branches, func(_, i int) { s.adoptPart(player, i+1) }),
	}
	if s.dense != nil {
		m := s.dense[player]
		tasks := max(1, min(s.game.Normal.Profiles()/cellsPerTask/2*2, m.Tiles(), 16))
		rounds.columns = workpool.NewRound(tasks, func(_, i int) {
			m.Combine(s.value[FirstSequence:], s.profiles, i*m.Tiles()/tasks, (i+1)*m.Tiles()/tasks)
		})
	}
	return rounds
}

func (s *sequenceSweep) Tasks() (most int) {
	for _, rounds := range s.seats {
		most = max(most, rounds.up.Len(), rounds.columns.Len())
	}
	return most
}

func (s *sequenceSweep) Share(c *workpool.Pool, rules []Rule) { s.crew, s.rules = c, rules }

func (s *sequenceSweep) Iterate(t int64) {
	s.t, s.weight = t, s.Weight(t)
	if s.AgainstAverage {
		for p := range s.Treeplex {
			s.showAverage(p)
		}
	}
	for p := range s.Treeplex {
		s.crew.Run(s.seats[p].up)
		s.climb(p, 0, s.rules[0])
		if !s.Simultaneous {
			s.adopt(p)
		}
	}
	if s.Simultaneous {
		for p := range s.Treeplex {
			s.adopt(p)
		}
	}
}

// climb gives one part of a player's plex a new policy, which the others do not see yet.
// The branches come first, and leave it to the trunk to collect their worth.
func (s *sequenceSweep) climb(player, part int, rule Rule) {
	x, blocks := s.Treeplex[player], s.blocks[player]
	if columns := s.seats[player].columns; columns != nil {
		s.value[0], s.profiles = 0, s.others(player, s.seen, s.value)
		s.crew.Run(columns)
	} else {
		s.payoff(player, part, s.seen, s.value)
	}
	weighs := s.NeedsReach && s.mass != nil
	if weighs {
		s.mass()(player, part, s.seen, s.reach)
	}
	passOn := func(tier int) {
		vec.Ascend(s.value, blocks[tier].Worth, x.Tiers[tier].Parent)
		if weighs {
			vec.Ascend(s.reach, blocks[tier].Reach, x.Tiers[tier].Parent)
		}
	}
	if part == 0 {
		for _, branch := range x.Parts[1:] {
			for tier := branch.First; tier < branch.Top; tier++ {
				passOn(tier)
			}
		}
	}
	own := x.Parts[part]
	for tier := own.Last - 1; tier >= own.First; tier-- {
		blocks[tier].Iteration = s.t
		rule.Update(&blocks[tier])
		if tier >= own.Top {
			passOn(tier)
		}
	}
}

// adopt shows the others a player's new policy, and adds to the average.
func (s *sequenceSweep) adopt(player int) {
	s.adoptPart(player, 0)
	s.crew.Run(s.seats[player].down)
	if s.AgainstAverage && !s.Simultaneous {
		s.showAverage(player)
	}
}

func (s *sequenceSweep) adoptPart(player, part int) {
	x := s.Treeplex[player]
	own := x.Parts[part]
	sum, plan := s.sums[player][own.Start:own.End], s.plans[player][own.Start:own.End]
	if !s.AgainstAverage {
		vec.AddScaled(sum, s.weight, plan)
	}
	descend(x.Tiers[own.First:own.Last], s.plans[player], s.policies[player])
	if s.AgainstAverage {
		vec.AddScaled(sum, s.weight, plan)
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
	for p, x := range s.Treeplex {
		start, end := s.game.Span(p)
		x.gather(strategy[start:end], vectors[p])
	}
	return strategy
}

func (s *sequenceSweep) Memory() [][]float64 { return s.memory }

func (s *sequenceSweep) Refresh() {
	for p, x := range s.Treeplex {
		x.realize(s.plans[p], s.policies[p])
	}
}
