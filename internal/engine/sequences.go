package engine

import (
	"context"
	"sync"

	"github.com/nashlab/nashlab/internal/num/vec"
)

// Sequences is the sequence form (von Stengel, 1996) of a tree, or of a normal-form game, which is a tree with one
// decision a player. A player's realization plan x gives each sequence the product of the probabilities of its
// actions. With c(z) the chance of a terminal z, and σⱼ(z) the last sequence of player j on the way to it,
//
//	uᵢ(x) = Σ_z c(z)·uᵢ(z)·Πⱼ xⱼ(σⱼ(z))
//
// This is linear in each plan, so one gradient ∂uᵢ/∂xᵢ gives the payoff, a best response and all counterfactual
// values. With two players the gradient is one product of a matrix and the other's plan.
type Sequences struct {
	Treeplex []*Treeplex // by player

	// Parent gives for each decision the same player's last action before it, as a place in a strategy, or -1.
	Parent []int32

	game   *Game
	payoff gradientFunc        // of the scaled payoffs
	reach  func() gradientFunc // as payoff, if every terminal paid 1; built on first use
	dense  *denseGradient      // what payoff computes, if that is a dense product which workers can share
	spare  sync.Pool           // of *workspace
}

// gradientFunc sets value, over one part of a player's treeplex, to what each sequence earns against the others'
// plans at the terminals where it is the player's last. The value must come from [Sequences.valueVector].
type gradientFunc func(player, part int, plans [][]float64, value []float64)

// Sequences returns the sequence form, which is built on first use, or nil if the game's form has none.
func (g *Game) Sequences() *Sequences { return g.sequences() }

func (g *Game) buildSequences() (q *Sequences) {
	switch form := g.Form.(type) {
	case *Normal:
		q = form.newSequences()
	case *Tree:
		q = form.newSequences()
	case *Markov: // a state can be reached by many sequences of a player's own actions
	}
	return q
}

// layOutSequences returns a sequence form that has no payoffs yet. See [Game.newTreeplex] for the arguments.
func (g *Game) layOutSequences(parents, groups []int32) *Sequences {
	q := &Sequences{game: g, Parent: parents}
	for p := range g.Players {
		q.Treeplex = append(q.Treeplex, g.newTreeplex(p, parents, groups))
	}
	return q
}

// gradient sets value to the gradient of a player's scaled payoff.
func (q *Sequences) gradient(player int, plans [][]float64, value []float64) {
	q.overAllParts(q.payoff, player, plans, value)
}

func (q *Sequences) overAllParts(gradient gradientFunc, player int, plans [][]float64, value []float64) {
	for part := range q.Treeplex[player].Parts {
		gradient(player, part, plans, value)
	}
}

// vectors returns one zeroed vector over sequences for each player.
func (q *Sequences) vectors() [][]float64 {
	vectors := make([][]float64, len(q.Treeplex))
	for p, x := range q.Treeplex {
		vectors[p] = vec.Aligned(x.Size)
	}
	return vectors
}

// valueVector has room for the gradient of any player, for what the kernels write past it,
// and for the scratch space of a dense gradient.
func (q *Sequences) valueVector() []float64 {
	size := 0
	for _, x := range q.Treeplex {
		size = max(size, x.Size)
	}
	if q.dense != nil {
		size += q.dense.maxRows()
	}
	return vec.Aligned(size + vec.Slack)
}

// workspace holds the vectors of one evaluation, in the order of the treeplexes.
type workspace struct {
	plans [][]float64
	value []float64
	lanes []float64 // scratch for [Treeplex.maximize]
}

func (q *Sequences) newWorkspace() *workspace {
	return &workspace{plans: q.vectors(), value: q.valueVector(), lanes: vec.Aligned(maxLanes)}
}

// borrow returns a workspace that holds the plans of a strategy. Put it back in q.spare.
func (q *Sequences) borrow(strategy []float64) *workspace {
	w, ok := q.spare.Get().(*workspace)
	if !ok {
		w = q.newWorkspace()
	}
	for p, x := range q.Treeplex {
		start, end := q.game.Span(p)
		x.scatter(w.plans[p], strategy[start:end])
		x.realize(w.plans[p], w.plans[p])
	}
	return w
}

// evaluate is [Form.evaluate] for both forms that have a sequence form.
func (q *Sequences) evaluate(ctx context.Context, strategy, payoffs, best []float64) {
	w := q.borrow(strategy)
	defer q.spare.Put(w)
	for p, x := range q.Treeplex {
		if ctx.Err() != nil {
			return
		}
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

// NewGradient returns the function behind the public SequenceForm.Gradient. Its vectors have no padding: the empty
// sequence, then the player's part of a strategy. Its results are in the payoffs' own units.
// The function allocates nothing, and only one goroutine may call it at a time.
func (q *Sequences) NewGradient() func(out []float64, player int, plans [][]float64) {
	g := q.game
	w := q.newWorkspace()
	var reach gradientFunc
	for _, origin := range g.Origin {
		if origin != 0 {
			reach = q.reach()
		}
	}
	return func(out []float64, player int, plans [][]float64) {
		for p, x := range q.Treeplex {
			if p != player {
				w.plans[p][0] = plans[p][0]
				x.scatter(w.plans[p], plans[p][1:])
			}
		}
		x := q.Treeplex[player]
		q.gradient(player, w.plans, w.value)
		x.gatherScaled(out, g.Unit, w.value)
		if origin := g.Origin[player]; origin != 0 {
			q.overAllParts(reach, player, w.plans, w.value)
			x.gatherAdd(out, origin, w.value)
		}
	}
}
