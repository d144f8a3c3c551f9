package engine

import (
	"slices"

	"github.com/nashlab/nashlab/internal/num/mdp"
	"github.com/nashlab/nashlab/internal/num/vec"
	"github.com/nashlab/nashlab/internal/workpool"
)

// stateSweep is value iteration with a learner at each state of a markov game. It
// visits successors first, runs the rule on the stage matrix, and then values the
// state at the payoff of the two average strategies there. Averages carry no reach
// weights, so that states off the path of play are learned too.
type stateSweep struct {
	Schedule
	game *Game

	policy, sum []float64 // laid out like a strategy
	state       [][]float64
	total       []float64 // one number: the weight in sum
	values      []float64 // of the end, then of each state, in the game's Unit
	reward      []float64 // expected, of each lottery, in the game's Unit
	chance      []float64 // of each branch

	crew   *workpool.Pool
	hands  []*hand           // by member of the crew
	levels []*workpool.Round // of states that can be visited at once; nil in a small game

	t             int64
	weight        float64 // of iteration t
	before, share float64 // 1 over the weight in sum, before and after iteration t
}

// hand is one goroutine's rule and scratch space.
type hand struct {
	rule      Rule
	block     Block
	lotteries []float64    // the values of the present state's lotteries
	stage     []float64    // its stage matrix
	gain      [2][]float64 // the values of each player's actions there
}

func (g *Game) newStateSweep(rule Rule, schedule Schedule, start []float64) *stateSweep {
	m := g.Markov
	s := &stateSweep{Schedule: schedule, game: g,
		policy: slices.Clone(start), sum: make([]float64, g.Size), total: make([]float64, 1),
		values: make([]float64, m.States()+1), reward: make([]float64, len(m.Edges)-1), chance: make([]float64, len(m.Next))}
	for range schedule.Memory {
		s.state = append(s.state, make([]float64, g.Size))
	}
	for lottery := range int32(len(s.reward)) {
		s.reward[lottery] = g.Markov.QValue(lottery, s.values) / g.Unit
	}
	for e, id := range m.Chance {
		s.chance[e] = g.Numbers.Float[id]
	}
	if s.AgainstAverage {
		copy(s.sum, start)
		s.total[0] = 1
	}
	for _, tasks := range m.levels() {
		s.levels = append(s.levels, workpool.NewRound(len(tasks), func(member, i int) { s.visit(tasks[i], s.hands[member]) }))
	}
	s.Share(nil, []Rule{rule})
	return s
}

func (s *stateSweep) newHand() *hand {
	m := s.game.Markov
	lotteries, cells, actions := 0, 0, 0
	for state := range int32(m.States()) {
		first, second := s.game.Markov.StateDecisions(state)
		lotteries = max(lotteries, int(m.Choices[state+1]-m.Choices[state]))
		cells = max(cells, len(m.Cells(state)))
		actions = max(actions, len(first.Actions), len(second.Actions))
	}
	return &hand{lotteries: vec.Aligned(lotteries), stage: vec.Aligned(cells), gain: [2][]float64{vec.Aligned(actions), vec.Aligned(actions)},
		block: Block{Lanes: 1, Range: s.game.Range / s.game.Unit, Reach: []float64{1}, Worth: vec.Aligned(1), State: make([][]float64, len(s.state))}}
}

func (s *stateSweep) Tasks() (most int) {
	for _, level := range s.levels {
		most = max(most, level.Len())
	}
	return most
}

func (s *stateSweep) Share(c *workpool.Pool, rules []Rule) {
	s.crew = c
	for member, rule := range rules {
		if member == len(s.hands) {
			s.hands = append(s.hands, s.newHand())
		}
		s.hands[member].rule = rule
	}
}

func (s *stateSweep) Iterate(t int64) {
	s.t, s.weight, s.before = t, s.Weight(t), 1/s.total[0]
	s.total[0] += s.weight
	s.share = 1 / s.total[0]
	if s.crew == nil || s.levels == nil {
		s.visit(s.game.Markov.Parts.Order, s.hands[0])
		return
	}
	for _, level := range s.levels {
		s.crew.Run(level)
	}
}

func (s *stateSweep) visit(states []int32, h *hand) {
	h.block.Iteration = s.t
	seen, old, now := s.policy, 1.0, 1.0 // a strategy is seen times old before its update, and times now after
	if s.AgainstAverage {
		seen, old, now = s.sum, s.before, s.share
	}
	for _, state := range states {
		first, second := s.game.Markov.StateDecisions(state)
		stage := s.fillStage(state, h)
		u, v := h.gain[0][:len(first.Actions)], h.gain[1][:len(second.Actions)]
		stage.rows(u, second.Of(seen), old)
		if s.Simultaneous {
			stage.columns(v, first.Of(seen), -old)
		}
		s.update(first, u, h)
		if !s.Simultaneous {
			stage.columns(v, first.Of(seen), -now)
		}
		s.update(second, v, h)

		stage.rows(u, second.Of(s.sum), s.share)
		s.values[state-mdp.End] = vec.Dot(u, first.Of(s.sum)) * s.share
	}
}

func (s *stateSweep) update(d *Decision, value []float64, h *hand) {
	policy, sum := d.Of(s.policy), d.Of(s.sum)
	if len(policy) == 1 {
		sum[0] += s.weight
		return
	}
	b := &h.block
	b.Actions, b.Value, b.Policy = len(policy), value, policy
	for i, state := range s.state {
		b.State[i] = d.Of(state)
	}
	if s.AgainstAverage {
		h.rule.Update(b)
	}
	vec.AddScaled(sum, s.weight, policy)
	if !s.AgainstAverage {
		h.rule.Update(b)
	}
}

// stage is a stage matrix, row by row.
type stage []float64

// fillStage values each of a state's lotteries once, and then looks the cells up.
func (s *stateSweep) fillStage(state int32, h *hand) stage {
	m := s.game.Markov
	first := m.Choices[state]
	lotteries := h.lotteries[:m.Choices[state+1]-first]
	edges, next, chance, values := m.Edges[first:][:len(lotteries)+1], m.Next, s.chance, s.values
	for i, sum := range s.reward[first:][:len(lotteries)] {
		for e := edges[i]; e < edges[i+1]; e++ {
			sum += float64(chance[e] * values[next[e]-mdp.End])
		}
		lotteries[i] = sum
	}
	cells := m.Cells(state)
	matrix := h.stage[:len(cells)]
	for i, lottery := range cells {
		matrix[i] = lotteries[lottery-first]
	}
	return matrix
}

// rows sets out to scale times the payoff of each row against the mix of columns.
func (m stage) rows(out, mix []float64, scale float64) {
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

// columns sets out to scale times the payoff of each column against the mix of rows.
func (m stage) columns(out, mix []float64, scale float64) {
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
	if s.total[0] == 0 {
		return s.Current(nil)
	}
	average := slices.Clone(s.sum)
	s.game.Normalize(average)
	return average
}

func (s *stateSweep) Memory() [][]float64 {
	return append([][]float64{s.policy, s.sum, s.total, s.values}, s.state...)
}

func (s *stateSweep) Refresh() {}
