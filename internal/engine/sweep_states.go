package engine

import (
	"slices"

	"github.com/nashlab/nashlab/internal/num/mdp"
	"github.com/nashlab/nashlab/internal/num/vec"
	"github.com/nashlab/nashlab/internal/workpool"
)

// stateSweep is value iteration for a markov game (Shapley, 1953), with one step of a learner in the place of
// solving each stage game. At each state s, successors first, it runs the rule for both players on the matrix
//
//	Q(a, b) = E[reward + V(next state)]
//
// and then sets V(s) = x̄ᵀQȳ, where x̄ and ȳ are the average strategies there.
// Averages carry no reach weights, so that states off the path of play are learned too.
type stateSweep struct {
	Schedule
	markov *Markov

	// Laid out like a strategy.
	policy    []float64
	policySum []float64
	ruleState [][]float64

	totalWeight []float64 // one number: the weight in policySum
	values      []float64 // of the end, then of each state, in the game's Unit
	reward      []float64 // expected, of each lottery, in the game's Unit
	chance      []float64 // of each branch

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
	rule          Rule
	block         Block
	lotteryValues []float64    // of the present state
	matrix        []float64    // its stage matrix
	actionValues  [2][]float64 // by player
}

func (g *Game) newStateSweep(rule Rule, schedule Schedule, start []float64) *stateSweep {
	m := g.Markov()
	s := &stateSweep{
		Schedule:    schedule,
		markov:      m,
		policy:      slices.Clone(start),
		policySum:   make([]float64, g.Size),
		totalWeight: make([]float64, 1),
		values:      make([]float64, m.States()+1),
		reward:      make([]float64, len(m.Edges)-1),
		chance:      make([]float64, len(m.Next)),
	}
	for range schedule.Memory {
		s.ruleState = append(s.ruleState, make([]float64, g.Size))
	}
	for lottery := range int32(len(s.reward)) {
		s.reward[lottery] = m.QValue(lottery, s.values) / g.Unit // the values are still 0
	}
	for e, id := range m.Chance {
		s.chance[e] = g.Numbers.Float[id]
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
	var lotteries, cells, actions int // the most in any state
	for state := range int32(m.States()) {
		first, second := m.StateDecisions(state)
		lotteries = max(lotteries, int(m.Choices[state+1]-m.Choices[state]))
		cells = max(cells, len(m.Cells(state)))
		actions = max(actions, len(first.Actions), len(second.Actions))
	}
	return &workerScratch{
		lotteryValues: vec.Aligned(lotteries),
		matrix:        vec.Aligned(cells),
		actionValues:  [2][]float64{vec.Aligned(actions), vec.Aligned(actions)},
		block: Block{
			Lanes:     1,
			Range:     m.game.Range / m.game.Unit,
			Reach:     []float64{1},
			State:     make([][]float64, len(s.ruleState)),
			Worth:     vec.Aligned(1),
			Decisions: make([]int, 1, cacheLineWords),
		},
	}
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
	// Each player answers opposing times a scale, which depends on whether the other has been updated yet.
	opposing := s.policy
	before := 1.0
	after := 1.0
	if s.AgainstAverage {
		opposing = s.policySum
		before = s.scaleBefore
		after = s.scaleAfter
	}
	stateCount := s.markov.States()
	for _, state := range states {
		first, second := s.markov.StateDecisions(state)
		matrix := s.stageMatrix(state, w)
		rowValues := w.actionValues[0][:len(first.Actions)]
		columnValues := w.actionValues[1][:len(second.Actions)]

		matrix.rowPayoffs(rowValues, second.Of(opposing), before)
		if s.Simultaneous {
			matrix.columnPayoffs(columnValues, first.Of(opposing), -before)
		}
		s.updateDecision(first, int(state), rowValues, w)
		if !s.Simultaneous {
			matrix.columnPayoffs(columnValues, first.Of(opposing), -after)
		}
		s.updateDecision(second, stateCount+int(state), columnValues, w)

		matrix.rowPayoffs(rowValues, second.Of(s.policySum), s.scaleAfter)
		s.values[state-mdp.End] = vec.Dot(rowValues, first.Of(s.policySum)) * s.scaleAfter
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

// stageMatrix holds the first player's payoffs in a stage game, row by row.
type stageMatrix []float64

// stageMatrix values each of a state's lotteries once, and then looks the cells up.
func (s *stateSweep) stageMatrix(state int32, w *workerScratch) stageMatrix {
	m := s.markov
	first := m.Choices[state]
	lotteries := w.lotteryValues[:m.Choices[state+1]-first]
	edges := m.Edges[first:][:len(lotteries)+1]
	// In locals these are not loaded again after each store.
	next := m.Next
	chance := s.chance
	values := s.values
	for i, sum := range s.reward[first:][:len(lotteries)] {
		for e := edges[i]; e < edges[i+1]; e++ {
			sum += float64(chance[e] * values[next[e]-mdp.End])
		}
		lotteries[i] = sum
	}
	cells := m.Cells(state)
	matrix := w.matrix[:len(cells)]
	for i, lottery := range cells {
		matrix[i] = lotteries[lottery-first]
	}
	return matrix
}

// rowPayoffs sets out to scale times the payoff of each row against the mix of columns.
func (m stageMatrix) rowPayoffs(out, mix []float64, scale float64) {
	for a := range out {
		row := m[a*len(mix):][:len(mix)]
		if len(row) >= vec.Width {
			out[a] = scale * vec.Dot(row, mix)
			continue
		}
		sum := 0.0 // most rows are too short to be worth a call
		for b, y := range mix {
			sum += float64(y * row[b])
		}
		out[a] = scale * sum
	}
}

// columnPayoffs sets out to scale times the payoff of each column against the mix of rows.
func (m stageMatrix) columnPayoffs(out, mix []float64, scale float64) {
	if len(out) >= vec.Width {
		clear(out)
		for a, x := range mix {
			if x != 0 {
				vec.AddScaled(out, scale*x, m[a*len(out):][:len(out)])
			}
		}
		return
	}
	for b := range out {
		sum := 0.0
		for a, x := range mix {
			sum += float64(x * m[a*len(out)+b])
		}
		out[b] = scale * sum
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
	return append([][]float64{s.policy, s.policySum, s.totalWeight, s.values}, s.ruleState...)
}

func (s *stateSweep) Restored() {}
