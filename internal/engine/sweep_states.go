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
	Schedule
	markov *Markov

	// Laid out like a strategy.
	policy    []float64
	policySum []float64
	ruleState [][]float64

	totalWeight []float64 // one number: the weight in policySum
	values      *StateValues

	pool    *workpool.Pool
	workers []*workerScratch
	levels  []*workpool.Round // of states that can be updated at once; nil in a small game

	t      int64
	weight float64 // of iteration t

	// What turns policySum into the average, before and after a decision's update in iteration t.
	scaleBefore, scaleAfter float64
}

// workerScratch is one worker's rule and scratch space.
type workerScratch struct {
	rule  Rule
	block Block
	stage StageGame
	zeroSumScratch
}

func (g *Game) newStateSweep(rule Rule, schedule Schedule, start []float64) *stateSweep {
	m := g.Markov()
	s := &stateSweep{
		Schedule:    schedule,
		markov:      m,
		policy:      slices.Clone(start),
		policySum:   make([]float64, g.Size),
		totalWeight: make([]float64, 1),
		values:      m.NewStateValues(),
	}
	for range schedule.Memory {
		s.ruleState = append(s.ruleState, make([]float64, g.Size))
	}
	if s.AgainstAverage {
		copy(s.policySum, start)
		s.totalWeight[0] = 1
	}
	for _, tasks := range m.sweepLevels() {
		round := workpool.NewRound(len(tasks), func(worker, i int) { s.updateStates(tasks[i], s.workers[worker]) })
		s.levels = append(s.levels, round)
	}
	s.UsePool(nil, []Rule{rule})
	return s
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
	s.weight = s.Weight(t)
	s.scaleBefore = 1 / s.totalWeight[0]
	s.totalWeight[0] += s.weight
	s.scaleAfter = 1 / s.totalWeight[0]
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
	stage := &w.stage
	s.values.Load(stage, state)
	for i, p := range stage.Movers {
		s.copyOpposing(stage.Mixes[i], m.Decision(state, int(p)), s.scaleBefore)
	}
	for i, p := range stage.Movers {
		d := m.Decision(state, int(p))
		s.updateDecision(d, m.game.First[p]+int(state), stage.ActionValues(i), w)
		if !s.Simultaneous {
			s.copyOpposing(stage.Mixes[i], d, s.scaleAfter)
		}
	}
	for i, p := range stage.Movers {
		s.copyAverage(stage.Mixes[i], m.Decision(state, int(p)), s.scaleAfter)
	}
	s.values.Store(stage)
}

// copyOpposing sets mix to what the others play against at a decision: the policy, or the average.
func (s *stateSweep) copyOpposing(mix []float64, d *Decision, scale float64) {
	if s.AgainstAverage {
		s.copyAverage(mix, d, scale)
	} else {
		copy(mix, d.Of(s.policy))
	}
}

func (s *stateSweep) copyAverage(mix []float64, d *Decision, scale float64) {
	for a, sum := range d.Of(s.policySum) {
		mix[a] = scale * sum
	}
}

// updateDecision calls the rule at d, which is the decision of that index. It adds the old policy to the average,
// or against the average the new one.
func (s *stateSweep) updateDecision(d *Decision, index int, values []float64, w *workerScratch) {
	policy := d.Of(s.policy)
	sum := d.Of(s.policySum)
	if len(policy) == 1 {
		sum[0] += s.weight
		return
	}
	b := &w.block
	b.Player = d.Player
	b.Decisions[0] = index
	b.Actions = len(policy)
	b.Value = values
	b.Policy = policy
	for i, vector := range s.ruleState {
		b.State[i] = d.Of(vector)
	}
	if s.AgainstAverage {
		w.rule.Update(b)
	}
	vec.AddScaled(sum, s.weight, policy)
	if !s.AgainstAverage {
		w.rule.Update(b)
	}
}

func (s *stateSweep) Current(buffer []float64) []float64 { return append(buffer[:0], s.policy...) }

func (s *stateSweep) Average() []float64 {
	if s.totalWeight[0] == 0 {
		return s.Current(nil)
	}
	average := slices.Clone(s.policySum)
	s.markov.game.Normalize(average)
	return average
}

func (s *stateSweep) State() [][]float64 {
	return append([][]float64{s.policy, s.policySum, s.totalWeight, s.values.State()}, s.ruleState...)
}

func (s *stateSweep) Restored() {}
