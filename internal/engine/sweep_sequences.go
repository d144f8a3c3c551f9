package engine

import (
	"slices"

	"github.com/nashlab/nashlab/internal/num/vec"
	"github.com/nashlab/nashlab/internal/workpool"
)

// sequenceSweep is the scheme of counterfactual regret minimisation (Zinkevich and others, 2007) in the sequence
// form, with any rule in the place of regret matching. A player's update has three steps:
//
//  1. Set v to the gradient of the player's payoff against the others' plans.
//  2. The backward pass: from the last decisions to the first, show the rule v at a decision's actions, which by
//     then are counterfactual values, and add the value that it returns to v at the parent sequence.
//  3. The forward pass: compute the plan of the new policy.
//
// The average is the weighted sum of the plans.
type sequenceSweep struct {
	Schedule
	form  *Sequences
	pool  *workpool.Pool
	rules []Rule // by worker

	// By player, each a vector over sequences.
	policies [][]float64
	plans    [][]float64
	planSums [][]float64
	opposing [][]float64 // the plans that gradients are taken against: plans itself, or the averages

	value  []float64 // v, of the player who is being updated
	reach  []float64 // as value, if every terminal paid 1; nil unless the schedule needs it
	blocks [][]Block // by player and tier
	rounds []playerRounds
	state  [][]float64 // all that a checkpoint saves

	t          int64
	weight     float64   // of iteration t
	rowWeights []float64 // of the dense gradient that the workers are computing
}

// playerRounds is the work of one player's update that workers can share.
type playerRounds struct {
	gradient          *workpool.Round // over the columns of a dense gradient; nil for any other
	backward, forward *workpool.Round // over the branches of the treeplex
}

func (g *Game) newSequenceSweep(rule Rule, schedule Schedule, start []float64) *sequenceSweep {
	q := g.Sequences()
	s := &sequenceSweep{
		Schedule: schedule,
		form:     q,
		rules:    []Rule{rule},
		policies: q.vectors(),
		plans:    q.vectors(),
		planSums: q.vectors(),
		value:    q.valueVector(),
	}
	s.state = slices.Concat(s.policies, s.planSums)
	if s.NeedsReach {
		s.reach = q.valueVector()
		fill(s.reach, 1) // and so it stays under a dense gradient, where every decision is reached
	}
	for p, x := range q.Treeplex {
		ruleState := make([][]float64, s.Memory)
		for i := range ruleState {
			ruleState[i] = vec.Aligned(x.Size)
		}
		s.state = append(s.state, ruleState...)
		blocks := make([]Block, len(x.Tiers))
		for i := range blocks {
			blocks[i] = s.newBlock(p, &x.Tiers[i], ruleState)
		}
		s.blocks = append(s.blocks, blocks)
		s.rounds = append(s.rounds, s.newRounds(p))
		from, to := g.Span(p)
		x.scatter(s.policies[p], start[from:to])
	}
	s.Restored()
	s.opposing = s.plans
	if s.AgainstAverage {
		s.opposing = q.vectors()
		for p := range s.planSums {
			copy(s.planSums[p], s.plans[p])
		}
	}
	return s
}

// newBlock returns the view of one tier that the rule gets. It makes the tier's policy uniform,
// so that padding lanes hold distributions too.
func (s *sequenceSweep) newBlock(player int, t *Tier, ruleState [][]float64) Block {
	g := s.form.game
	lanes := len(t.Parent)
	b := Block{
		Actions:   t.Actions,
		Lanes:     lanes,
		Range:     g.Range / g.Unit,
		Value:     t.of(s.value),
		Policy:    t.of(s.policies[player]),
		State:     make([][]float64, len(ruleState)),
		Worth:     vec.Aligned(lanes),
		Player:    player,
		Decisions: make([]int, lanes),
	}
	for i, vector := range ruleState {
		b.State[i] = slices.Clip(t.of(vector))
	}
	for lane, decision := range t.Decision {
		b.Decisions[lane] = int(decision)
	}
	if s.NeedsReach {
		b.Reach = t.of(s.reach)[:lanes] // any action of a decision has the decision's reach
	}
	fill(b.Policy, 1/float64(t.Actions))
	return b
}

func (s *sequenceSweep) newRounds(player int) playerRounds {
	branches := len(s.form.Treeplex[player].Parts) - 1
	rounds := playerRounds{
		backward: workpool.NewRound(branches, func(worker, i int) { s.backwardPass(player, i+1, s.rules[worker]) }),
		forward:  workpool.NewRound(branches, func(_, i int) { s.forwardPass(player, i+1) }),
	}
	if dense := s.form.dense; dense != nil {
		m := dense.matrices[player]
		tasks := dense.tasks(player)
		rounds.gradient = workpool.NewRound(tasks, func(_, i int) {
			m.Combine(s.value[FirstSequence:], s.rowWeights, i*m.Tiles()/tasks, (i+1)*m.Tiles()/tasks)
		})
	}
	return rounds
}

