package learners

import (
	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/internal/engine"
	"github.com/nashlab/nashlab/internal/num/random"
	"github.com/nashlab/nashlab/internal/num/vec"
)

// episodic is the part of a [qForm] that tables and trees share: every match ends, and pays only then.
type episodic struct{ game *engine.Game }

func (e episodic) decisions() []int { return vec.UpTo(len(e.game.Decisions)) }

func (episodic) ranked(*qLearner) {}

func (episodic) longRun(strategy games.Strategy) LongRun {
	return LongRun{State: -1, Payoffs: strategy.Evaluate().Payoffs}
}

// qNormal plays a table, a match in each move.
type qNormal struct{ episodic }

func (qNormal) position() []*int64 { return nil }

// firstValues gives each action its expected payoff against the others.
func (n qNormal) firstValues(start games.Strategy) []float64 {
	table := n.game.Normal()
	probs := start.Probs()
	values := make([]float64, len(probs))
	choices := make([]int, len(table.Shape))
	for profile := range table.Profiles() {
		for p, own := range n.game.Decisions {
			chance := 1.0
			for other, action := range choices {
				if other != p {
					chance *= n.game.Decisions[other].Of(probs)[action]
				}
			}
			own.Of(values)[choices[p]] += float64(chance * n.game.ScaledPayoff(p, table.Payoff[p][profile]))
		}
		table.Advance(choices)
	}
	return values
}

func (n qNormal) play(l *qLearner, moves int64) {
	payoffs := n.game.Normal().Payoff
	for range moves {
		profile := l.choose(l.players, l.decisions, l.uniform())
		l.age()
		for p := range l.players {
			l.update(&l.players[p], &l.decisions[p], n.game.ScaledPayoff(p, payoffs[p][profile]))
		}
	}
}

// qTree plays a tree. A player learns about an action at its own next decision, or at the end of the match.
type qTree struct {
	episodic
	tree    *engine.Tree
	chances []float64 // of Tree.Chance

	node int64 // where the match stands
	// By player: the last decision of this match, or -1, and the place of the action taken there.
	lastDecision, lastPlace []int64
}

func newQTree(g *engine.Game) *qTree {
	t := &qTree{episodic: episodic{g}, tree: g.Tree(), lastPlace: make([]int64, len(g.Players))}
	for range g.Players {
		t.lastDecision = append(t.lastDecision, -1)
	}
	for _, id := range t.tree.Chance {
		t.chances = append(t.chances, g.Numbers.Float[id])
	}
	return t
}

func (t *qTree) position() []*int64 {
	counts := []*int64{&t.node}
	for p := range t.lastDecision {
		counts = append(counts, &t.lastDecision[p], &t.lastPlace[p])
	}
	return counts
}

// firstValues gives each action its expected payoff once its decision is reached, and 0 if it never is.
func (t *qTree) firstValues(start games.Strategy) []float64 {
	values, weights := start.ActionValues()
	for i, d := range t.game.Decisions {
		own := d.Of(values)
		for a := 0; a < len(own) && weights[i] > 0; a++ {
			own[a] = (own[a] - t.game.Origin[d.Player]) / t.game.Unit
		}
	}
	return values
}

// play counts a match that chance ends before anyone moves as one move.
func (t *qTree) play(l *qLearner, moves int64) {
	for range moves {
		node := t.passChance(l)
		if p := int(node.Player); p != engine.TerminalNode {
			action := l.choose(l.players[p:][:1], l.decisions[node.Ref:], l.uniform())
			t.lastDecision[p] = int64(node.Ref)
			t.lastPlace[p] = int64(l.players[p].place)
			t.node = int64(node.First) + int64(action)
			node = t.passChance(l)
		}
		if node.Player == engine.TerminalNode {
			for p, payoffs := range t.tree.Payoff {
				t.learn(l, p, t.game.ScaledPayoff(p, payoffs[node.Ref]))
			}
			t.node = 0
		} else {
			t.learn(l, int(node.Player), l.decisions[node.Ref].best)
		}
		l.age()
	}
}

// passChance draws chance events until a player moves or the match ends, and returns that node.
func (t *qTree) passChance(l *qLearner) engine.Node {
	for {
		node := t.tree.Nodes[t.node]
		if node.Player != engine.ChanceNode {
			return node
		}
		t.node = int64(node.First) + int64(random.Pick(l.random.Uint64(), t.chances[node.Ref:][:node.Count]))
	}
}

// learn moves the value of a player's last action of this match, if there is one, towards a target.
func (t *qTree) learn(l *qLearner, p int, target float64) {
	if t.lastDecision[p] >= 0 {
		l.players[p].place = int(t.lastPlace[p])
		l.update(&l.players[p], &l.decisions[t.lastDecision[p]], target)
		t.lastDecision[p] = -1
	}
}
