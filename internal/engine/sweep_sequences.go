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
	schedules []weightedSchedule
	seats     []*weightedSchedule // by player
	form      *Sequences
	pool      *workpool.Pool
	rules     []Rule // by worker

	// By player, each a vector over sequences.
	policies [][]float64
	plans    [][]float64
	planSums [][]float64

	// These are nil unless some player's schedule is AgainstAverage.
	history  [][]float64 // the sum of all plans up to the present one; for such a player, planSums itself
	averages [][]float64 // history, scaled to a plan

	value  []float64 // v, of the player who is being updated
	reach  []float64 // as value, if every terminal paid 1; nil unless a schedule needs it
	blocks [][]Block // by player and tier
	rounds []playerRounds
	tally  *regretTally // may be nil
	state  [][]float64  // all that a checkpoint saves

	t          int64
	rowWeights []float64 // of the dense gradient that the workers are computing
}

// weightedSchedule is a schedule with the weight that it gives the present iteration.
type weightedSchedule struct {
	Schedule
	weight float64
}

// playerRounds is the work of one player's update that workers can share.
type playerRounds struct {
	gradient          *workpool.Round // over the columns of a dense gradient; nil for any other
	backward, forward *workpool.Round // over the branches of the treeplex
}

func (g *Game) newSequenceSweep(rule Rule, setup SweepSetup) *sequenceSweep {
	q := g.Sequences()
	s := &sequenceSweep{
		form:     q,
		rules:    []Rule{rule},
		policies: q.vectors(),
		plans:    q.vectors(),
		planSums: q.vectors(),
		value:    q.valueVector(),
	}
	s.state = slices.Concat(s.policies, s.planSums)
	for _, schedule := range setup.Schedules {
		s.schedules = append(s.schedules, weightedSchedule{Schedule: schedule})
		if schedule.NeedsReach && s.reach == nil {
			s.reach = q.valueVector()
			fill(s.reach, 1) // and so it stays under a dense gradient, where every decision is reached
		}
	}
	s.seats = byPlayer(s.schedules, len(g.Players))
	for p, x := range q.Treeplex {
		ruleState := make([][]float64, s.seats[p].Memory)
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
		x.scatter(s.policies[p], setup.Start[from:to])
	}
	s.Restored()
	if setup.someAgainstAverage() {
		s.startHistory()
	}
	if setup.Regret {
		s.tally = newRegretTally(q, setup.WorthIsPayoff)
		s.state = slices.Concat(s.state, s.tally.gradients, s.tally.earned)
	}
	return s
}

// startHistory counts the start as one observation of each player.
func (s *sequenceSweep) startHistory() {
	s.averages = s.form.vectors()
	s.history = slices.Clone(s.planSums)
	for p, seat := range s.seats {
		if !seat.AgainstAverage {
			s.history[p] = vec.Aligned(len(s.plans[p]))
			s.state = append(s.state, s.history[p])
		}
		copy(s.history[p], s.plans[p])
	}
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
	if s.seats[player].NeedsReach {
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
	for i := range s.schedules {
		s.schedules[i].weight = s.schedules[i].Weight(t)
	}
	for p := range s.history {
		s.averageHistory(p)
	}
	for p, seat := range s.seats {
		s.pool.Run(s.rounds[p].backward)
		s.backwardPass(p, 0, s.rules[0])
		if s.tally != nil && s.tally.payoffsGiven {
			s.tally.earned[p][0] += s.value[0]
		}
		if !seat.Simultaneous {
			s.updatePlan(p)
		}
	}
	for p, seat := range s.seats {
		if seat.Simultaneous {
			s.updatePlan(p)
		}
	}
}

// gradient sets value, over one part of a player's treeplex, to the gradient against the others' plans.
func (s *sequenceSweep) gradient(player, part int, plans [][]float64) {
	round := s.rounds[player].gradient
	if round == nil {
		s.form.payoff(player, part, plans, s.value)
		return
	}
	s.value[0] = 0
	s.rowWeights = s.form.dense.rowWeights(player, plans, s.value)
	s.pool.Run(round)
}

// facedGradient is gradient against the plans that the player's schedule answers, which it returns.
// On the way it tallies the regret, which is always against the present plans.
func (s *sequenceSweep) facedGradient(player, part int) (opposing [][]float64) {
	opposing = s.plans
	if s.seats[player].AgainstAverage {
		opposing = s.averages
	}
	switch {
	case s.tally == nil:
		s.gradient(player, part, opposing)
	case !s.seats[player].AgainstAverage:
		s.gradient(player, part, opposing)
		s.tally.add(player, part, s.value, s.plans[player])
	case s.facesMeanGradient(player):
		s.gradient(player, part, opposing)
		s.tally.setMean(player, part, s.t, s.value, s.plans[player])
	default:
		s.gradient(player, part, s.plans)
		s.tally.add(player, part, s.value, s.plans[player])
		s.gradient(player, part, opposing)
	}
	return opposing
}

// facesMeanGradient reports whether a player's gradient against the averages is the mean of those against each
// iteration's plans. That takes a single opponent, whose history has just the plans met so far, with equal weights.
func (s *sequenceSweep) facesMeanGradient(player int) bool {
	if len(s.seats) != 2 {
		return false
	}
	other := s.seats[1-player]
	return (player == 0 || other.Simultaneous) && (other.Gamma == 0 || !other.AgainstAverage)
}

// backwardPass gives one part of a player's treeplex a new policy, and leaves the plan as it is. The branches must
// come before the trunk, which adds the values of their roots to its own sequences in a fixed order.
func (s *sequenceSweep) backwardPass(player, part int, rule Rule) {
	x := s.form.Treeplex[player]
	blocks := s.blocks[player]
	opposing := s.facedGradient(player, part)
	tracksReach := s.seats[player].NeedsReach && s.form.dense == nil
	if tracksReach {
		s.form.reach()(player, part, opposing, s.reach)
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
	if s.history != nil && !s.seats[player].Simultaneous {
		s.averageHistory(player)
	}
}

// forwardPass computes one part of a player's new plan. It adds the old plan to the average,
// or against the average the new one.
func (s *sequenceSweep) forwardPass(player, part int) {
	x := s.form.Treeplex[player]
	own := x.Parts[part]
	sum := s.planSums[player][own.Start:own.End]
	plan := s.plans[player][own.Start:own.End]
	seat := s.seats[player]
	if !seat.AgainstAverage {
		vec.AddScaled(sum, seat.weight, plan)
	}
	realizeTiers(x.Tiers[own.FirstTier:own.EndTier], s.plans[player], s.policies[player])
	if seat.AgainstAverage {
		vec.AddScaled(sum, seat.weight, plan)
	} else if s.history != nil {
		vec.AddScaled(s.history[player][own.Start:own.End], 1, plan)
	}
}

// averageHistory brings a player's entry of averages up to date.
func (s *sequenceSweep) averageHistory(player int) {
	totalWeight := s.history[player][0]
	clear(s.averages[player])
	vec.AddScaled(s.averages[player], 1/totalWeight, s.history[player])
}

func (s *sequenceSweep) Regret() []float64 {
	if s.tally == nil {
		return nil
	}
	return s.tally.totals()
}

func (s *sequenceSweep) Current(buffer []float64) []float64 { return s.gather(buffer, s.policies) }

func (s *sequenceSweep) Average() []float64 {
	if slices.ContainsFunc(s.planSums, func(sum []float64) bool { return sum[0] == 0 }) { // before the first iteration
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
