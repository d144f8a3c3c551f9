package engine

// NewMatch implements [Form].
func (n *Normal) NewMatch() Stepper { return &normalMatch{NewPosition(len(n.Shape)), n} }

type normalMatch struct {
	Position
	form *Normal
}

func (m *normalMatch) Reset() {
	m.Clear()
	m.Moving = m.Players
}

func (*normalMatch) Decision(player int) int { return player }
func (*normalMatch) StateName() string       { return "" }

func (m *normalMatch) Step(actions []int) {
	profile := 0
	for p, action := range actions {
		profile = profile*m.form.Shape[p] + action
	}
	m.Clear()
	m.pay(m.form.game, m.form.Payoff, profile)
}

// A normal-form game has no chance events, so these two are never called.
func (*normalMatch) BranchName(int) string { return "" }
func (*normalMatch) Follow(int)            {}

func (m *normalMatch) Clone() Stepper { return &normalMatch{m.Copy(), m.form} }
