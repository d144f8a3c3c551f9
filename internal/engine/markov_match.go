package engine

import (
	"slices"

	"github.com/nashlab/nashlab/internal/num/mdp"
	"github.com/nashlab/nashlab/internal/num/vec"
)

// NewMatch implements [Form].
func (m *Markov) NewMatch() Stepper {
	return &markovMatch{Position: NewPosition(len(m.game.Players)), form: m}
}

type markovMatch struct {
	Position
	form     *Markov
	state    int32   // while players move, and at a discount
	branches []int32 // at any other chance event
}

func (m *markovMatch) Reset()                  { m.enter(0) }
func (m *markovMatch) Decision(player int) int { return m.form.game.First[player] + int(m.state) }
func (m *markovMatch) StateName() string       { return m.form.game.Decisions[m.state].Name }

func (m *markovMatch) Clone() Stepper {
	return &markovMatch{m.Copy(), m.form, m.state, slices.Clone(m.branches)}
}

func (m *markovMatch) BranchName(branch int) string {
	if m.Discount {
		return DiscountBranches[branch]
	}
	return ""
}

func (m *markovMatch) Step(actions []int) {
	cell := 0
	for p, action := range actions {
		cell = cell*len(m.form.Decision(m.state, p).Actions) + action
	}
	m.enter(m.form.Cells(m.state)[cell])
}

// enter starts a lottery. A discounted branch and its twin count as one, and a single branch is no chance event.
func (m *markovMatch) enter(lottery int32) {
	m.Clear()
	m.branches = m.branches[:0]
	for e := m.form.Edges[lottery]; e < m.form.Edges[lottery+1]; e++ {
		m.branches = append(m.branches, e)
		prob := m.prob(e)
		if m.form.Discounted(e) {
			e++
			prob += m.prob(e)
		}
		m.Probs = append(m.Probs, prob)
	}
	if len(m.branches) == 1 {
		m.Follow(0)
	}
}

func (m *markovMatch) Follow(branch int) {
	if m.Discount {
		m.Clear()
		if branch == 0 {
			m.Moving = m.Players
		} else {
			m.Paid = vec.Zeros(m.Paid, len(m.Players))
		}
		return
	}
	m.Clear()
	e := m.branches[branch]
	m.state = m.form.Next[e]
	if m.state == mdp.End || m.form.anyReward(e) != 0 {
		for p := range m.Players {
			rewards, sign := m.form.RewardsOf(p)
			m.Paid = append(m.Paid, float64(sign*m.form.game.Numbers.Float[rewards[e]])+0) // adding 0 turns -0 into 0
		}
	}
	switch {
	case m.form.Discounted(e):
		total := m.prob(e) + m.prob(e+1)
		m.Probs = append(m.Probs, m.prob(e)/total, m.prob(e+1)/total)
		m.Discount = true
	case m.state != mdp.End:
		m.Moving = m.Players
	}
}

func (m *markovMatch) prob(branch int32) float64 {
	return m.form.game.Numbers.Float[m.form.Chance[branch]]
}
