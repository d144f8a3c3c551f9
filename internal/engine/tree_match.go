package engine

// NewMatch implements [Form].
func (t *Tree) NewMatch() Stepper { return &treeMatch{Position: NewPosition(len(t.Payoff)), form: t} }

type treeMatch struct {
	Position
	form *Tree
	node Node
}

func (m *treeMatch) Reset()                       { m.enter(0) }
func (m *treeMatch) Decision(int) int             { return int(m.node.Ref) }
func (*treeMatch) StateName() string              { return "" }
func (m *treeMatch) Step(actions []int)           { m.Follow(actions[0]) }
func (m *treeMatch) BranchName(branch int) string { return m.form.ChanceName[int(m.node.Ref)+branch] }
func (m *treeMatch) Follow(branch int)            { m.enter(int(m.node.First) + branch) }
func (m *treeMatch) Clone() Stepper               { return &treeMatch{m.Copy(), m.form, m.node} }

func (m *treeMatch) enter(at int) {
	m.Clear()
	m.node = m.form.Nodes[at]
	switch m.node.Player {
	case TerminalNode:
		m.pay(m.form.game, m.form.Payoff, int(m.node.Ref))
	case ChanceNode:
		for i := range m.node.Count {
			m.Probs = append(m.Probs, m.form.BranchProb(m.node, i, nil))
		}
	default:
		m.Moving = m.Players[m.node.Player:][:1]
	}
}
