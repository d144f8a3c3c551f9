package engine

import (
	"slices"

	"github.com/nashlab/nashlab/internal/num/vec"
	"github.com/nashlab/nashlab/internal/workpool"
)

// stateSweep is value iteration for a markov game (Shapley, 1953), with one step of a learner in the place of
// solving each stage game. At each state s, successors first, it runs the rule for each player i on the table
//
//	Qᵢ(a) = E[rewardᵢ + Vᵢ(next state)]
//
// and then sets Vᵢ(s) to the expectation of Qᵢ under the average strategies there.
// Averages carry no reach weights, so that states off the path of play are learned too.
type stateSweep struct {
	schedules []stateSchedule
	seats     []*stateSchedule // by player
	views     []view           // those that some player has
	markov    *Markov

	// Laid out like a strategy.
	policy    []float64
	policySum []float64
	ruleState [][]float64
	history   []float64 // the sum of all policies up to the present one; nil unless the players' views differ

	totalWeight []float64 // beside schedules: the weight in policySum
	values      *StateValues

	pool    *workpool.Pool
	workers []*workerScratch
	levels  []*workpool.Round // of states that can be updated at once; nil in a small game

	t int64
}

// A view is what a player answers: the others' present policies, or the average of their past ones.
type view int

const (
	policyView view = iota
	averageView
)

// stateSchedule is a schedule with what follows from it in the present iteration.
type stateSchedule struct {
	weightedSchedule
	view  view
	scale float64           // turns policySum into the average, once a decision has been updated
	shown [2]scaledStrategy // what the others see of the player, by their view
}

// scaledStrategy is a vector that a factor turns into a strategy: one before a decision's update, and one after it.
type scaledStrategy struct {
	vector        []float64
	before, after float64
}

// workerScratch is one worker's rule and scratch space.
type workerScratch struct {
	rule   Rule
	block  Block
	stages [2]StageGame // by view
	zeroSumScratch
}

func (g *Game) newStateSweep(rule Rule, setup SweepSetup) *stateSweep {
	m := g.Markov()
	s := &stateSweep{
		markov:      m,
		policy:      slices.Clone(setup.Start),
		policySum:   make([]float64, g.Size),
		totalWeight: make([]float64, len(setup.Schedules)),
		values:      m.NewStateValues(),
	}
	for i, schedule := range setup.Schedules {
		s.addSchedule(i, schedule)
	}
	s.seats = byPlayer(s.schedules, len(g.Players))
	for p, seat := range s.seats {
		if from, to := g.Span(p); seat.AgainstAverage {
			copy(s.policySum[from:to], s.policy[from:to])
		}
	}
	if len(s.views) > 1 {
		s.history = slices.Clone(s.policy)
	}
	for _, tasks := range m.sweepLevels() {
		round := workpool.NewRound(len(tasks), func(worker, i int) { s.updateStates(tasks[i], s.workers[worker]) })
		s.levels = append(s.levels, round)
	}
	s.UsePool(nil, []Rule{rule})
	return s
}

func (s *stateSweep) addSchedule(i int, schedule Schedule) {
	added := stateSchedule{weightedSchedule: weightedSchedule{Schedule: schedule}}
	added.shown[policyView] = scaledStrategy{s.policy, 1, 1}
	if schedule.AgainstAverage {
		added.view = averageView
		s.totalWeight[i] = 1
	}
	s.schedules = append(s.schedules, added)
	if !slices.Contains(s.views, added.view) {
		s.views = append(s.views, added.view)
	}
	for len(s.ruleState) < schedule.Memory {
		s.ruleState = append(s.ruleState, make([]float64, len(s.policy)))
	}
}

func (s *stateSweep) newWorkerScratch() *workerScratch {
	m := s.markov
	w := &workerScratch{
		block: Block{
			Lanes:     1,
			Range:     m.game.Range / m.game.Unit,
			Reach:     []float64{1},
			State:     make([][]float64, len(s.ruleState)),
			Worth:     vec.Aligned(1),
			Decisions: make([]int, 1, cacheLineWords),
		},
	}
	if m.Rewards == nil {
		w.zeroSumScratch = m.newZeroSumScratch()
	}
	return w
}

// cacheLineWords is the capacity that keeps a small slice, which one worker writes, off the others' cache lines.
const cacheLineWords = 8

func (s *stateSweep) Tasks() (most int) {
	for _, level := range s.levels {
		most = max(most, level.Len())
	}
	return most
}

