package gambit

import (
	"context"
	"io"
	"slices"
	"strconv"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/internal/engine"
	"github.com/nashlab/nashlab/internal/fault"
	"github.com/nashlab/nashlab/internal/num/mdp"
	"github.com/nashlab/nashlab/internal/parse"
	"github.com/nashlab/nashlab/internal/text"
)

// maxNodes bounds the tree that a game of another form is unrolled to.
const maxNodes = 10_000_000

// WriteTree writes an .efg file. Simultaneous moves become turns in which the later
// player does not see the earlier move. A markov game must have no cycles.
func WriteTree(ctx context.Context, to io.Writer, game *games.Game) error {
	g := engine.Unwrap(game)
	if err := checkUnrolling(g); err != nil {
		return err
	}
	w := &treeWriter{writer: newWriter(ctx, to, game, "EFG 2")}
	w.print("\"\"\n\n")
	switch {
	case g.Normal != nil:
		w.normal(0, 0)
	case g.Markov != nil:
		w.lottery(0, games.Number{})
	default:
		w.node(g.Tree.Nodes[0])
	}
	return w.Flush()
}

func checkUnrolling(g *engine.Game) error {
	nodes, depth := 1.0, 0
	switch {
	case g.Normal != nil:
		for _, actions := range slices.Backward(g.Normal.Shape) {
			nodes = 1 + float64(actions)*nodes
		}
	case g.Markov != nil && g.Cyclic:
		m, k := g.Markov, 0
		for !m.OnCycle(m.Parts, k) {
			k++
		}
		state := parse.Quote(g.Decisions[slices.Min(m.Parts.Members(k))].Name)
		return fault.Inputf("%s cannot be unrolled to a tree, as the state %s lies on a cycle; give the rules a cap on rounds", g.Name, state)
	case g.Markov != nil:
		nodes, depth = unrolledSize(g)
	}
	if nodes > maxNodes {
		return fault.Inputf("as a tree, %s has %s nodes, more than the limit of %s; make the game smaller", g.Name, text.Short(min(nodes, 1e300)), text.Short(maxNodes))
	}
	if depth > maxDepth {
		return fault.Inputf("as a tree, %s is deeper than the limit of %s", g.Name, text.Count(maxDepth))
	}
	return nil
}

// unrolledSize measures the tree of an acyclic markov game in one pass over its states.
func unrolledSize(g *engine.Game) (nodes float64, depth int) {
	m := g.Markov
	sizes, depths := make([]float64, m.States()), make([]int, m.States())
	measure := func(lottery int32) (nodes float64, depth int) {
		for _, next := range m.Targets(lottery) {
			if next == mdp.End {
				nodes++
			} else {
				nodes, depth = nodes+sizes[next], max(depth, depths[next])
			}
		}
		if len(m.Targets(lottery)) > 1 {
			return nodes + 1, depth + 1
		}
		return nodes, depth
	}
	for _, s := range m.Parts.Order {
		for _, lottery := range m.Cells(s) {
			nodes, depth := measure(lottery)
			sizes[s], depths[s] = sizes[s]+nodes, max(depths[s], depth)
		}
		first, second := g.Markov.StateDecisions(s)
		if len(first.Actions) > 1 {
			sizes[s], depths[s] = sizes[s]+1, depths[s]+1
		}
		if len(second.Actions) > 1 {
			sizes[s], depths[s] = sizes[s]+float64(len(first.Actions)), depths[s]+1
		}
	}
	return measure(0)
}

type treeWriter struct {
	*writer
	chanceSets int
	sets       [2]int // of each player of a markov game, so far
}

// move repeats the description of the information set at each node, as not every reader lets it be left out.
func (w *treeWriter) move(d *engine.Decision, set int) {
	w.print(`p "" `, strconv.Itoa(d.Player+1), " ", strconv.Itoa(set), " ", quote(d.Name), " ", list(d.Actions), " 0\n")
}

func (w *treeWriter) chance(odds []int32, names []string) {
	w.chanceSets++
	w.print(`c "" `, strconv.Itoa(w.chanceSets), ` "" { `)
	for i, id := range odds {
		w.print(quote(names[i]), " ", w.numbers[id].String(), " ")
	}
	w.print("} 0\n")
}

func (w *treeWriter) end(payoffs ...games.Number) {
	number, written, _ := w.outcome(payoffs)
	w.print(`t "" `, number, ` "" { `, written, " }\n")
}

func (w *treeWriter) node(n engine.Node) {
	t := w.game.Tree
	switch n.Player {
	case engine.TerminalNode:
		w.end(w.lookUp(t.Payoff, int(n.Ref))...)
	case engine.ChanceNode:
		w.chance(t.Chance[n.Ref:][:n.Count], t.ChanceName[n.Ref:])
	default:
		w.move(&w.game.Decisions[n.Ref], int(n.Ref)-w.game.First[n.Player]+1)
	}
	for i := int32(0); i < n.Count && !w.failed(); i++ {
		w.node(t.Nodes[n.First+i])
	}
}

// normal writes what follows once the players before this one have chosen, as the start of a profile's number.
func (w *treeWriter) normal(player, chosen int) {
	n := w.game.Normal
	if player == len(n.Shape) {
		w.end(w.lookUp(n.Payoff, chosen)...)
		return
	}
	w.move(&w.game.Decisions[player], 1)
	for a := 0; a < n.Shape[player] && !w.failed(); a++ {
		w.normal(player+1, chosen*n.Shape[player]+a)
	}
}

// lottery writes what follows a cell of a markov game, given the rewards on the way there.
func (w *treeWriter) lottery(lottery int32, paid games.Number) {
	m := w.game.Markov
	from, to := m.Edges[lottery], m.Edges[lottery+1]
	if to-from > 1 {
		names := slices.Repeat([]string{"end"}, int(to-from))
		for i, next := range m.Targets(lottery) {
			if next != mdp.End {
				names[i] = w.game.Decisions[next].Name
			}
		}
		w.chance(m.Chance[from:to], parse.Unique(names))
	}
	for e := from; e < to && !w.failed(); e++ {
		if total := paid.Add(w.numbers[m.Reward[e]]); m.Next[e] == mdp.End {
			w.end(total, total.Neg())
		} else {
			w.state(m.Next[e], total)
		}
	}
}

// state gives each visit information sets of its own. A player with a single action gets no node.
func (w *treeWriter) state(state int32, paid games.Number) {
	first, second := w.game.Markov.StateDecisions(state)
	if len(first.Actions) > 1 {
		w.sets[0]++
		w.move(first, w.sets[0])
	}
	cols := len(second.Actions)
	if cols > 1 {
		w.sets[1]++
	}
	set := w.sets[1]
	for cell, lottery := range w.game.Markov.Cells(state) {
		if cols > 1 && cell%cols == 0 {
			w.move(second, set)
		}
		w.lottery(lottery, paid)
	}
}
