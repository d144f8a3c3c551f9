package gambit

import (
	"cmp"
	"slices"
	"strings"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/internal/engine"
	"github.com/nashlab/nashlab/internal/fault"
	"github.com/nashlab/nashlab/internal/text"
)

// treeForm exports a game tree.
type treeForm struct {
	game    *engine.Game
	tree    *engine.Tree
	numbers numberPool
}

// checkTree refuses nothing, as the tree already exists.
func (f treeForm) checkTree() error { return nil }

func (f treeForm) writeTree(w *treeWriter) { f.writeNode(w, f.tree.Nodes[0]) }

func (f treeForm) writeNode(w *treeWriter, n engine.Node) {
	t := f.tree
	switch n.Player {
	case engine.TerminalNode:
		w.terminal(f.numbers.payoffsAt(t.Payoff, int(n.Ref)))
	case engine.ChanceNode:
		w.chance(t.ChanceName[n.Ref:][:n.Count], f.numbers.lookUp(t.Chance[n.Ref:][:n.Count]))
	default:
		w.decision(&f.game.Decisions[n.Ref], f.ownIndex(n)+1, w.sets[n.Ref])
	}
	for i := int32(0); i < n.Count && !w.failed(); i++ {
		f.writeNode(w, t.Nodes[n.First+i])
	}
}

// ownIndex returns the index of a node's decision among those of its player.
func (f treeForm) ownIndex(n engine.Node) int { return int(n.Ref) - f.game.First[n.Player] }

// maxWork bounds the profiles of a tree's normal form times the tree's nodes.
const maxWork = 100_000_000

// plan is a reduced pure strategy. It has an action for each of a player's decisions,
// or -1 at those that its own earlier actions rule out.
type plan []int32

// table returns the reduced normal form, whose actions are plans.
func (f treeForm) table() (table, error) {
	nodes := len(f.tree.Nodes)
	if profiles := f.countProfiles(); profiles*float64(nodes) > maxWork {
		return table{}, fault.Inputf("the normal form of %s has %s cells, more than the limit of %s for a tree of its size; export it to .efg",
			f.game.Name, shortCount(profiles), text.Short(float64(maxWork/nodes)))
	}
	players := len(f.game.Players)
	plans := make([][]plan, players)
	names := make([][]string, players)
	for player := range players {
		plans[player], names[player] = f.listPlans(player)
	}
	profile := make([]plan, players)
	payoffs := func(choices []int) []games.Number {
		for player, choice := range choices {
			profile[player] = plans[player][choice]
		}
		expected := make([]games.Number, players)
		f.addPayoffs(expected, profile, f.tree.Nodes[0], games.Int(1))
		return expected
	}
	return table{actions: names, payoffs: payoffs}, nil
}

// addPayoffs adds to each player's sum the expected payoff of a profile below a node, times the chance of reaching it.
func (f treeForm) addPayoffs(sums []games.Number, profile []plan, n engine.Node, reach games.Number) {
	t := f.tree
	for n.Player >= 0 {
		n = t.Nodes[n.First+profile[n.Player][f.ownIndex(n)]]
	}
	if n.Player == engine.TerminalNode {
		for player := range sums {
			sums[player] = sums[player].Add(reach.Mul(f.numbers[t.Payoff[player][n.Ref]]))
		}
		return
	}
	for i := range n.Count {
		f.addPayoffs(sums, profile, t.Nodes[n.First+i], reach.Mul(f.numbers[t.Chance[n.Ref+i]]))
	}
}

// countProfiles returns the product of the players' numbers of plans. From a decision I on, a player has
//
//	plans(I) = Σ over actions a of I, of Π over the player's next decisions J after a, of plans(J).
func (f treeForm) countProfiles() float64 {
	profiles := 1.0
	afterAction := slices.Repeat([]float64{1}, f.game.Size)
	for i, d := range slices.Backward(f.game.Decisions) {
		plans := 0.0
		for _, n := range d.Of(afterAction) {
			plans += n
		}
		if parent := f.tree.Parent[i]; parent >= 0 {
			afterAction[parent] *= plans
		} else {
			profiles *= plans
		}
	}
	return profiles
}

// emptyPlanName names the one plan of a player who never moves.
const emptyPlanName = "wait"

// listPlans enumerates a player's plans depth first. Each decision comes after the one that leads to it.
func (f treeForm) listPlans(player int) (plans []plan, names []string) {
	decisions := f.game.DecisionsOf(player)
	parents := f.tree.Parent[f.game.First[player]:]
	current := make(plan, len(decisions))
	chosen := make([]bool, f.game.Size) // by action, in the current plan
	var extend func(i int, moves []string)
	extend = func(i int, moves []string) {
		if i == len(decisions) {
			plans = append(plans, slices.Clone(current))
			names = append(names, cmp.Or(strings.Join(moves, "; "), emptyPlanName))
			return
		}
		if parents[i] >= 0 && !chosen[parents[i]] {
			current[i] = -1
			extend(i+1, moves)
			return
		}
		d := decisions[i]
		for a, action := range d.Actions {
			if len(decisions) > 1 {
				action = d.Name + ": " + action
			}
			current[i] = int32(a)
			chosen[d.Offset+a] = true
			extend(i+1, append(moves, action))
			chosen[d.Offset+a] = false
		}
	}
	extend(0, nil)
	return plans, names
}
