package engine

import "github.com/nashlab/nashlab/internal/num/mdp"

// NewMatch implements [Form].
func (m *Markov) NewMatch() Stepper {
	return &markovMatch{Position: NewPosition(len(m.game.Players)), form: m}
}

type markovMatch struct {
	Position
	form    *Markov
	state   int32 // while players move
	lottery int32 // at a chance event
}

func (m *markovMatch) Reset()                  { m.enter(0) }
func (m *markovMatch) Decision(player int) int { return m.form.game.First[player] + int(m.state) }
func (m *markovMatch) StateName() string       { return m.form.game.Decisions[m.state].Name }
func (*markovMatch) BranchName(int) string     { return "" }
func (m *markovMatch) Clone() Stepper          { return &markovMatch{m.Copy(), m.form, m.state, m.lottery} }

func (m *markovMatch) Step(actions []int) {
	cell := 0
	for p, action := range actions {
		cell = cell*len(m.form.game.Decisions[m.Decision(p)].Actions) + action
	}
	m.enter(m.form.Cells(m.state)[cell])
}

// enter starts a lottery. One with a single branch is no chance event.
func (m *markovMatch) enter(lottery int32) {
	m.lottery = lottery
	chances := m.form.Chance[m.form.Edges[lottery]:m.form.Edges[lottery+1]]
	if len(chances) == 1 {
		m.Follow(0)
		return
	}
	m.Clear()
	for _, id := range chances {
		m.Probs = append(m.Probs, m.form.game.Numbers.Float[id])
	}
}

func (m *markovMatch) Follow(branch int) {
	edge := int(m.form.Edges[m.lottery]) + branch
	m.Clear()
	m.state = m.form.Next[edge]
	if m.state != mdp.End {
		m.Moving = m.Players
	}
	if id := m.form.Reward[edge]; id != 0 || m.state == mdp.End {
		reward := m.form.game.Numbers.Float[id]
		m.Paid = append(m.Paid, reward, 0-reward)
	}
}
