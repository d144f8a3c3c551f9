package engine

import (
	"slices"
	"sync"

	"github.com/nashlab/nashlab/internal/num/vec"
)

// Sequences is the sequence form of a tree or of a normal-form game, which is a
// tree with one decision a player. A plan gives the chance that a player's own
// moves follow each sequence; payoffs are linear in each player's plan.
type Sequences struct {
	Treeplex []*Treeplex

	payoff gradient
	dense  []*vec.Dense // by player, what payoff multiplies by in a normal-form game
	game   *Game
	mass   func() gradient // as payoff, if every terminal paid 1
	spare  sync.Pool       // of *workspace
}

// gradient sets value, over one part of a player's plex, to what each sequence earns
// against the others' plans at the terminals where it is the last, as a [Game.ScaledPayoff].
type gradient func(player, part int, plans [][]float64, value []float64)

// gradient covers all parts.
func (q *Sequences) gradient(player int, plans [][]float64, value []float64) {
	for part := range q.Treeplex[player].Parts {
		q.payoff(player, part, plans, value)
	}
}

// Sequences returns the sequence form, which is built on first use. The game must not be markov.
func (g *Game) Sequences() *Sequences { return g.sequences() }

func (g *Game) buildSequences() *Sequences {
	q := &Sequences{game: g}
	var kin []int32
	if g.Tree != nil {
		kin = g.kinship()
	}
	for p := range g.Players {
		q.Treeplex = append(q.Treeplex, g.newTreeplex(p, kin))
	}
	if g.Normal != nil {
		q.payoff = q.normalGradient()
		return q
	}
	q.payoff = q.treeGradient(func(player int, outcome int32) float64 {
		return g.ScaledPayoff(player, g.Tree.Payoff[player][outcome])
	})
	q.mass = sync.OnceValue(func() gradient { return q.treeGradient(func(int, int32) float64 { return 1 }) })
	return q
}

// vectors returns one zeroed vector over sequences for each player.
func (q *Sequences) vectors() [][]float64 {
	vectors := make([][]float64, len(q.Treeplex))
	for p, x := range q.Treeplex {
		vectors[p] = vec.Aligned(x.Size)
	}
	return vectors
}

// valueVector has room for the gradient of any player, for what the kernels write past it, and for [Sequences.others].
func (q *Sequences) valueVector() []float64 {
	size := 0
	for _, x := range q.Treeplex {
		size = max(size, x.Size)
	}
	if n := q.game.Normal; n != nil {
		size += n.Profiles() / slices.Min(n.Shape)
	}
	return vec.Aligned(size + vec.Slack)
}

type workspace struct {
	plans        [][]float64
	value, lanes []float64
}

// borrow returns a workspace that holds the plans of a strategy. Put it back in q.spare.
func (q *Sequences) borrow(strategy []float64) *workspace {
	w, ok := q.spare.Get().(*workspace)
	if !ok {
		w = &workspace{q.vectors(), q.valueVector(), vec.Aligned(maxLanes)}
	}
	for p, x := range q.Treeplex {
		start, end := q.game.Span(p)
		x.scatter(w.plans[p], strategy[start:end])
		x.realize(w.plans[p], w.plans[p])
	}
	return w
}

// evaluate is [Form.evaluate] for both forms that have a sequence form.
func (q *Sequences) evaluate(strategy, payoffs, best []float64) {
	w := q.borrow(strategy)
	defer q.spare.Put(w)
	for p, x := range q.Treeplex {
		q.gradient(p, w.plans, w.value)
		payoffs[p] = float64(q.game.Unit * vec.Dot(w.value[:x.Size], w.plans[p]))
		best[p] = float64(q.game.Unit * x.maximize(w.value, w.lanes))
	}
}

// bestActions is [Form.bestActions] for both forms that have a sequence form.
func (q *Sequences) bestActions(strategy []float64, player int) []int32 {
	w := q.borrow(strategy)
	defer q.spare.Put(w)
	x := q.Treeplex[player]
	q.gradient(player, w.plans, w.value)
	x.maximize(w.value, w.lanes)
	start, _ := q.game.Span(player)
	decisions := q.game.DecisionsOf(player)
	actions := make([]int32, len(decisions))
	for i, d := range decisions {
		slots := x.Slot[d.Offset-start:]
		for a := range int32(len(d.Actions)) {
			if w.value[slots[a]] > w.value[slots[actions[i]]] {
				actions[i] = a
			}
		}
	}
	return actions
}