func (s *stateSweep) UsePool(pool *workpool.Pool, rules []Rule) {
	s.pool = pool
	for worker, rule := range rules {
		if worker == len(s.workers) {
			s.workers = append(s.workers, s.newWorkerScratch())
		}
		s.workers[worker].rule = rule
	}
}

func (s *stateSweep) Iterate(t int64) {
	s.t = t
	for i := range s.schedules {
		seat := &s.schedules[i]
		seat.weight = seat.Weight(t)
		before := 1 / s.totalWeight[i]
		s.totalWeight[i] += seat.weight
		seat.scale = 1 / s.totalWeight[i]
		if seat.AgainstAverage {
			seat.shown[averageView] = scaledStrategy{s.policySum, before, seat.scale}
		} else if s.history != nil {
			seat.shown[averageView] = scaledStrategy{s.history, 1 / float64(t), 1 / float64(t+1)}
		}
	}
	if s.pool == nil || s.levels == nil {
		s.updateStates(s.markov.Parts.Order, s.workers[0])
		return
	}
	for _, level := range s.levels {
		s.pool.Run(level)
	}
}

func (s *stateSweep) updateStates(states []int32, w *workerScratch) {
	w.block.Iteration = s.t
	if s.markov.Rewards == nil {
		s.updateZeroSumStates(states, w)
		return
	}
	for _, state := range states {
		s.updateState(state, w)
	}
}

// updateState serves any number of players and any payoffs.
func (s *stateSweep) updateState(state int32, w *workerScratch) {
	m := s.markov
	for _, v := range s.views {
		stage := &w.stages[v]
		s.values.Load(stage, state)
		for i, p := range stage.Movers {
			shown := &s.seats[p].shown[v]
			setScaled(stage.Mixes[i], shown.before, m.Decision(state, int(p)).Of(shown.vector))
		}
	}
	stage := &w.stages[s.views[0]]
	for i, p := range stage.Movers {
		seat := s.seats[p]
		d := m.Decision(state, int(p))
		s.updateDecision(seat, d, m.game.First[p]+int(state), w.stages[seat.view].ActionValues(i), w)
		if seat.Simultaneous {
			continue
		}
		for _, v := range s.views {
			setScaled(w.stages[v].Mixes[i], seat.shown[v].after, d.Of(seat.shown[v].vector))
		}
	}
	for i, p := range stage.Movers {
		setScaled(stage.Mixes[i], s.seats[p].scale, m.Decision(state, int(p)).Of(s.policySum))
	}
	s.values.Store(stage)
}

func setScaled(out []float64, scale float64, x []float64) {
	for i, value := range x {
		out[i] = scale * value
	}
}

// updateDecision calls the rule at d, which is the decision of that index. It adds the old policy to the average,
// or against the average the new one.
func (s *stateSweep) updateDecision(seat *stateSchedule, d *Decision, index int, values []float64, w *workerScratch) {
	policy := d.Of(s.policy)
	sum := d.Of(s.policySum)
	if len(policy) == 1 {
		sum[0] += seat.weight
		if s.history != nil {
			s.history[d.Offset]++
		}
		return
	}
	b := &w.block
	b.Player = d.Player
	b.Decisions[0] = index
	b.Actions = len(policy)
	b.Value = values
	b.Policy = policy
	b.State = b.State[:seat.Memory]
	for i := range b.State {
		b.State[i] = d.Of(s.ruleState[i])
	}
	if seat.AgainstAverage {
		w.rule.Update(b)
	}
	vec.AddScaled(sum, seat.weight, policy)
	if !seat.AgainstAverage {
		w.rule.Update(b)
	}
	if s.history != nil {
		vec.AddScaled(d.Of(s.history), 1, policy)
	}
}

func (s *stateSweep) Regret() []float64 { return nil }

func (s *stateSweep) Current(buffer []float64) []float64 { return append(buffer[:0], s.policy...) }

func (s *stateSweep) Average() []float64 {
	if slices.Contains(s.totalWeight, 0) { // before the first iteration
		return s.Current(nil)
	}
	average := slices.Clone(s.policySum)
	s.markov.game.Normalize(average)
	return average
}

func (s *stateSweep) State() [][]float64 {
	return append([][]float64{s.policy, s.policySum, s.totalWeight, s.values.State(), s.history}, s.ruleState...)
}

func (s *stateSweep) Restored() {}