func (s *sequenceSweep) Tasks() (most int) {
	for _, rounds := range s.rounds {
		most = max(most, rounds.backward.Len(), rounds.gradient.Len())
	}
	return most
}

func (s *sequenceSweep) UsePool(pool *workpool.Pool, rules []Rule) {
	s.pool = pool
	s.rules = rules
}

func (s *sequenceSweep) Iterate(t int64) {
	s.t = t
	s.weight = s.Weight(t)
	if s.AgainstAverage {
		for p := range s.plans {
			s.opposeWithAverage(p)
		}
	}
	for p := range s.plans {
		s.pool.Run(s.rounds[p].backward)
		s.backwardPass(p, 0, s.rules[0])
		if !s.Simultaneous {
			s.updatePlan(p)
		}
	}
	if s.Simultaneous {
		for p := range s.plans {
			s.updatePlan(p)
		}
	}
}

// backwardPass gives one part of a player's treeplex a new policy, and leaves the plan as it is. The branches must
// come before the trunk, which adds the values of their roots to its own sequences in a fixed order.
func (s *sequenceSweep) backwardPass(player, part int, rule Rule) {
	x := s.form.Treeplex[player]
	blocks := s.blocks[player]
	tracksReach := false
	if round := s.rounds[player].gradient; round != nil {
		s.value[0] = 0
		s.rowWeights = s.form.dense.rowWeights(player, s.opposing, s.value)
		s.pool.Run(round)
	} else {
		s.form.payoff(player, part, s.opposing, s.value)
		tracksReach = s.NeedsReach
	}
	if tracksReach {
		s.form.reach()(player, part, s.opposing, s.reach)
	}
	addToParents := func(tier int) {
		vec.Ascend(s.value, blocks[tier].Worth, x.Tiers[tier].Parent)
		if tracksReach {
			vec.Ascend(s.reach, blocks[tier].Reach, x.Tiers[tier].Parent)
		}
	}
	if part == 0 {
		for _, branch := range x.Parts[1:] {
			for tier := branch.FirstTier; tier < branch.RootsEnd; tier++ {
				addToParents(tier)
			}
		}
	}
	own := x.Parts[part]
	for tier := own.EndTier - 1; tier >= own.FirstTier; tier-- {
		blocks[tier].Iteration = s.t
		rule.Update(&blocks[tier])
		if tier >= own.RootsEnd {
			addToParents(tier)
		}
	}
}

// updatePlan runs the forward pass over all parts, after which the others play against the new policy.
func (s *sequenceSweep) updatePlan(player int) {
	s.forwardPass(player, 0)
	s.pool.Run(s.rounds[player].forward)
	if s.AgainstAverage && !s.Simultaneous {
		s.opposeWithAverage(player)
	}
}

// forwardPass computes one part of a player's new plan. It adds the old plan to the average,
// or against the average the new one.
func (s *sequenceSweep) forwardPass(player, part int) {
	x := s.form.Treeplex[player]
	own := x.Parts[part]
	sum := s.planSums[player][own.Start:own.End]
	plan := s.plans[player][own.Start:own.End]
	if !s.AgainstAverage {
		vec.AddScaled(sum, s.weight, plan)
	}
	realizeTiers(x.Tiers[own.FirstTier:own.EndTier], s.plans[player], s.policies[player])
	if s.AgainstAverage {
		vec.AddScaled(sum, s.weight, plan)
	}
}

// opposeWithAverage makes the others' gradients use a player's average plan.
func (s *sequenceSweep) opposeWithAverage(player int) {
	totalWeight := s.planSums[player][0]
	clear(s.opposing[player])
	vec.AddScaled(s.opposing[player], 1/totalWeight, s.planSums[player])
}

func (s *sequenceSweep) Current(buffer []float64) []float64 { return s.gather(buffer, s.policies) }

func (s *sequenceSweep) Average() []float64 {
	if s.planSums[0][0] == 0 {
		return s.Current(nil)
	}
	average := s.gather(nil, s.planSums)
	s.form.game.Normalize(average)
	return average
}

// gather lays out one vector over sequences for each player like a strategy, in buffer if that has room.
func (s *sequenceSweep) gather(buffer []float64, vectors [][]float64) []float64 {
	g := s.form.game
	strategy := slices.Grow(buffer[:0], g.Size)[:g.Size]
	for p, x := range s.form.Treeplex {
		start, end := g.Span(p)
		x.gather(strategy[start:end], vectors[p])
	}
	return strategy
}

func (s *sequenceSweep) State() [][]float64 { return s.state }

func (s *sequenceSweep) Restored() {
	for p, x := range s.form.Treeplex {
		x.realize(s.plans[p], s.policies[p])
	}
}
